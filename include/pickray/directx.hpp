#pragma once

// For Windows. It is not part of pickray.hpp, and is the only header that includes a third party's.

#include <pickray/camera.hpp>
#include <pickray/matrix.hpp>
#include <pickray/shapes.hpp>
#include <pickray/vector.hpp>

#if __has_include(<DirectXMath.h>)
#include <DirectXMath.h>
#else
#include <directxmath.h> // MinGW's spelling.
#endif

#include <cstddef>
#include <optional>
#include <utility>

namespace pickray::directx {

/// The picking class of Direct3D tutorials, with their names, over `Camera` and `intersect`.
class PickingRay {
public:
    DirectX::XMFLOAT3 origin{0.0F, 0.0F, 0.0F};
    DirectX::XMFLOAT3 direction{0.0F, 0.0F, 1.0F}; ///< Of any length. Without one, the ray hits nothing.

    PickingRay() = default;
    /// Keeps both as they are given, where the tutorials' class normalises the direction. So `t` counts lengths of
    /// `ray_direction`: give one of unit length for a distance.
    PickingRay(const DirectX::XMFLOAT3& ray_origin, const DirectX::XMFLOAT3& ray_direction)
        : origin(ray_origin), direction(ray_direction) {}

    /// The ray through (`x`, `y`), from the top left of a view of `width` by `height` pixels; no half pixel is added.
    /// It starts on the near plane, in world space, and its direction has unit length.
    ///
    /// `camera` has `GetViewMatrixXM()` and `GetProjMatrixXM()`. What `Camera::create` refuses, such as the empty view
    /// of a minimised window, gives a ray with a zero direction; call that to learn the cause.
    template <class AnyCamera, class X, class Y, class Width, class Height>
    [[nodiscard]] static PickingRay ScreenPointToRay(AnyCamera&& camera, X x, Y y, Width width, Height height,
                                                     DepthRange depth = DepthRange::zero_to_one) {
        const Result<Camera> lens =
            Camera::create(Mat4::from(camera.GetViewMatrixXM()), Mat4::from(camera.GetProjMatrixXM()),
                           {0, 0, static_cast<double>(width), static_cast<double>(height)}, depth);
        const Ray ray = lens ? lens->ray_at({static_cast<double>(x), static_cast<double>(y)}) : Ray{};
        return {narrowed(ray.origin), narrowed(ray.max_distance >= 0 ? ray.direction : Vec3{})};
    }

    /// On a hit, `origin + t * direction` is the way in, or from inside the way out. A shape behind the ray is a miss,
    /// and a miss leaves `t` as it was. The far plane does not count.
    bool HitSphere(const DirectX::XMFLOAT3& center, float radius, float& t) const {
        return reaches(Sphere{Vec3::from(center), static_cast<double>(radius)}, t);
    }

    /// Likewise, for the box between two corners. They may be swapped on any axis, as a mirroring scale leaves them.
    bool HitAABB(const DirectX::XMFLOAT3& box_min, const DirectX::XMFLOAT3& box_max, float& t) const {
        Box box{Vec3::from(box_min), Vec3::from(box_max)};
        for (std::size_t axis = 0; axis < 3; ++axis) {
            if (box.lower[axis] > box.upper[axis]) std::swap(box.lower[axis], box.upper[axis]);
        }
        return reaches(box, t);
    }

private:
    static DirectX::XMFLOAT3 narrowed(Vec3 v) {
        return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
    }

    template <class Shape> bool reaches(const Shape& shape, float& t) const {
        const Ray ray{Vec3::from(origin), Vec3::from(direction)};
        const std::optional<SolidHit> hit = intersect(ray, shape);
        if (hit) t = static_cast<float>(hit->distance / length(ray.direction));
        return hit.has_value();
    }
};

} // namespace pickray::directx
