#include "readers.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    pickray::fuzz::read_and_check(pickray::io::detail::read_off, {reinterpret_cast<const char*>(data), size});
    return 0;
}
