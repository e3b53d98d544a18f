#pragma once

#include <pickray/export.hpp>
#include <pickray/object.hpp>
#include <pickray/result.hpp>
#include <pickray/vector.hpp>

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace pickray {

namespace detail {
struct Access;
struct RegionCircle {
    Vec2 center;
    double radius = 0;
};
} // namespace detail

/// An area of the window, in cursor units. A query cuts it to the viewport.
class PICKRAY_API Region {
public:
    /// From any two opposite corners. Refuses a corner that is not finite.
    static Result<Region> box(Vec2 corner, Vec2 opposite);

    /// A closed outline, filled by the even-odd rule; it may be concave or cross itself.
    /// Refuses fewer than three points, and a point that is not finite.
    static Result<Region> lasso(std::span<const Vec2> points);

    /// A round brush. Refuses what is not finite, and a negative radius.
    static Result<Region> circle(Vec2 center, double radius);

    /// For drawing. That of a circle is a polygon with its corners on it; queries use the circle itself.
    [[nodiscard]] std::span<const Vec2> outline() const { return outline_; }

private:
    friend struct detail::Access;
    explicit Region(std::vector<Vec2> outline);

    std::vector<Vec2> outline_;
    std::optional<detail::RegionCircle> data_; // Set for a circle.
};

struct SelectOptions {
    /// All that the clip planes leave of a thing must lie in the region. Otherwise any part of it will do.
    bool enclosed = false;
    /// A primitive must also be the front-most thing at one of the region's pixel centres, or at its own centroid
    /// unless it is edge-on. Otherwise the region sees through things, and culling and alpha do not count.
    bool visible_only = false;
    /// List primitives, with `enclosed` and `visible_only` applied to each.
    bool primitives = false;
    double bias = 0; ///< As in `Tolerance`.
    /// Just what `pick` finds at the region's pixel centres, which is quicker. It implies `visible_only`.
    bool pixels_only = false;
    // List these too, with `enclosed` and `visible_only` applied to each. A shape is face 0, and has no vertices or
    // edges. If any list is asked for, an object with nothing to list is left out.
    bool vertices = false;
    bool edges = false; ///< An edge inside one of `MeshDesc::faces` is none.
    bool faces = false;
};

/// An object that a region selects.
struct Selected {
    ObjectId object{};
    std::uint64_t user_data = 0;
    // Each list ascends, and is empty unless it was asked for.
    std::vector<std::uint32_t> primitives{};
    std::vector<std::uint32_t> vertices{};
    std::vector<std::array<std::uint32_t, 2>> edges{}; ///< Two vertex numbers each, the lower first.
    std::vector<std::uint32_t> faces{};
};

} // namespace pickray
