#include "mesh/mesh_shape.hpp"

#include "bvh/traversal.hpp"
#include "mesh/pose.hpp"

namespace pickray::detail {
namespace {

/// One ray against one mesh: float kernels propose triangles, and `RaySpace` decides.
class MeshCast final : public PrimitiveSink {
public:
    MeshCast(const Object& object, const ShearedRay& ray, double max_margin, HitCollector& collector)
        : object_(object), bvh_(*object.bvh()), ray_(ray), max_margin_(max_margin), collector_(collector) {}

    bool run() {
        switch (localize_ray()) {
        case Localized::misses: return true;
        case Localized::cannot: return Traversal::overlap(bvh_, tube(), *this);
        case Localized::done: break;
        }
        return Traversal::raycast(bvh_, local_, *this);
    }

    bool take(const Primitive& primitive) override {
        if (!raycast_triangle(object_, primitive, ray_, collector_)) return false;
        update_limit();
        return true;
    }

private:
    enum class Localized { done, misses, cannot };

    /// Takes the ray to mesh space in double, brings it up to the mesh's bounds, and only then rounds it to float.
    Localized localize_ray() {
        const InverseAffine& to_local = object_.to_local;
        const double extent = bvh_.extent();
        // At these sizes the kernels' products leave the range of a float.
        if (!(object_.is_well_conditioned() && extent > 1e-10 && extent < 1e15)) return Localized::cannot;

        const Vec3 origin = to_local.direction(ray_.ray.origin - object_.to_world.offset);
        const Vec3 direction = to_local.direction(ray_.ray.direction);
        const std::size_t axis = largest_axis(abs(direction));
        steps_per_unit_ = max_norm(direction);
        const Vec3 step = direction / steps_per_unit_;

        // This covers `RaySpace::margin`. The cofactors lose up to the condition number of their digits, and using them
        // as much again.
        const double condition = to_local.condition();
        const double margin =
            (RaySpace::relative_margin + 16 * double_roundoff * condition) * condition * (max_norm(origin) + extent);
        if (!(margin < extent)) return Localized::cannot;

        const Box& bounds = bvh_.bounds();
        const double from = on_axis(origin, axis);
        const double way = on_axis(step, axis);
        const double gap =
            std::min((on_axis(bounds.lower, axis) - from) * way, (on_axis(bounds.upper, axis) - from) * way);
        skipped_ = std::max(gap, 0.0);
        const Vec3 start = origin + step * skipped_;
        if (max_norm(start) > 3 * (extent + margin)) return Localized::misses;

        // The start is rounded here, and once more when a kernel moves it by the margin.
        local_ = {to_float3(start), to_float3(step), static_cast<std::uint32_t>(axis),
                  static_cast<float>(2 * margin + 4 * float_roundoff * max_norm(start)), 0};
        if (local_.margin > max_margin_) return Localized::cannot;
        update_limit();
        return local_.limit < 0 ? Localized::misses : Localized::done;
    }

    void update_limit() {
        const double steps = collector_.max_distance() * steps_per_unit_ - skipped_ + local_.margin;
        local_.limit = static_cast<float>(std::clamp(steps * FloatRay::distance_margin, -1.0, 1e30));
    }

    /// A thin tube around the ray, which needs no inverse. At each vertex it is as wide as that vertex's rounding.
    [[nodiscard]] ConvexVolume tube() const {
        ConvexVolume volume(bvh_.extent());
        const RaySpace ray_space(ray_, object_.to_world, object_.to_local, 0);
        const double slope = RaySpace::relative_margin * object_.to_local.forward_scale;
        const Affine to_ray = ray_space.from_object();
        for (const Vec3 side : {Vec3{1, 0, 0}, Vec3{-1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, -1, 0}}) {
            volume.cut({side, ray_space.margin()}, to_ray, slope);
        }
        return volume;
    }

    const Object& object_;
    const ClusterBvh& bvh_;
    const ShearedRay& ray_;
    double max_margin_;
    HitCollector& collector_;
    FloatRay local_;
    double steps_per_unit_ = 1; ///< Multiples of the local direction for each world unit.
    double skipped_ = 0;        ///< How many of them lie before the local origin.
};

/// Nothing for a large mesh, whose creation would pay for another pass, and whose rays spend their time within it.
std::optional<double> bounding_radius(const ClusterBvh& bvh) {
    constexpr std::uint32_t most_vertices = 8192;
    const Geometry& geometry = bvh.geometry();
    if (geometry.primitive_count == 0 || geometry.vertex_count > most_vertices) return std::nullopt;
    // At other sizes, squares leave the range of a float.
    const double size = max_norm(bvh.bounds().size());
    if (!(size > 1e-15 && size < 1e15)) return std::nullopt;

    const Float3 center = to_float3(bvh.bounds().center());
    F4 squared = F4::splat(0);
    for (std::uint32_t first = 0; first < geometry.vertex_count; first += 4) {
        std::array<const std::byte*, 4> four;
        for (std::uint32_t i = 0; i < 4; ++i)
            four[i] = geometry.position(std::min(first + i, geometry.vertex_count - 1));
        const std::array<F4, 3> axes = F4::load_points(four.data());
        const auto square = [&](std::size_t axis) {
            const F4 offset = axes[axis] - F4::splat(center[axis]);
            return offset * offset;
        };
        squared = max(squared, square(0) + square(1) + square(2));
    }
    const std::array<float, 4> lanes = lanes_of(squared);
    const double radius = std::sqrt(double{*std::max_element(lanes.begin(), lanes.end())});
    return radius * (1 + 8 * float_roundoff) + length(to_double(center) - bvh.bounds().center()) * (1 + float_roundoff);
}

} // namespace

MeshShape::MeshShape(const MeshData& mesh, const ClusterBvh& bvh, const Pose* pose, const VertexEdits* edits)
    : Shape(
          {.bounds = bvh.bounds(),
           .bvh = &bvh,
           .topology = mesh.buffers().topology,
           .primitive_count = bvh.geometry().primitive_count,
           .facet_count = bvh.geometry().primitive_count,
           .edge_count = mesh.buffers().topology == Topology::triangles ? 3 : corner_count(mesh.buffers().topology) - 1,
           .has_cutouts = !mesh.cutouts().empty()}),
      mesh_(mesh), pose_(pose), edits_(edits), radius_(&bvh == &mesh.rest() ? bounding_radius(bvh) : std::nullopt) {}

Affine MeshShape::to_world(const Affine& transform) const {
    return {transform.rows, pose_ ? transform.point(pose_->origin()) : transform.offset};
}

Box MeshShape::tight_bounds(const Affine& placed) const {
    const Geometry& geometry = traits.bvh->drawn();
    // Most vertices serve several primitives, and some serve none.
    std::vector<std::uint8_t> used(geometry.vertex_count);
    for (std::uint32_t primitive = 0; primitive < geometry.primitive_count; ++primitive) {
        for (const std::uint32_t vertex : geometry.corners(primitive)) used[vertex] = 1;
    }
    Box bounds;
    for (std::uint32_t vertex = 0; vertex < geometry.vertex_count; ++vertex) {
        if (used[vertex] == 0) continue;
        const Vec3 point = placed.point(to_double(read_unaligned<Float3>(geometry.position(vertex))));
        bounds = merge(bounds, {point, point});
    }
    return bounds;
}

/// The bounds of a turned box are up to 1.7 times as wide as the box, and those of a sphere do not grow.
Box MeshShape::culling_bounds(const Affine& placed) const {
    if (!radius_) return quick_bounds(placed);
    const Vec3 center = placed.point(traits.bounds.center());
    Vec3 half_size = placed.transform_extent(traits.bounds.size() * 0.5);
    for (std::size_t axis = 0; axis < 3; ++axis) {
        // The last term is for squares too small for a double.
        const double squared = dot(placed.rows[axis], placed.rows[axis]) + std::numeric_limits<double>::min();
        half_size[axis] = std::min(half_size[axis], *radius_ * std::sqrt(squared));
    }
    return {center - half_size, center + half_size};
}

bool MeshShape::raycast(const Object& object, const ShearedRay& ray, HitCollector& collector) const {
    PICKRAY_ASSERT(object.shape.get() == this);
    return traits.topology != Topology::triangles || traits.primitive_count == 0 ||
           MeshCast(object, ray, mesh_.rest().max_ray_margin(), collector).run();
}

Hit MeshShape::make_hit(const Object& object, const Primitive& primitive, const Intersection& place, const Vec3& normal,
                        const Vec3& direction) const {
    const Buffers& buffers = mesh_.buffers();
    const Corners vertices = primitive.vertices ? *primitive.vertices : buffers.geometry.corners(primitive.id);
    const auto texcoord = [&](std::size_t component) {
        return buffers.texcoords ? buffers.texcoords.mix(vertices, place.weights, component) : 0.0;
    };
    return {.object = object.id,
            .user_data = object.user_data,
            .primitive = primitive.id,
            .kind = buffers.topology == Topology::triangles ? HitKind::surface
                    : buffers.topology == Topology::lines   ? HitKind::line
                                                            : HitKind::point,
            .distance = place.distance,
            .position =
                object.to_local.is_identity ? place.point + object.to_world.offset : object.to_world.point(place.point),
            .normal = {normal.x, normal.y, normal.z},
            .front_face = dot(normal, direction) <= 0,
            .vertices = buffers.numbers.in_buffer(vertices),
            .vertex_count = corner_count(buffers.topology),
            .barycentric = {place.weights.x, place.weights.y, place.weights.z},
            .texcoord = {texcoord(0), texcoord(1)},
            .face = buffers.faces.of(primitive.id)};
}

Corners MeshShape::vertices_of(std::uint32_t primitive) const {
    return mesh_.buffers().numbers.in_buffer(mesh_.buffers().geometry.corners(primitive));
}

bool MeshShape::has_faces() const { return !mesh_.buffers().faces.empty(); }

std::uint32_t MeshShape::face_of(std::uint32_t primitive) const { return mesh_.buffers().faces.of(primitive); }

void MeshShape::primitives_of_face(std::uint32_t primitive, std::vector<std::uint32_t>& primitives) const {
    mesh_.buffers().faces.list(primitive, primitives);
}

bool MeshShape::is_inner_side(std::uint32_t primitive, std::uint32_t corner) const {
    return has_faces() && traits.topology == Topology::triangles &&
           mesh_.buffers().faces.is_inner_side(mesh_.rest(), primitive, corner);
}

bool MeshShape::is_cutout(std::uint32_t primitive) const { return mesh_.cutouts().find(primitive) != nullptr; }

std::optional<Shape::Alpha> MeshShape::alpha_at(const Object& object, const Hit& hit) const {
    const Cutout* const cutout = mesh_.cutouts().find(hit.primitive);
    if (!cutout) return std::nullopt;
    const double factor = object.alpha_factor.value_or(cutout->factor);
    return Alpha{mesh_.cutouts().alpha(*cutout, mesh_.buffers().geometry, hit, factor), cutout->cutoff};
}

std::size_t MeshShape::memory_usage() const { return traits.bvh == &mesh_.rest() ? 0 : traits.bvh->memory_usage(); }

} // namespace pickray::detail
