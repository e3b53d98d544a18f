#pragma once

#include "query/raster/arena.hpp"
#include "query/raster/tile.hpp"
#include "query/ray/raycast.hpp"

namespace pickray::detail {

/// A leaf of an object's tree, or a whole shape.
struct RasterLeaf {
    RasterObject* owner;
    const Tree* tree; ///< Null for a shape without a BVH.
    Ref ref;
    double position_error; ///< As `PositionError::most` gives it.

    [[nodiscard]] const Object& object() const { return *owner->object; }
    [[nodiscard]] std::uint32_t id(unsigned lane) const { return tree ? tree->ids_of(ref)[lane] : 0; }
};

/// Eight triangles of a leaf, or pieces of them, in a tile. Or else the bounds of what only rays can find.
struct LeafSetup {
    enum class Kind : std::uint8_t { surfaces, strokes, cap };

    TriangleSetup triangles;
    RasterLeaf leaf;
    std::array<std::uint8_t, width> lanes; ///< Each one's place in the leaf.
    bool is_clipped;                       ///< They are pieces, whose edges are not the mesh's.
    Kind kind;
    unsigned projected; ///< The lanes of `centroids`, which are kept only where most leaves will be sampled.
    ScreenCentroids centroids;

    [[nodiscard]] std::uint32_t id(unsigned lane) const { return leaf.id(lanes[lane]); }

    /// Calls `take` with each hit that a pick at `cursor` would be offered on one lane, and that passes the filter.
    template <class Take>
    void raycast(unsigned lane, const ShearedRay& ray, Vec2 cursor, const FilterStage& filter, Take take) const {
        if (kind != Kind::surfaces) {
            if (const std::optional<Hit> hit = hit_off_surface(lane, ray, cursor, filter)) take(*hit);
            return;
        }
        FilteredCollector collector(filter, ray.ray, [&](const Hit& hit) {
            take(hit);
            return ray.ray.max_distance;
        });
        const Object& object = leaf.object();
        leaf.tree ? raycast_triangle(object, leaf.tree->primitive(leaf.ref, lanes[lane]), ray, collector)
                  : object.shape->raycast(object, ray, collector);
    }

    [[nodiscard]] std::optional<Hit> hit_off_surface(unsigned lane, const ShearedRay& ray, Vec2 cursor,
                                                     const FilterStage& filter) const;
};

/// Projects the triangles of a mesh's leaf, and gives the lanes that are right to within the tile's `xy_error`.
unsigned project_leaf(const Tile& tile, const LocalView& view, const RasterLeaf& leaf, ScreenTriangles& triangles);

/// Appends the setups of a leaf of triangles, which is the box `lane` of `boxes`. There are none if all are culled.
void set_up_leaf(const Tile& tile, const LocalView& view, const RasterLeaf& leaf, const ScreenBoxes& boxes,
                 unsigned lane, Arena<LeafSetup>& setups);

/// Appends a setup that any sample within the box `lane` of `boxes` may meet, for the leaf's `primitive_lane`.
void set_up_unknown(const RasterLeaf& leaf, unsigned primitive_lane, const ScreenBoxes& boxes, unsigned lane,
                    Arena<LeafSetup>& setups, LeafSetup::Kind kind = LeafSetup::Kind::surfaces);

} // namespace pickray::detail
