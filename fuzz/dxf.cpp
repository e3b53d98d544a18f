#include "common/reader.hpp"
#include "models.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    pickray::fuzz::load_and_pick(pickray::io::detail::read_dxf, {reinterpret_cast<const char*>(data), size});
    return 0;
}
