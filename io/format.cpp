#include "format.hpp"

#include "assimp/importer.hpp"
#include "common/encoding.hpp"
#include "common/files.hpp"
#include "dxf/records.hpp"

#include <pickray/io/load.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace pickray::io::detail {
namespace {

constexpr std::size_t sample_size = 1 << 16;
constexpr std::string_view blanks = " \t\r\n\f\v";

bool contains(std::string_view text, std::string_view piece) { return text.find(piece) != std::string_view::npos; }

bool starts_with_word(std::string_view text, std::string_view word) {
    return text.starts_with(word) && (text.size() == word.size() || contains(blanks, text.substr(word.size(), 1)));
}

// The file's first lines, decoded, in lower case, from the first character that is not blank.
std::string opening_of(std::string_view bytes) {
    std::string storage;
    const std::string_view sample = bytes.substr(0, sample_size);
    const Result<std::string_view> decoded = decode_text(sample, storage);
    std::string text = lower_case(decoded ? *decoded : sample);
    text.erase(0, text.find_first_not_of(blanks));
    return text;
}

bool has_size_of_binary_stl(std::string_view bytes) {
    if (bytes.size() < 84) return false;
    std::uint64_t count = 0;
    for (std::size_t i = 0; i < 4; ++i) count |= std::uint64_t{static_cast<unsigned char>(bytes[80 + i])} << (8 * i);
    return count > 0 && bytes.size() == 84 + 50 * count;
}

bool has_obj_vertex(std::string_view text) {
    if (text.find('\0') != std::string_view::npos) return false;
    for (std::size_t at = 0; at < text.size(); at = text.find_first_not_of(blanks, text.find_first_of("\r\n", at))) {
        if (starts_with_word(text.substr(at), "v")) return true;
    }
    return false;
}

std::optional<Format> by_signature(std::string_view bytes, std::string_view opening) {
    if (bytes.starts_with("glTF") && bytes.size() > 7 && bytes[7] == '\0') return Format::gltf;
    if (opening.starts_with('{') && contains(opening, "\"asset\"")) return Format::gltf;
    if (starts_with_word(opening, "ply") && contains(opening, "element")) return Format::ply;
    if (opening.starts_with("solid") && contains(opening, "endfacet")) return Format::stl;
    if (bytes.starts_with("Kaydara FBX Binary") || opening.starts_with("; fbx ")) return Format::fbx;
    if (bytes.starts_with("PMX ")) return Format::pmx;
    return std::nullopt;
}

constexpr std::array<std::pair<std::string_view, Format>, 11> own_extensions{{{".gltf", Format::gltf},
                                                                              {".glb", Format::gltf},
                                                                              {".vrm", Format::gltf},
                                                                              {".obj", Format::obj},
                                                                              {".stl", Format::stl},
                                                                              {".ply", Format::ply},
                                                                              {".off", Format::off},
                                                                              {".fbx", Format::fbx},
                                                                              {".pmx", Format::pmx},
                                                                              {".3mf", Format::threemf},
                                                                              {".dxf", Format::dxf}}};

std::string extension_of(const std::filesystem::path& file) { return lower_case(path_text(file.extension())); }

std::optional<Format> by_own_extension(const std::string& extension) {
    for (const auto& [own, format] : own_extensions) {
        if (extension == own) return format;
    }
    return std::nullopt;
}

} // namespace

Result<Format> format_of(std::string_view bytes, const std::filesystem::path& file) {
    const std::string extension = extension_of(file);
    // The header of a binary STL file is free text, which may look like anything below.
    if (extension == ".stl" && has_size_of_binary_stl(bytes)) return Format::stl;

    const std::string opening = opening_of(bytes);
    if (opening.empty() && bytes.size() <= sample_size) return Error{ErrorCode::malformed_file, "the file is empty"};
    if (opening.starts_with(lfs_signature))
        return Error{ErrorCode::malformed_file, std::string("this is ") + lfs_advice};
    if (opening.starts_with("<!doctype html") || opening.starts_with("<html")) {
        return Error{ErrorCode::malformed_file, "this is a web page (HTML), not a model; download the raw file"};
    }

    if (const std::optional<Format> format = by_signature(bytes, opening)) return *format;
    if (const std::optional<Format> format = by_own_extension(extension)) return *format;
    if (assimp_knows(extension)) return Format::other;
    if (has_size_of_binary_stl(bytes)) return Format::stl;
    if (bytes.starts_with("PK\3\4") && contains(bytes, ".model")) return Format::threemf;
    if (contains(opening, "fbxheaderextension")) return Format::fbx;
    if (opening.starts_with('{') && contains(bytes, "\"asset\"")) return Format::gltf;
    if (starts_with_word(opening, "off") || starts_with_word(opening, "coff")) return Format::off;
    if (has_obj_vertex(opening)) return Format::obj;
    const bool is_dxf =
        bytes.starts_with(dxf::binary_signature) || dxf::Records(bytes.substr(0, 4096)).upcoming() == "SECTION";
    return is_dxf ? Format::dxf : Format::other;
}

} // namespace pickray::io::detail

std::vector<std::string> pickray::io::extensions() {
    std::vector<std::string> all = detail::assimp_extensions();
    for (const auto& own : detail::own_extensions) all.emplace_back(own.first);
    std::sort(all.begin(), all.end());
    all.erase(std::unique(all.begin(), all.end()), all.end());
    return all;
}

bool pickray::io::may_use_assimp(const std::filesystem::path& file) {
    return !detail::by_own_extension(detail::extension_of(file));
}
