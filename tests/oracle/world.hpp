#pragma once

#include "oracle/geometry.hpp"

#include <pickray/scene.hpp>

#include <functional>
#include <map>
#include <memory>
#include <span>
#include <variant>
#include <vector>

namespace oracle {

using SharedGeometry = std::shared_ptr<const Geometry>;
using Form = std::variant<SharedGeometry, pr::Sphere, pr::Box, pr::OrientedBox, pr::Capsule>;

inline SharedGeometry share(Geometry geometry) { return std::make_shared<const Geometry>(std::move(geometry)); }

/// The bounds of a mesh at rest, or of a shape, in its own space.
pr::Box local_bounds(const Form& form);

/// An object of a scene, with nothing hidden.
struct Object {
    pr::ObjectId id;
    Form form;
    pr::ObjectDesc desc;
    Pose pose;

    std::vector<Point> vertices; ///< Of a mesh, as drawn, in world space.
    double blur = 0;             ///< How far, in world units, rounding may move any point of it.

    /// Null for a shape.
    [[nodiscard]] const Geometry* geometry() const {
        const SharedGeometry* shared = std::get_if<SharedGeometry>(&form);
        return shared ? shared->get() : nullptr;
    }
    /// In world space.
    [[nodiscard]] Point corner(std::uint32_t primitive, std::uint32_t which) const {
        return vertices[geometry()->vertex(primitive, which)];
    }
    /// The front's unit normal in world space.
    [[nodiscard]] Point normal(std::uint32_t triangle) const;
    /// Whether it is visible, and passes the filter's layers and object callback.
    [[nodiscard]] bool seen_by(const pr::Filter& filter) const;
    /// Whether it is left out, but still hides things.
    [[nodiscard]] bool occludes(const pr::Filter& filter) const {
        return desc.visible && (desc.layers & filter.occluder_layers) != 0 && !seen_by(filter);
    }
    /// Then `vertices` are not where it is drawn: see `as_drawn`.
    [[nodiscard]] bool follows_camera() const { return desc.style.billboard || desc.style.pixel_sized; }
    /// Whether it is points or lines with a width.
    [[nodiscard]] bool is_wide() const { return desc.style.width > 0 && geometry() && geometry()->corner_count() < 3; }
};

/// Brings `vertices` and `blur` up to date with the other members.
void place(Object& object);

/// Creates a mesh in one of the ways that must all give the same answers.
using MeshMaker = std::function<pr::Result<pr::Mesh>(pr::MeshDesc)>;

/// A plain list of objects, and a `pickray::Scene` for each maker that every edit keeps in step with it.
/// An edit that pickray refuses aborts with its message.
class World {
public:
    World();
    explicit World(const std::vector<MeshMaker>& makers);

    pr::ObjectId add(const Form& form, const pr::ObjectDesc& desc = {});
    void remove(pr::ObjectId id);
    void set_transform(pr::ObjectId id, const pr::Mat4& transform);
    void set_transforms(std::span<const pr::ObjectId> ids, std::span<const pr::Mat4> transforms);
    void set_visible(pr::ObjectId id, bool visible);
    void set_layers(pr::ObjectId id, std::uint64_t layers);
    void set_cull(pr::ObjectId id, pr::Cull cull);
    void set_user_data(pr::ObjectId id, std::uint64_t user_data);
    void set_style(pr::ObjectId id, const pr::DrawStyle& style);
    /// `set_mesh` or `set_shape`.
    void set_form(pr::ObjectId id, const Form& form);
    void set_pose(pr::ObjectId id, const std::vector<pr::Mat4>& palette);
    void set_morph_weights(pr::ObjectId id, const std::vector<float>& weights);
    void set_positions(pr::ObjectId id, const std::vector<Float3>& positions);
    void move_vertices(pr::ObjectId id, const std::vector<std::uint32_t>& vertices,
                       const std::vector<Float3>& positions);
    void reset_pose(pr::ObjectId id);

    /// In the order of adding.
    [[nodiscard]] const std::vector<Object>& objects() const { return objects_; }
    [[nodiscard]] const Object& object(pr::ObjectId id) const { return objects_.at(index_of(id)); }

    [[nodiscard]] std::size_t scene_count() const { return replicas_.size(); }
    [[nodiscard]] const pr::Scene& scene(std::size_t maker = 0) const { return replicas_[maker].scene; }
    /// The world goes by the ids of its first scene. This is another scene's id for the same object.
    [[nodiscard]] pr::ObjectId id_in(std::size_t maker, pr::ObjectId id) const { return replicas_[maker].ids.at(id); }

private:
    struct Replica {
        MeshMaker make;
        pr::Scene scene;
        std::map<SharedGeometry, pr::Mesh> meshes;
        std::map<pr::ObjectId, pr::ObjectId> ids;

        pr::ObjectId add(const Form& form, const pr::ObjectDesc& desc);
        const pr::Mesh& mesh_of(const SharedGeometry& geometry);
    };

    [[nodiscard]] std::size_t index_of(pr::ObjectId id) const;
    template <class Edit> Object& edit(pr::ObjectId id, Edit change_scene);

    std::vector<Object> objects_;
    std::vector<Replica> replicas_;
};

} // namespace oracle
