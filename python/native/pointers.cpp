#include "handles.hpp"

namespace pickray::python {
namespace {

PointerOptions read_pointer_options(nb::handle fields) {
    PointerOptions options;
    Fields(fields).read(options.click_radius, options.double_click_time, options.gestures);
    return options;
}

PointerInput read_input(nb::handle fields) {
    Fields from(fields);
    PointerInput input;
    input.cursor = vec(from.next<Pair>());
    from.read(input.time, input.over_ui, input.pointer);
    if (const auto hit = from.next<std::optional<nb::bytes>>()) input.hit = unpack_hit(*hit);
    return input;
}

nb::list pack_events(const std::vector<PointerEvent>& events) {
    return list_of(events, [](const PointerEvent& event) {
        return nb::make_tuple(to_string(event.kind), event.pointer, event.object.value, event.user_data,
                              numbers(event.cursor), pack_hit(event.hit), static_cast<int>(event.button),
                              numbers(event.press_cursor), pack_hit(event.press_hit), numbers(event.delta));
    });
}

PointerButton to_button(int number) { return enumerator(number, PointerButton::forward); }

void bind_tracker(nb::module_& module) {
    using Self = PointerTracker;
    nb::class_<Self>(module, "PointerTracker", nb::is_final())
        .def("move", [](Self& self, const nb::tuple& input) { return pack_events(self.move(read_input(input))); })
        .def("press",
             [](Self& self, int button, const nb::tuple& input) {
                 return pack_events(self.press(to_button(button), read_input(input)));
             })
        .def("release",
             [](Self& self, int button, const nb::tuple& input) {
                 return pack_events(self.release(to_button(button), read_input(input)));
             })
        .def("cancel_all", [](Self& self) { return pack_events(self.cancel()); })
        .def("cancel", [](Self& self, std::uint64_t pointer) { return pack_events(self.cancel(pointer)); })
        .def("drop", [](Self& self, std::uint64_t id) { return pack_events(self.drop({id})); })
        .def("drop_removed", [](Self& self, const SceneHandle& in) { return pack_events(self.drop_removed(in.scene)); })
        .def("hovered", [](const Self& self, std::uint64_t pointer) { return pack_hit(self.hovered(pointer)); })
        .def("pressed", [](const Self& self, int button,
                           std::uint64_t pointer) { return self.pressed(to_button(button), pointer); })
        .def("dragging", [](const Self& self, int button,
                            std::uint64_t pointer) { return self.dragging(to_button(button), pointer); })
        .def("gesturing", &Self::gesturing);
    module.def("create_tracker",
               [](const nb::tuple& fields) { return take(Self::create(read_pointer_options(fields))); });

    nb::class_<ClickCycle>(module, "ClickCycle", nb::is_final())
        .def("next",
             [](ClickCycle& self, const Pair& cursor, const std::vector<nb::bytes>& records) {
                 std::vector<Hit> hits;
                 hits.reserve(records.size());
                 for (const nb::bytes& record : records) hits.push_back(unpack_hit(record));
                 return pack_hit(self.next(vec(cursor), hits));
             })
        .def("reset", &ClickCycle::reset)
        .def("position", &ClickCycle::position)
        .def("count", &ClickCycle::count);
    module.def("create_cycle", [](double radius) { return take(ClickCycle::create({.click_radius = radius})); });
}

nb::object pack_selection_change(const SelectionChange& change) {
    return nb::make_tuple(pack_selected(change.added), pack_selected(change.removed));
}

void bind_selection(nb::module_& module) {
    using Self = SelectionSet;
    nb::class_<Self>(module, "SelectionSet", nb::is_final())
        .def("apply",
             [](Self& self, int mode, const nb::tuple& all_fields) {
                 std::vector<Selected> items;
                 for (const nb::handle fields : all_fields) {
                     Fields from(fields);
                     Selected& item = items.emplace_back();
                     from.read(item.object.value, item.user_data);
                     item.primitives = unpack<std::uint32_t>(from.next<nb::bytes>());
                     item.vertices = unpack<std::uint32_t>(from.next<nb::bytes>());
                     item.edges = unpack<std::array<std::uint32_t, 2>>(from.next<nb::bytes>());
                     item.faces = unpack<std::uint32_t>(from.next<nb::bytes>());
                 }
                 return pack_selection_change(self.apply(enumerator(mode, SelectMode::toggle), items));
             })
        .def("drop_removed",
             [](Self& self, const SceneHandle& in) { return pack_selection_change(self.drop_removed(in.scene)); })
        .def("contains", [](const Self& self, std::uint64_t id) { return self.contains({id}); })
        .def("lists", [](const Self& self, std::uint64_t id, std::uint32_t part) { return self.contains({id}, part); })
        // Copied first: making a Python object can run a finaliser, which can change the set.
        .def("items",
             [](const Self& self) {
                 return pack_selected({self.items().begin(), self.items().end()});
             })
        .def("objects", [](const Self& self) { return pack(self.objects()); })
        .def("size", &Self::size)
        .def("copy", [](const Self& self) { return self; });
    module.def("create_selection", [] { return Self{}; });
}

template <class Self, class Value> void bind_drag(nb::module_& module, const char* name, const Value& value) {
    nb::class_<Self>(module, name, nb::is_final())
        .def("set_step", [](Self& self, double step) { take(self.set_step(step)); })
        .def("update", [](Self& self, const Camera& camera, const Pair& cursor) { self.update(camera, vec(cursor)); })
        .def("value", value)
        .def("solved", &Self::solved);
}

void bind_drags(nb::module_& module) {
    bind_drag<Drag>(module, "Drag", [](const Drag& self) { return numbers(self.offset()); });
    bind_drag<RotateDrag>(module, "RotateDrag", &RotateDrag::angle);
    bind_drag<ScaleDrag>(module, "ScaleDrag", &ScaleDrag::factor);
    module.def("create_drag",
               [](bool planar, const Camera& camera, const Pair& at, const Triple& point, const Triple& way) {
                   return take((planar ? Drag::on_plane : Drag::along_axis)(camera, vec(at), vec(point), vec(way)));
               });
    module.def("create_rotate_drag",
               [](const Camera& camera, const Pair& at, const Triple& pivot, const Triple& axis, double radius) {
                   return take(RotateDrag::about_axis(camera, vec(at), vec(pivot), vec(axis), radius));
               });
    module.def("create_scale_drag",
               [](const Camera& camera, const Pair& at, const Triple& pivot, const Triple& axis, double radius) {
                   return take(ScaleDrag::along_axis(camera, vec(at), vec(pivot), vec(axis), radius));
               });
    module.def("create_uniform_drag", [](const Camera& camera, const Pair& at, const Triple& pivot, double radius) {
        return take(ScaleDrag::uniform(camera, vec(at), vec(pivot), radius));
    });
}

} // namespace

void bind_pointers(nb::module_& module) {
    bind_tracker(module);
    bind_selection(module);
    bind_drags(module);
}

} // namespace pickray::python
