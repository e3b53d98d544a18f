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
    std::optional<std::size_t> animation; ///< Left out, the file's own node transforms and weights.
    double time = 0;                      ///< In seconds; clamped to the animation.
    std::vector<MorphWeight> morphs{};    ///< In place of the weights that the file or the animation gives.
};

struct AddOptions {
    std::optional<Cull> cull;          ///< Left out, back faces are culled unless the material is double-sided.
    std::uint64_t first_user_data = 0; ///< The i-th of `objects()` gets this plus i.
    std::uint64_t layers = 1;
    Moment moment;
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
