#pragma once

#include "bvh/cluster_bvh.hpp"
#include "math/ray_space.hpp"
#include "view/screen.hpp"

#include <pickray/hit.hpp>
#include <pickray/mesh.hpp>

#include <memory>
#include <span>
#include <vector>

namespace pickray::detail {

class MeshShape;
class NearestQuery;
class SilhouetteQuery;
struct Object;

/// Takes a ray's hits, in no set order and before any filter.
class HitCollector {
public:
    explicit HitCollector(double limit) : max_distance_(limit) {}

    /// Nothing farther is offered.
    [[nodiscard]] double max_distance() const { return max_distance_; }

    /// False ends the cast.
    virtual bool take(const Object& object, const Hit& hit) = 0;

protected:
    ~HitCollector() = default;
    void shorten(double distance) { max_distance_ = distance; }

private:
    double max_distance_;
};

/// Asks whether something is true of any point of a surface, which a shape gives it as flat, convex patches.
class PatchQuery {
public:
    /// For a patch that is part of the surface.
    virtual bool test(std::span<const Vec3> patch) = 0;

    /// For one that is within `sag * radius` of a curved piece of it. Nothing if smaller patches must tell.
    virtual std::optional<bool> test_curved(std::span<const Vec3> patch, double sag, double radius) = 0;

protected:
    ~PatchQuery() = default;
};

constexpr std::uint32_t corner_count(Topology topology) {
    return topology == Topology::triangles ? 3 : topology == Topology::lines ? 2 : 1;
}

/// Geometry in its own space: a mesh in one pose, a sphere, a box or a capsule. Queries know no more of it than this.
///
/// Its flat parts are *facets*: triangles, segments or points, whose corners and edges attract snaps. A shape with many
/// keeps them in a `bvh`. One without is a single primitive, and gives its facets by number.
class Shape {
public:
    struct Traits {
        Box bounds;
        const ClusterBvh* bvh = nullptr;
        Topology topology = Topology::triangles;
        std::uint32_t primitive_count = 1;
        std::uint32_t facet_count = 0;
        std::uint32_t edge_count = 0; ///< How many sides of each facet, from the first on, are edges.
        bool is_curved = false;
        bool has_cutouts = false;
        double extent = max_norm(bounds); ///< No coordinate is larger.
    };

    struct Alpha {
        double value;
        double cutoff;
    };

    /// What cut-outs leave of an area: surely nothing, perhaps something, or what only a callback can tell.
    enum class Coverage { none, some, unknown };

    explicit Shape(const Traits& given) : traits(given) {}
    Shape(const Shape&) = delete;
    Shape& operator=(const Shape&) = delete;
    virtual ~Shape() = default;

    /// From the shape's own space to the world, for an object with the caller's `transform`. A shape without a
    /// tree has its centre at that space's origin.
    [[nodiscard]] virtual Affine to_world(const Affine& transform) const = 0;

    /// World-aligned bounds: at once, and as small as they can be.
    [[nodiscard]] virtual Box quick_bounds(const Affine& placed) const { return placed.bounds(traits.bounds); }
    [[nodiscard]] virtual Box tight_bounds(const Affine& placed) const { return quick_bounds(placed); }

    /// Offers every hit on `object`, which has this shape. False if the collector ended it.
    virtual bool raycast(const Object& object, const ShearedRay& ray, HitCollector& collector) const = 0;

    /// The hit at a place with the given normal in world space, looking along `direction`.
    [[nodiscard]] virtual Hit make_hit(const Object& object, const Primitive& primitive, const Intersection& place,
                                       const Vec3& normal, const Vec3& direction) const = 0;

    /// Without a `bvh`, a facet comes with its id alone.
    [[nodiscard]] virtual std::array<Vec3, 3> corners_of(const Primitive& facet) const { return facet.as_double(); }

    /// For a shape with a `bvh`: a primitive's vertex numbers as the caller knows them, which its `Geometry` does not.
    [[nodiscard]] virtual Corners vertices_of(std::uint32_t /*primitive*/) const { return {}; }

    /// Whether the caller gave polygons. Without them, each primitive is a face of its own.
    [[nodiscard]] virtual bool has_faces() const { return false; }
    [[nodiscard]] virtual std::uint32_t face_of(std::uint32_t primitive) const { return primitive; }

    /// Replaces `primitives` with all those of the face that `primitive` is in, ascending.
    virtual void primitives_of_face(std::uint32_t primitive, std::vector<std::uint32_t>& primitives) const {
        primitives.assign(1, primitive);
    }

    /// Whether a triangle's side from `corner` to the next is no edge, because another of its face has corners at the
    /// same two places at rest.
    [[nodiscard]] virtual bool is_inner_side(std::uint32_t /*primitive*/, std::uint32_t /*corner*/) const {
        return false;
    }

    /// For a curved shape: offers the nearest point of each silhouette, and of each curve in which a plane cuts it.
    virtual void find_silhouette(SilhouetteQuery& /*query*/) const {}

    /// For a curved shape: offers each place that may be the nearest to a point, of what some planes keep of it.
    virtual void find_nearest(NearestQuery& /*query*/) const {}

    /// For a shape without a `bvh`: whether the query is true of any patch of its surface.
    virtual bool any_patch(PatchQuery& /*query*/) const { return false; }

    /// For a shape with cut-outs: whether a primitive is in one, and the alpha at a hit, which has none elsewhere.
    [[nodiscard]] virtual bool is_cutout(std::uint32_t /*primitive*/) const { return false; }
    [[nodiscard]] virtual std::optional<Alpha> alpha_at(const Object& /*object*/, const Hit& /*hit*/) const {
        return {};
    }

    /// For a shape with cut-outs: whether all of it is surely cut out, and what is left of a primitive between the
    /// weights in `places`, as far as reading `most_texels` can tell.
    [[nodiscard]] virtual bool is_faded(const Object& /*object*/) const { return false; }
    [[nodiscard]] virtual Coverage coverage(const Object& /*object*/, std::uint32_t /*primitive*/,
                                            std::span<const Vec3> /*places*/, double /*most_texels*/) const {
        return Coverage::some;
    }

    /// For a query that reaches much of a crowd: the tree of a cluster that `bvh` would have to make and keep for this
    /// one pose. Nothing if it has it already, or shares it.
    [[nodiscard]] virtual std::optional<Tree> transient_cluster(std::uint32_t /*index*/) const { return {}; }

    /// For posing and preparing, and never for a query.
    [[nodiscard]] virtual const MeshShape* as_mesh() const { return nullptr; }

    /// Beyond what its instances share.
    [[nodiscard]] virtual std::size_t memory_usage() const = 0;

    /// For the scene's tree: within `quick_bounds` and about as quick, but free to be tighter than a caller is told.
    [[nodiscard]] virtual Box culling_bounds(const Affine& placed) const { return quick_bounds(placed); }

    const Traits traits;
};

using SharedShape = std::shared_ptr<const Shape>;

} // namespace pickray::detail
