#include "io/gltf_file.hpp"

namespace pickray::io::test {
namespace {

std::string and_also(const std::string& members) { return members.empty() ? "" : ", " + members; }

std::string list(const std::vector<std::string>& objects) {
    std::string text;
    for (const std::string& object : objects) text += (text.empty() ? "{" : ", {") + object + "}";
    return "[" + text + "]";
}

std::string word(std::size_t value) { return bytes_of<std::uint32_t>({static_cast<std::uint32_t>(value)}); }

} // namespace

int GltfFile::view(std::string_view bytes, const std::string& members) {
    views_.push_back(R"("buffer": 0, "byteOffset": )" + std::to_string(buffer_.size()) + R"(, "byteLength": )" +
                     std::to_string(bytes.size()) + and_also(members));
    buffer_.append(bytes).append((4 - bytes.size() % 4) % 4, '\0');
    return static_cast<int>(views_.size() - 1);
}

int GltfFile::accessor(const std::string& members) {
    accessors_.push_back(members);
    return static_cast<int>(accessors_.size() - 1);
}

int GltfFile::packed(std::string_view bytes, std::size_t numbers, int code, const std::string& type,
                     const std::string& members) {
    const std::size_t components = type == "SCALAR" ? 1 : type == "MAT4" ? 16 : std::stoul(type.substr(3));
    return accessor(R"("bufferView": )" + std::to_string(view(bytes)) + R"(, "count": )" +
                    std::to_string(numbers / components) + R"(, "componentType": )" + std::to_string(code) +
                    R"(, "type": ")" + type + '"' + and_also(members));
}

std::string GltfFile::json(const std::string& members, const std::string& buffer_members) const {
    return R"({"asset": {"version": "2.0"}, "buffers": [{"byteLength": )" + std::to_string(buffer_.size()) +
           and_also(buffer_members) + R"(}], "bufferViews": )" + list(views_) + R"(, "accessors": )" +
           list(accessors_) + and_also(members) + "}";
}

std::string GltfFile::text(const std::string& members, const std::string& uri) const {
    return json(members, R"("uri": ")" + (uri.empty() ? data_uri(buffer_) : uri) + '"');
}

std::string GltfFile::binary(const std::string& members) const {
    std::string text = json(members, "");
    text.append((4 - text.size() % 4) % 4, ' ');
    const std::string chunks = word(text.size()) + "JSON" + text + word(buffer_.size()) + "BIN" + '\0' + buffer_;
    return "glTF" + word(2) + word(12 + chunks.size()) + chunks;
}

std::string one_primitive(const std::string& primitive, const std::string& attributes, const std::string& node) {
    return R"("meshes": [{"primitives": [{"attributes": {"POSITION": 0)" + and_also(attributes) + "}" +
           and_also(primitive) + R"(}]}], "nodes": [{"mesh": 0)" + and_also(node) + "}]";
}

std::string data_uri(std::string_view bytes) {
    constexpr std::string_view digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string text = "data:application/octet-stream;base64,";
    for (std::size_t at = 0; at < bytes.size(); at += 3) {
        const std::string_view group = bytes.substr(at, 3);
        std::size_t bits = 0;
        for (std::size_t i = 0; i < group.size(); ++i)
            bits |= std::size_t{static_cast<unsigned char>(group[i])} << (16 - 8 * i);
        for (std::size_t i = 0; i < 4; ++i) text += i <= group.size() ? digits[bits >> (18 - 6 * i) & 63] : '=';
    }
    return text;
}

} // namespace pickray::io::test
