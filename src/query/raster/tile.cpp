#include "query/raster/tile.hpp"

#include <numeric>
#include <utility>

namespace pickray::detail {
namespace {

Plane minus(const Plane& a, double factor, const Plane& b) {
    return {a.normal - b.normal * factor, a.offset - b.offset * factor};
}

bool fronts_turn_to_y(const RegionQuery& query) {
    const Projection& screen = query.screen;
    const Vec2 center = (screen.viewport.lower + screen.viewport.upper) / 2;
    const Vec3 axis = cross(unit(minus(screen.x, center.x, screen.w).normal).value_or(Vec3{}),
                            unit(minus(screen.y, center.y, screen.w).normal).value_or(Vec3{}));
    // A triangle turns from x towards y if its normal is along that axis, and a front's is against the line of sight.
    return dot(axis, screen.w.normal == Vec3{} ? screen.near_plane.normal : screen.w.normal) < 0;
}

/// A depth in the first wide gap between the leaves, which is likely to lie behind a whole surface. Infinite if none.
float first_gap(std::span<const ScreenLeaf> leaves, std::span<const std::uint32_t> chosen) {
    float nearest = float_infinity;
    float farthest = -float_infinity;
    for (const std::uint32_t index : chosen) {
        if (leaves[index].nearest > -float_infinity) nearest = std::min(nearest, leaves[index].nearest);
        farthest = std::max(farthest, leaves[index].nearest);
    }
    const float step = (farthest - nearest) / 63;
    if (!(step > 1e-30F)) return float_infinity;
    std::uint64_t taken = 0;
    for (const std::uint32_t index : chosen) {
        taken |= std::uint64_t{1} << static_cast<int>(std::max(leaves[index].nearest - nearest, 0.0F) / step);
    }
    const int free = std::countr_one(taken | taken >> 1 | taken >> 2 | taken >> 3);
    return free < 62 ? nearest + step * static_cast<float>(free + 1) : float_infinity;
}

const InstructionSet& shared_instruction_set(std::span<const RasterObject> objects) {
    const auto has_bvh = [](const RasterObject& owner) { return owner.object->bvh() != nullptr; };
    return instruction_set_of(*std::find_if(objects.begin(), objects.end() - 1, has_bvh)->object);
}

} // namespace

Tile::Tile(const RegionQuery& query, std::span<const RasterObject> objects, double bias)
    : query_(query), objects_(objects), bias_(bias), depth_scale_(query.screen),
      fronts_turn_to_y_(fronts_turn_to_y(query)), instruction_set_(shared_instruction_set(objects)) {}

void Tile::fill(const Rect& rect, std::span<const ScreenLeaf> leaves, std::span<const std::uint32_t> chosen) {
    center_ = (rect.lower + rect.upper) / 2;
    xy_error_ = static_cast<float>(0x1p-17 * size_of(rect, query_.pixel));
    per_xy_error_ = 1.0 / xy_error_;
    const Vec2 owned = rect.upper - center_;
    const Vec2 outer = with_margin(rect, query_.pixel).upper - center_;
    owned_ = {static_cast<float>(owned.x) + 2 * xy_error_, static_cast<float>(owned.y) + 2 * xy_error_};
    half_size_ = {static_cast<float>(outer.x), static_cast<float>(outer.y)};
    const Projection& screen = query_.screen;
    world_ = {minus(screen.x, center_.x, screen.w), minus(screen.y, center_.y, screen.w), depth_scale_.plane(),
              screen.w};

    current_ = nullptr;
    setups_.clear();
    sources_.clear();
    boxes_.clear();
    centroids_.clear();
    deferred_.clear();
    front_.clear();
    back_.clear();
    max_error_ = 0;
    const float gap = first_gap(leaves, chosen);
    for (const std::uint32_t index : chosen) {
        const ScreenLeaf& leaf = leaves[index];
        (leaf.nearest <= gap ? front_ : back_).push_back(&leaf);
        max_error_ = std::max(max_error_, 2 * objects_[leaf.owner].position_error);
    }

    builds_occluder_ = !back_.empty();
    if (builds_occluder_)
        occluder_.reset({(owned_[0] + half_size_[0]) / 2, (owned_[1] + half_size_[1]) / 2}, front_.size());
    add_all(front_);
    if (std::exchange(builds_occluder_, false) && occluder_.is_whole()) {
        std::erase_if(back_, [this](const ScreenLeaf* leaf) { return occluder_.hides(sample_behind(leaf->nearest)); });
    }
    add_all(back_);
    fill_bins();
}

void Tile::add_all(std::span<const ScreenLeaf* const> leaves) {
    // A leaf's ids, indices and positions each miss the cache, so each is asked for some leaves ahead of the next.
    const auto mesh_leaf = [leaves](std::size_t index) {
        return index < leaves.size() && leaves[index]->tree ? leaves[index] : nullptr;
    };
    for (std::size_t index = 0; index < leaves.size(); ++index) {
        if (const ScreenLeaf* next = mesh_leaf(index + 6)) prefetch_ids(*next->tree, next->ref);
        if (const ScreenLeaf* next = mesh_leaf(index + 4)) prefetch_indices(*next->tree, next->ref);
        if (const ScreenLeaf* next = mesh_leaf(index + 2)) prefetch_positions(*next->tree, next->ref);
        const ScreenLeaf& leaf = *leaves[index];
        set_object(leaf.owner);
        leaf.tree ? add_leaf(leaf) : add_shape(leaf);
    }
}

void Tile::set_object(std::uint32_t owner) {
    if (current_ == &objects_[owner]) return;
    current_ = &objects_[owner];
    const Object& object = *current_->object;
    const double extent = std::max(object.extent(), 1e-30);
    for (std::size_t index = 0; index < 4; ++index)
        planes_[index] = BoundedPlane::of(world_[index], object.to_world, extent);
    // Taking away the centre cancels digits that the planes' own terms no longer show.
    planes_[0].error += std::abs(center_.x) * planes_[3].error;
    planes_[1].error += std::abs(center_.y) * planes_[3].error;
    scale_ = 1 / planes_[3].size(extent);

    outer_.clear();
    inner_.clear();
    const auto add = [&](const Plane& plane) {
        const BoundedPlane bounded = BoundedPlane::of(plane, object.to_world, extent);
        const double margin = 4 * bounded.error + float_roundoff * bounded.size(extent);
        outer_.push_back({bounded.plane.normal, bounded.plane.offset + margin});
        inner_.push_back({bounded.plane.normal, bounded.plane.offset - margin});
    };
    add(query_.screen.near_plane);
    add(query_.screen.far_plane);
    for (const Plane& plane : query_.filter.clip_planes()) add(plane);
}

Tile::Projected Tile::project(Vec3 point) const {
    const double w = evaluate(planes_[3].plane, point);
    Vec3 at;
    Vec3 errors;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        at[axis] = evaluate(planes_[axis].plane, point) / w;
        errors[axis] = 4 * (planes_[axis].error + std::abs(at[axis]) * planes_[3].error) / w +
                       16 * float_roundoff * std::abs(at[axis]) + 1e-36;
    }
    if (!(w > 8 * planes_[3].error && dot(abs(at) + errors, {1, 1, 1}) < 1e25)) return {{}, infinity, float_infinity};
    return {to_float3(at), std::max(errors.x, errors.y), static_cast<float>(errors.z)};
}

std::array<float, 2> Tile::depths_at(std::uint32_t owner, Vec3 point) {
    set_object(owner);
    const Projected at = project(point);
    return {at.point[2] - at.depth_error, at.point[2] + at.depth_error};
}

void Tile::add_shape(const ScreenLeaf& leaf) {
    float nearest = float_infinity;
    for (unsigned corner = 0; corner < 8; ++corner) {
        nearest =
            std::min(nearest, depths_at(leaf.owner, corner_of(current_->object->shape->traits.bounds, corner))[0]);
    }
    add_unknown(leaf, 0, nearest);
    deferred_.push_back({&leaf, 1});
}

void Tile::add_leaf(const ScreenLeaf& leaf) {
    const std::span<const std::uint32_t> ids = leaf.tree->ids_of(leaf.ref);
    const unsigned present = (1U << ids.size()) - 1;
    if (current_->object->topology() != Topology::triangles) return deferred_.push_back({&leaf, present});

    Packet spare;
    const Packet& packet = packet_of(instruction_set_.bvh, *leaf.tree, leaf.ref, spare);
    unsigned projected = 0;
    unsigned deferred = present;
    if (leaf.uncut) {
        const Vec3 origin = to_double(packet.get(0)[0]);
        const TileProjection projection{planes_[0].to_float(scale_, origin), planes_[1].to_float(scale_, origin),
                                        planes_[2].to_float(scale_, origin), planes_[3].to_float(scale_, origin)};
        ScreenTriangles triangles;
        projected = present & kernels_.project(projection, packet, xy_error_, triangles);
        unsigned opaque = projected;
        if (!query_.filter.is_opaque(*current_->object)) {
            for (unsigned lane = 0; lane < ids.size(); ++lane)
                opaque &= ~(unsigned{!query_.filter.is_opaque(*current_->object, ids[lane])} << lane);
        }
        const auto setup = static_cast<std::uint32_t>(setups_.size());
        const unsigned drawn = opaque & add_setup({&leaf, {0, 1, 2, 3, 4, 5, 6, 7}}, triangles, projected, opaque);
        const unsigned unculled = setups_.size() > setup ? setups_.back().lanes : 0;
        if (drawn != 0 && current_->wanted) centroids_.push_back({triangles.centroid, setup, drawn});
        if (drawn != 0 && builds_occluder_) {
            const SetupBounds& bounds = boxes_.back();
            occluder_.add(packet, triangles, setups_.back(), drawn,
                          {F4::load(bounds.lower.data()), F4::load(bounds.upper.data())}, leaf.owner);
        }
        deferred = (present & ~projected) | (unculled & ~drawn);
    }
    if (deferred != 0) deferred_.push_back({&leaf, deferred});
    if (projected == present) return;
    for (unsigned lanes = present & ~projected; lanes != 0;) {
        const unsigned lane = take_lane(lanes);
        add_clipped(leaf, lane, Primitive{0, packet.get(lane)}.as_double());
    }
    flush_pieces();
}

void Tile::add_clipped(const ScreenLeaf& leaf, unsigned lane, const std::array<Vec3, 3>& corners) {
    std::array<Plane, 4> sides;
    for (std::size_t index = 0; index < 4; ++index) {
        const BoundedPlane& across = planes_[index / 2];
        const double sign = index % 2 == 0 ? 1 : -1;
        const double outer = half_size_[index / 2];
        sides[index] = minus({planes_[3].plane.normal * outer, planes_[3].plane.offset * outer}, sign, across.plane);
        sides[index].offset += 4 * (across.error + outer * planes_[3].error);
    }
    const Polygon cut = clipped(corners, sides);
    const std::span<const Vec3> polygon = cut.corners();
    if (polygon.empty()) return;
    const bool opaque = query_.filter.is_opaque(*current_->object, leaf.tree->ids_of(leaf.ref)[lane]);
    if (is_within(polygon, inner_)) return add_fan(leaf, lane, polygon, opaque);
    // Just where a plane cuts it is for rays to say.
    add_fan(leaf, lane, clipped(polygon, outer_).corners(), false);
    if (opaque) add_fan(leaf, lane, clipped(polygon, inner_).corners(), true);
}

void Tile::add_fan(const ScreenLeaf& leaf, unsigned lane, std::span<const Vec3> polygon, bool opaque) {
    fan_.clear();
    float depth_error = 0;
    for (const Vec3 corner : polygon) {
        fan_.push_back(project(corner));
        if (!(fan_.back().error <= xy_error_)) return add_unknown(leaf, lane, -float_infinity);
        depth_error = std::max(depth_error, fan_.back().depth_error);
    }
    for (std::size_t last = 2; last < fan_.size(); ++last) {
        pieces_.corners.set(piece_count_, {fan_[0].point, fan_[last - 1].point, fan_[last].point});
        PICKRAY_ASSERT(piece_count_ == 0 || piece_source_.leaf == &leaf);
        pieces_.depth_error[piece_count_] = depth_error;
        piece_source_.leaf = &leaf;
        piece_source_.lanes[piece_count_] = static_cast<std::uint8_t>(lane);
        opaque_pieces_ |= unsigned{opaque} << piece_count_;
        if (++piece_count_ == width) flush_pieces();
    }
}

void Tile::flush_pieces() {
    add_setup(piece_source_, pieces_, (1U << piece_count_) - 1, opaque_pieces_);
    piece_count_ = 0;
    opaque_pieces_ = 0;
}

/// Adds none if all are culled. Gives the lanes that surely have an area and are not culled.
unsigned Tile::add_setup(const Source& source, const ScreenTriangles& triangles, unsigned lanes, unsigned opaque) {
    if (lanes == 0) return 0;
    const Object& object = *current_->object;
    TriangleSetup& setup = setups_.emplace_back();
    LaneMasks kept = kernels_.set_up(triangles, xy_error_, setup);
    const bool draws_front = FilterStage::draws(object, true);
    if (draws_front && FilterStage::draws(object, false)) {
        kept = {kept.inside | kept.outside, 0};
    } else if ((fronts_turn_to_y_ != object.mirrored) != draws_front) {
        std::swap(kept.inside, kept.outside);
    }
    setup.lanes = lanes & ~kept.outside;
    setup.opaque = opaque & kept.inside;
    if (setup.lanes == 0) {
        setups_.pop_back();
        return 0;
    }
    PICKRAY_ASSERT((setup.opaque & ~setup.lanes) == 0 && sources_.size() + 1 == setups_.size());
    const FloatBox box = kernels_.bound(triangles, setup.lanes);
    setup.farthest = lanes_of(box.upper)[2];
    const F4 margin = F4::of(4 * xy_error_, 4 * xy_error_, 0, 0);
    boxes_.push_back(
        {lanes_of(box.lower - margin), lanes_of(box.upper + margin), static_cast<std::uint32_t>(sources_.size())});
    sources_.push_back(source);
    return lanes & kept.inside;
}

/// Adds what any sample within the leaf's bounds may meet from a depth on.
void Tile::add_unknown(const ScreenLeaf& leaf, unsigned lane, float nearest) {
    TriangleSetup& setup = setups_.emplace_back();
    setup.edges = {};
    setup.edge_error.fill(1);
    setup.depths = {};
    setup.depth_error.fill(-nearest); // The kernels take it from a depth of zero.
    setup.farthest = float_infinity;
    setup.lanes = 1;
    setup.opaque = 0;
    const auto local = [this](float coordinate, double center, float outward) {
        return static_cast<float>(coordinate - center) + 4 * xy_error_ * outward;
    };
    boxes_.push_back({{local(leaf.lower[0], center_.x, -1), local(leaf.lower[1], center_.y, -1), nearest, 0},
                      {local(leaf.upper[0], center_.x, 1), local(leaf.upper[1], center_.y, 1), float_infinity, 0},
                      static_cast<std::uint32_t>(sources_.size())});
    sources_.push_back({&leaf, {static_cast<std::uint8_t>(lane)}});
}

void Tile::fill_bins() {
    // Smaller cells than this shorten the lists by less than they cost to fill.
    float area = 0;
    for (const SetupBounds& bounds : boxes_) {
        const auto side = [&](std::size_t axis) {
            return std::max(
                std::min(bounds.upper[axis], half_size_[axis]) - std::max(bounds.lower[axis], -half_size_[axis]), 0.0F);
        };
        area += side(0) * side(1);
    }
    const float longest = 2 * std::max(half_size_[0], half_size_[1]);
    const float setup_size = boxes_.empty() ? longest : std::sqrt(area / static_cast<float>(boxes_.size()));
    const float cell_size = std::max(std::min(setup_size, static_cast<float>(8 * query_.pixel)), longest / 128);
    cells_per_unit_ = 1 / cell_size;
    for (std::size_t axis = 0; axis < 2; ++axis) {
        last_cell_[axis] = std::floor(2 * half_size_[axis] * cells_per_unit_);
        cells_[axis] = static_cast<std::uint32_t>(last_cell_[axis]) + 1;
    }

    std::sort(boxes_.begin(), boxes_.end(),
              [](const SetupBounds& a, const SetupBounds& b) { return a.lower[2] > b.lower[2]; });
    const auto each_cell = [this](auto action) {
        for (const SetupBounds& bounds : boxes_) {
            const std::uint32_t left = cell_at(bounds.lower[0], 0);
            const std::uint32_t right = cell_at(bounds.upper[0], 0);
            const std::uint32_t bottom = cell_at(bounds.upper[1], 1);
            for (std::uint32_t row = cell_at(bounds.lower[1], 1); row <= bottom; ++row) {
                for (std::uint32_t column = left; column <= right; ++column) action(row * cells_[0] + column, bounds);
            }
        }
    };
    PICKRAY_ASSERT(boxes_.size() == setups_.size());
    starts_.assign(cells_[0] * cells_[1] + 1, 0);
    each_cell([this](std::uint32_t cell, const SetupBounds&) { ++starts_[cell]; });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    bin_entries_.resize(starts_.back());
    each_cell([this](std::uint32_t cell, const SetupBounds& bounds) {
        bin_entries_[--starts_[cell]] = {bounds.lower[2], bounds.setup};
    });
}

} // namespace pickray::detail
