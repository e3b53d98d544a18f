#include "cli/render/picture.hpp"

#include <stb_image_write.h>

#include <algorithm>
#include <cmath>
#include <string>

namespace pickray::cli {
namespace {

double decode(double byte) {
    const double value = byte / 255;
    return value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4);
}

std::uint8_t encode(double linear) {
    const double value = linear <= 0.0031308 ? 12.92 * linear : 1.055 * std::pow(linear, 1 / 2.4) - 0.055;
    return static_cast<std::uint8_t>(std::lround(255 * (value > 0 ? std::min(value, 1.0) : 0)));
}

/// How far `offset` from a marker's centre is from the middle of its strokes.
double distance_to_marker(Vec2 offset) {
    const double along = std::max(std::abs(offset.x), std::abs(offset.y));
    const double across = std::min(std::abs(offset.x), std::abs(offset.y));
    return std::min(std::abs(length(offset) - 10), std::hypot(along - std::clamp(along, 5.0, 16.0), across));
}

void append_bytes(void* text, void* data, int size) {
    static_cast<std::string*>(text)->append(static_cast<const char*>(data), static_cast<std::size_t>(size));
}

} // namespace

Color from_srgb(double red, double green, double blue) { return {decode(red), decode(green), decode(blue)}; }

Picture::Picture(int width, int height) : width_(width), height_(height), rgb_(3 * index(0, height)) {}

std::size_t Picture::index(int x, int y) const {
    return static_cast<std::size_t>(y) * static_cast<std::size_t>(width_) + static_cast<std::size_t>(x);
}

Color Picture::get(int x, int y) const {
    const std::uint8_t* pixel = &rgb_[3 * index(x, y)];
    return from_srgb(pixel[0], pixel[1], pixel[2]);
}

void Picture::set(int x, int y, Color color) {
    for (std::size_t channel = 0; channel < 3; ++channel) rgb_[3 * index(x, y) + channel] = encode(color[channel]);
}

void Picture::mark(Vec2 center) {
    constexpr double reach = 20;
    const auto within = [](double value, int side) { return static_cast<int>(std::clamp<double>(value, 0, side)); };
    for (int y = within(center.y - reach, height_); y < within(center.y + reach, height_); ++y) {
        for (int x = within(center.x - reach, width_); x < within(center.x + reach, width_); ++x) {
            // White with a black rim shows on any colour.
            const double distance = distance_to_marker(Vec2{x + 0.5, y + 0.5} - center);
            const double rim = std::clamp(2.6 - distance, 0.0, 1.0);
            const double stroke = std::clamp(1.4 - distance, 0.0, 1.0);
            if (rim > 0) set(x, y, get(x, y) * (1 - rim) + Color{stroke, stroke, stroke});
        }
    }
}

Result<std::string> Picture::encoded(PictureFormat format) const {
    // Above 90, stb keeps colour at full resolution, which thin lines need.
    constexpr int quality = 92;
    std::string bytes;
    const int done = format == PictureFormat::png
                         ? stbi_write_png_to_func(append_bytes, &bytes, width_, height_, 3, rgb_.data(), 0)
                         : stbi_write_jpg_to_func(append_bytes, &bytes, width_, height_, 3, rgb_.data(), quality);
    if (done == 0) return Error{ErrorCode::out_of_memory, "there is too little memory to encode the picture"};
    return bytes;
}

} // namespace pickray::cli
