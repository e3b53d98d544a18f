#pragma once

#include "dxf/records.hpp"

#include <pickray/matrix.hpp>

#include <array>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace pickray::io::detail::dxf {

/// A point, a segment or a polygon.
struct Figure {
    std::string_view layer;
    std::array<float, 4> color{};
    std::size_t size = 0;
    /// Numbered after the others, so that those have the numbers that assimp's reader gives them.
    bool late = false;
};

struct Insert {
    std::string_view block;
    Mat4 placement; ///< Of the first cell of its array.
    Vec3 scale;
    int columns = 1;
    int rows = 1;
    double column_spacing = 0;
    double row_spacing = 0;
};

/// A block, or the drawing itself.
struct Block {
    std::string_view name;
    Vec3 base;
    std::vector<Figure> figures;
    std::vector<Vec3> corners; ///< Of the figures, in turn.
    std::vector<Insert> inserts;
    std::map<std::string_view, std::size_t> left_out; ///< Entities, by kind.
    std::set<std::string> warnings;
};

/// Adds `entity` to `block`, with any vertices that follow it in `records`. Throws a Refusal.
void read_entity(const Record& entity, Records& records, Block& block);

} // namespace pickray::io::detail::dxf
