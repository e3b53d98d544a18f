#pragma once

#include "common/assemble.hpp"
#include "common/progress.hpp"

#include <pickray/result.hpp>

#include <string>
#include <string_view>
#include <vector>

namespace pickray::io::detail::obj {

struct Object {
    std::string name;
    std::vector<Outlines> pieces;       ///< One for each group, material and topology; never empty.
    std::vector<std::size_t> materials; ///< For each piece, a place in `Contents::materials`.
};

/// What an OBJ file says, ready for an `Assembler`.
struct Contents {
    VertexPool pool;
    std::vector<Object> objects;
    std::vector<std::string> materials{""}; ///< The first is that of elements before any `usemtl`.
    std::vector<std::string> libraries;     ///< What follows each `mtllib`.
    std::vector<std::string> warnings;
};

Result<Contents> read_statements(std::string_view text, ProgressMeter meter);

} // namespace pickray::io::detail::obj
