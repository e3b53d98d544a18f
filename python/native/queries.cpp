#include "handles.hpp"

namespace pickray::python {
namespace {

/// For a query that takes microseconds, where getting the GIL back could take milliseconds.
template <class Query> auto briefly(const SceneHandle& self, nb::handle fields, const Query& query) {
    Call call(&self);
    const Filter filter = call.filter(fields);
    return call.run([&] { return query(self.scene, filter); });
}

template <class Query> auto at_length(const SceneHandle& self, nb::handle fields, const Query& query) {
    Call call(&self);
    const Filter filter = call.filter(fields);
    return call.run_without_gil([&] { return query(self.scene, filter); });
}

enum class Wanted { first, all, any };

nb::object cast_ray(const SceneHandle& self, int wanted, const Triple& origin, const Triple& direction,
                    double max_distance, nb::handle fields) {
    const Ray ray{vec(origin), vec(direction), max_distance};
    const auto first = [&](const Scene& scene, const Filter& filter) { return scene.raycast(ray, filter); };
    const auto all = [&](const Scene& scene, const Filter& filter) { return scene.raycast_all(ray, filter); };
    const auto any = [&](const Scene& scene, const Filter& filter) { return scene.raycast_any(ray, filter); };
    if (Wanted{wanted} == Wanted::first) return pack_hit(briefly(self, fields, first));
    if (Wanted{wanted} == Wanted::all) return list_of(briefly(self, fields, all), pack_hit);
    return nb::bool_(briefly(self, fields, any));
}

nb::object pick_at(const SceneHandle& self, int wanted, const Camera& camera, const Pair& at, nb::handle fields) {
    const Vec2 cursor = vec(at);
    const auto first = [&](const Scene& scene, const Filter& filter) { return scene.pick(camera, cursor, filter); };
    const auto all = [&](const Scene& scene, const Filter& filter) { return scene.pick_all(camera, cursor, filter); };
    const auto any = [&](const Scene& scene, const Filter& filter) { return scene.pick_any(camera, cursor, filter); };
    if (Wanted{wanted} == Wanted::first) return pack_hit(briefly(self, fields, first));
    if (Wanted{wanted} == Wanted::all) return list_of(briefly(self, fields, all), pack_hit);
    return nb::bool_(briefly(self, fields, any));
}

nb::object pick_near(const SceneHandle& self, bool all, const Camera& camera, const Pair& cursor,
                     const nb::tuple& within, nb::handle fields) {
    const Tolerance tolerance = read_tolerance(within);
    const auto best = [&](const Scene& scene, const Filter& filter) {
        return scene.pick_within(camera, vec(cursor), tolerance, filter);
    };
    const auto each = [&](const Scene& scene, const Filter& filter) {
        return scene.pick_all_within(camera, vec(cursor), tolerance, filter);
    };
    if (all) return list_of(at_length(self, fields, each), pack_hit);
    return pack_hit(at_length(self, fields, best));
}

nb::object snap_at(const SceneHandle& self, const Camera& camera, const Pair& cursor, const nb::tuple& snap,
                   nb::handle fields) {
    const SnapOptions options = read_snap_options(snap);
    return pack_hit(at_length(self, fields, [&](const Scene& scene, const Filter& filter) {
        return scene.snap(camera, vec(cursor), options, filter);
    }));
}

SelectOptions read_select_options(nb::handle fields) {
    SelectOptions options;
    Fields(fields).read(options.enclosed, options.primitives, options.vertices, options.edges, options.faces,
                        options.visible_only, options.pixels_only, options.bias);
    return options;
}

nb::list select_in(const SceneHandle& self, const Camera& camera, const Region& region, const nb::tuple& select,
                   nb::handle fields) {
    const SelectOptions options = read_select_options(select);
    return pack_selected(at_length(self, fields, [&](const Scene& scene, const Filter& filter) {
        return scene.select(camera, region, options, filter);
    }));
}

nb::list overlap_with(const SceneHandle& self, const Triple& center, double radius, const nb::tuple& select,
                      nb::handle fields) {
    const SelectOptions options = read_select_options(select);
    return pack_selected(at_length(self, fields, [&](const Scene& scene, const Filter& filter) {
        return scene.overlap({vec(center), radius}, options, filter);
    }));
}

nb::object closest_to(const SceneHandle& self, const Triple& point, double max_distance, nb::handle fields) {
    return pack_hit(briefly(self, fields, [&](const Scene& scene, const Filter& filter) {
        return scene.closest(vec(point), max_distance, filter);
    }));
}

nb::object explain_at(const SceneHandle& self, const Camera& camera, const Pair& cursor, std::uint64_t id,
                      nb::handle within, nb::handle fields) {
    const bool is_plain = within.is_none();
    const Tolerance tolerance = is_plain ? Tolerance{} : read_tolerance(within);
    const Explanation why = take(at_length(self, fields, [&](const Scene& scene, const Filter& filter) {
        return is_plain ? scene.explain(camera, vec(cursor), {id}, filter)
                        : scene.explain_within(camera, vec(cursor), {id}, tolerance, filter);
    }));
    return nb::make_tuple(to_string(why.reason), to_text(why.message), pack_hit(why.hit), pack_hit(why.occluder),
                          why.alpha, why.pixel_distance);
}

} // namespace

void bind_queries(nb::class_<SceneHandle>& scene) {
    using nb::arg;
    scene.def("contains", [](const SceneHandle& self, std::uint64_t id) { return self.scene.contains({id}); })
        .def("size", [](const SceneHandle& self) { return self.scene.size(); })
        .def("objects", [](const SceneHandle& self) { return pack(self.scene.objects()); })
        .def("memory_usage",
             [](const SceneHandle& self) {
                 std::unordered_map<const void*, std::size_t> borrowed;
                 for (const auto& [id, instance] : self.instances) {
                     borrowed[instance.handle.borrowed] = instance.handle.borrowed_bytes;
                 }
                 std::size_t bytes = self.scene.memory_usage();
                 for (const auto& [copies, size] : borrowed) bytes += size;
                 return bytes;
             })
        .def(
            "bounds",
            [](const SceneHandle& self, std::optional<std::uint64_t> id, int fit) {
                const Fit how = enumerator(fit, Fit::tight);
                return pack_box(id ? take(self.scene.bounds({*id}, how)) : self.scene.bounds(how));
            },
            maybe("id"), arg("fit"))
        .def(
            "prepare",
            [](const SceneHandle& self, std::optional<double> budget, nb::handle on_progress) {
                Call call(&self);
                return prepare_for(call, self.scene, budget, on_progress);
            },
            maybe("budget"), maybe("on_progress"))
        .def("raycast", cast_ray, arg("wanted"), arg("origin"), arg("direction"), arg("max_distance"), maybe("filter"))
        .def("pick", pick_at, arg("wanted"), arg("camera"), arg("cursor"), maybe("filter"))
        .def("pick_within", pick_near, arg("all"), arg("camera"), arg("cursor"), arg("tolerance"), maybe("filter"))
        .def("snap", snap_at, arg("camera"), arg("cursor"), arg("options"), maybe("filter"))
        .def("select", select_in, arg("camera"), arg("region"), arg("options"), maybe("filter"))
        .def("overlap", overlap_with, arg("center"), arg("radius"), arg("options"), maybe("filter"))
        .def("closest", closest_to, arg("point"), arg("max_distance"), maybe("filter"))
        .def("explain", explain_at, arg("camera"), arg("cursor"), arg("id"), maybe("tolerance"), maybe("filter"));
}

} // namespace pickray::python
