#include "query/region/tile.hpp"

#include <numeric>

namespace pickray::detail {
namespace {

Plane minus(const Plane& a, double factor, const Plane& b) {
    return {a.normal - b.normal * factor, a.offset - b.offset * factor};
}

bool fronts_turn_to_y(const Marquee& marquee) {
    const Screen& screen = marquee.screen;
    const Vec2 center = (screen.viewport.lower + screen.viewport.upper) / 2;
    const Vec3 axis = cross(unit(minus(screen.x, center.x, screen.w).normal).value_or(Vec3{}),
                            unit(minus(screen.y, center.y, screen.w).normal).value_or(Vec3{}));
    // A triangle turns from x towards y if its normal is along that axis, and a front's is against the line of sight.
    return dot(axis, screen.w.normal == Vec3{} ? screen.near_plane.normal : screen.w.normal) < 0;
}

/// A depth in the first wide gap between the leaves, which is likely to lie behind a whole surface. Infinite if none.
float first_gap(std::span<const Leaf> leaves, std::span<const std::uint32_t> chosen) {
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

} // namespace

Tile::Tile(const Marquee& marquee, std::span<const Subject> subjects, double bias)
    : marquee_(marquee), subjects_(subjects), bias_(bias), depth_scale_(marquee.screen),
      fronts_turn_to_y_(fronts_turn_to_y(marquee)), kernels_(&quickest_kernels().region) {
    const auto mesh = std::find_if(subjects.begin(), subjects.end(), [](const Subject& s) { return s.object->mesh; });
    if (mesh != subjects.end()) kernels_ = &mesh->object->mesh->kernels().region;
}

void Tile::fill(const Rect& rect, std::span<const Leaf> leaves, std::span<const std::uint32_t> chosen) {
    center_ = (rect.lower + rect.upper) / 2;
    grain_ = static_cast<float>(0x1p-17 * size_of(rect, marquee_.pixel));
    per_grain_ = 1.0 / grain_;
    const Vec2 owned = rect.upper - center_;
    const Vec2 reach = with_margin(rect, marquee_.pixel).upper - center_;
    owned_ = {static_cast<float>(owned.x) + 2 * grain_, static_cast<float>(owned.y) + 2 * grain_};
    reach_ = {static_cast<float>(reach.x), static_cast<float>(reach.y)};
    const Screen& screen = marquee_.screen;
    world_ = {minus(screen.x, center_.x, screen.w), minus(screen.y, center_.y, screen.w), depth_scale_.plane(),
              screen.w};

    subject_ = nullptr;
    sheets_.clear();
    sources_.clear();
    extents_.clear();
    centroids_.clear();
    rest_.clear();
    front_.clear();
    back_.clear();
    most_slack_ = 0;
    const float gap = first_gap(leaves, chosen);
    for (const std::uint32_t index : chosen) {
        const Leaf& leaf = leaves[index];
        (leaf.nearest <= gap ? front_ : back_).push_back(&leaf);
        most_slack_ = std::max(most_slack_, 2 * subjects_[leaf.subject].slack);
    }

    if (!back_.empty()) cover_.emplace(std::array{(owned_[0] + reach_[0]) / 2, (owned_[1] + reach_[1]) / 2});
    add_all(front_);
    if (cover_ && cover_->is_whole()) {
        std::erase_if(back_, [this](const Leaf* leaf) { return cover_->hides(sample_behind(leaf->nearest)); });
    }
    cover_.reset();
    add_all(back_);
    file();
}

void Tile::add_all(std::span<const Leaf* const> leaves) {
    // A leaf's ids, indices and positions each miss the cache, so each is asked for some leaves ahead of the next.
    const auto mesh_leaf = [leaves](std::size_t index) {
        return index < leaves.size() && leaves[index]->tree ? leaves[index] : nullptr;
    };
    for (std::size_t index = 0; index < leaves.size(); ++index) {
        if (const Leaf* next = mesh_leaf(index + 6)) prefetch_ids(*next->tree, next->ref);
        if (const Leaf* next = mesh_leaf(index + 4))
            prefetch_indices(subjects_[next->subject].geometry(), *next->tree, next->ref);
        if (const Leaf* next = mesh_leaf(index + 2))
            prefetch_positions(subjects_[next->subject].geometry(), *next->tree, next->ref);
        const Leaf& leaf = *leaves[index];
        aim(leaf.subject);
        leaf.tree ? add_leaf(leaf) : add_shape(leaf);
    }
}

void Tile::aim(std::uint32_t subject) {
    if (subject_ == &subjects_[subject]) return;
    subject_ = &subjects_[subject];
    const Object& object = *subject_->object;
    const double reach = std::max(object.reach(), 1e-30);
    for (std::size_t index = 0; index < 4; ++index) gauges_[index] = Gauge::of(world_[index], object.to_world, reach);
    // Taking away the centre cancels digits that the planes' own terms no longer show.
    gauges_[0].doubt += std::abs(center_.x) * gauges_[3].doubt;
    gauges_[1].doubt += std::abs(center_.y) * gauges_[3].doubt;
    scale_ = 1 / gauges_[3].size(reach);

    outer_.clear();
    inner_.clear();
    const auto add = [&](const Plane& plane) {
        const Gauge gauge = Gauge::of(plane, object.to_world, reach);
        const double pad = 4 * gauge.doubt + float_roundoff * gauge.size(reach);
        outer_.push_back({gauge.plane.normal, gauge.plane.offset + pad});
        inner_.push_back({gauge.plane.normal, gauge.plane.offset - pad});
    };
    add(marquee_.screen.near_plane);
    add(marquee_.screen.far_plane);
    for (const Plane& plane : marquee_.filter.clip_planes) add(plane);
}

Tile::Projected Tile::project(Vec3 point) const {
    const double w = evaluate(gauges_[3].plane, point);
    Vec3 at;
    Vec3 errors;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        at[axis] = evaluate(gauges_[axis].plane, point) / w;
        errors[axis] = 4 * (gauges_[axis].doubt + std::abs(at[axis]) * gauges_[3].doubt) / w +
                       16 * float_roundoff * std::abs(at[axis]) + 1e-36;
    }
    if (!(w > 8 * gauges_[3].doubt && dot(abs(at) + errors, {1, 1, 1}) < 1e25)) return {{}, infinity, float_infinity};
    return {{static_cast<float>(at.x), static_cast<float>(at.y), static_cast<float>(at.z)},
            std::max(errors.x, errors.y),
            static_cast<float>(errors.z)};
}

std::array<float, 2> Tile::depths_at(std::uint32_t subject, Vec3 point) {
    aim(subject);
    const Projected at = project(point);
    return {at.point[2] - at.blur, at.point[2] + at.blur};
}

void Tile::add_shape(const Leaf& leaf) {
    const Box box = subject_->object->shape->bounds({});
    float nearest = float_infinity;
    for (unsigned corner = 0; corner < 8; ++corner) {
        Vec3 point;
        for (std::size_t axis = 0; axis < 3; ++axis) point[axis] = (corner >> axis & 1 ? box.upper : box.lower)[axis];
        nearest = std::min(nearest, depths_at(leaf.subject, point)[0]);
    }
    add_blind(leaf, 0, nearest);
    rest_.push_back({&leaf, 1});
}

bool Tile::is_solid(std::uint32_t primitive) const {
    const Cutouts& cutouts = subject_->object->mesh->cutouts();
    return !marquee_.filter.accept_hit && (cutouts.empty() || cutouts.find(primitive) == nullptr);
}

void Tile::add_leaf(const Leaf& leaf) {
    const std::span<const std::uint32_t> ids = leaf.tree->ids_of(leaf.ref);
    const unsigned present = (1U << ids.size()) - 1;
    if (subject_->object->topology() != Topology::triangles) return rest_.push_back({&leaf, present});

    Packet spare;
    const Packet& packet = packet_of(*kernels_, subject_->geometry(), *leaf.tree, leaf.ref, spare);
    unsigned flat = 0;
    unsigned rest = present;
    if (leaf.uncut) {
        const Vec3 origin = widen(packet.get(0)[0]);
        const TileLens lens{gauges_[0].narrowed(scale_, origin), gauges_[1].narrowed(scale_, origin),
                            gauges_[2].narrowed(scale_, origin), gauges_[3].narrowed(scale_, origin)};
        Flats flats;
        flat = present & kernels_->flatten(lens, packet, grain_, flats);
        unsigned solid = flat;
        if (marquee_.filter.accept_hit || !subject_->object->mesh->cutouts().empty()) {
            for (unsigned lane = 0; lane < ids.size(); ++lane) solid &= ~(unsigned{!is_solid(ids[lane])} << lane);
        }
        const auto sheet = static_cast<std::uint32_t>(sheets_.size());
        const unsigned drawn = solid & add_sheet({&leaf, {0, 1, 2, 3, 4, 5, 6, 7}}, flats, flat, solid);
        const unsigned unculled = sheets_.size() > sheet ? sheets_.back().lanes : 0;
        if (drawn != 0 && subject_->wanted) centroids_.push_back({flats.centroid, sheet, drawn});
        if (drawn != 0 && cover_) {
            const Extent& extent = extents_.back();
            cover_->add(packet, flats, sheets_.back(), drawn,
                        {F4::load(extent.lower.data()), F4::load(extent.upper.data())}, leaf.subject);
        }
        rest = (present & ~flat) | (unculled & ~drawn);
    }
    if (rest != 0) rest_.push_back({&leaf, rest});
    if (flat == present) return;
    for (unsigned lanes = present & ~flat; lanes != 0;) {
        const unsigned lane = take_lane(lanes);
        add_clipped(leaf, lane, Primitive{0, packet.get(lane)}.widened());
    }
    flush_pieces();
}

void Tile::add_clipped(const Leaf& leaf, unsigned lane, const std::array<Vec3, 3>& corners) {
    std::array<Plane, 4> sides;
    for (std::size_t index = 0; index < 4; ++index) {
        const Gauge& across = gauges_[index / 2];
        const double sign = index % 2 == 0 ? 1 : -1;
        const double reach = reach_[index / 2];
        sides[index] = minus({gauges_[3].plane.normal * reach, gauges_[3].plane.offset * reach}, sign, across.plane);
        sides[index].offset += 4 * (across.doubt + reach * gauges_[3].doubt);
    }
    const Polygon cut = clipped(corners, sides);
    const std::span<const Vec3> polygon = cut.corners();
    if (polygon.empty()) return;
    const bool solid = is_solid(leaf.tree->ids_of(leaf.ref)[lane]);
    if (is_within(polygon, inner_)) return add_fan(leaf, lane, polygon, solid);
    // Just where a plane cuts it is for rays to say.
    add_fan(leaf, lane, clipped(polygon, outer_).corners(), false);
    if (solid) add_fan(leaf, lane, clipped(polygon, inner_).corners(), true);
}

void Tile::add_fan(const Leaf& leaf, unsigned lane, std::span<const Vec3> polygon, bool solid) {
    fan_.clear();
    float blur = 0;
    for (const Vec3 corner : polygon) {
        fan_.push_back(project(corner));
        if (!(fan_.back().error <= grain_)) return add_blind(leaf, lane, -float_infinity);
        blur = std::max(blur, fan_.back().blur);
    }
    for (std::size_t last = 2; last < fan_.size(); ++last) {
        pieces_.corners.set(piece_count_, {fan_[0].point, fan_[last - 1].point, fan_[last].point});
        pieces_.blur[piece_count_] = blur;
        piece_source_.leaf = &leaf;
        piece_source_.lanes[piece_count_] = static_cast<std::uint8_t>(lane);
        solid_pieces_ |= unsigned{solid} << piece_count_;
        if (++piece_count_ == width) flush_pieces();
    }
}

void Tile::flush_pieces() {
    add_sheet(piece_source_, pieces_, (1U << piece_count_) - 1, solid_pieces_);
    piece_count_ = 0;
    solid_pieces_ = 0;
}

/// Adds none if all are culled. Gives the lanes that surely have an area and are not culled.
unsigned Tile::add_sheet(const Source& source, const Flats& flats, unsigned lanes, unsigned solid) {
    if (lanes == 0) return 0;
    const Object& object = *subject_->object;
    Sheet& sheet = sheets_.emplace_back();
    Sorted kept = kernels_->make_sheet(flats, grain_, sheet);
    if (object.cull == Cull::none) {
        kept = {kept.inside | kept.outside, 0};
    } else if ((fronts_turn_to_y_ != object.mirrored) != (object.cull == Cull::back)) {
        std::swap(kept.inside, kept.outside);
    }
    sheet.lanes = lanes & ~kept.outside;
    sheet.solid = solid & kept.inside;
    if (sheet.lanes == 0) {
        sheets_.pop_back();
        return 0;
    }
    const FloatBox box = kernels_->bound(flats, sheet.lanes);
    sheet.farthest = lanes_of(box.upper)[2];
    const F4 pad = F4::of(4 * grain_, 4 * grain_, 0, 0);
    extents_.push_back(
        {lanes_of(box.lower - pad), lanes_of(box.upper + pad), static_cast<std::uint32_t>(sources_.size())});
    sources_.push_back(source);
    return lanes & kept.inside;
}

/// Adds what any sample within the leaf's bounds may meet from a depth on.
void Tile::add_blind(const Leaf& leaf, unsigned lane, float nearest) {
    Sheet& sheet = sheets_.emplace_back();
    sheet.edges = {};
    sheet.doubt.fill(1);
    sheet.depths = {};
    sheet.blur.fill(-nearest); // The kernels take it from a depth of zero.
    sheet.farthest = float_infinity;
    sheet.lanes = 1;
    sheet.solid = 0;
    const auto local = [this](float coordinate, double center, float outward) {
        return static_cast<float>(coordinate - center) + 4 * grain_ * outward;
    };
    extents_.push_back({{local(leaf.lower[0], center_.x, -1), local(leaf.lower[1], center_.y, -1), nearest, 0},
                        {local(leaf.upper[0], center_.x, 1), local(leaf.upper[1], center_.y, 1), float_infinity, 0},
                        static_cast<std::uint32_t>(sources_.size())});
    sources_.push_back({&leaf, {static_cast<std::uint8_t>(lane)}});
}

void Tile::file() {
    // Smaller cells than this shorten the lists by less than they cost to fill.
    float area = 0;
    for (const Extent& extent : extents_) {
        const auto side = [&](std::size_t axis) {
            return std::max(std::min(extent.upper[axis], reach_[axis]) - std::max(extent.lower[axis], -reach_[axis]),
                            0.0F);
        };
        area += side(0) * side(1);
    }
    const float longest = 2 * std::max(reach_[0], reach_[1]);
    const float sheet_size = extents_.empty() ? longest : std::sqrt(area / static_cast<float>(extents_.size()));
    const float cell_size = std::max(std::min(sheet_size, static_cast<float>(8 * marquee_.pixel)), longest / 128);
    cells_per_unit_ = 1 / cell_size;
    for (std::size_t axis = 0; axis < 2; ++axis) {
        last_cell_[axis] = std::floor(2 * reach_[axis] * cells_per_unit_);
        cells_[axis] = static_cast<std::uint32_t>(last_cell_[axis]) + 1;
    }

    std::sort(extents_.begin(), extents_.end(),
              [](const Extent& a, const Extent& b) { return a.lower[2] > b.lower[2]; });
    const auto each_cell = [this](auto action) {
        for (const Extent& extent : extents_) {
            const std::uint32_t left = cell_at(extent.lower[0], 0);
            const std::uint32_t right = cell_at(extent.upper[0], 0);
            const std::uint32_t bottom = cell_at(extent.upper[1], 1);
            for (std::uint32_t row = cell_at(extent.lower[1], 1); row <= bottom; ++row) {
                for (std::uint32_t column = left; column <= right; ++column) action(row * cells_[0] + column, extent);
            }
        }
    };
    starts_.assign(cells_[0] * cells_[1] + 1, 0);
    each_cell([this](std::uint32_t cell, const Extent&) { ++starts_[cell]; });
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    layers_.resize(starts_.back());
    each_cell([this](std::uint32_t cell, const Extent& extent) {
        layers_[--starts_[cell]] = {extent.lower[2], extent.sheet};
    });
}

} // namespace pickray::detail
