#include "readers.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace pickray;
    const std::string_view input(reinterpret_cast<const char*>(data), size);
    if (!fuzz::leaves_folder(input, "texturefile")) fuzz::read_and_check(io::detail::read_ply, input);
    return 0;
}
