#include "assimp/screen_pmx.hpp"
#include "common/refusal.hpp"
#include "readers.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace pickray;
    const std::string_view input(reinterpret_cast<const char*>(data), size);
    const Result<std::string> screened = io::detail::catching([input] { return io::detail::screen_pmx(input); });
    if (screened) {
        fuzz::require(screened->starts_with(input.substr(0, 17)), "the header is kept");
    } else {
        fuzz::check_message(screened.error().message);
    }
    return 0;
}
