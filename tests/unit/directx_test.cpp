#include "unit/support.hpp"

// The headers must compile under the macros of <windows.h>. MinGW's C++ library turns off min and max; MSVC's does not.
#undef NOMINMAX
#include <windows.h>

#include <pickray/directx.hpp>
#include <pickray/pickray.hpp>

#include <cstring>

namespace pickray::unit {
namespace {

using directx::PickingRay;
using DirectX::XMFLOAT3;
using DirectX::XMFLOAT4X4;

/// Shaped like XMMATRIX, which MinGW does not have.
struct alignas(16) RegisterMatrix {
    struct alignas(16) Register {
        float lanes[4];
    };
    Register r[4];

    RegisterMatrix() = default;
    explicit RegisterMatrix(const XMFLOAT4X4& matrix) { std::memcpy(r, matrix.m, sizeof r); }
};

/// Left-handed, at (1, 2, -10). At a distance of 1 it sees from -2 to 2 across and -1 to 1 up; depth runs from 1 to 5.
struct StoredCamera {
    XMFLOAT4X4 view{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -1, -2, 10, 1};
    XMFLOAT4X4 projection{0.5F, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1.25F, 1, 0, 0, -1.25F, 0};

    [[nodiscard]] const XMFLOAT4X4& GetViewMatrixXM() const { return view; }
    [[nodiscard]] XMFLOAT4X4 GetProjMatrixXM() const { return projection; }
};

struct RegisterCamera {
    RegisterMatrix projection{StoredCamera{}.projection};

    RegisterMatrix GetViewMatrixXM() { return RegisterMatrix(StoredCamera{}.view); }
    RegisterMatrix& GetProjMatrixXM() { return projection; }
};

void expect_ray_at_600_100(const PickingRay& ray) {
    EXPECT_TRUE(is_close(Vec3::from(ray.origin), {2, 2.5, -9}, 1e-6));
    EXPECT_TRUE(is_close(Vec3::from(ray.direction), Vec3{2, 1, 2} / 3, 1e-6));
}

TEST(PickingRay, TakesAnyCameraAndAnyKindOfNumber) {
    const StoredCamera stored;
    RegisterCamera registers;
    const POINT cursor{600, 100};
    expect_ray_at_600_100(PickingRay::ScreenPointToRay(stored, 600.0F, 100.0F, 800.0F, 400.0F));
    expect_ray_at_600_100(PickingRay::ScreenPointToRay(registers, cursor.x, cursor.y, UINT{800}, UINT{400}));
    expect_ray_at_600_100(PickingRay::ScreenPointToRay(RegisterCamera{}, 600, 100.0, 800.0F, std::size_t{400}));
}

TEST(PickingRay, WorksWithAnInfiniteFarPlaneAndReversedDepth) {
    StoredCamera camera;
    camera.projection._33 = 1;
    camera.projection._43 = -1;
    expect_ray_at_600_100(PickingRay::ScreenPointToRay(camera, 600, 100, 800, 400));
    camera.projection._33 = 0;
    camera.projection._43 = 1;
    expect_ray_at_600_100(PickingRay::ScreenPointToRay(camera, 600, 100, 800, 400, DepthRange::one_to_zero));
}

TEST(PickingRay, MinimisedWindowGivesARayThatHitsNothing) {
    const PickingRay ray = PickingRay::ScreenPointToRay(StoredCamera{}, 0, 0, 0, 0);
    float t = 0;
    EXPECT_FALSE(ray.HitSphere({0, 0, 0}, 1000, t));
    EXPECT_FALSE(ray.HitAABB({-99, -99, -99}, {99, 99, 99}, t));
}

void expect_t(const PickingRay& ray, bool hits, float expected) {
    float sphere = -7;
    float box = -7;
    float mirrored = -7;
    EXPECT_EQ(ray.HitSphere({0, 0, 5}, 1, sphere), hits);
    EXPECT_EQ(ray.HitAABB({-1, -1, 4}, {1, 1, 6}, box), hits);
    EXPECT_EQ(ray.HitAABB({1, -1, 6}, {-1, 1, 4}, mirrored), hits);
    for (const float t : {sphere, box, mirrored}) EXPECT_EQ(t, expected);
}

TEST(PickingRay, TIsInMultiplesOfTheDirection) {
    PickingRay ray;
    expect_t(ray, true, 4);
    ray.direction = XMFLOAT3(0, 0, 8);
    expect_t(ray, true, 0.5F);
}

TEST(PickingRay, FromInsideTIsTheWayOut) { expect_t({{0, 0, 5}, {0, 0, -0.5F}}, true, 2); }

TEST(PickingRay, MissLeavesTAsItWas) {
    expect_t({{0, 0, 7}, {0, 0, 1}}, false, -7);
    expect_t({{2, 0, 0}, {0, 0, 1}}, false, -7);
}

TEST(DirectX, MatricesGoStraightIntoTheMainApi) {
    const StoredCamera stored;
    const Result<Camera> camera =
        Camera::create(stored.view, RegisterMatrix(stored.projection), {0, 0, 800, 400}, DepthRange::zero_to_one);
    EXPECT_TRUE(is_close(camera->ray_at({600, 100}).origin, {2, 2.5, -9}));
    ObjectDesc object;
    object.transform = RegisterMatrix(stored.view);
    EXPECT_TRUE(object.transform == translation({-1, -2, 10}));
    DirectX::XMFLOAT4X4A aligned{};
    std::memcpy(aligned.m, stored.view.m, sizeof aligned.m);
    EXPECT_TRUE(Mat4::from(aligned) == object.transform);
}

TEST(DirectX, ValuesConvertBack) {
    EXPECT_EQ(Vec2(1, 0.1).to<DirectX::XMFLOAT2>().y, 0.1F);
    EXPECT_TRUE(Vec3::from(Vec3(1, 2, 3).to<XMFLOAT3>()) == Vec3(1, 2, 3));
    const Mat4 matrix = translation({1, 2, 0.1}) * scaling({4, 5, 6});
    const auto stored = matrix.to<XMFLOAT4X4>();
    EXPECT_EQ(stored._22, 5.0F);
    EXPECT_EQ(stored._43, 0.1F);
    EXPECT_EQ(stored._34, 0.0F);
    EXPECT_EQ(matrix.to<RegisterMatrix>().r[3].lanes[1], 2.0F);
}

TEST(PickingRay, KeepsTheLengthOfTheDirectionThatItIsGiven) { expect_t({{0, 0, 0}, {0, 0, 2}}, true, 2); }

} // namespace
} // namespace pickray::unit
