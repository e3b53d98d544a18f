#include "common/refusal.hpp"
#include "gltf/asset.hpp"
#include "gltf/uri.hpp"
#include "models.hpp"

namespace {

using namespace pickray;

std::string chunk(std::string_view type, std::string_view content) {
    const auto size = static_cast<std::uint32_t>(content.size());
    return std::string(reinterpret_cast<const char*>(&size), sizeof(size)).append(type).append(content);
}

std::string glb(std::string_view json, std::string_view binary) {
    const std::string chunks = chunk("JSON", json) + chunk({"BIN\0", 4}, binary);
    const std::array<std::uint32_t, 2> header{2, static_cast<std::uint32_t>(12 + chunks.size())};
    return "glTF" + std::string(reinterpret_cast<const char*>(header.data()), sizeof(header)) + chunks;
}

// A run must not depend on the machine's files.
bool could_leave_folder(std::string_view bytes) {
    namespace gltf = io::detail::gltf;
    const auto asset = io::detail::catching([bytes] { return gltf::parse_asset(bytes, ""); });
    if (!asset) return false;
    bool leaves = false;
    for (const gltf::Json& list : {(*asset)["buffers"], (*asset)["images"]}) {
        if (!list.is_array()) continue;
        gltf::each_of(list, [&leaves](const gltf::Json& source) {
            if (!source.is_object() || !source["uri"].is_text()) return;
            const std::string_view uri = source["uri"].text();
            leaves |= !gltf::is_data_uri(uri) && uri.find_first_of("/\\%") != std::string_view::npos;
        });
    }
    return leaves;
}

} // namespace

// An input is a .gltf or .glb file, or else JSON, a line of "=====" and a binary chunk. That form stays a sound GLB
// file when its length changes.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    constexpr std::string_view divider = "=====\n";
    const std::string_view input(reinterpret_cast<const char*>(data), size);
    const std::size_t at = input.find(divider);
    const std::string file =
        at == std::string_view::npos ? std::string(input) : glb(input.substr(0, at), input.substr(at + divider.size()));
    if (!could_leave_folder(file)) fuzz::load_and_pick(io::detail::read_gltf, file);
    return 0;
}
