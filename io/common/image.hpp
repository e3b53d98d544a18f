#pragma once

#include <pickray/io/load.hpp>
#include <pickray/io/part.hpp>
#include <pickray/result.hpp>

#include <cstdint>
#include <string_view>

namespace pickray::io::detail {

/// Decodes PNG, JPEG, WebP, TGA, BMP, GIF, PSD or PNM, top row first. An error gives the cause; the caller names the
/// image. Its code is `limit_exceeded`, `out_of_memory` or `malformed_file`.
Result<Image> decode_image(std::string_view bytes, const Limits& limits);

/// The pixels that `decode_image` would give, from the header alone. Its errors are the same.
Result<std::uint64_t> count_pixels(std::string_view bytes, const Limits& limits);

/// Whether any pixel is less than opaque.
bool has_transparency(const Image& image);

/// `color` (white if null) at the size of `alpha`, with a channel of that as its alpha; without `alpha`, `color` made
/// opaque. `channel` is 'r', 'g', 'b', 'm' for alpha or 'l' for brightness; 0 takes alpha if any pixel uses it.
Image combine_images(const Image* color, const Image* alpha, char channel = 0);

/// An sRGB channel, from 0 to 1, as a linear one.
float srgb_to_linear(double value);

} // namespace pickray::io::detail
