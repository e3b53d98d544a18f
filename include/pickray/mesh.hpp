#pragma once

#include <pickray/cutout.hpp>
#include <pickray/export.hpp>
#include <pickray/hit.hpp>
#include <pickray/result.hpp>
#include <pickray/shapes.hpp>
#include <pickray/strided.hpp>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

namespace pickray {

namespace detail {
struct Access;
class MeshData;
} // namespace detail

/// What a mesh is a list of: three, two or one vertices for each primitive. Or strips, which restart at the largest
/// value of the indices' type; their primitives are numbered as they are drawn, and keep the strip's winding.
enum class Topology { triangles, lines, points, triangle_strip, line_strip };

/// The arguments of `DrawIndexed`. Only the vertices that they name are checked, bounded and copied. Without an index
/// buffer, each index is its own place.
struct DrawRange {
    std::uint32_t index_count = 0;
    std::uint32_t first_index = 0;
    std::int32_t base_vertex = 0; ///< Added to each index.
};

/// Answers are the same under either.
enum class Tuning {
    balanced,     ///< Quick to build and small.
    fast_queries, ///< Quicker rays, for several times the memory and build time.
};

/// Linear-blend skinning. Weights are normalised and may not be negative; a vertex with none stays at rest.
struct SkinDesc {
    Strided joints{};        ///< Four 8-, 16- or 32-bit numbers for each vertex, indexing the palette of `set_pose`.
    Strided weights{};       ///< Four floats, halves, or normalised 8- or 16-bit numbers, for each vertex.
    Strided extra_joints{};  ///< The fifth to eighth influences, if any, unless `joints` holds all eight.
    Strided extra_weights{}; ///< Likewise.
};

struct MeshDesc {
    /// Three floats for each vertex, finite and within 1e30 of zero. Or halves, or 8- or 16-bit whole numbers, which
    /// are taken as they are.
    Strided positions{};
    Strided indices{}; ///< 8-, 16- or 32-bit. Left out, the vertices are taken in order.
    Topology topology = Topology::triangles;
    Storage storage = Storage::copy;          ///< Of every buffer here.
    std::shared_ptr<const void> keep_alive{}; ///< Held for as long as borrowed buffers are needed.
    Tuning tuning = Tuning::balanced;

    SkinDesc skin{};
    /// For each target, an offset for each vertex, of a type that positions may have. Zeros cost next to nothing.
    std::vector<Strided> morph_targets{};

    Strided texcoords{}; ///< Two floats, halves, or normalised 8- or 16-bit numbers, for each vertex.
    /// For each vertex, one value or four channels with alpha last: floats, halves, or normalised 8- or 16-bit numbers.
    /// It counts in the `cutouts` only.
    Strided vertex_alpha{};
    std::vector<Cutout> cutouts{}; ///< Their ranges may not overlap. Other triangles are solid.

    /// The part of the buffers that is drawn. Primitives count from its start, and vertices keep the buffers' numbers.
    std::optional<DrawRange> range{};
    /// For each primitive, the 8-, 16- or 32-bit number of its polygon. An edge inside one polygon is no edge.
    Strided faces{};
};

struct Progress {
    double fraction = 0; ///< From 0 to 1.
    bool done = false;
};

struct PrepareOptions {
    /// Return once this much time has passed. Each call does at least one step, so any budget gets there.
    std::optional<std::chrono::duration<double>> budget{};
    /// Called after each step with the fraction done. Return false to stop; nothing built is lost.
    std::function<bool(double fraction)> on_progress{};
};

/// Geometry in its own space. A cheap, immutable handle, shared by its instances and kept alive by their scenes.
class PICKRAY_API Mesh {
public:
    /// Checks every buffer and finds the bounds. The rest is built as queries reach it, or by `prepare`.
    static Result<Mesh> create(const MeshDesc& desc);

    /// Builds now what queries would build later, going on from where any earlier call stopped. Threads that call it
    /// at once share the work, and scenes that hold the mesh may be queried and changed meanwhile.
    Progress prepare(const PrepareOptions& options = {}) const;

    [[nodiscard]] Topology topology() const;
    [[nodiscard]] std::size_t vertex_count() const; ///< Of the whole buffer, also with a `range`.
    [[nodiscard]] std::size_t primitive_count() const;
    [[nodiscard]] std::size_t joint_count() const; ///< One more than the highest joint with a weight; 0 without a skin.
    [[nodiscard]] std::size_t morph_target_count() const;

    /// Of all the vertices at rest, whether or not the indices name them; with a `range`, of those that it names.
    [[nodiscard]] Box bounds() const;

    /// The joint with the largest normalised weight, interpolated at `hit`; of equals, the lowest. Nothing without a
    /// skin, if no joint holds that place, or if the hit's vertices are not this mesh's.
    [[nodiscard]] std::optional<std::uint32_t> strongest_joint(const Hit& hit) const;

    /// The bytes held now, beyond borrowed buffers and alpha maps.
    [[nodiscard]] std::size_t memory_usage() const;

private:
    friend struct detail::Access;
    explicit Mesh(std::shared_ptr<const detail::MeshData> data);

    std::shared_ptr<const detail::MeshData> data_;
};

} // namespace pickray
