#include "unit/support.hpp"

#include <pickray/matrix.hpp>

#include <numbers>

namespace pickray::unit {
namespace {

TEST(Matrix, ProductAppliesItsRightSideFirst) {
    const Mat4 matrix = translation({1, 2, 3}) * scaling({2, 2, 2});
    EXPECT_TRUE(is_close(transform_point(matrix, {1, 1, 1}), {3, 4, 5}));
    EXPECT_TRUE(is_close(transform_direction(matrix, {1, 1, 1}), {2, 2, 2}));
    EXPECT_EQ(matrix.elements[13], 2);
}

TEST(Matrix, RotationTurnsXTowardsY) {
    EXPECT_TRUE(is_close(transform_point(rotation({0, 0, 1e-300}, std::numbers::pi / 2), {1, 0, 5}), {0, 1, 5}));
    EXPECT_TRUE(is_close(transform_point(rotation({2, 2, 2}, 2 * std::numbers::pi / 3), {1, 2, 3}), {3, 1, 2}));
    EXPECT_FALSE(std::isfinite(rotation({}, 1)(0, 0)));
}

TEST(Matrix, InverseUndoesAnyMatrix) {
    Dice dice(1);
    for (int round = 0; round < 500; ++round) {
        Mat4 matrix;
        for (double& element : matrix.elements) element = dice.between(-1, 1);
        const std::optional<Mat4> undone = inverse(matrix);
        ASSERT_TRUE(undone);
        const Mat4 product = *undone * matrix;
        for (std::size_t i = 0; i < 16; ++i) ASSERT_NEAR(product.elements[i], Mat4{}.elements[i], 1e-9);
    }
}

TEST(Matrix, InverseDoesNotDependOnUnitsAndStaysAffine) {
    for (const double scale : {1e-120, 1e-6, 1.0, 1e6, 1e120}) {
        const Mat4 matrix =
            translation(Vec3{3, 4, 5} * scale) * rotation({1, 2, 3}, 1) * scaling(Vec3{1, -2, 3} * scale);
        const std::optional<Mat4> undone = inverse(matrix);
        ASSERT_TRUE(undone) << scale;
        EXPECT_TRUE(is_close(transform_point(*undone, transform_point(matrix, {1, 2, 3})), {1, 2, 3})) << scale;
        for (std::size_t j = 0; j < 4; ++j) EXPECT_EQ((*undone)(3, j), j == 3 ? 1 : 0) << scale;
    }
}

TEST(Matrix, SingularOrNotFiniteHasNoInverse) {
    EXPECT_FALSE(inverse(scaling({1, 0, 1})));
    EXPECT_FALSE(inverse(rotation({1, 2, 3}, 1) * scaling({1, 0, 1}) * rotation({3, 1, 2}, 2)));
    for (const double bad : {not_a_number, endless}) {
        for (std::size_t i = 0; i < 16; ++i) {
            Mat4 matrix;
            matrix.elements[i] = bad;
            EXPECT_FALSE(inverse(matrix)) << i;
        }
    }
}

template <class M>
concept Readable = requires(const M& matrix) {
    Mat4::from(matrix);
};
static_assert(!Readable<std::array<int, 16>> && !Readable<std::array<double, 8>> && !Readable<std::array<float, 9>>);
static_assert(!std::is_convertible_v<std::array<float, 16>, Mat4>);

TEST(Matrix, ReadsSixteenNumbersInMemoryOrder) {
    const float rows[4][4] = {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {7, 8, 9, 1}};
    const std::array<double, 16> doubles{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 7, 8, 9, 1};
    const struct { float values[16]; } opaque{{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 7, 8, 9, 1}};
    const Mat4 expected = translation({7, 8, 9});
    EXPECT_TRUE(Mat4::from(rows) == expected);
    EXPECT_TRUE(Mat4::from(doubles) == expected);
    EXPECT_TRUE(Mat4::from(doubles.data()) == expected);
    EXPECT_TRUE(Mat4::from(opaque) == expected);
    EXPECT_TRUE(Mat4::from(opaque.values) == expected);
}

} // namespace
} // namespace pickray::unit
