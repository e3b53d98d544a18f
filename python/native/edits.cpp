#include "handles.hpp"

#include <algorithm>
#include <new>
#include <string>

namespace pickray::python {

void SceneHandle::remember(ObjectId id, const MeshHandle& mesh, const Mat4& transform) {
    forget(id);
    instances.emplace(id, Instance{mesh, {transform(0, 3), transform(1, 3), transform(2, 3)}});
    primitive_count += mesh.mesh.primitive_count();
    callback_count += mesh.calls_python ? 1 : 0;
}

void SceneHandle::forget(ObjectId id) {
    const auto found = instances.find(id);
    if (found == instances.end()) return;
    primitive_count -= found->second.handle.mesh.primitive_count();
    callback_count -= found->second.handle.calls_python ? 1 : 0;
    instances.erase(found);
}

Vec3 SceneHandle::origin_of(ObjectId id) const {
    const auto found = instances.find(id);
    return found == instances.end() ? Vec3{} : found->second.handle.origin;
}

namespace {

Vec3 translation_of(const Mat4& transform) { return {transform(0, 3), transform(1, 3), transform(2, 3)}; }

Mat4 with_translation(Mat4 transform, Vec3 offset) {
    for (std::size_t row = 0; row < 3; ++row) transform(row, 3) = offset[row];
    return transform;
}

/// `transform`, for points that count from `origin`.
Mat4 from_origin(const Mat4& transform, Vec3 origin) {
    return origin == Vec3{} ? transform : with_translation(transform, transform_point(transform, origin));
}

/// A palette, for points that count from `origin` both before and after it.
std::vector<Mat4> about_origin(std::vector<Mat4> palette, Vec3 origin) {
    if (origin == Vec3{}) return palette;
    for (Mat4& joint : palette) joint = with_translation(joint, transform_point(joint, origin) - origin);
    return palette;
}

std::vector<std::array<float, 3>> narrowed(const nb::bytes& doubles, Vec3 origin) {
    std::vector<std::array<float, 3>> points(doubles.size() / sizeof(Vec3));
    for (std::size_t i = 0; i < points.size(); ++i) {
        Triple point{};
        std::memcpy(point.data(), doubles.c_str() + i * sizeof point, sizeof point);
        for (std::size_t axis = 0; axis < 3; ++axis) points[i][axis] = static_cast<float>(point[axis] - origin[axis]);
    }
    return points;
}

/// These styles turn or scale about the mesh's own zero, which pickray no longer knows.
void check_pivot(const DrawStyle& style, Vec3 origin) {
    if ((style.billboard || style.pixel_sized) && origin != Vec3{}) {
        refuse("a billboard or pixel-sized mesh that lies many times its size from its own origin must have float32 "
               "positions");
    }
}

DrawStyle read_style(nb::handle fields) {
    DrawStyle style;
    Fields(fields).read(style.overlay, style.depth_bias, style.width, style.billboard, style.pixel_sized);
    return style;
}

/// The object's settings as Python gave them.
ObjectDesc settings_of(const SceneHandle& self, ObjectId id) {
    ObjectDesc desc = take(self.scene.describe(id));
    if (const auto found = self.instances.find(id); found != self.instances.end()) {
        desc.transform = with_translation(desc.transform, found->second.translation);
    }
    return desc;
}

void note_transform(SceneHandle& self, ObjectId id, const Mat4& transform) {
    const auto found = self.instances.find(id);
    if (found != self.instances.end()) found->second.translation = translation_of(transform);
}

/// The scene, once it may be changed. Run no Python between this and the end of the change.
Scene& editable(SceneHandle& self) {
    Call::wait_to_edit(&self);
    return self.scene;
}

std::uint64_t add_object(SceneHandle& self, nb::handle geometry, const nb::tuple& fields) {
    Fields from(fields);
    ObjectDesc desc;
    const Mat4 transform = desc.transform = matrix(from.next<Rows>());
    from.read(desc.user_data, desc.layers, desc.visible);
    desc.cull = from.next_enumerator(Cull::front);
    desc.style = read_style(from.next<nb::handle>());
    if (!nb::isinstance<MeshHandle>(geometry)) {
        return with_shape(geometry, [&](const auto& shape) { return take(editable(self).add(shape, desc)).value; });
    }
    const auto& mesh = nb::cast<const MeshHandle&>(geometry);
    check_pivot(desc.style, mesh.origin);
    desc.transform = from_origin(transform, mesh.origin);
    const ObjectId id = take(editable(self).add(mesh.mesh, desc));
    try {
        self.remember(id, mesh, transform);
    } catch (const std::bad_alloc&) {
        take(self.scene.remove(id));
        throw;
    }
    return id.value;
}

/// Calls `swap` to give the object geometry that counts from `origin`, and gives the transform that Python knows.
template <class Swap> Mat4 replace_geometry(SceneHandle& self, ObjectId id, Vec3 origin, const Swap& swap) {
    Scene& scene = editable(self);
    const ObjectDesc desc = settings_of(self, id);
    const Vec3 before = self.origin_of(id);
    check_pivot(desc.style, origin);
    if (origin != before) take(scene.set_transform(id, from_origin(desc.transform, origin)));
    const Result<> swapped = swap(scene);
    if (!swapped && origin != before) take(scene.set_transform(id, from_origin(desc.transform, before)));
    take(swapped);
    return desc.transform;
}

void set_placements(SceneHandle& self, const nb::bytes& packed_ids, const nb::tuple& all_fields) {
    const std::vector<ObjectId> ids = unpack<ObjectId>(packed_ids);
    std::vector<Placement> placements;
    std::vector<Mat4> transforms;
    for (const nb::handle fields : all_fields) {
        Fields from(fields);
        Placement& placement = placements.emplace_back();
        transforms.push_back(matrix(from.next<Rows>()));
        placement.palette = unpack_matrices(from.next<nb::bytes>());
        placement.morph_weights = unpack<float>(from.next<nb::bytes>());
        from.read(placement.visible, placement.alpha_factor);
    }
    Scene& scene = editable(self);
    for (std::size_t i = 0; i < std::min(ids.size(), placements.size()); ++i) {
        const Vec3 origin = self.origin_of(ids[i]);
        placements[i].transform = from_origin(transforms[i], origin);
        placements[i].palette = about_origin(std::move(placements[i].palette), origin);
    }
    take(scene.set_placements(ids, placements));
    for (std::size_t i = 0; i < ids.size(); ++i) note_transform(self, ids[i], transforms[i]);
}

void set_transforms(SceneHandle& self, const nb::bytes& packed_ids, const nb::bytes& rows) {
    const std::vector<ObjectId> ids = unpack<ObjectId>(packed_ids);
    const std::vector<Mat4> transforms = unpack_matrices(rows);
    Scene& scene = editable(self);
    std::vector<Mat4> moved = transforms;
    for (std::size_t i = 0; i < std::min(ids.size(), moved.size()); ++i) {
        moved[i] = from_origin(moved[i], self.origin_of(ids[i]));
    }
    take(scene.set_transforms(ids, moved));
    for (std::size_t i = 0; i < ids.size(); ++i) note_transform(self, ids[i], transforms[i]);
}

void bind_poses(nb::class_<SceneHandle>& scene) {
    using Id = std::uint64_t;
    scene.def("set_placements", set_placements)
        .def("set_pose",
             [](SceneHandle& self, Id id, const nb::bytes& rows) {
                 Scene& edited = editable(self);
                 take(edited.set_pose({id}, about_origin(unpack_matrices(rows), self.origin_of({id}))));
             })
        .def("set_morph_weights",
             [](SceneHandle& self, Id id, const nb::bytes& weights) {
                 take(editable(self).set_morph_weights({id}, unpack<double>(weights)));
             })
        .def("set_positions",
             [](SceneHandle& self, Id id, const nb::bytes& positions) {
                 Scene& edited = editable(self);
                 const auto points = narrowed(positions, self.origin_of({id}));
                 take(edited.set_positions({id}, strided(points)));
             })
        .def("move_vertices",
             [](SceneHandle& self, Id id, const nb::bytes& vertices, const nb::bytes& positions) {
                 Scene& edited = editable(self);
                 const auto points = narrowed(positions, self.origin_of({id}));
                 take(edited.move_vertices({id}, unpack<std::uint32_t>(vertices), strided(points)));
             })
        .def("reset_pose", [](SceneHandle& self, Id id) { take(editable(self).reset_pose({id})); });
}

} // namespace

void bind_edits(nb::class_<SceneHandle>& scene) {
    using Id = std::uint64_t;
    bind_poses(scene);
    scene.def("add", add_object)
        .def("remove",
             [](SceneHandle& self, Id id) {
                 take(editable(self).remove({id}));
                 self.forget({id});
             })
        .def("set_transform",
             [](SceneHandle& self, Id id, const Rows& rows) {
                 Scene& edited = editable(self);
                 take(edited.set_transform({id}, from_origin(matrix(rows), self.origin_of({id}))));
                 note_transform(self, {id}, matrix(rows));
             })
        .def("set_transforms", set_transforms)
        .def("set_visible", [](SceneHandle& self, Id id, bool shown) { take(editable(self).set_visible({id}, shown)); })
        .def("set_layers", [](SceneHandle& self, Id id, Id layers) { take(editable(self).set_layers({id}, layers)); })
        .def("set_user_data", [](SceneHandle& self, Id id, Id data) { take(editable(self).set_user_data({id}, data)); })
        .def("set_cull", [](SceneHandle& self, Id id,
                            int cull) { take(editable(self).set_cull({id}, enumerator(cull, Cull::front))); })
        .def("set_style",
             [](SceneHandle& self, Id id, const nb::tuple& fields) {
                 const DrawStyle style = read_style(fields);
                 Scene& edited = editable(self);
                 check_pivot(style, self.origin_of({id}));
                 take(edited.set_style({id}, style));
             })
        .def("set_mesh",
             [](SceneHandle& self, Id id, const MeshHandle& mesh) {
                 const auto swap = [&](Scene& edited) { return edited.set_mesh({id}, mesh.mesh); };
                 self.remember({id}, mesh, replace_geometry(self, {id}, mesh.origin, swap));
             })
        .def("set_shape",
             [](SceneHandle& self, Id id, const nb::tuple& fields) {
                 with_shape(fields, [&](const auto& shape) {
                     replace_geometry(self, {id}, {}, [&](Scene& edited) { return edited.set_shape({id}, shape); });
                 });
                 self.forget({id});
             })
        .def("describe", [](const SceneHandle& self, Id id) {
            const ObjectDesc desc = settings_of(self, {id});
            const DrawStyle& style = desc.style;
            return nb::make_tuple(
                numbers(desc.transform), desc.user_data, desc.layers, desc.visible, static_cast<int>(desc.cull),
                nb::make_tuple(style.overlay, style.depth_bias, style.width, style.billboard, style.pixel_sized));
        });
}

} // namespace pickray::python
