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
                       const std::string& encoding, std::vector<std::string>& warnings);

/// A name may hold a word that starts with `#`. Where the whole of it names nothing, that word may start a comment,
/// unless it is a number, as in `Material #25`.
std::string before_comment(const std::string& name);

} // namespace pickray::io::detail::obj
