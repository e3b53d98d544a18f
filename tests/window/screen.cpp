#include "window/screen.hpp"

#include <array>
#include <fstream>

namespace window {

// An XWD file: a header of big-endian 32-bit fields, a palette, and then rows of blue, green, red and a spare byte.
pickray::Vec3 screen_color(const std::filesystem::path& folder, pickray::Vec2 pixel) {
    std::ifstream file(folder / "Xvfb_screen0", std::ios::binary);
    file.exceptions(std::ios::failbit);
    const auto bytes_at = [&](std::streamoff offset) {
        std::array<unsigned char, 4> bytes{};
        file.seekg(offset).read(reinterpret_cast<char*>(bytes.data()), 4);
        return bytes;
    };
    const auto field = [&](std::streamoff index) {
        std::streamoff value = 0;
        for (const unsigned char byte : bytes_at(4 * index)) value = value * 256 + byte;
        return value;
    };
    const std::streamoff header_size = field(0);
    const std::streamoff row_size = field(12);
    const std::streamoff palette_size = 12 * field(19);
    const auto bytes = bytes_at(header_size + palette_size + row_size * static_cast<std::streamoff>(pixel.y) +
                                4 * static_cast<std::streamoff>(pixel.x));
    return {bytes[2], bytes[1], bytes[0]};
}

} // namespace window
