#pragma once

#include "fbx/objects.hpp"

#include <pickray/io/part.hpp>

#include <cstdint>
#include <string_view>
#include <vector>

namespace pickray::io::detail::fbx {

/// A mesh or a line: control points, and polygons whose corners lie on them. All here throws a Refusal.
class Geometry {
public:
    /// The arguments must outlive it.
    Geometry(const Object& source, Budget& budget);

    [[nodiscard]] const Object& source() const { return source_; }
    [[nodiscard]] const std::vector<Vec3>& points() const { return points_; }

    /// The polygons of one material.
    struct Group {
        double material = 0; ///< A position among the model's materials, which may be out of range.
        std::vector<std::uint32_t> polygons;
    };
    /// In the order in which the materials first appear.
    [[nodiscard]] std::vector<Group> groups() const;

    struct Piece {
        Part part;
        std::vector<std::uint32_t> points; ///< The control point of each vertex.
    };
    /// The group's triangles, its lines and its points, as far as it has them, with positions from `origin`. A mesh has
    /// a vertex for each corner. Faces count from `first_face`. `uv_set` may be empty or unknown, for the first set.
    std::vector<Piece> pieces(const Group& group, Vec3 origin, std::uint32_t first_face, std::string_view uv_set);

private:
    /// Normals, texture coordinates or colours.
    struct Attribute {
        enum class By { corner, point, polygon, mesh };

        const Record* source = nullptr;
        By by = By::corner;
        std::vector<double> values;
        std::vector<double> indices; ///< Empty if the values are in order.
    };

    void read_polygons();
    void read_lines();
    void add_corner(double point);
    void load(Attribute& attribute, const Record& source, std::string_view values, std::string_view indices);
    template <std::size_t Width>
    void gather(const Attribute& attribute, const Group& group, float missing,
                std::vector<std::array<float, Width>>& elements) const;
    Piece vertices_of(const Group& group, Vec3 origin, std::string_view uv_set);

    const Object& source_;
    Budget& budget_;
    std::vector<Vec3> points_;
    std::vector<std::uint32_t> corners_;   ///< The control point of each.
    std::vector<std::uint32_t> starts_{0}; ///< The first corner of each polygon, and then their number.
    Attribute normals_;
    Attribute texcoords_;
    Attribute colors_;
};

} // namespace pickray::io::detail::fbx
