#include "base/access.hpp"
#include "math/errors.hpp"
#include "mesh/mesh_data.hpp"
#include "scene/scene_data.hpp"
#include "shapes/convex.hpp"

#include <pickray/scene.hpp>

#include <unordered_set>

namespace pickray {
namespace {

using namespace detail;

Result<ObjectId> add_shape(OwnedScene& data, Result<SharedShape> shape, const ObjectDesc& desc) {
    if (!shape) return shape.error();
    if (!data) data = std::make_unique<SceneData>();
    return data->add(std::move(*shape), desc);
}

Result<> replace_shape(const OwnedScene& data, ObjectId id, Result<SharedShape> shape, const char* name) {
    Object* const object = find_to_edit(data, id);
    if (!object) return unknown_object(id);
    if (!shape) return shape.error();
    Result<> replaced = data->set_shape(*object, std::move(*shape), name);
    if (replaced) object->alpha_factor.reset();
    return replaced;
}

Result<SharedShape> shape_of(const Mesh& mesh) {
    if (!Access::data(mesh)) return refuse(ErrorCode::invalid_argument, "mesh was moved from");
    return SharedShape(Access::data(mesh)->rest_shape());
}

template <class T> Result<> set(const OwnedScene& data, ObjectId id, T Object::*member, T value) {
    Object* const object = find_to_edit(data, id);
    if (!object) return unknown_object(id);
    object->*member = value;
    return {};
}

Box bounds_of(const Object& object, Fit fit) {
    if (!follows_camera(object.style) || object.is_empty())
        return fit == Fit::tight ? object.shape->tight_bounds(object.to_world) : object.quick_bounds();
    const Box origin{object.transform.offset, object.transform.offset};
    return object.style.pixel_sized ? origin : expanded(origin, turning_radius(*object.shape, object.transform));
}

/// For each of the six sides, the visible object whose quick bounds reach farthest. Null if there is none.
std::array<const Object*, 6> outermost(const SceneData& data) {
    std::array<const Object*, 6> objects{};
    Box all;
    data.for_each([&](const Object& object) {
        if (!object.visible) return;
        const Box bounds = bounds_of(object, Fit::quick);
        for (std::size_t axis = 0; axis < 3; ++axis) {
            if (bounds.lower[axis] < all.lower[axis]) objects[axis] = &object;
            if (bounds.upper[axis] > all.upper[axis]) objects[axis + 3] = &object;
        }
        all = merge(all, bounds);
    });
    return objects;
}

/// Each once, in the order of their first objects.
std::vector<std::shared_ptr<const MeshData>> meshes_of(const OwnedScene& data) {
    std::vector<std::shared_ptr<const MeshData>> meshes;
    if (!data) return meshes;
    std::unordered_set<const MeshData*> seen;
    data->for_each([&](const Object& object) {
        const MeshShape* const shape = object.shape->as_mesh();
        if (shape && seen.insert(&shape->mesh()).second) meshes.push_back(shape->mesh().shared_from_this());
    });
    return meshes;
}

} // namespace

Scene::Scene() = default;
Scene::~Scene() = default;
Scene::Scene(Scene&& other) noexcept = default;
Scene& Scene::operator=(Scene&& other) noexcept = default;

Result<ObjectId> Scene::add(const Mesh& mesh, const ObjectDesc& desc) { return add_shape(data_, shape_of(mesh), desc); }

Result<ObjectId> Scene::add(const Sphere& sphere, const ObjectDesc& desc) {
    return add_shape(data_, make_shape(sphere), desc);
}

Result<ObjectId> Scene::add(const Box& box, const ObjectDesc& desc) { return add_shape(data_, make_shape(box), desc); }

Result<ObjectId> Scene::add(const OrientedBox& box, const ObjectDesc& desc) {
    return add_shape(data_, make_shape(box), desc);
}

Result<ObjectId> Scene::add(const Capsule& capsule, const ObjectDesc& desc) {
    return add_shape(data_, make_shape(capsule), desc);
}

Result<> Scene::remove(ObjectId id) {
    Object* const object = find_to_edit(data_, id);
    if (!object) return unknown_object(id);
    data_->remove(*object);
    return {};
}

Result<> Scene::set_transform(ObjectId id, const Mat4& transform) {
    Object* const object = find_to_edit(data_, id);
    if (!object) return unknown_object(id);
    return data_->move(*object, transform);
}

Result<> Scene::set_transforms(std::span<const ObjectId> ids, std::span<const Mat4> transforms) {
    return data_ ? data_->move(ids, transforms) : SceneData().move(ids, transforms);
}

Result<> Scene::set_visible(ObjectId id, bool visible) { return set(data_, id, &Object::visible, visible); }

Result<> Scene::set_layers(ObjectId id, std::uint64_t layers) { return set(data_, id, &Object::layers, layers); }

Result<> Scene::set_cull(ObjectId id, Cull cull) {
    if (Result<> valid = check_cull(cull); !valid) return valid;
    return set(data_, id, &Object::cull, cull);
}

Result<> Scene::set_user_data(ObjectId id, std::uint64_t user_data) {
    return set(data_, id, &Object::user_data, user_data);
}

Result<> Scene::set_style(ObjectId id, const DrawStyle& style) {
    Object* const object = find_to_edit(data_, id);
    if (!object) return unknown_object(id);
    return data_->set_style(*object, style);
}

Result<> Scene::set_mesh(ObjectId id, const Mesh& mesh) { return replace_shape(data_, id, shape_of(mesh), "the mesh"); }

Result<> Scene::set_shape(ObjectId id, const Sphere& sphere) {
    return replace_shape(data_, id, make_shape(sphere), "the sphere");
}

Result<> Scene::set_shape(ObjectId id, const Box& box) { return replace_shape(data_, id, make_shape(box), "the box"); }

Result<> Scene::set_shape(ObjectId id, const OrientedBox& box) {
    return replace_shape(data_, id, make_shape(box), "the box");
}

Result<> Scene::set_shape(ObjectId id, const Capsule& capsule) {
    return replace_shape(data_, id, make_shape(capsule), "the capsule");
}

bool Scene::contains(ObjectId id) const { return find(data_, id) != nullptr; }

std::size_t Scene::size() const { return data_ ? data_->size() : 0; }

std::vector<ObjectId> Scene::objects() const {
    std::vector<ObjectId> ids;
    ids.reserve(size());
    if (data_) data_->for_each([&ids](const Object& object) { ids.push_back(object.id); });
    return ids;
}

Result<ObjectDesc> Scene::describe(ObjectId id) const {
    const Object* const object = find(data_, id);
    if (!object) return unknown_object(id);
    return ObjectDesc{
        object->transform.matrix(), object->user_data, object->layers, object->cull, object->visible, object->style};
}

Result<Box> Scene::bounds(ObjectId id, Fit fit) const {
    if (Result<> valid = check_enumerator(fit, Fit::tight, "fit", "Fit"); !valid) return valid.error();
    const Object* const object = find(data_, id);
    if (!object) return unknown_object(id);
    return bounds_of(*object, fit);
}

Box Scene::bounds(Fit fit) const {
    Box all;
    if (!data_) return all;
    // What cannot reach outside the bounds so far need not have its vertices looked at, so the outermost go first.
    const auto include = [&](const Object& object) {
        if (object.visible && !detail::contains(all, bounds_of(object, Fit::quick)))
            all = merge(all, bounds_of(object, fit));
    };
    if (fit == Fit::tight) {
        for (const Object* const object : outermost(*data_)) {
            if (object) include(*object);
        }
    }
    data_->for_each(include);
    return all;
}

std::size_t Scene::memory_usage() const {
    if (!data_) return 0;
    std::size_t bytes = data_->memory_usage();
    data_->for_each([&bytes](const Object& object) { bytes += object.shape->memory_usage(); });
    std::unordered_set<const AlphaTexels*> maps;
    for (const auto& mesh : meshes_of(data_)) {
        bytes += mesh->memory_usage();
        for (const Cutout& cutout : mesh->cutouts().ranges()) {
            const AlphaTexels* const map = cutout.map ? Access::data(*cutout.map).get() : nullptr;
            if (map && maps.insert(map).second) bytes += map->memory_usage();
        }
    }
    return bytes;
}

Progress Scene::prepare(const PrepareOptions& options) const { return detail::prepare(meshes_of(data_), options); }

} // namespace pickray
