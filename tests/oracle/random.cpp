#include "oracle/random.hpp"

#include <cstdlib>
#include <stdexcept>

namespace oracle {

std::size_t case_count(std::size_t usual) {
    const char* setting = std::getenv("PICKRAY_TEST_SCALE");
    const double scale = setting ? std::strtod(setting, nullptr) : 1;
    if (!(scale > 0 && scale <= 1e6)) throw std::invalid_argument("PICKRAY_TEST_SCALE must be a positive number");
    return static_cast<std::size_t>(std::ceil(static_cast<double>(usual) * scale));
}

} // namespace oracle
