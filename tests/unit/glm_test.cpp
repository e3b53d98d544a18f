#include "unit/scene_support.hpp"

#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_projection.hpp>
#include <glm/ext/matrix_transform.hpp>

namespace pickray::unit {
namespace {

static_assert(!std::is_convertible_v<glm::mat3, Mat4> && !std::is_convertible_v<glm::dmat4x2, Mat4>);

TEST(Glm, MatricesConvertByThemselves) {
    ObjectDesc object;
    object.transform = glm::translate(glm::mat4(1), glm::vec3(1, 2, 3));
    EXPECT_TRUE(object.transform == translation({1, 2, 3}));
    EXPECT_TRUE(Mat4::from(glm::translate(glm::dmat4(1), glm::dvec3(0.1, 2, 3))) == translation({0.1, 2, 3}));
    EXPECT_TRUE(Vec3::from(glm::vec3(1, 2, 3)) == Vec3(1, 2, 3));
}

template <class Palette>
concept PosesAScene = requires(Scene& scene, const Palette& palette) {
    scene.set_pose(ObjectId{}, palette);
};
static_assert(PosesAScene<float[2][16]> && !PosesAScene<float[4][4]> && !PosesAScene<std::vector<glm::mat3>>);
static_assert(!PosesAScene<double[2][12]> && !PosesAScene<double[2][8]> && !PosesAScene<std::vector<const float*>>);

TEST(Glm, RangesOfMatricesMoveAndPose) {
    const std::array<std::array<std::uint8_t, 4>, 4> joints{};
    const std::vector<std::array<float, 4>> weights(4, {1, 0, 0, 0});
    MeshDesc desc = square_desc();
    desc.skin = {strided(joints), strided(weights)};
    Scene scene = scene_of(desc);
    const std::vector<ObjectId> ids = scene.objects();
    ASSERT_TRUE(scene.set_pose(ids[0], std::vector{glm::translate(glm::mat4(1), glm::vec3(0, 0, 2))}));
    ASSERT_TRUE(scene.set_transforms(ids, std::array{glm::scale(glm::dmat4(1), glm::dvec3(1, 1, 3))}));
    EXPECT_NEAR(scene.raycast(down_at(0.75, 0.25)).value().position.z, 6, 1e-6);
}

template <class T> void compare_with_unproject(double tolerance) {
    using Vector = glm::vec<3, T>;
    const auto view = glm::lookAt(Vector(3, 4, 5), Vector(0, 1, 0), Vector(0, 1, 0));
    const auto projection = glm::perspective<T>(1, 2, 1, 20);
    const Ray ray = Camera::create(view, projection, {0, 0, 800, 400}, DepthRange::minus_one_to_one)->ray_at({70, 90});
    const auto at_depth = [&](T depth) {
        // GLM counts rows from the bottom.
        return Vec3::from(glm::unProject(Vector(70, 310, depth), view, projection, glm::ivec4(0, 0, 800, 400)));
    };
    EXPECT_TRUE(is_close(ray.origin, at_depth(0), tolerance));
    EXPECT_TRUE(is_close(ray.origin + ray.direction * ray.max_distance, at_depth(1), tolerance));
}

TEST(Glm, CameraAgreesWithUnProject) {
    compare_with_unproject<float>(1e-3);
    compare_with_unproject<double>(1e-11);
}

TEST(Glm, ValuesConvertBack) {
    EXPECT_TRUE(Vec2(1, 0.1).to<glm::vec2>() == glm::vec2(1, 0.1F));
    EXPECT_TRUE(Vec3(1, 2, 0.1).to<glm::vec3>() == glm::vec3(1, 2, 0.1F));
    EXPECT_TRUE(Vec3(1, 2, 0.1).to<glm::dvec3>() == glm::dvec3(1, 2, 0.1));
    const Mat4 matrix = translation({1, 2, 0.1}) * scaling({4, 5, 6});
    EXPECT_TRUE(matrix.to<glm::mat4>() ==
                glm::scale(glm::translate(glm::mat4(1), glm::vec3(1, 2, 0.1F)), glm::vec3(4, 5, 6)));
    EXPECT_TRUE(matrix.to<glm::dmat4>() ==
                glm::scale(glm::translate(glm::dmat4(1), glm::dvec3(1, 2, 0.1)), glm::dvec3(4, 5, 6)));
}

} // namespace
} // namespace pickray::unit
