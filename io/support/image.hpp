#pragma once

#include <pickray/io/load.hpp>
#include <pickray/io/part.hpp>
#include <pickray/result.hpp>

#include <string_view>

namespace pickray::io::detail {

/// Decodes PNG, JPEG, TGA, BMP, GIF, PSD or PNM, top row first. An error gives the cause; the caller names the image.
/// Its code is `limit_exceeded`, `out_of_memory` or `malformed_file`.
Result<Image> decode_image(std::string_view bytes, const Limits& limits);

/// Whether any pixel is less than opaque.
bool has_transparency(const Image& image);

/// An sRGB channel, from 0 to 1, as a linear one.
float srgb_to_linear(double value);

} // namespace pickray::io::detail
