#pragma once

#include "checks.hpp"
#include "common/encoding.hpp"
#include "common/narrow.hpp"
#include "common/reader.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>
#include <system_error>

// What the targets for OBJ, STL and PLY share.
namespace pickray::fuzz {

/// A private folder for the files that a model refers to.
class Folder {
public:
    Folder() {
        std::string name = (std::filesystem::temp_directory_path() / "pickray-fuzz-XXXXXX").string();
        require(mkdtemp(name.data()) != nullptr, "a temporary folder can be made");
        path_ = name;
        write("grey.pgm", "P5 2 2 255\n\x01\x80\xFF\xFF");
        write("color.ppm", "P6 3 1 255\nabcdefghi");
    }
    ~Folder() {
        std::error_code ignored;
        std::filesystem::remove_all(path_, ignored);
    }
    Folder(const Folder&) = delete;
    Folder& operator=(const Folder&) = delete;

    void write(const char* name, std::string_view bytes) const {
        std::ofstream(path_ / name, std::ios::binary) << bytes;
    }
    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

private:
    std::filesystem::path path_;
};

inline const Folder& folder() {
    static const Folder instance;
    return instance;
}

/// Whether a line with `keyword` could name a file outside the folder. A run must not depend on the machine's files.
inline bool leaves_folder(std::string_view bytes, std::string_view keyword) {
    std::string storage;
    const Result<std::string_view> decoded = io::detail::decode_text(bytes, storage);
    const std::string text = io::detail::lower_case(decoded ? *decoded : "");
    for (std::size_t at = text.find(keyword); at != std::string::npos; at = text.find(keyword, at + 1)) {
        if (text.find_first_of("/\\", at) < text.find_first_of("\r\n", at)) return true;
    }
    return false;
}

inline void check_part(const io::Part& part) {
    const std::size_t vertices = part.positions.size();
    const std::size_t corners = part.indices.empty() ? vertices : part.indices.size();
    const std::size_t width = part.topology == Topology::triangles ? 3 : part.topology == Topology::lines ? 2 : 1;
    require(corners > 0 && corners % width == 0, "a part has whole primitives");
    require(part.faces.empty() || part.faces.size() == corners / width, "each primitive has a face");
    for (const std::uint32_t index : part.indices) require(index < vertices, "indices are in range");
    for (const std::size_t size : {part.normals.size(), part.texcoords.size(), part.colors.size()}) {
        require(size == 0 || size == vertices, "an attribute covers every vertex");
    }
    const auto all_finite = [](const auto& list) {
        return std::all_of(list.begin(), list.end(), [](const auto& values) {
            return std::all_of(values.begin(), values.end(), [](float value) { return std::isfinite(value); });
        });
    };
    require(all_finite(part.positions) && all_finite(part.normals) && all_finite(part.texcoords) &&
                all_finite(part.colors),
            "numbers are finite");
    require(!part.material.texture || !part.texcoords.empty(), "a texture has coordinates");
}

inline void check_message(const std::string& message) {
    const bool printable = std::none_of(message.begin(), message.end(), [](unsigned char c) { return c < ' '; });
    require(!message.empty() && printable && io::detail::is_utf8(message), "a message is printable UTF-8");
}

/// Reads `bytes`, and checks that the outcome is a sound document or a sound error.
template <class Reader> void read_and_check(Reader reader, std::string_view bytes) {
    io::detail::Source source{bytes, folder().path() / "model"};
    source.options.all_textures = bytes.size() % 2 == 0;
    source.options.encoding = std::array{"", "", "", "shift-jis", "cp949"}[bytes.size() % 5];
    source.options.on_progress = [last = 0.0](double fraction) mutable {
        require(fraction >= last && fraction <= 1, "progress only rises, up to 1");
        last = fraction;
        return true;
    };
    const Result<io::detail::Document> document = reader(source);
    if (!document) return check_message(document.error().message);
    require(!document->nodes.empty(), "a file without geometry is refused");
    for (const io::detail::Node& node : document->nodes) {
        require(io::detail::is_usable(node.trs.translation / 2), "an origin is finite");
        require(io::detail::is_utf8(io::detail::to_utf8(node.name)), "a name becomes UTF-8");
    }
    for (const io::Part& part : document->parts) check_part(part);
    for (const std::string& warning : document->warnings) check_message(warning);
}

} // namespace pickray::fuzz
