#include "handles.hpp"

#if defined(PICKRAY_HAS_IO)
#include <pickray/io.hpp>

#include <nanobind/stl/filesystem.h>

#include <filesystem>
#include <functional>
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
    io::Limits& limits = options.limits;
    from.read(limits.node_depth, limits.instances, limits.image_pixels, limits.decompressed_bytes);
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
    std::size_t count = 0;
    const auto object = [&](const io::Object& each) {
        const std::size_t place = count++;
        return nb::make_tuple(to_text(each.name), each.node, each.instance, each.part, MeshHandle{each.mesh},
                              to_text(each.geometry->material.name), each.selectable, each.hoverable,
                              texts(model.joint_names(place)), list_of(model.joint_nodes(place), std::identity{}),
                              numbers(model.instance_transform(place)));
    };
    const auto node = [](const io::Node& each) { return nb::make_tuple(to_text(each.name), each.parent, each.joint); };
    const auto animation = [](const io::Animation& each) {
        return nb::make_tuple(to_text(each.name), each.start, each.end);
    };
    const io::Names& names = model.names();
    const io::Axes& axes = model.axes();
    return nb::make_tuple(
        list_of(model.objects(), object), list_of(model.nodes(), node), list_of(model.animations(), animation),
        texts(model.warnings()),
        nb::make_tuple(texts(names.objects), texts(names.materials), texts(names.joints), texts(names.morphs)),
        nb::make_tuple(numbers(axes.up), numbers(axes.front), axes.left_handed, axes.stated));
}

nb::bytes buffer_of(const io::Model& model, std::size_t object, const std::string& name) {
    if (object >= model.objects().size()) refuse("the model has no such object");
    const io::Part& part = *model.objects()[object].geometry;
    if (name == "positions") return pack(part.positions);
    if (name == "indices") return pack(part.indices);
    if (name == "normals") return pack(part.normals);
    if (name == "texcoords") return pack(part.texcoords);
    if (name == "colors") return pack(part.colors);
    refuse("a part has no such buffer");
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
        .def("buffer", buffer_of)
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
