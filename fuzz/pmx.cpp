#include "common/refusal.hpp"
#include "models.hpp"
#include "pmx/file.hpp"

namespace {

// A run must not depend on the machine's files, so no texture may lie outside the folder.
bool could_leave_folder(std::string_view bytes) {
    const auto parsed = pickray::io::detail::catching([bytes] { return pickray::io::detail::pmx::parse(bytes); });
    return parsed && std::any_of(parsed->textures.begin(), parsed->textures.end(),
                                 [](const std::string& name) { return name.find_first_of("/\\") != name.npos; });
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const std::string_view input(reinterpret_cast<const char*>(data), size);
    if (!could_leave_folder(input)) pickray::fuzz::load_and_pick(pickray::io::detail::read_pmx, input);
    return 0;
}
