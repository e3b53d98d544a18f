#pragma once

#include <pickray/export.hpp>
#include <pickray/io/part.hpp>
#include <pickray/matrix.hpp>
#include <pickray/mesh.hpp>
#include <pickray/result.hpp>
#include <pickray/scene.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace pickray::io {

namespace detail {
struct Access;
struct ModelState;
} // namespace detail

/// One part of one instance of one node: what becomes an object of a scene.
struct Object {
    std::string name;           ///< The file's name for the node, object or solid, in UTF-8; made up if it has none.
    std::uint32_t node = 0;     ///< The node's number in the file, since names repeat.
    std::uint32_t instance = 0; ///< Among the node's GPU instances.
    std::uint32_t part = 0;     ///< Among the node's parts: its mesh's primitives, in glTF's sense.
    std::shared_ptr<const Part> geometry; ///< Never null; shared by instances.
    Mesh mesh;                            ///< Over `geometry`, with its skin, morph targets and cut-outs.
    bool selectable = true; ///< False if the file says that clicks pass through it. It is drawn all the same.
    bool hoverable = true;  ///< False if the file says that hovering passes through it.
};

/// A place in the file's hierarchy: a group, a joint, or something that is drawn.
struct Node {
    std::string name;                    ///< In UTF-8; empty if the file gives none.
    std::optional<std::uint32_t> parent; ///< Among `Model::nodes`, before or after this one.
    bool joint = false;                  ///< Some skin follows it.
};

/// How a model is meant to be seen, in its own coordinates. Both directions lie along an axis and have unit length.
struct Axes {
    Vec3 up{0, 1, 0};
    Vec3 front{0, 0, 1};      ///< The way that it faces: towards someone who sees it from the front.
    bool left_handed = false; ///< A right-handed camera shows it mirrored.
    bool stated = false;      ///< The file or its format says so. Otherwise these are only the custom.
};

/// The names that a model uses, in UTF-8: each once, in the order of `Model::objects`.
struct Names {
    std::vector<std::string> objects;
    std::vector<std::string> materials;
    std::vector<std::string> joints;
    std::vector<std::string> morphs;
};

struct Animation {
    std::string name; ///< In UTF-8; empty if the file gives none.
    double start = 0; ///< In seconds.
    double end = 0;
};

struct MorphWeight {
    std::string name;  ///< One of `Names::morphs`. It stands for every morph target of that name.
    double weight = 0; ///< 1 is the whole of it.
};

/// A moment of a model.
struct Moment {
    std::optional<std::size_t> animation{}; ///< Left out, the file's own node transforms and weights.
    double time = 0;                        ///< In seconds; clamped to the animation.
    std::vector<MorphWeight> morphs{};      ///< In place of the weights that the file or the animation gives.
};

struct AddOptions {
    std::optional<Cull> cull{};        ///< Left out, back faces are culled unless the material is double-sided.
    std::uint64_t first_user_data = 0; ///< The i-th of `objects()` gets this plus i.
    std::uint64_t layers = 1;
    Moment moment{};
    std::uint64_t unselectable_layers = 0; ///< In place of `layers`, for an object that is not `selectable`.
};

/// A loaded file. A cheap, immutable handle.
class PICKRAY_IO_API Model {
public:
    /// By node, then instance, then part.
    [[nodiscard]] std::span<const Object> objects() const;
    [[nodiscard]] std::span<const Animation> animations() const;
    /// What was missing or left out without stopping the load, a sentence each.
    [[nodiscard]] std::span<const std::string> warnings() const;
    [[nodiscard]] const Names& names() const;
    /// The names of the joints of the `object`-th of `objects()`, in the order of its palette; empty where the file
    /// gives none. `Mesh::strongest_joint` gives a position in them. There are none for an object without a skin.
    [[nodiscard]] std::span<const std::string> joint_names(std::size_t object) const;
    /// The same joints, as positions in `nodes()`.
    [[nodiscard]] std::span<const std::uint32_t> joint_nodes(std::size_t object) const;

    /// By the numbers of `Object::node`. Some that have no name and nothing below them only keep the others' numbers.
    [[nodiscard]] std::span<const Node> nodes() const;
    [[nodiscard]] const Axes& axes() const;
    /// For each of `nodes()`, the transform from its space to the file's own coordinates. Refuses what `placements`
    /// does of `moment`. Where the file's numbers are not finite, it is the identity.
    Result<std::vector<Mat4>> node_transforms(const Moment& moment = {}) const;
    /// Where the `object`-th of `objects()` stands in its node's space: its GPU instance or offset, else the identity.
    /// With a skin, this applies after the joints have placed it.
    [[nodiscard]] Mat4 instance_transform(std::size_t object) const;

    /// One for each of `objects()`, in the file's own coordinates, for `Scene::set_placements`. Refuses an animation or
    /// a morph that the model lacks, and a number that is not finite.
    Result<std::vector<Placement>> placements(const Moment& moment = {}) const;

    /// Adds all of `objects()`, placed and posed, and gives their ids in the same order.
    Result<std::vector<ObjectId>> add_to(Scene& scene, const AddOptions& options = {}) const;

private:
    friend struct detail::Access;
    explicit Model(std::shared_ptr<const detail::ModelState> state);

    std::shared_ptr<const detail::ModelState> state_;
};

/// The scene that the command line and the viewer show when given no file.
[[nodiscard]] PICKRAY_IO_API Model demo_model();

} // namespace pickray::io
