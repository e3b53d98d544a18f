#pragma once

#include <pickray/camera.hpp>
#include <pickray/explanation.hpp>
#include <pickray/export.hpp>
#include <pickray/filter.hpp>
#include <pickray/hit.hpp>
#include <pickray/mesh.hpp>
#include <pickray/object.hpp>
#include <pickray/region.hpp>
#include <pickray/result.hpp>
#include <pickray/shapes.hpp>
#include <pickray/tolerance.hpp>

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <memory>
#include <optional>
#include <span>
#include <type_traits>
#include <vector>

namespace pickray {

namespace detail {
struct Access;
class SceneData;

// `Mat4::from` takes any pointer, and so would take the rows of one matrix, or a 3 x 4 one.
template <class M>
concept WholeMatrix = std::is_class_v<M> || sizeof(M) == 16 * sizeof(std::remove_all_extents_t<M>);

template <class R>
concept OwnMatrices = !std::is_convertible_v<const R&, std::span<const Mat4>> && requires(const R& range) {
    requires WholeMatrix<std::remove_cvref_t<decltype(*std::begin(range))>>;
    Mat4::from(*std::begin(range));
    std::size(range);
};

template <OwnMatrices R> std::vector<Mat4> converted(const R& range) {
    std::vector<Mat4> matrices;
    matrices.reserve(static_cast<std::size_t>(std::size(range)));
    for (const auto& matrix : range) matrices.push_back(Mat4::from(matrix));
    return matrices;
}
} // namespace detail

/// How closely bounds follow an object. Both hold all of it.
enum class Fit {
    quick, ///< At once, from the corners of the mesh's bounds or from its joints.
    tight, ///< From every vertex as it is drawn.
};

/// The order of a matrix's floats or doubles in a palette as it is uploaded.
enum class MatrixLayout {
    columns_4x4, ///< As in `Mat4`: the translation is in numbers 12 to 14.
    rows_4x4,    ///< Transposed: it is in numbers 3, 7 and 11.
    rows_3x4,    ///< The first twelve of those, as in `XMFLOAT3X4`.
    columns_4x3, ///< Twelve, with the translation last, as in `XMFLOAT4X3` and `glm::mat4x3`.
};

/// Objects to pick from. Every change counts from the next query on; there is nothing to commit.
///
/// Any number of threads may make `const` calls at once, or one may make a change. A moved-from scene is empty.
class PICKRAY_API Scene {
public:
    Scene();
    ~Scene();
    Scene(Scene&& other) noexcept;
    Scene& operator=(Scene&& other) noexcept;
    Scene(const Scene&) = delete;
    Scene& operator=(const Scene&) = delete;

    // Objects

    Result<ObjectId> add(const Mesh& mesh, const ObjectDesc& desc = {});
    Result<ObjectId> add(const Sphere& sphere, const ObjectDesc& desc = {});
    Result<ObjectId> add(const Box& box, const ObjectDesc& desc = {});
    Result<ObjectId> add(const OrientedBox& box, const ObjectDesc& desc = {});
    Result<ObjectId> add(const Capsule& capsule, const ObjectDesc& desc = {});
    Result<> remove(ObjectId id);

    Result<> set_transform(ObjectId id, const Mat4& transform);
    /// Moves all of `ids`, or on an error none.
    Result<> set_transforms(std::span<const ObjectId> ids, std::span<const Mat4> transforms);
    /// The same with an array or container of your own 4 x 4 matrices, of floats or doubles.
    template <detail::OwnMatrices R> Result<> set_transforms(std::span<const ObjectId> ids, const R& transforms) {
        return set_transforms(ids, detail::converted(transforms));
    }
    Result<> set_visible(ObjectId id, bool visible);
    Result<> set_layers(ObjectId id, std::uint64_t layers);
    Result<> set_cull(ObjectId id, Cull cull);
    Result<> set_user_data(ObjectId id, std::uint64_t user_data);
    /// Refuses a bias or width that is not finite, and a negative width.
    Result<> set_style(ObjectId id, const DrawStyle& style);

    /// Gives the object other geometry. It keeps its id and every setting, and loses its pose.
    Result<> set_mesh(ObjectId id, const Mesh& mesh);
    Result<> set_shape(ObjectId id, const Sphere& sphere);
    Result<> set_shape(ObjectId id, const Box& box);
    Result<> set_shape(ObjectId id, const OrientedBox& box);
    Result<> set_shape(ObjectId id, const Capsule& capsule);
    /// Gives the `vertices` of this one instance new rest positions, one for each, and keeps its pose. After its first
    /// call on an object, it takes time in the vertices that move. Those that a draw range does not name are passed
    /// over.
    Result<> move_vertices(ObjectId id, std::span<const std::uint32_t> vertices, const Strided& positions);

    // Poses. Each instance of a mesh has its own. Morphing comes first, then skinning, then the object's transform.

    /// One affine matrix for each joint, from rest to posed in mesh space. Takes time in joints, not vertices.
    Result<> set_pose(ObjectId id, std::span<const Mat4> palette);
    /// The same with an array or container of your own 4 x 4 matrices, of floats or doubles.
    template <detail::OwnMatrices R> Result<> set_pose(ObjectId id, const R& palette) {
        return set_pose(id, detail::converted(palette));
    }
    /// The same with matrices as a shader gets them: one for each element, or packed numbers.
    Result<> set_pose(ObjectId id, const Strided& palette, MatrixLayout layout);
    /// One weight for each morph target; they may be negative.
    Result<> set_morph_weights(ObjectId id, std::span<const float> weights);
    Result<> set_morph_weights(ObjectId id, std::span<const double> weights);
    /// Copies finished mesh-space positions, three floats for each vertex. They take the place of the pose and morph
    /// weights, and setting either of those drops them again.
    Result<> set_positions(ObjectId id, const Strided& positions);
    /// Back to the mesh as it was created: no pose, morph weights, positions, moved vertices or alpha factor.
    Result<> reset_pose(ObjectId id);
    /// Moves, poses, shows and fades all of `ids`, or on an error none.
    Result<> set_placements(std::span<const ObjectId> ids, std::span<const Placement> placements);

    // Contents

    [[nodiscard]] bool contains(ObjectId id) const;
    [[nodiscard]] std::size_t size() const;
    [[nodiscard]] std::vector<ObjectId> objects() const; ///< Ascending.
    /// The object's settings as they are now.
    Result<ObjectDesc> describe(ObjectId id) const;
    /// World-aligned bounds of one object, or of all that are visible.
    Result<Box> bounds(ObjectId id, Fit fit = Fit::quick) const;
    [[nodiscard]] Box bounds(Fit fit = Fit::quick) const;
    /// The bytes held now, with each mesh and alpha map counted once, beyond borrowed buffers.
    [[nodiscard]] std::size_t memory_usage() const;

    /// `Mesh::prepare` for every mesh. Optional: it builds now what queries would build later.
    Progress prepare(const PrepareOptions& options = {}) const;

    // Queries. Lists of hits descend by overlay, then ascend by distance less depth bias, object id and primitive.

    /// The surface drawn under `cursor`. A cursor outside the viewport hits nothing.
    [[nodiscard]] std::optional<Hit> pick(const Camera& camera, Vec2 cursor, const Filter& filter = {}) const;
    /// Every surface under `cursor`. Crossing an edge or vertex that an object's triangles share counts once.
    [[nodiscard]] std::vector<Hit> pick_all(const Camera& camera, Vec2 cursor, const Filter& filter = {}) const;
    /// Whether `pick` would hit, found with less work.
    [[nodiscard]] bool pick_any(const Camera& camera, Vec2 cursor, const Filter& filter = {}) const;

    /// The same three, along a ray in world space.
    [[nodiscard]] std::optional<Hit> raycast(const Ray& ray, const Filter& filter = {}) const;
    [[nodiscard]] std::vector<Hit> raycast_all(const Ray& ray, const Filter& filter = {}) const;
    [[nodiscard]] bool raycast_any(const Ray& ray, const Filter& filter = {}) const;

    /// The best visible thing near `cursor`: a point, else a line, else the surface under the cursor, else the nearest
    /// surface; within a class by pixel distance, then depth.
    [[nodiscard]] std::optional<Hit> pick_within(const Camera& camera, Vec2 cursor, const Tolerance& tolerance,
                                                 const Filter& filter = {}) const;
    /// Each object's best candidate near `cursor`, hidden or not. Only occluders hide it.
    [[nodiscard]] std::vector<Hit> pick_all_within(const Camera& camera, Vec2 cursor, const Tolerance& tolerance,
                                                   const Filter& filter = {}) const;

    /// A visible vertex, intersection, midpoint or point of an edge near `cursor`, in that order and as far as
    /// `options` allows; else what `pick` gives.
    [[nodiscard]] std::optional<Hit> snap(const Camera& camera, Vec2 cursor, const SnapOptions& options = {},
                                          const Filter& filter = {}) const;

    /// What lies in a box, lasso or circle, between the near and far planes, by ascending object id.
    [[nodiscard]] std::vector<Selected> select(const Camera& camera, const Region& region,
                                               const SelectOptions& options = {}, const Filter& filter = {}) const;

    /// The place on any surface, line or point that is nearest to `point` in world space, if one is within
    /// `max_distance`. The hit's `distance` is from `point`.
    [[nodiscard]] std::optional<Hit> closest(Vec3 point, double max_distance, const Filter& filter = {}) const;
    /// What has a surface, line or point in a ball of world space, by ascending object id. Nothing hides anything.
    [[nodiscard]] std::vector<Selected> overlap(const Sphere& sphere, const SelectOptions& options = {},
                                                const Filter& filter = {}) const;

    /// Why `pick` with the same arguments does or does not give the object `id`.
    Result<Explanation> explain(const Camera& camera, Vec2 cursor, ObjectId id, const Filter& filter = {}) const;
    /// The same for `pick_within`.
    Result<Explanation> explain_within(const Camera& camera, Vec2 cursor, ObjectId id, const Tolerance& tolerance,
                                       const Filter& filter = {}) const;

private:
    friend struct detail::Access;

    std::unique_ptr<detail::SceneData> data_;
};

} // namespace pickray
