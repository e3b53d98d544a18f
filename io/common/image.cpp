#include "common/image.hpp"

#include <algorithm>
#include <climits>
#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <memory>
#include <string>

// A private copy, which cannot clash with an application's or heed its global flip setting. Its memory starts as zeros
// because stb leaves the rest of some truncated images unwritten.
#ifndef __clang_analyzer__
#define STB_IMAGE_STATIC
#define STB_IMAGE_IMPLEMENTATION
#endif
#define STBI_MALLOC(size) std::calloc(1, size)
#define STBI_REALLOC std::realloc
#define STBI_FREE std::free
#define STBI_NO_STDIO
#define STBI_NO_HDR
#define STBI_NO_LINEAR
#define STBI_NO_PIC
#ifdef __GNUC__
#pragma GCC diagnostic ignored "-Wunused-function"
#endif
#include <stb_image.h>

namespace pickray::io::detail {
namespace {

Error decoding_error() {
    const std::string reason = stbi_failure_reason() != nullptr ? stbi_failure_reason() : "";
    if (reason == "outofmem") return {ErrorCode::out_of_memory, "there is not enough memory to decode it"};
    if (reason == "too large") return {ErrorCode::limit_exceeded, "it is too large to decode"};
    return {ErrorCode::malformed_file, "it is damaged, or not a PNG, JPEG, TGA, BMP, GIF, PSD or PNM image"};
}

} // namespace

Result<Image> decode_image(std::string_view bytes, const Limits& limits) {
    if (bytes.size() > INT_MAX) return Error{ErrorCode::limit_exceeded, "it is larger than 2 GB"};
    const auto* data = reinterpret_cast<const stbi_uc*>(bytes.data());
    const int size = static_cast<int>(bytes.size());
    int width = 0;
    int height = 0;
    if (stbi_info_from_memory(data, size, &width, &height, nullptr) == 0) return decoding_error();

    // A BMP stored from the top has a negative height.
    const auto columns = static_cast<std::uint64_t>(std::llabs(width));
    const auto rows = static_cast<std::uint64_t>(std::llabs(height));
    if (columns * rows == 0) return Error{ErrorCode::malformed_file, "it has no pixels"};
    if (columns * rows > limits.image_pixels) {
        return Error{ErrorCode::limit_exceeded, "its " + std::to_string(columns) + " x " + std::to_string(rows) +
                                                    " pixels exceed the limit of " +
                                                    std::to_string(limits.image_pixels) + " for an image"};
    }
    const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
        stbi_load_from_memory(data, size, &width, &height, nullptr, 4), stbi_image_free);
    if (!pixels) return decoding_error();
    Image image{static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height)};
    image.rgba.assign(pixels.get(), pixels.get() + std::size_t{4} * image.width * image.height);
    return image;
}

bool has_transparency(const Image& image) {
    for (std::size_t i = 3; i < image.rgba.size(); i += 4) {
        if (image.rgba[i] != 255) return true;
    }
    return false;
}

Image combine_images(const Image* color, const Image* alpha, char channel) {
    const Image& frame = alpha != nullptr ? *alpha : *color;
    if (alpha != nullptr && channel == 0 && has_transparency(*alpha)) channel = 'm';
    const std::size_t place = std::string_view("rgbm").find(channel);
    Image image{frame.width, frame.height, std::vector<std::uint8_t>(frame.rgba.size(), 255)};
    for (std::size_t y = 0, at = 0; y < image.height; ++y) {
        for (std::size_t x = 0; x < image.width; ++x, at += 4) {
            if (color != nullptr) {
                const std::size_t from =
                    y * color->height / image.height * color->width + x * color->width / image.width;
                std::copy_n(&color->rgba[4 * from], 3, &image.rgba[at]);
            }
            if (alpha == nullptr) continue;
            const std::uint8_t* texel = &alpha->rgba[at];
            image.rgba[at + 3] =
                place < 4 ? texel[place] : static_cast<std::uint8_t>((texel[0] + texel[1] + texel[2]) / 3);
        }
    }
    return image;
}

float srgb_to_linear(double value) {
    if (!(value > 0)) return 0;
    if (value >= 1) return 1;
    return static_cast<float>(value <= 0.04045 ? value / 12.92 : std::pow((value + 0.055) / 1.055, 2.4));
}

} // namespace pickray::io::detail
