#include "gltf/container.hpp"

#include "common/encoding.hpp"
#include "common/refusal.hpp"

#include <algorithm>
#include <cstdint>

namespace pickray::io::detail::gltf {
namespace {

constexpr std::size_t header_size = 12;
constexpr std::size_t chunk_header_size = 8;

std::size_t word_at(std::string_view bytes, std::size_t offset) {
    std::size_t word = 0;
    for (std::size_t i = 0; i < 4; ++i) word |= std::size_t{static_cast<unsigned char>(bytes[offset + i])} << (8 * i);
    return word;
}

// JSON must be UTF-8, but some exporters write names in the system's code page. Each string is mended by itself.
std::string as_utf8(std::string_view bytes) {
    std::string storage;
    const std::string_view text = value_of(decode_text(bytes, storage));
    if (is_utf8(text)) return std::string(text);
    std::string mended;
    for (std::size_t start = 0; start < text.size();) {
        const std::size_t end = std::min(text.find('"', start), text.size());
        mended += to_utf8(text.substr(start, end - start));
        mended += text.substr(end, 1);
        start = end + 1;
    }
    return mended;
}

Container open_glb(std::string_view bytes) {
    if (bytes.size() < header_size + chunk_header_size) malformed("the file is truncated within the GLB header");
    if (word_at(bytes, 4) != 2) refuse_version(sentence(word_at(bytes, 4)));
    const std::size_t length = word_at(bytes, 8);
    if (length > bytes.size()) {
        malformed("the file is truncated: it has ", bytes.size(), " of the ", length, " bytes that its header states");
    }
    if (bytes.substr(header_size + 4, 4) != "JSON") malformed("the first chunk of the GLB file is not JSON");

    Container container;
    std::size_t at = header_size;
    for (std::size_t index = 0; !container.binary_chunk && bytes.size() - at >= chunk_header_size; ++index) {
        if (index > 0 && at >= length) break;
        const std::size_t size = word_at(bytes, at);
        const std::string_view type = bytes.substr(at + 4, 4);
        const std::string_view content = bytes.substr(at + chunk_header_size, size);
        if (content.size() < size) {
            malformed("the file is truncated: chunk ", index, " has ", content.size(), " of its ", size, " bytes");
        }
        if (index == 0) container.json = as_utf8(content.substr(0, content.find_last_not_of('\0') + 1));
        if (type.starts_with("BIN")) container.binary_chunk = content;
        at += chunk_header_size + size;
    }
    return container;
}

} // namespace

Container open_container(std::string_view bytes) {
    return bytes.starts_with("glTF") ? open_glb(bytes) : Container{as_utf8(bytes), std::nullopt};
}

void refuse_version(std::string_view version) {
    fail(ErrorCode::unsupported, "glTF version ", in_quotes(version), " is not supported; convert the file to glTF 2");
}

} // namespace pickray::io::detail::gltf
