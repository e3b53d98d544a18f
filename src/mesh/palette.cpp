#include "mesh/palette.hpp"

#include "mesh/attribute.hpp"

namespace pickray::detail {
namespace {

/// Tells floats from doubles where the type does not, and makes packed rows or columns plain numbers.
Strided as_matrices_or_numbers(Strided palette, std::size_t numbers) {
    const std::size_t size = palette.element_size;
    const auto holds_matrix = [&](std::size_t each) { return size == numbers * each || size == 16 * each; };
    if (is_bare_byte_pointer(palette) || (palette.scalar == Scalar::unknown && (size == 0 || holds_matrix(4)))) {
        palette.scalar = Scalar::float32;
    } else if (palette.scalar == Scalar::unknown && holds_matrix(8)) {
        palette.scalar = Scalar::float64;
    }
    const std::size_t each = size_of(palette.scalar);
    const std::size_t part = size > 0 ? size : each;
    if (each == 0 || palette.stride != part || part >= numbers * each || part % each != 0 || part > 4 * each) {
        return palette;
    }
    return {palette.data, palette.count * (part / each), each, palette.scalar, each};
}

} // namespace

Result<std::vector<Mat4>> read_palette(const Strided& palette, MatrixLayout layout) {
    const Result<> known = check_enumerator(layout, MatrixLayout::columns_4x3, "layout", "MatrixLayout");
    if (!known) return known.error();
    const bool by_rows = layout == MatrixLayout::rows_4x4 || layout == MatrixLayout::rows_3x4;
    const std::size_t rows = layout == MatrixLayout::columns_4x4 || layout == MatrixLayout::rows_4x4 ? 4 : 3;

    const Strided given = as_matrices_or_numbers(regrouped(palette), 4 * rows);
    const Result<Attribute> numbers = interpret(given, "palette", NumberKind::floating, 4 * rows);
    if (!numbers) return numbers.error();
    // Only by rows are the first twelve numbers of a whole matrix the same matrix.
    const std::size_t held = given.element_size / size_of(numbers->scalar);
    if (*numbers && held > 4 * rows && !(by_rows && held == 16)) {
        return refuse(ErrorCode::invalid_argument, "an element of palette has ", held, " numbers, but layout has ",
                      4 * rows);
    }

    std::vector<Mat4> matrices(numbers->count);
    for (std::size_t joint = 0; joint < matrices.size(); ++joint) {
        for (std::size_t row = 0; row < rows; ++row) {
            for (std::size_t column = 0; column < 4; ++column) {
                matrices[joint](row, column) = numbers->real(joint, by_rows ? 4 * row + column : rows * column + row);
            }
        }
    }
    return matrices;
}

} // namespace pickray::detail
