// Uses all that release 1.0 made public for Windows. Never edit it: if it fails, a promise has been broken.

#include "release_1_0/check.hpp"

#include <pickray/directx.hpp>

namespace release_1_0 {

/// At z = -5 and looking down +z, ten units wide, with its near plane at z = -4.
struct TutorialCamera {
    DirectX::XMFLOAT4X4 GetViewMatrixXM() const { return {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 5, 1}; }
    DirectX::XMFLOAT4X4 GetProjMatrixXM() const {
        return {0.2F, 0, 0, 0, 0, 0.2F, 0, 0, 0, 0, 0.1F, 0, 0, 0, -0.1F, 1};
    }
};

} // namespace release_1_0

int main() {
    using namespace release_1_0;
    using pr::directx::PickingRay;
    const TutorialCamera camera{};
    const PickingRay ray = PickingRay::ScreenPointToRay(camera, 60, 30, 100.0F, 100.0F);
    CHECK(about(pr::Vec3::from(ray.origin), {1, 2, -4}) && about(pr::Vec3::from(ray.direction), {0, 0, 1}));
    CHECK(about(PickingRay::ScreenPointToRay(camera, 60, 30, 100, 100, pr::DepthRange::one_to_zero).origin.z, 6));

    float t = 0;
    CHECK(ray.HitSphere({1, 2, 0}, 1, t) && about(t, 3));
    CHECK(PickingRay({0, 0, -5}, {0, 0, 2}).HitAABB({-1, -1, -1}, {1, 1, 1}, t) && about(t, 2));
    CHECK(PickingRay().HitSphere({0, 0, 0}, 1, t) && about(t, 1));
}
