#include "c/arguments.hpp"

#include "mesh/attribute.hpp"

namespace pickray::c {

Strided strided_in(Call& call, const pickray_strided& buffer, std::string_view name) {
    if (buffer.count == 0) return {};
    const auto scalar = static_cast<Scalar>(buffer.scalar);
    if (scalar <= Scalar::unknown || scalar == Scalar::other || scalar > Scalar::float16)
        call.fail(PICKRAY_INVALID_ARGUMENT, name, " has no valid scalar");
    if (buffer.components == 0 || buffer.components > 0xFFFF)
        call.fail(PICKRAY_INVALID_ARGUMENT, name, " has no valid number of components");
    if (!call.need(buffer.data, name)) return {};
    const std::size_t element_size = buffer.components * detail::size_of(scalar);
    const Strided view{buffer.data, buffer.count, buffer.stride != 0 ? buffer.stride : element_size, scalar,
                       element_size};
    return view.as(scalar);
}

Strided strided_in(Call& call, const pickray_strided* buffer, std::string_view name) {
    return call.need(buffer, name) ? strided_in(call, *buffer, name) : Strided{};
}

Hit hit_in(Call& call, const pickray_hit& hit) {
    if (hit.vertex_count > 3) call.fail(PICKRAY_INVALID_ARGUMENT, "the hit's vertex_count is over 3");
    return {.object = {hit.object},
            .user_data = hit.user_data,
            .primitive = hit.primitive,
            .kind = call.enumerator(hit.kind, HitKind::intersection, "the hit's kind"),
            .distance = hit.distance,
            .pixel_distance = hit.pixel_distance,
            .position = from_c(hit.position),
            .normal = from_c(hit.normal),
            .front_face = hit.front_face != 0,
            .vertices = {hit.vertices[0], hit.vertices[1], hit.vertices[2]},
            .vertex_count = hit.vertex_count,
            .barycentric = from_c(hit.barycentric),
            .texcoord = from_c(hit.texcoord),
            .face = hit.face};
}

Filter filter_in(Call& call, const pickray_filter* given) {
    Filter filter;
    if (!given) return filter;
    const pickray_filter own = call.sized_in(given, "filter");
    filter.layers = own.layers;
    filter.occluder_layers = own.occluder_layers;
    filter.caps = own.caps != 0;
    filter.clip_planes = call.array(own.clip_planes, own.clip_plane_count, "clip_planes");
    void* const context = own.context;
    if (const auto accept = own.accept_object)
        filter.accept_object = [=](ObjectId id, std::uint64_t data) { return accept(context, id.value, data) != 0; };
    if (const auto accept = own.accept_hit) {
        filter.accept_hit = [=](const Hit& hit) {
            const pickray_hit offered = to_c(hit);
            return accept(context, &offered) != 0;
        };
    }
    if (const auto should_cancel = own.should_cancel) {
        filter.should_cancel = [&call, should_cancel, context] {
            return should_cancel(context) != 0 && !call.fail(PICKRAY_CANCELLED, "the filter's should_cancel gave true");
        };
    }
    return filter;
}

SnapOptions snap_options_in(Call& call, const pickray_snap_options* given) {
    const pickray_snap_options own = call.optional_in(given, "the snap options");
    return {.radius = call.length(own.radius, "radius"),
            .bias = call.length(own.bias, "bias"),
            .midpoints = own.midpoints != 0,
            .crease_angle =
                own.crease_angle ? std::optional(call.length(*own.crease_angle, "crease_angle")) : std::nullopt,
            .vertices = own.vertices != 0,
            .edges = own.edges != 0,
            .surfaces = own.surfaces != 0,
            .intersections = own.intersections != 0,
            .corners_only = own.corners_only != 0,
            .prefer = call.enumerator(own.prefer, Prefer::front, "prefer")};
}

} // namespace pickray::c
