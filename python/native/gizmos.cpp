#include "handles.hpp"

#include <memory>
#include <stdexcept>

namespace pickray::python {
namespace {

/// A gizmo that a filter's callbacks cannot touch while it snaps.
class GuardedGizmo {
public:
    Gizmo* operator->() {
        if (is_snapping_) throw std::runtime_error("the gizmo is in the middle of a call to drag");
        return &gizmo_;
    }

    GizmoChange snap(const Camera& camera, Vec2 cursor, const SceneHandle& in, const nb::bytes& moving,
                     nb::handle snap_fields, nb::handle filter_fields) {
        const SnapOptions options = read_snap_options(snap_fields);
        const std::vector<ObjectId> ids = unpack<ObjectId>(moving);
        Call call(&in);
        const Filter filter = call.filter(filter_fields);
        Gizmo& gizmo = *operator->();
        const auto finish = [](bool* flag) { *flag = false; };
        const std::unique_ptr<bool, decltype(finish)> guard(&(is_snapping_ = true), finish);
        return call.run([&] { return gizmo.drag(camera, cursor, in.scene, ids, options, filter); });
    }

private:
    Gizmo gizmo_;
    bool is_snapping_ = false;
};

nb::object pack_change(const GizmoChange& change) {
    return nb::make_tuple(numbers(change.transform), numbers(change.offset), numbers(change.axis), change.angle,
                          numbers(change.factors), pack_hit(change.snapped));
}

nb::object pack_primitive(const GizmoPrimitive& primitive) {
    const auto count = static_cast<std::ptrdiff_t>(primitive.vertex_count);
    const std::vector<Vec3> positions(primitive.positions.begin(), primitive.positions.begin() + count);
    const std::vector<Vec2> cursors(primitive.cursors.begin(), primitive.cursors.begin() + count);
    return nb::make_tuple(pack(positions), pack(cursors), primitive.width, primitive.color,
                          static_cast<int>(primitive.handle), primitive.highlighted);
}

GizmoHandle to_handle(int number) { return enumerator(number, GizmoHandle::view); }

} // namespace

void bind_gizmos(nb::module_& module) {
    using nb::arg;
    using Self = GuardedGizmo;
    nb::class_<Self>(module, "Gizmo", nb::is_final())
        .def("set_options",
             [](Self& self, const nb::tuple& fields) {
                 Fields from(fields);
                 GizmoOptions options{.mode = from.next_enumerator(GizmoMode::scale)};
                 from.read(options.local, options.size, options.line_width, options.tolerance, options.translate_step,
                           options.rotate_step, options.scale_step);
                 take(self->set_options(options));
             })
        .def("set_target", [](Self& self, const Rows& rows) { take(self->set_target(matrix(rows))); })
        .def("clear_target", [](Self& self) { self->clear_target(); })
        .def("target", [](Self& self) { return numbers(self->target()); })
        .def("pick", [](Self& self, const Camera& camera,
                        const Pair& cursor) { return static_cast<int>(self->pick(camera, vec(cursor))); })
        .def("cursor_on", [](Self& self, const Camera& camera,
                             int handle) { return numbers(self->cursor_on(camera, to_handle(handle))); })
        .def("draw", [](Self& self, const Camera& camera,
                        int hovered) { return list_of(self->draw(camera, to_handle(hovered)), pack_primitive); })
        .def("begin_drag",
             [](Self& self, const Camera& camera, const Pair& cursor) { return self->begin_drag(camera, vec(cursor)); })
        .def("drag", [](Self& self, const Camera& camera,
                        const Pair& cursor) { return pack_change(self->drag(camera, vec(cursor))); })
        .def(
            "drag_and_snap",
            [](Self& self, const Camera& camera, const Pair& cursor, const SceneHandle& in, const nb::bytes& moving,
               const nb::tuple& options,
               nb::handle filter) { return pack_change(self.snap(camera, vec(cursor), in, moving, options, filter)); },
            arg("camera"), arg("cursor"), arg("scene"), arg("moving"), arg("options"), maybe("filter"))
        .def("end_drag", [](Self& self) { return pack_change(self->end_drag()); })
        .def("cancel_drag", [](Self& self) { self->cancel_drag(); })
        .def("dragged", [](Self& self) { return static_cast<int>(self->dragged()); });
    module.def("create_gizmo", [] { return Self{}; });
}

} // namespace pickray::python
