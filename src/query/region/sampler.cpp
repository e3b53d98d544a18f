#include "query/region/sampler.hpp"

#include "query/cast.hpp"
#include "query/filtering.hpp"
#include "query/hits.hpp"
#include "query/visibility.hpp"

namespace pickray::detail {
namespace {

std::optional<ShearedRay> ray_at(const Camera& camera, Vec2 cursor) {
    const std::optional<Ray> ray = unit_ray(camera.ray_at(cursor));
    return ray ? std::optional(ShearedRay(*ray)) : std::nullopt;
}

/// A stretch of the way along a segment, in shares of it.
struct Stretch {
    double begin;
    double end;

    /// The part where a coordinate that runs from `from` to `to` is in the pixel `index`.
    [[nodiscard]] Stretch within(double from, double to, double index) const {
        if (from == to) return std::floor(from) == index ? *this : Stretch{0, 0};
        const double a = (index - from) / (to - from);
        const double b = (index + 1 - from) / (to - from);
        return {std::max(begin, std::min(a, b)), std::min(end, std::max(a, b))};
    }
};

/// Calls `action` with each whole number from `first` to `last` until it returns true, and tells whether it did.
template <class Action> bool any_between(double first, double last, Action action) {
    for (std::int64_t step = 0; static_cast<double>(step) <= last - first; ++step) {
        if (action(first + static_cast<double>(step))) return true;
    }
    return false;
}

} // namespace

TileSampler::TileSampler(const Marquee& marquee, std::span<Subject> subjects, double bias)
    : marquee_(marquee), subjects_(subjects), bias_(bias), tile_(marquee, subjects, bias), framed_(marquee) {}

void TileSampler::sample(const Rect& rect, bool inside, std::span<const Leaf> leaves,
                         std::span<const std::uint32_t> chosen) {
    rect_ = rect;
    inside_ = inside;
    tile_.fill(rect, leaves, chosen);
    won_.assign(tile_.sheets().size(), 0);

    if (!won_.empty()) sample_pixels();
    for (const Tile::Centroids& centroids : tile_.centroids()) sample_centroids(centroids);
    for (std::uint32_t sheet = 0; sheet < won_.size(); ++sheet) {
        for (unsigned lanes = won_[sheet]; lanes != 0;) mark(member_in(sheet * width + take_lane(lanes)));
    }
    for (const Tile::Rest& rest : tile_.rest()) {
        for (unsigned lanes = rest.lanes; lanes != 0;) sample_member({rest.leaf, take_lane(lanes)});
    }
}

TileSampler::Member TileSampler::member_in(std::uint32_t slot) const {
    const Tile::Source& source = tile_.source(slot / width);
    return {source.leaf, source.lanes[slot % width]};
}

Primitive TileSampler::primitive_of(const Member& member) const {
    const Tree& tree = *member.leaf->tree;
    if (tree.packets.empty()) return subjects_[member.leaf->subject].geometry().primitive(member.id());
    return {member.id(), tree.packets[leaf_place(member.leaf->ref)].get(member.lane)};
}

bool TileSampler::is_settled(const Member& member) const {
    return subjects_[member.leaf->subject].is_settled(member.id());
}

void TileSampler::mark(const Member& member) { subjects_[member.leaf->subject].shown.mark(member.id()); }

void TileSampler::win(std::uint32_t slot) { won_[slot / width] |= 1U << slot % width; }

Vec2 TileSampler::pixel_center(double column, double row) const {
    return Vec2{column + 0.5, row + 0.5} / marquee_.camera.options().pixel_scale;
}

bool TileSampler::in_region(Vec2 cursor) const {
    return marquee_.camera.contains(cursor) && marquee_.area.contains(cursor);
}

Sorted TileSampler::sort(const Footprints& footprints, unsigned lanes) const {
    return inside_ ? Sorted{lanes, 0} : tile_.kernels().sort(marquee_.outline, footprints, lanes);
}

void TileSampler::sample_pixels() {
    // Neighbouring tiles round the side that they share alike, so every centre is in one of them.
    const Vec2 lower = rect_.lower / marquee_.pixel;
    const Vec2 upper = rect_.upper / marquee_.pixel;
    const double left = std::ceil(lower.x - 0.5);
    const double columns = std::floor(upper.x - 0.5) - left + 1;
    column_centers_.clear();
    for (unsigned column = 0; column < columns + width; ++column)
        column_centers_.push_back(pixel_center(left + column, 0).x);
    any_between(std::ceil(lower.y - 0.5), std::floor(upper.y - 0.5), [&](double row) {
        const double y = pixel_center(0, row).y;
        for (unsigned first = 0; first < columns; first += width) {
            const unsigned present = (1U << std::min(width, static_cast<unsigned>(columns) - first)) - 1;
            sample_run(std::span(column_centers_).subspan(first).first<width>(), y, present);
        }
        return false;
    });
}

/// Some lanes of eight pixel centres in a row.
void TileSampler::sample_run(std::span<const double, width> xs, double y, unsigned present) {
    Footprints footprints;
    Lanes local_xs;
    for (unsigned lane = 0; lane < width; ++lane) {
        footprints.center[0][lane] = static_cast<float>(xs[lane]);
        footprints.center[1][lane] = static_cast<float>(y);
        footprints.half[0][lane] = footprints.half[1][lane] = 0;
        local_xs[lane] = static_cast<float>(xs[lane] - tile_.center().x);
    }
    const auto local_y = static_cast<float>(y - tile_.center().y);
    const Sorted sorted = sort(footprints, present);

    // All are looked up before any is recorded, since a load may have to wait for the address of every earlier store.
    std::array<std::span<const Layer>, width> layers;
    for (unsigned lane = 0; lane < width; ++lane) layers[lane] = tile_.layers_at(local_xs[lane], local_y);
    std::array<std::uint32_t, width> slots;
    slots.fill(no_slot);
    for (unsigned lanes = sorted.inside; lanes != 0;) {
        const unsigned lane = take_lane(lanes);
        slots[lane] = tile_.kernels().find_sole(tile_.sheets().data(), layers[lane], local_xs[lane], local_y);
    }
    for (unsigned lanes = present & ~sorted.outside; lanes != 0;) {
        const unsigned lane = take_lane(lanes);
        if (slots[lane] != no_slot) {
            win(slots[lane]);
        } else if (!layers[lane].empty() && (sorted.inside >> lane & 1 || in_region({xs[lane], y}))) {
            sample_pixel({xs[lane], y}, {local_xs[lane], local_y}, layers[lane]);
        }
    }
}

void TileSampler::sample_pixel(const Vec2& cursor, const Sample& sample, std::span<const Layer> layers) {
    contenders_.clear();
    tile_.kernels().find_front(tile_.sheets().data(), layers, sample, contenders_);
    if (contenders_.empty()) return;

    const std::uint32_t slot = contenders_.front().slot;
    if (contenders_.size() == 1 && contenders_.front().sure) return win(slot);
    bool settled = true;
    bool alone = true;
    bool sure = false;
    for (const Contender& contender : contenders_) {
        settled = settled && is_settled(member_in(contender.slot));
        alone = alone && member_in(contender.slot) == member_in(slot);
        sure = sure || contender.sure;
    }
    if (settled) return;
    if (alone && sure) return mark(member_in(slot));

    const std::optional<ShearedRay> ray = ray_at(marquee_.camera, cursor);
    if (!ray) return;
    std::optional<Hit> best;
    std::uint32_t winner = 0;
    for (const Contender& contender : contenders_) {
        cross(member_in(contender.slot), *ray, [&](const Hit& hit) {
            if (best && !comes_before(hit, *best)) return;
            best = hit;
            winner = contender.slot;
        });
    }
    if (best) mark(member_in(winner));
}

void TileSampler::sample_centroids(const Tile::Centroids& centroids) {
    if (subjects_[tile_.source(centroids.sheet).leaf->subject].is_settled()) return;
    const auto& [xs, ys, depths] = centroids.points;
    Footprints footprints;
    unsigned wanted = 0;
    for (unsigned lane = 0; lane < width; ++lane) {
        wanted |= unsigned{tile_.owns(xs[lane], ys[lane])} << lane;
        footprints.center[0][lane] = xs[lane] + static_cast<float>(tile_.center().x);
        footprints.center[1][lane] = ys[lane] + static_cast<float>(tile_.center().y);
        footprints.half[0][lane] = footprints.half[1][lane] = tile_.grain();
    }
    wanted &= centroids.lanes & ~won_[centroids.sheet];
    if (wanted == 0) return;
    const Sorted sorted = sort(footprints, wanted);
    const Lanes& blurs = tile_.sheets()[centroids.sheet].blur;

    for (unsigned lanes = wanted & ~sorted.outside; lanes != 0;) {
        const unsigned lane = take_lane(lanes);
        const std::uint32_t slot = centroids.sheet * width + lane;
        Sample sample = tile_.sample_behind(depths[lane] - blurs[lane]);
        sample.x = xs[lane];
        sample.y = ys[lane];
        sample.limit = depths[lane] + blurs[lane];
        sample.own_slot = slot;
        contenders_.clear();
        if (tile_.kernels().find_screen(tile_.sheets().data(), tile_.layers_at(sample.x, sample.y), sample,
                                        contenders_)) {
            continue;
        }
        if (contenders_.empty() && sorted.inside >> lane & 1) {
            win(slot);
        } else {
            sample_member(member_in(slot));
        }
    }
}

void TileSampler::sample_member(const Member& member) {
    if (is_settled(member)) return;
    const Object& object = *subjects_[member.leaf->subject].object;
    if (!framed_.is_aimed_at(object)) framed_.aim(object);
    if (object.shape) return sample_shape(member);

    const Primitive primitive = primitive_of(member);
    const Vec3 weights = centroid_weights(object.topology());
    const Vec3 centroid = point_on(primitive, weights);
    const Vec2 cursor = framed_.cursor_at(centroid);
    if (tile_.owns(cursor) && is_within({&centroid, 1}, framed_.view_planes()) &&
        (inside_ || marquee_.area.contains(cursor)) && shows(member, primitive, weights, cursor)) {
        mark(member);
    } else if (object.topology() == Topology::lines) {
        sample_line(member, primitive);
    }
}

/// A shape's centre is not on it, so what counts is its own first surface on the way there.
void TileSampler::sample_shape(const Member& member) {
    const Vec2 cursor = framed_.cursor_at({});
    if (!(evaluate(framed_.screen().w, {}) > 0 && tile_.owns(cursor) && in_region(cursor))) return;
    const std::optional<ShearedRay> ray = ray_at(marquee_.camera, cursor);
    if (!ray) return;
    double distance = infinity;
    cross(member, *ray, [&distance](const Hit& hit) { distance = std::min(distance, hit.distance); });
    if (distance < infinity && !is_hidden(member, *ray, cursor, {-float_infinity, float_infinity}, distance))
        mark(member);
}

/// Tries the middle of its way through each pixel.
void TileSampler::sample_line(const Member& member, const Primitive& line) {
    const std::array<Vec3, 2> ends{widen(line.corners[0]), widen(line.corners[1])};
    const Polygon seen = clipped(ends, framed_.planes());
    if (seen.corners().empty()) return;
    const Vec3 start = seen.corners().front();
    const Vec3 end = seen.corners().back();
    const double start_w = evaluate(framed_.screen().w, start);
    const double end_w = evaluate(framed_.screen().w, end);
    if (!(start_w > 0 && end_w > 0)) return;
    const Vec2 from = framed_.cursor_at(start) / marquee_.pixel;
    const Vec2 to = framed_.cursor_at(end) / marquee_.pixel;
    const Rect reach = Tile::with_margin(rect_, marquee_.pixel);
    const Rect range =
        bounds_of(std::array{from, to}).overlap({reach.lower / marquee_.pixel, reach.upper / marquee_.pixel});
    if (range.empty()) return;

    const auto shows_at = [&](double share) {
        const Vec3 point = start + (end - start) * (share * start_w / (share * start_w + (1 - share) * end_w));
        const Vec3 along = ends[1] - ends[0];
        const double weight =
            along == Vec3{} ? 0 : std::clamp(dot(point - ends[0], along) / dot(along, along), 0.0, 1.0);
        const Vec2 cursor = framed_.cursor_at(point);
        return tile_.owns(cursor) && shows(member, line, {1 - weight, weight, 0}, cursor);
    };
    const bool shown = any_between(std::floor(range.lower.x), range.upper.x, [&](double column) {
        const Stretch across = Stretch{0, 1}.within(from.x, to.x, column);
        const double first = from.y + (to.y - from.y) * across.begin;
        const double last = from.y + (to.y - from.y) * across.end;
        const double top = std::floor(std::max(std::min(first, last), range.lower.y));
        return any_between(top, std::min(std::max(first, last), range.upper.y), [&](double row) {
            const Stretch stretch = across.within(from.y, to.y, row);
            return stretch.begin < stretch.end && in_region(pixel_center(column, row)) &&
                   shows_at((stretch.begin + stretch.end) / 2);
        });
    });
    if (shown && framed_.touches(ends)) mark(member);
}

/// Whether a point of a mesh's primitive, which is under `cursor`, is drawn and not hidden.
bool TileSampler::shows(const Member& member, const Primitive& primitive, Vec3 weights, Vec2 cursor) {
    const Object& object = framed_.object();
    const std::optional<ShearedRay> ray = ray_at(marquee_.camera, cursor);
    if (!ray) return false;
    const Vec3 point = point_on(primitive, weights);
    const double distance = dot(object.to_world.point(point) - ray->ray.origin, ray->ray.direction);
    const std::optional<Hit> hit = hit_on(object, primitive, {distance, point, weights}, ray->ray.direction);
    return hit && passes(marquee_.filter, object, *hit) &&
           !is_hidden(member, *ray, cursor, tile_.depths_at(member.leaf->subject, point), distance);
}

bool TileSampler::is_hidden(const Member& member, const ShearedRay& ray, Vec2 cursor, std::array<float, 2> depths,
                            double distance) {
    const Vec2 local = cursor - tile_.center();
    Sample sample = tile_.sample_behind(depths[0]);
    sample.x = static_cast<float>(local.x);
    sample.y = static_cast<float>(local.y);
    sample.limit = depths[1];
    contenders_.clear();
    if (tile_.kernels().find_screen(tile_.sheets().data(), tile_.layers_at(sample.x, sample.y), sample, contenders_)) {
        return true;
    }
    return std::any_of(contenders_.begin(), contenders_.end(), [&](const Contender& contender) {
        const Member other = member_in(contender.slot);
        if (other == member) return false;
        const double slack = subjects_[member.leaf->subject].slack + subjects_[other.leaf->subject].slack +
                             64 * double_roundoff * distance;
        bool hidden = false;
        cross(other, ray,
              [&](const Hit& hit) { hidden = hidden || hides(hit, ray.ray.direction, distance, slack, bias_); });
        return hidden;
    });
}

/// Calls `take` with each hit that a pick would be offered on a triangle or shape, and that passes the filter.
template <class Take> void TileSampler::cross(const Member& member, const ShearedRay& ray, Take take) const {
    class Passing final : public Collector {
    public:
        Passing(double max_distance, const Filter& filter, Take& taker)
            : Collector(max_distance), filter_(filter), take_(taker) {}

        bool take(const Object& object, const Hit& hit) override {
            if (passes(filter_, object, hit)) take_(hit);
            return true;
        }

    private:
        const Filter& filter_;
        Take& take_;
    };
    Passing collector(ray.ray.max_distance, marquee_.filter, take);
    const Object& object = *subjects_[member.leaf->subject].object;
    if (object.shape) {
        cast_at(object, ray, collector);
    } else {
        cast_at(object, primitive_of(member), space_of(object, ray, object.reach()), ray.ray.direction, collector);
    }
}

} // namespace pickray::detail
