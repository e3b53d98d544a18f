#include "models.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string_view bytes(reinterpret_cast<const char*>(data), size);
    if (pickray::fuzz::leaves_folder(bytes, "filename")) return 0;
    pickray::fuzz::load_and_pick(pickray::io::detail::read_fbx, bytes);
    return 0;
}
