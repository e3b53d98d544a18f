#pragma once

#include "shapes/object.hpp"

namespace pickray::detail {

/// The part of an endless line that lies in a solid, in multiples of the line's direction from its origin.
struct Chord {
    double entry = 0;
    double exit = 0;
    Vec3 entry_normal; ///< Outward, of any length but zero.
    Vec3 exit_normal;
};

template <class Solid> using ChordOf = std::optional<Chord> (*)(const Solid& solid, Vec3 origin, Vec3 direction);

/// A convex solid about its own origin, so that one given far from the world's keeps its digits.
class ConvexShape : public Shape {
public:
    /// `placement` is from the solid's space to the object's.
    ConvexShape(const Traits& given, const Affine& placement) : Shape(given), placement_(placement) {}

    [[nodiscard]] Affine to_world(const Affine& transform) const final { return transform * placement_; }
    bool raycast(const Object& object, const ShearedRay& ray, HitCollector& collector) const final;
    [[nodiscard]] Hit make_hit(const Object& object, const Primitive& primitive, const Intersection& place,
                               const Vec3& normal, const Vec3& direction) const final;

private:
    /// `direction` has unit length. Touching counts.
    [[nodiscard]] virtual std::optional<Chord> chord(Vec3 origin, Vec3 direction) const = 0;

    /// Where the ray meets a point of the surface. A shape with flat faces puts it exactly on its face.
    [[nodiscard]] virtual Intersection locate(const RaySpace& space, Vec3 point, Vec3 /*outward*/) const {
        return {space.from_object().point(point).z, point, {}};
    }

    Affine placement_;
};

/// What a sphere and a capsule share: each is the points within a radius of a segment, which for a sphere is a point.
class RoundShape final : public ConvexShape {
public:
    /// `solid` is about the origin, which goes to `center`.
    RoundShape(const Capsule& solid, Vec3 center, ChordOf<Capsule> chord_of);

    [[nodiscard]] Box quick_bounds(const Affine& placed) const override;
    void find_silhouette(SilhouetteQuery& query) const override;
    void find_nearest(NearestQuery& query) const override;
    bool any_patch(PatchQuery& query) const override;
    [[nodiscard]] std::size_t memory_usage() const override { return sizeof(*this); }

private:
    [[nodiscard]] std::optional<Chord> chord(Vec3 origin, Vec3 direction) const override {
        return chord_of_(solid_, origin, direction);
    }

    Capsule solid_;
    ChordOf<Capsule> chord_of_;
};

std::optional<Chord> sphere_chord(const Sphere& sphere, Vec3 origin, Vec3 direction);

/// Each is defined with its shape, and refuses what is not finite or has a negative size.
Result<SharedShape> make_shape(const Sphere& sphere);
Result<SharedShape> make_shape(const Box& box);
Result<SharedShape> make_shape(const OrientedBox& box);
Result<SharedShape> make_shape(const Capsule& capsule);

/// The refusals of `make_shape`, for a solid called `name`.
Result<> check_solid(const Affine& placement, const char* name, const char* size_name, Vec3 size);

/// `intersect`, for any solid.
template <class Solid>
std::optional<SolidHit> first_surface(const Ray& given, const Solid& solid, ChordOf<Solid> chord_of) {
    const std::optional<Ray> ray = unit_ray(given);
    if (!ray) return std::nullopt;
    const std::optional<Chord> part = chord_of(solid, ray->origin, ray->direction);
    if (!part) return std::nullopt;

    const bool inside = part->entry < 0;
    const double distance = inside ? part->exit : part->entry;
    if (!is_size(distance) || distance > ray->max_distance) return std::nullopt;
    return SolidHit{distance, part->entry, part->exit, ray->origin + ray->direction * distance,
                    normalize(inside ? part->exit_normal : part->entry_normal)};
}

} // namespace pickray::detail
