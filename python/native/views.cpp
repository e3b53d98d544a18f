#include "handles.hpp"

namespace pickray::python {
namespace {

nb::object pack_flat_hit(const std::optional<FlatHit>& hit) {
    if (!hit) return nb::none();
    return nb::make_tuple(hit->distance, numbers(hit->position), numbers(hit->normal), numbers(hit->barycentric));
}

Ray read_ray(nb::handle fields) {
    Fields from(fields);
    return {vec(from.next<Triple>()), vec(from.next<Triple>()), from.next<double>()};
}

void bind_intersections(nb::module_& module) {
    module.def("intersect_solid", [](const nb::tuple& ray, const nb::tuple& fields) -> nb::object {
        const auto hit = with_shape(fields, [&](const auto& shape) { return intersect(read_ray(ray), shape); });
        if (!hit) return nb::none();
        return nb::make_tuple(hit->distance, hit->entry, hit->exit, numbers(hit->position), numbers(hit->normal));
    });
    module.def("intersect_plane", [](const nb::tuple& ray, const Triple& normal, double offset) {
        return pack_flat_hit(intersect(read_ray(ray), Plane{vec(normal), offset}));
    });
    module.def("intersect_triangle", [](const nb::tuple& ray, const Triple& a, const Triple& b, const Triple& c) {
        return pack_flat_hit(intersect(read_ray(ray), Triangle{vec(a), vec(b), vec(c)}));
    });
}

void bind_matrices(nb::module_& module) {
    module.def("rotation", [](const Triple& axis, double angle) { return numbers(rotation(vec(axis), angle)); });
    module.def("look_at", [](const Triple& eye, const Triple& target, const Triple& up, int hand) {
        return numbers(take(look_at(vec(eye), vec(target), vec(up), enumerator(hand, Handedness::left))));
    });
    module.def("project", [](bool is_perspective, const std::array<double, 4>& lens, int depth, int hand) {
        const DepthRange range = enumerator(depth, DepthRange::one_to_minus_one);
        const Handedness handedness = enumerator(hand, Handedness::left);
        return numbers(take(is_perspective ? perspective({lens[0], lens[1], lens[2], lens[3]}, range, handedness)
                                           : orthographic({lens[0], lens[1], lens[2], lens[3]}, range, handedness)));
    });
    module.def("frame", [](const Triple& lower, const Triple& upper, const Triple& direction, const Triple& up,
                           const Triple& lens) {
        const auto [eye, target, deep, flat] =
            take(frame({vec(lower), vec(upper)}, {vec(direction), vec(up), lens[0], lens[1], lens[2]}));
        return nb::make_tuple(numbers(eye), numbers(target), Pair{deep.near_distance, deep.far_distance}, flat.height,
                              Pair{flat.near_distance, flat.far_distance});
    });
}

} // namespace

void bind_views(nb::module_& module) {
    bind_intersections(module);
    bind_matrices(module);

    nb::class_<Camera>(module, "Camera", nb::is_final())
        .def("ray_at",
             [](const Camera& self, const Pair& cursor) {
                 const Ray ray = self.ray_at(vec(cursor));
                 return nb::make_tuple(numbers(ray.origin), numbers(ray.direction), ray.max_distance);
             })
        .def("cursors_at",
             [](const Camera& self, const nb::bytes& points) {
                 std::vector<Vec2> cursors;
                 for (const Vec3& point : unpack<Vec3>(points)) {
                     cursors.push_back(self.cursor_at(point).value_or(Vec2{HitRecord::none, HitRecord::none}));
                 }
                 return pack(cursors);
             })
        .def("contains", [](const Camera& self, const Pair& cursor) { return self.contains(vec(cursor)); });
    module.def("create_camera", [](const Rows& view, const Rows& projection, const std::array<double, 4>& viewport,
                                   int depth, double pixel_scale, bool clip_y_down) {
        const auto [x, y, width, height] = viewport;
        return take(Camera::create(matrix(view), matrix(projection), {x, y, width, height},
                                   enumerator(depth, DepthRange::one_to_minus_one), {pixel_scale, clip_y_down}));
    });

    nb::class_<Region>(module, "Region", nb::is_final()).def("outline", [](const Region& self) {
        return pack(std::vector<Vec2>(self.outline().begin(), self.outline().end()));
    });
    module.def("create_box", [](const Pair& a, const Pair& b) { return take(Region::box(vec(a), vec(b))); });
    module.def("create_lasso", [](const nb::bytes& points) { return take(Region::lasso(unpack<Vec2>(points))); });
    module.def("create_circle", [](const Pair& at, double radius) { return take(Region::circle(vec(at), radius)); });
}

} // namespace pickray::python
