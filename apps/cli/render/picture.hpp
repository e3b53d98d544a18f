#pragma once

#include <pickray/result.hpp>
#include <pickray/vector.hpp>

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace pickray::cli {

/// Linear red, green and blue, from 0 to 1.
using Color = Vec3;

/// From sRGB channels of 0 to 255.
[[nodiscard]] Color from_srgb(double red, double green, double blue);

enum class PictureFormat { png, jpeg };

/// 8-bit sRGB pixels. Threads may set different ones at once.
class Picture {
public:
    Picture(int width, int height);

    [[nodiscard]] int width() const { return width_; }
    [[nodiscard]] int height() const { return height_; }
    [[nodiscard]] std::size_t index(int x, int y) const;

    [[nodiscard]] Color get(int x, int y) const;
    void set(int x, int y, Color color);

    /// Draws cross-hairs in a ring, which leave the pixel at `center` itself as it is.
    void mark(Vec2 center);

    /// The bytes of a file.
    Result<std::string> encoded(PictureFormat format) const;

private:
    int width_;
    int height_;
    std::vector<std::uint8_t> rgb_;
};

} // namespace pickray::cli
