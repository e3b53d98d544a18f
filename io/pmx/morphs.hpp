#pragma once

#include "common/reader.hpp"
#include "pmx/file.hpp"

#include <cstdint>
#include <vector>

namespace pickray::io::detail::pmx {

/// A vertex of a part, as a copy of one of the file's.
struct Copy {
    std::uint32_t part = 0;
    std::uint32_t vertex = 0;
};

/// For each of the file's vertices.
using Copies = std::vector<std::vector<Copy>>;

/// Gives each part a target for every vertex or group morph that moves it, and warns of the other morphs that could
/// change a pick. Throws a Refusal.
void add_morphs(const File& file, const Copies& copies, const Source& source, Document& document);

} // namespace pickray::io::detail::pmx
