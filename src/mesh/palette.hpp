#pragma once

#include <pickray/scene.hpp>

#include <vector>

namespace pickray::detail {

/// The matrices of a palette as it is uploaded. Their values are not checked.
Result<std::vector<Mat4>> read_palette(const Strided& palette, MatrixLayout layout);

} // namespace pickray::detail
