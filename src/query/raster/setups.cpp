#include "query/raster/setups.hpp"

#include "query/ray/caps.hpp"
#include "query/ray/strokes.hpp"

namespace pickray::detail {
namespace {

/// Null if all are culled, and then none is added.
LeafSetup* add_setup(const Tile& tile, const RasterLeaf& leaf, const ScreenTriangles& triangles, unsigned lanes,
                     unsigned opaque, Arena<LeafSetup>& setups) {
    if (lanes == 0) return nullptr;
    LeafSetup& setup = setups.push();
    const LaneMasks turns = tile.kernels().set_up(triangles, tile.grid.xy_error, setup.triangles);
    const LaneMasks drawn = tile.drawn_lanes(leaf.object(), turns);
    if ((lanes & ~drawn.outside) == 0) {
        setups.shrink_to(setups.size() - 1);
        return nullptr;
    }
    setup.triangles.bounds.lanes = lanes & ~drawn.outside;
    setup.triangles.opaque = lanes & opaque & drawn.inside;
    setup.triangles.turns_to_y = turns.inside;
    setup.leaf = leaf;
    setup.lanes = {0, 1, 2, 3, 4, 5, 6, 7};
    setup.is_clipped = false;
    setup.kind = LeafSetup::Kind::surfaces;
    setup.projected = 0;
    return &setup;
}

/// Sets up the triangles of one leaf that are too large for float, or that a plane may cut: each is clipped to the tile
/// in double, and projected as a fan.
class TriangleClipper {
public:
    TriangleClipper(const Tile& tile, const LocalView& view, const RasterLeaf& leaf, bool uncut,
                    Arena<LeafSetup>& setups)
        : tile_(tile), planes_(view.planes), leaf_(leaf), setups_(setups) {
        const BoundedPlane& w = planes_[3];
        for (std::size_t side = 0; side < 4; ++side) {
            const BoundedPlane& across = planes_[side / 2];
            const double half = tile.grid.half_size[side / 2];
            sides_[side] = minus({w.plane.normal * half, w.plane.offset * half}, side % 2 == 0 ? 1 : -1, across.plane);
            sides_[side].offset += 4 * (across.error + half * w.error);
        }
        if (uncut) return;
        const double extent = extent_of(leaf);
        for (const Plane& plane : tile.cuts()) {
            const BoundedPlane cut = BoundedPlane::of(plane, leaf.object().to_world, extent);
            const double margin = 4 * cut.error + 0x1p-30 * cut.size(extent);
            outer_.push_back({cut.plane.normal, cut.plane.offset + margin});
            inner_.push_back({cut.plane.normal, cut.plane.offset - margin});
        }
    }

    /// False if even this cannot place it.
    bool add(unsigned lane, bool opaque) {
        const Polygon cut = clipped(leaf_.tree->primitive(leaf_.ref, lane).as_double(), sides_);
        const std::span<const Vec3> polygon = cut.corners();
        if (is_within(polygon, inner_)) return add_fan(lane, polygon, opaque);
        // Just where a plane cuts it is for rays to say.
        return (!opaque || add_fan(lane, clipped(polygon, inner_).corners(), true)) &&
               add_fan(lane, clipped(polygon, outer_).corners(), false);
    }

    void flush() {
        if (LeafSetup* const setup = add_setup(tile_, leaf_, pieces_, (1U << count_) - 1, opaque_, setups_)) {
            setup->lanes = lanes_;
            setup->is_clipped = true;
        }
        count_ = opaque_ = 0;
    }

private:
    struct Projected {
        Float3 point;
        float xy_error;
        float depth_error;
    };

    static double extent_of(const RasterLeaf& leaf) {
        double extent = 1e-30;
        for (unsigned lane = 0; lane < leaf_size(leaf.ref); ++lane) {
            for (const Vec3 corner : leaf.tree->primitive(leaf.ref, lane).as_double())
                extent = std::max(extent, max_norm(corner));
        }
        return extent;
    }

    /// Nothing unless its x and y are right to within the tile's `xy_error`.
    [[nodiscard]] std::optional<Projected> project(Vec3 point) const {
        const double w = evaluate(planes_[3].plane, point);
        if (!(w > 8 * planes_[3].error + 1e-100)) return std::nullopt;
        Vec3 at;
        Vec3 errors;
        for (std::size_t axis = 0; axis < 3; ++axis) {
            at[axis] = evaluate(planes_[axis].plane, point) / w;
            errors[axis] = 4 * (planes_[axis].error + std::abs(at[axis]) * planes_[3].error) / w +
                           16 * float_roundoff * std::abs(at[axis]) + 1e-36;
        }
        if (!(std::max(errors.x, errors.y) <= tile_.grid.xy_error && std::abs(at.z) + errors.z < 0x1p60))
            return std::nullopt;
        return Projected{to_float3(at), static_cast<float>(std::max(errors.x, errors.y)), static_cast<float>(errors.z)};
    }

    bool add_fan(unsigned lane, std::span<const Vec3> polygon, bool opaque) {
        std::array<Projected, 3> fan{};
        for (std::size_t index = 0; index < polygon.size(); ++index) {
            const std::optional<Projected> corner = project(polygon[index]);
            if (!corner) return false;
            fan = {index == 0 ? *corner : fan[0], fan[2], *corner};
            if (index < 2) continue;
            pieces_.corners.set(count_, {fan[0].point, fan[1].point, fan[2].point});
            pieces_.xy_error[count_] = std::max({fan[0].xy_error, fan[1].xy_error, fan[2].xy_error});
            pieces_.depth_error[count_] = std::max({fan[0].depth_error, fan[1].depth_error, fan[2].depth_error});
            lanes_[count_] = static_cast<std::uint8_t>(lane);
            opaque_ |= unsigned{opaque} << count_;
            if (++count_ == width) flush();
        }
        return true;
    }

    const Tile& tile_;
    const std::array<BoundedPlane, 4>& planes_;
    const RasterLeaf& leaf_;
    Arena<LeafSetup>& setups_;
    std::array<Plane, 4> sides_;
    std::vector<Plane> outer_; ///< The near, far and clip planes, moved out by their rounding.
    std::vector<Plane> inner_; ///< And moved in.

    // Until they fill a setup.
    ScreenTriangles pieces_{};
    std::array<std::uint8_t, width> lanes_{};
    unsigned count_ = 0;
    unsigned opaque_ = 0;
};

unsigned opaque_lanes(const FilterStage& filter, const RasterLeaf& leaf) {
    if (filter.is_opaque(leaf.object())) return ~0U;
    unsigned lanes = 0;
    for (unsigned lane = 0; lane < leaf_size(leaf.ref); ++lane)
        lanes |= unsigned{filter.is_opaque(leaf.object(), leaf.id(lane))} << lane;
    return lanes;
}

} // namespace

std::optional<Hit> LeafSetup::hit_off_surface(unsigned lane, const ShearedRay& ray, Vec2 cursor,
                                              const FilterStage& filter) const {
    const Object& object = leaf.object();
    std::optional<Hit> hit;
    if (kind == Kind::strokes) {
        hit = StrokeTest(filter, object, cursor).hit(leaf.tree->primitive(leaf.ref, lanes[lane]));
    } else if (const std::optional<CapPlace> place = cap_place(filter, ray.ray)) {
        hit = cap_on(object, ray, *place);
    }
    if (hit && !filter.passes(object, *hit)) hit.reset();
    return hit;
}

unsigned project_leaf(const Tile& tile, const LocalView& view, const RasterLeaf& leaf, ScreenTriangles& triangles) {
    Packet spare;
    const Packet& packet = packet_of(tile.query.instruction_set().bvh, *leaf.tree, leaf.ref, spare);
    const TileProjection projection = view.projection_from(to_double(packet.get(0)[0]));
    return tile.kernels().project(projection, packet, tile.grid.xy_error, triangles) &
           ((1U << leaf_size(leaf.ref)) - 1);
}

void set_up_leaf(const Tile& tile, const LocalView& view, const RasterLeaf& leaf, const ScreenBoxes& boxes,
                 unsigned lane, Arena<LeafSetup>& setups) {
    const bool uncut = (boxes.uncut >> lane & 1) != 0;
    const unsigned opaque = opaque_lanes(tile.query.region.filter, leaf);
    unsigned left = (1U << leaf_size(leaf.ref)) - 1;
    if (uncut) {
        ScreenTriangles triangles;
        const unsigned projected = project_leaf(tile, view, leaf, triangles);
        LeafSetup* const setup = add_setup(tile, leaf, triangles, projected, opaque, setups);
        if (setup && tile.query.lists && tile.query.samples_primitives(leaf.object())) {
            setup->projected = projected;
            setup->centroids = static_cast<const ScreenCentroids&>(triangles);
        }
        left &= ~projected;
    }
    if (left == 0) return;
    tile.query.region.cancellation.poll(width);
    TriangleClipper clipper(tile, view, leaf, uncut, setups);
    while (left != 0) {
        const unsigned triangle = take_lane(left);
        if (!clipper.add(triangle, (opaque >> triangle & 1) != 0)) set_up_unknown(leaf, triangle, boxes, lane, setups);
    }
    clipper.flush();
}

void set_up_unknown(const RasterLeaf& leaf, unsigned primitive_lane, const ScreenBoxes& boxes, unsigned lane,
                    Arena<LeafSetup>& setups, LeafSetup::Kind kind) {
    LeafSetup& setup = setups.push() = {{}, leaf, {static_cast<std::uint8_t>(primitive_lane)}, true, kind, 0, {}};
    TriangleSetup& anywhere = setup.triangles;
    for (std::size_t axis = 0; axis < 2; ++axis) {
        anywhere.bounds.lower[axis][0] = boxes.lower[axis][lane];
        anywhere.bounds.upper[axis][0] = boxes.upper[axis][lane];
    }
    anywhere.bounds.nearest[0] = boxes.nearest[lane];
    anywhere.bounds.lanes = 1;
    anywhere.edge_error[0] = 1;
    anywhere.plane_error[0] = anywhere.farthest[0] = depth_limit;
}

} // namespace pickray::detail
