#include "oracle/world.hpp"

#include <algorithm>

namespace oracle {

namespace {

pr::Box around(Point center, Point half) { return {(center - half).vec3(), (center + half).vec3()}; }
Point absolute(Point p) { return {std::abs(p.x), std::abs(p.y), std::abs(p.z)}; }

struct LocalBounds {
    pr::Box operator()(const SharedGeometry& geometry) const { return geometry->bounds(); }
    pr::Box operator()(const pr::Box& box) const { return box; }
    pr::Box operator()(const pr::Sphere& s) const { return around(s.center, Point{1, 1, 1} * s.radius); }
    pr::Box operator()(const pr::Capsule& c) const {
        return around((Point(c.a) + c.b) * 0.5, absolute(Point(c.a) - c.b) * 0.5 + Point{1, 1, 1} * c.radius);
    }
    pr::Box operator()(const pr::OrientedBox& b) const {
        return around(b.center, absolute(b.axes[0]) * b.half_size.x + absolute(b.axes[1]) * b.half_size.y +
                                    absolute(b.axes[2]) * b.half_size.z);
    }
};

} // namespace

void place(Object& object) {
    const Affine transform = Affine::from(object.desc.transform);
    const pr::Box box = local_bounds(object.form);
    double reach = std::max(norm(box.lower), norm(box.upper));
    double pose_blur = 0;
    if (const Geometry* geometry = object.geometry()) {
        object.vertices.resize(geometry->positions.size());
        for (std::size_t i = 0; i < object.vertices.size(); ++i) {
            const PosedVertex posed = pose_vertex(*geometry, object.pose, i);
            object.vertices[i] = transform.point(posed.position);
            reach = std::max(reach, norm(posed.position));
            pose_blur = std::max(pose_blur, posed.blur);
        }
    }
    object.blur = transform.stretch() * (pose_blur + 1024 * double_step * reach) + //
                  8 * double_step * norm(transform.origin);
}

pr::Box local_bounds(const Form& form) { return std::visit(LocalBounds{}, form); }

Point Object::normal(std::uint32_t triangle) const {
    const Point a = corner(triangle, 0);
    const bool mirrored = Affine::from(desc.transform).determinant() < 0;
    return unit(outer(corner(triangle, 1) - a, corner(triangle, 2) - a)) * (mirrored ? -1 : 1);
}

bool Object::seen_by(const pr::Filter& filter) const {
    return desc.visible && (desc.layers & filter.layers) != 0 &&
           (!filter.accept_object || filter.accept_object(id, desc.user_data));
}

World::World() : World({[](const pr::MeshDesc& desc) { return pr::Mesh::create(desc); }}) {}

World::World(const std::vector<MeshMaker>& makers) : replicas_(makers.size()) {
    for (std::size_t i = 0; i < makers.size(); ++i) replicas_[i].make = makers[i];
}

pr::ObjectId World::Replica::add(const Form& form, const pr::ObjectDesc& desc) {
    if (const auto* sphere = std::get_if<pr::Sphere>(&form)) return *scene.add(*sphere, desc);
    if (const auto* box = std::get_if<pr::Box>(&form)) return *scene.add(*box, desc);
    if (const auto* box = std::get_if<pr::OrientedBox>(&form)) return *scene.add(*box, desc);
    if (const auto* capsule = std::get_if<pr::Capsule>(&form)) return *scene.add(*capsule, desc);
    return *scene.add(mesh_of(std::get<SharedGeometry>(form)), desc);
}

const pr::Mesh& World::Replica::mesh_of(const SharedGeometry& geometry) {
    if (!meshes.contains(geometry)) meshes.emplace(geometry, *make(describe(*geometry)));
    return meshes.at(geometry);
}

std::size_t World::index_of(pr::ObjectId id) const {
    const auto found = std::find_if(objects_.begin(), objects_.end(), [id](const Object& o) { return o.id == id; });
    return static_cast<std::size_t>(found - objects_.begin());
}

template <class Edit> Object& World::edit(pr::ObjectId id, Edit change_scene) {
    for (Replica& replica : replicas_) *change_scene(replica.scene, replica.ids.at(id));
    return objects_.at(index_of(id));
}

pr::ObjectId World::add(const Form& form, const pr::ObjectDesc& desc) {
    const pr::ObjectId id = replicas_.front().add(form, desc);
    for (Replica& replica : replicas_) replica.ids[id] = &replica == &replicas_.front() ? id : replica.add(form, desc);
    objects_.push_back({id, form, desc});
    place(objects_.back());
    return id;
}

void World::remove(pr::ObjectId id) {
    edit(id, [&](pr::Scene& scene, pr::ObjectId own) { return scene.remove(own); });
    std::erase_if(objects_, [id](const Object& object) { return object.id == id; });
}

void World::set_transform(pr::ObjectId id, const pr::Mat4& transform) {
    Object& object = edit(id, [&](pr::Scene& scene, pr::ObjectId own) { return scene.set_transform(own, transform); });
    object.desc.transform = transform;
    place(object);
}

void World::set_transforms(std::span<const pr::ObjectId> ids, std::span<const pr::Mat4> transforms) {
    for (Replica& replica : replicas_) {
        std::vector<pr::ObjectId> own(ids.size());
        std::transform(ids.begin(), ids.end(), own.begin(), [&](pr::ObjectId id) { return replica.ids.at(id); });
        *replica.scene.set_transforms(own, transforms);
    }
    for (std::size_t i = 0; i < ids.size(); ++i) {
        Object& object = objects_.at(index_of(ids[i]));
        object.desc.transform = transforms[i];
        place(object);
    }
}

void World::set_visible(pr::ObjectId id, bool visible) {
    edit(id, [&](pr::Scene& scene, pr::ObjectId own) { return scene.set_visible(own, visible); }).desc.visible =
        visible;
}

void World::set_layers(pr::ObjectId id, std::uint64_t layers) {
    edit(id, [&](pr::Scene& scene, pr::ObjectId own) { return scene.set_layers(own, layers); }).desc.layers = layers;
}

void World::set_cull(pr::ObjectId id, pr::Cull cull) {
    edit(id, [&](pr::Scene& scene, pr::ObjectId own) { return scene.set_cull(own, cull); }).desc.cull = cull;
}

void World::set_user_data(pr::ObjectId id, std::uint64_t user_data) {
    edit(id, [&](pr::Scene& scene, pr::ObjectId own) { return scene.set_user_data(own, user_data); }).desc.user_data =
        user_data;
}

void World::set_style(pr::ObjectId id, const pr::DrawStyle& style) {
    edit(id, [&](pr::Scene& scene, pr::ObjectId own) { return scene.set_style(own, style); }).desc.style = style;
}

void World::set_form(pr::ObjectId id, const Form& form) {
    for (Replica& replica : replicas_) {
        const auto replace = [&]<class Kind>(const Kind& kind) {
            if constexpr (std::is_same_v<Kind, SharedGeometry>) {
                *replica.scene.set_mesh(replica.ids.at(id), replica.mesh_of(kind));
            } else {
                *replica.scene.set_shape(replica.ids.at(id), kind);
            }
        };
        std::visit(replace, form);
    }
    Object& object = objects_.at(index_of(id));
    object = {id, form, object.desc};
    place(object);
}

void World::set_pose(pr::ObjectId id, const std::vector<pr::Mat4>& palette) {
    Object& object = edit(id, [&](pr::Scene& scene, pr::ObjectId own) { return scene.set_pose(own, palette); });
    object.pose.palette = palette;
    object.pose.positions.clear();
    place(object);
}

void World::set_morph_weights(pr::ObjectId id, const std::vector<float>& weights) {
    Object& object =
        edit(id, [&](pr::Scene& scene, pr::ObjectId own) { return scene.set_morph_weights(own, weights); });
    object.pose.morph_weights = weights;
    object.pose.positions.clear();
    place(object);
}

void World::set_positions(pr::ObjectId id, const std::vector<Float3>& positions) {
    Object& object =
        edit(id, [&](pr::Scene& scene, pr::ObjectId own) { return scene.set_positions(own, pr::strided(positions)); });
    object.pose = {{}, {}, positions, object.pose.rest};
    place(object);
}

void World::move_vertices(pr::ObjectId id, const std::vector<std::uint32_t>& vertices,
                          const std::vector<Float3>& positions) {
    Object& object = edit(id, [&](pr::Scene& scene, pr::ObjectId own) {
        return scene.move_vertices(own, vertices, pr::strided(positions));
    });
    Pose& pose = object.pose;
    if (pose.rest.empty()) pose.rest = object.geometry()->positions;
    for (std::size_t i = 0; i < vertices.size(); ++i) {
        pose.rest[vertices[i]] = positions[i];
        if (!pose.positions.empty()) pose.positions[vertices[i]] = positions[i];
    }
    place(object);
}

void World::reset_pose(pr::ObjectId id) {
    Object& object = edit(id, [&](pr::Scene& scene, pr::ObjectId own) { return scene.reset_pose(own); });
    object.pose = {};
    place(object);
}

} // namespace oracle
