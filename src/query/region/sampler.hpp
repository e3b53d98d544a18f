#pragma once

#include "math/ray_space.hpp"
#include "query/region/tile.hpp"

#include <optional>
#include <span>
#include <vector>

namespace pickray::detail {

/// Marks what shows in one tile after another. Most samples are settled in float. The others get the very test of a
/// pick, against just the few triangles that are left in doubt.
class TileSampler {
public:
    TileSampler(const Marquee& marquee, std::span<Subject> subjects, double bias);

    /// As `Tile::fill`. With `inside`, all of the tile and its margin is in the region.
    void sample(const Rect& rect, bool inside, std::span<const Leaf> leaves, std::span<const std::uint32_t> chosen);

private:
    /// A primitive of a leaf, or a shape.
    struct Member {
        const Leaf* leaf;
        unsigned lane;

        [[nodiscard]] std::uint32_t id() const { return leaf->tree ? leaf->tree->ids_of(leaf->ref)[lane] : 0; }
        friend bool operator==(const Member&, const Member&) = default;
    };

    [[nodiscard]] Member member_in(std::uint32_t slot) const;
    [[nodiscard]] Primitive primitive_of(const Member& member) const;
    [[nodiscard]] bool is_settled(const Member& member) const;
    void mark(const Member& member);
    void win(std::uint32_t slot);

    [[nodiscard]] Vec2 pixel_center(double column, double row) const;
    [[nodiscard]] bool in_region(Vec2 cursor) const;
    [[nodiscard]] Sorted sort(const Footprints& footprints, unsigned lanes) const;

    void sample_pixels();
    void sample_run(std::span<const double, width> xs, double y, unsigned present);
    void sample_pixel(const Vec2& cursor, const Sample& sample, std::span<const Layer> layers);
    void sample_centroids(const Tile::Centroids& centroids);
    void sample_member(const Member& member);
    void sample_shape(const Member& member);
    void sample_line(const Member& member, const Primitive& line);
    bool shows(const Member& member, const Primitive& primitive, Vec3 weights, Vec2 cursor);
    bool is_hidden(const Member& member, const ShearedRay& ray, Vec2 cursor, std::array<float, 2> depths,
                   double distance);

    template <class Take> void cross(const Member& member, const ShearedRay& ray, Take take) const;

    const Marquee& marquee_;
    std::span<Subject> subjects_;
    double bias_;

    Tile tile_;
    Framed framed_;

    Rect rect_;
    bool inside_ = false;

    std::vector<unsigned> won_; ///< For each sheet, the lanes that are known to show.
    std::vector<Contender> contenders_;
    std::vector<double> column_centers_;
};

} // namespace pickray::detail
