#include "query/cast.hpp"

#include "math/solids.hpp"
#include "query/hits.hpp"

namespace pickray::detail {
namespace {

/// One ray against one mesh: float kernels propose triangles, and `RaySpace` decides.
class MeshCast final : public Sink {
public:
    MeshCast(const Object& object, const ShearedRay& ray, Collector& collector)
        : object_(object), forest_(object.forest()), ray_(ray), collector_(collector) {}

    bool run() {
        const Kernels& kernels = object_.mesh->kernels();
        switch (narrow_ray()) {
        case Narrowed::misses: return true;
        case Narrowed::cannot: return kernels.search(forest_, tube(), *this);
        case Narrowed::done: break;
        }
        if (const Geometry* const buffers = forest_.scan_instead()) return kernels.scan_volume(*buffers, tube(), *this);
        return kernels.walk_ray(forest_, local_, *this);
    }

    bool take(const Primitive& primitive) override {
        if (!cast_at(object_, primitive, space(), ray_.ray.direction, collector_)) return false;
        follow_reach();
        return true;
    }

private:
    enum class Narrowed { done, misses, cannot };

    /// Made anew for each candidate, since most rays have one or none.
    [[nodiscard]] RaySpace space() const { return space_of(object_, ray_, forest_.reach()); }

    /// Takes the ray to mesh space in double, brings it up to the mesh's bounds, and only then rounds it to float.
    Narrowed narrow_ray() {
        const Inverse& to_local = object_.to_local;
        const double reach = forest_.reach();
        // At these sizes the kernels' products leave the range of a float.
        if (!(object_.is_well_conditioned() && reach > 1e-10 && reach < 1e15)) return Narrowed::cannot;

        const Vec3 origin = to_local.direction(ray_.ray.origin - object_.to_world.offset);
        const Vec3 direction = to_local.direction(ray_.ray.direction);
        const std::size_t axis = largest_axis(abs(direction));
        steps_per_unit_ = magnitude(direction);
        const Vec3 step = direction / steps_per_unit_;

        // This covers `RaySpace::margin`. The cofactors lose up to the condition number of their digits, and using them
        // as much again.
        const double condition = to_local.condition();
        const double pad =
            (RaySpace::relative_margin + 16 * double_roundoff * condition) * condition * (magnitude(origin) + reach);
        if (!(pad < reach)) return Narrowed::cannot;

        const Box& bounds = forest_.bounds();
        const double from = on_axis(origin, axis);
        const double way = on_axis(step, axis);
        const double gap =
            std::min((on_axis(bounds.lower, axis) - from) * way, (on_axis(bounds.upper, axis) - from) * way);
        skipped_ = std::max(gap, 0.0);
        const Vec3 start = origin + step * skipped_;
        if (magnitude(start) > 3 * (reach + pad)) return Narrowed::misses;

        const auto narrow = [](Vec3 v) {
            return Float3{static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
        };
        // The start is rounded here, and once more when a kernel moves it by the pad.
        local_ = {narrow(start), narrow(step), static_cast<std::uint32_t>(axis),
                  static_cast<float>(2 * pad + 4 * float_roundoff * magnitude(start)), 0};
        follow_reach();
        return local_.limit < 0 ? Narrowed::misses : Narrowed::done;
    }

    void follow_reach() {
        const double steps = collector_.reach() * steps_per_unit_ - skipped_ + local_.pad;
        local_.limit = static_cast<float>(std::clamp(steps * FloatRay::leeway, -1.0, 1e30));
    }

    /// A thin tube around the ray, which needs no inverse.
    [[nodiscard]] Volume tube() const {
        Volume volume(forest_.reach());
        const RaySpace ray_space = space();
        const Affine to_ray = ray_space.from_object();
        for (const Vec3 side : {Vec3{1, 0, 0}, Vec3{-1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, -1, 0}}) {
            volume.cut({side, ray_space.margin()}, to_ray);
        }
        return volume;
    }

    const Object& object_;
    const Forest& forest_;
    const ShearedRay& ray_;
    Collector& collector_;
    FloatRay local_;
    double steps_per_unit_ = 1; ///< Multiples of the local direction for each world unit.
    double skipped_ = 0;        ///< How many of them lie before the local origin.
};

/// The line of a solid's space that lands on the ray.
struct Preimage {
    Vec3 origin;
    Vec3 direction; ///< Of unit length, and never towards the ray's origin.
};

/// It is where the planes x = 0 and y = 0 of ray space meet, which they do for a flattened solid too.
std::optional<Preimage> preimage(const Affine& to_ray) {
    const double x_size = magnitude(to_ray.rows[0]);
    const double y_size = magnitude(to_ray.rows[1]);
    const Vec3 x = to_ray.rows[0] / x_size;
    const Vec3 y = to_ray.rows[1] / y_size;
    const Vec3 along = cross(x, y);
    if (!(magnitude(along) > 16 * double_roundoff)) return std::nullopt;
    const Vec3 origin = (cross(along, y) * (to_ray.offset.x / x_size) + cross(x, along) * (to_ray.offset.y / y_size)) /
                        dot(along, along);
    if (!is_finite(origin)) return std::nullopt;
    return Preimage{origin, normalize(dot(along, to_ray.rows[2]) < 0 ? -along : along)};
}

/// Puts a point of a solid's surface exactly on the face of a box, where a clip plane or another object may lie too.
Crossing settle(const Shape& shape, const RaySpace& space, Vec3 point, Vec3 outward) {
    const double distance = space.from_object().point(point).z;
    const Box* const box = std::get_if<Box>(&shape.solid);
    if (!box) return {distance, point, {}};
    const std::size_t axis = largest_axis(abs(outward));
    point[axis] = outward[axis] > 0 ? box->upper[axis] : box->lower[axis];
    std::array<Vec3, 3> face{box->lower, box->upper, box->lower};
    face[2][(axis + 1) % 3] = box->upper[(axis + 1) % 3];
    for (Vec3& corner : face) corner[axis] = point[axis];
    return {space.level_distance(face).value_or(distance), point, {}};
}

bool cast_at_shape(const Object& object, const ShearedRay& ray, Collector& collector) {
    const RaySpace space = space_of(object, ray, 0);
    const std::optional<Preimage> line = preimage(space.from_object());
    if (!line) return true;
    const std::optional<Chord> inside =
        std::visit([&](const auto& solid) { return chord(solid, line->origin, line->direction); }, object.shape->solid);
    if (!inside) return true;

    const Affine cofactors = object.to_world.cofactors();
    const auto place = [&](double along, Vec3 outward) {
        return settle(*object.shape, space, line->origin + line->direction * along, outward);
    };
    const auto offer = [&](const Crossing& crossing, Vec3 outward, bool entering) {
        const double distance = crossing.distance;
        if (!(distance >= 0 && distance <= collector.reach())) return true;
        // Which way is out follows from entering or leaving, and that still holds when the solid is flat.
        const Vec3 normal = unit(cofactors.direction(outward)).value_or(ray.ray.direction);
        const double facing = dot(normal, ray.ray.direction);
        const bool flip = facing == 0 ? object.mirrored : (facing < 0) != entering;
        return collector.take(object, {.object = object.id,
                                       .user_data = object.user_data,
                                       .distance = distance,
                                       .position = object.to_world.point(crossing.point),
                                       .normal = (flip ? -normal : normal) + Vec3{},
                                       .front_face = entering});
    };
    // In a flattened solid, the way in and the way out are one place.
    const bool is_flat = object.to_world.determinant() == 0;
    const Crossing way_in = place(inside->entry, inside->entry_normal);
    if (!offer(way_in, inside->entry_normal, true)) return false;
    if (is_flat) return offer(way_in, inside->entry_normal, false);
    const bool grazes = inside->exit == inside->entry;
    return offer(grazes ? way_in : place(inside->exit, inside->exit_normal), inside->exit_normal, false);
}

} // namespace

bool cast_at(const Object& object, const ShearedRay& ray, Collector& collector) {
    if (object.shape) return cast_at_shape(object, ray, collector);
    if (object.topology() != Topology::triangles || object.is_vacant()) return true;
    return MeshCast(object, ray, collector).run();
}

} // namespace pickray::detail
