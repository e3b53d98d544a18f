#pragma once

#include <pickray/cutout.hpp>
#include <pickray/vector.hpp>

#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace pickray::io::detail::obj {

struct TextureMap {
    std::string file;
    Sampler sampler;
    char channel = 0; ///< The letter after `-imfchan`, in lower case.
};

/// A material as its MTL file has it.
struct Definition {
    std::filesystem::path library; ///< Its maps are relative to this file.
    std::optional<Vec3> color;
    std::optional<double> dissolve;
    std::optional<double> transparency;
    std::optional<TextureMap> color_map;
    std::optional<TextureMap> alpha_map;
};

struct Library {
    std::map<std::string, Definition> definitions;
    bool complete = true; ///< Every file could be read.
};

/// Reads the files that the `mtllib` statements of `model` name. Nothing in them stops a load; faults are warnings.
Library read_libraries(const std::filesystem::path& model, std::span<const std::string> statements,
                       std::vector<std::string>& warnings);

} // namespace pickray::io::detail::obj
