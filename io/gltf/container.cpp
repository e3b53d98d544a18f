#include "gltf/container.hpp"

#include "common/bytes.hpp"
#include "common/encoding.hpp"
#include "common/refusal.hpp"

#include <cstdint>

// Exporters count a GLB file's lengths with or without padding and headers, or in characters. So a length is trusted
// only where it leads to a chunk, and it is the buffer's own length that tells whether data is missing.
namespace pickray::io::detail::gltf {
namespace {

constexpr std::size_t header_size = 12;
constexpr std::size_t chunk_header_size = 8;
constexpr std::size_t json_start = header_size + chunk_header_size;

std::size_t word_at(std::string_view bytes, std::size_t offset) { return read_scalar<std::uint32_t>(&bytes[offset]); }

// What is there of the chunk whose header is at `offset`.
std::string_view chunk_at(std::string_view bytes, std::size_t offset) {
    return bytes.substr(offset + chunk_header_size, word_at(bytes, offset));
}

Container find_chunks(std::string_view bytes, std::size_t length) {
    const std::string_view json = chunk_at(bytes, header_size);
    for (std::size_t at = json_start + json.size(); bytes.size() - at >= chunk_header_size;) {
        if (bytes.substr(at + 4, 3) == "BIN") return {json, chunk_at(bytes, at)};
        if (at == length) return {json, std::nullopt};
        at += chunk_header_size + chunk_at(bytes, at).size();
    }
    // JSON holds no zero byte, so the first of these is the chunk's type.
    const std::size_t type = bytes.find(std::string_view("BIN\0", 4), json_start + 4);
    if (type == std::string_view::npos) return {json, std::nullopt};
    return {bytes.substr(json_start, type - 4 - json_start), chunk_at(bytes, type - 4)};
}

Container open_glb(std::string_view bytes) {
    if (bytes.size() < json_start) malformed("the file is truncated within the GLB header");
    if (word_at(bytes, 4) != 2) refuse_version(sentence(word_at(bytes, 4)));
    if (bytes.substr(header_size + 4, 4) != "JSON") malformed("the first chunk of the GLB file is not JSON");

    const std::size_t length = word_at(bytes, 8);
    Container container = find_chunks(bytes, length);
    if (!container.binary_chunk && length >= bytes.size() + chunk_header_size) {
        malformed("the file is truncated: it has ", bytes.size(), " of the ", length, " bytes that its header states");
    }
    container.json = container.json.substr(0, container.json.find_last_not_of('\0') + 1);
    return container;
}

} // namespace

Container open_container(std::string_view bytes) {
    return bytes.starts_with("glTF") ? open_glb(bytes) : Container{bytes, std::nullopt};
}

void refuse_version(std::string_view version) {
    fail(ErrorCode::unsupported, "glTF version ", in_quotes(version), " is not supported; convert the file to glTF 2");
}

} // namespace pickray::io::detail::gltf
