#include "handles.hpp"

#if defined(PICKRAY_HAS_IO)
#include <pickray/io.hpp>

#include <nanobind/stl/filesystem.h>

#include <filesystem>
#include <string>
#endif

namespace pickray::python {

#if defined(PICKRAY_HAS_IO)
namespace {

io::Moment read_moment(nb::handle fields) {
    Fields from(fields);
    io::Moment moment;
    from.read(moment.animation, moment.time);
    for (const nb::handle each : from.next<nb::tuple>()) {
        io::MorphWeight& morph = moment.morphs.emplace_back();
        Fields(each).read(morph.name, morph.weight);
    }
    return moment;
}

io::Model load_model(const std::filesystem::path& file, const nb::tuple& fields) {
    Fields from(fields);
    io::LoadOptions options;
    options.tuning = from.next_enumerator(Tuning::fast_queries);
    from.read(options.encoding, options.faces);
    const auto on_progress = from.next<nb::handle>();
    Call call;
    options.on_progress = [&, is_watched = !on_progress.is_none()](double fraction) {
        if (is_watched) call.ask(on_progress, [&] { return nb::make_tuple(fraction); });
        return !call.should_stop();
    };
    return take(call.run_without_gil([&] { return io::load(file, options); }));
}

nb::object describe_model(const io::Model& model) {
    const auto texts = [](const auto& strings) { return list_of(strings, to_text); };
    std::size_t place = 0;
    const auto object = [&](const io::Object& each) {
        return nb::make_tuple(to_text(each.name), each.node, each.instance, each.part, MeshHandle{each.mesh},
                              to_text(each.geometry->material.name), each.selectable,
                              texts(model.joint_names(place++)));
    };
    const auto node = [](const io::Node& each) { return nb::make_tuple(to_text(each.name), each.parent, each.joint); };
    const auto animation = [](const io::Animation& each) {
        return nb::make_tuple(to_text(each.name), each.start, each.end);
    };
    return nb::make_tuple(list_of(model.objects(), object), list_of(model.nodes(), node),
                          list_of(model.animations(), animation), texts(model.names().morphs), texts(model.warnings()),
                          numbers(model.axes().up), numbers(model.axes().front));
}

nb::bytes add_model(const io::Model& model, SceneHandle& to, const nb::tuple& fields) {
    Fields from(fields);
    io::AddOptions options;
    if (const auto cull = from.next<std::optional<int>>()) options.cull = enumerator(*cull, Cull::front);
    from.read(options.first_user_data, options.layers, options.unselectable_layers);
    options.moment = read_moment(from.next<nb::handle>());
    Call::wait_to_edit(&to);
    const std::vector<ObjectId> ids = take(model.add_to(to.scene, options));
    for (std::size_t i = 0; i < ids.size(); ++i) {
        to.remember(ids[i], {model.objects()[i].mesh}, take(to.scene.describe(ids[i])).transform);
    }
    return pack(ids);
}

} // namespace

void bind_models(nb::module_& module) {
    nb::class_<io::Model>(module, "Model", nb::is_final())
        .def("describe", describe_model)
        .def("add_to", add_model)
        .def("buffers",
             [](const io::Model& self, std::size_t object) {
                 if (object >= self.objects().size()) refuse("the model has no such object");
                 const io::Part& part = *self.objects()[object].geometry;
                 return nb::make_tuple(pack(part.positions), pack(part.indices));
             })
        .def("node_transforms",
             [](const io::Model& self, const nb::tuple& moment) {
                 return pack_matrices(take(self.node_transforms(read_moment(moment))));
             })
        .def("placements", [](const io::Model& self, const nb::tuple& moment) {
            return list_of(take(self.placements(read_moment(moment))), [](const Placement& each) {
                return nb::make_tuple(numbers(each.transform), pack_matrices(each.palette), pack(each.morph_weights),
                                      each.visible, each.alpha_factor);
            });
        });
    module.def("load", load_model);
    module.def("extensions", io::extensions);
}
#else
void bind_models(nb::module_& module) {
    module.def("extensions", [] { return std::vector<std::string>{}; });
}
#endif

} // namespace pickray::python
