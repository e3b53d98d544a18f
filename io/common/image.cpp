#include "common/image.hpp"

#include <webp/decode.h>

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

Error damaged_image() {
    return {ErrorCode::malformed_file, "it is damaged, or not a PNG, JPEG, WebP, TGA, BMP, GIF, PSD or PNM image"};
}

Error decoding_error() {
    const std::string reason = stbi_failure_reason() != nullptr ? stbi_failure_reason() : "";
    if (reason == "outofmem") return {ErrorCode::out_of_memory, "there is not enough memory to decode it"};
    if (reason == "too large") return {ErrorCode::limit_exceeded, "it is too large to decode"};
    return damaged_image();
}

const std::uint8_t* image_bytes(std::string_view bytes) { return reinterpret_cast<const std::uint8_t*>(bytes.data()); }

bool is_webp(std::string_view bytes) {
    return bytes.size() >= 12 && bytes.starts_with("RIFF") && bytes.substr(8, 4) == "WEBP";
}

// stb fills in what a truncated image lacks, so a header alone could ask for gigabytes. None of its formats packs more
// than a PNG of one bit a pixel, which deflates 1,032 to one. WebP has no such bound.
bool could_hold(std::string_view bytes, std::uint64_t pixels) {
    constexpr std::uint64_t harmless = 1 << 24;
    return is_webp(bytes) || pixels <= std::max(harmless, std::uint64_t{8} * 1032 * bytes.size());
}

// An image of the header's size, without its pixels.
Result<Image> read_image_header(std::string_view bytes, const Limits& limits) {
    if (bytes.size() > INT_MAX) return Error{ErrorCode::limit_exceeded, "it is larger than 2 GB"};
    int width = 0;
    int height = 0;
    if (is_webp(bytes)) {
        if (WebPGetInfo(image_bytes(bytes), bytes.size(), &width, &height) == 0) return damaged_image();
    } else if (stbi_info_from_memory(image_bytes(bytes), static_cast<int>(bytes.size()), &width, &height, nullptr) ==
               0) {
        return decoding_error();
    }

    // A BMP stored from the top has a negative height.
    Image image{static_cast<std::uint32_t>(std::llabs(width)), static_cast<std::uint32_t>(std::llabs(height))};
    const std::uint64_t pixels = std::uint64_t{image.width} * image.height;
    const std::string claim = std::to_string(image.width) + " x " + std::to_string(image.height) + " pixels";
    if (pixels == 0) return Error{ErrorCode::malformed_file, "it has no pixels"};
    if (pixels > limits.image_pixels) {
        return Error{ErrorCode::limit_exceeded,
                     "its " + claim + " exceed the limit of " + std::to_string(limits.image_pixels) + " for an image"};
    }
    if (!could_hold(bytes, pixels)) {
        return Error{ErrorCode::malformed_file,
                     "its " + std::to_string(bytes.size()) + " bytes are too few for " + claim};
    }
    return image;
}

Result<Image> decode_webp(std::string_view bytes, Image image) {
    const std::size_t row = std::size_t{4} * image.width;
    image.rgba.resize(row * image.height);
    if (!WebPDecodeRGBAInto(image_bytes(bytes), bytes.size(), image.rgba.data(), image.rgba.size(),
                            static_cast<int>(row))) {
        return Error{ErrorCode::malformed_file, "it is a WebP image that is damaged or animated"};
    }
    return image;
}

} // namespace

Result<std::uint64_t> count_pixels(std::string_view bytes, const Limits& limits) {
    const Result<Image> header = read_image_header(bytes, limits);
    if (!header) return header.error();
    return std::uint64_t{header->width} * header->height;
}

Result<Image> decode_image(std::string_view bytes, const Limits& limits) {
    Result<Image> header = read_image_header(bytes, limits);
    if (!header) return header;
    if (is_webp(bytes)) return decode_webp(bytes, std::move(*header));
    // stb 2.27 reads past the end of these.
    if (bytes.starts_with('P') && stbi_is_16_bit_from_memory(image_bytes(bytes), static_cast<int>(bytes.size())) != 0) {
        return Error{ErrorCode::malformed_file, "it is a PNM image of 16 bits a channel; save it as PNG"};
    }
    int width = 0;
    int height = 0;
    const std::unique_ptr<stbi_uc, void (*)(void*)> pixels(
        stbi_load_from_memory(image_bytes(bytes), static_cast<int>(bytes.size()), &width, &height, nullptr, 4),
        stbi_image_free);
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
