#pragma once

#include "gltf/json.hpp"

#include <optional>
#include <string>
#include <string_view>

namespace pickray::io::detail::gltf {

/// A file of a version that can be read, and that requires no extension that cannot.
struct Asset {
    JsonTree tree;
    std::optional<std::string_view> binary_chunk; ///< Views the file.

    /// A member of the outermost object.
    Json operator[](std::string_view name) const { return Json(*tree)[name]; }

    /// Whether the file lists `extension` as used or required.
    [[nodiscard]] bool declares(std::string_view extension) const;
};

/// Reads a .gltf or .glb file. `encoding` is that of `LoadOptions`.
Asset parse_asset(std::string_view bytes, const std::string& encoding);

} // namespace pickray::io::detail::gltf
