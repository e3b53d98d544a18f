#pragma once

#include "common/reader.hpp"

#include <memory>
#include <string>
#include <vector>

struct aiScene;

namespace pickray::io::detail {

/// Whether assimp has a reader for an extension such as ".dae".
bool assimp_knows(const std::string& extension);

/// All such extensions, in lower case, but those of the readers that pickray replaces.
std::vector<std::string> assimp_extensions();

struct Imported {
    std::shared_ptr<const aiScene> scene; ///< Has a root node; nothing else is checked.
    std::string format;                   ///< The reader's first extension, such as "dae".
    std::vector<std::string> warnings;
    Axes axes;
};

/// Has assimp read a file, in the file's own axes as far as assimp lets them be had. Throws a Refusal.
Imported import_scene(const Source& source);

} // namespace pickray::io::detail
