#include "query/raster/sampler.hpp"

#include "query/ray/raycast.hpp"

namespace pickray::detail {
namespace {

std::optional<ShearedRay> ray_at(const Camera& camera, Vec2 cursor) {
    const std::optional<Ray> ray = unit_ray(camera.ray_at(cursor));
    return ray ? std::optional(ShearedRay(*ray)) : std::nullopt;
}

/// A stretch of the way along a segment, in shares of it.
struct ShareRange {
    double begin;
    double end;

    /// The part where a coordinate that runs from `from` to `to` is in the pixel `index`.
    [[nodiscard]] ShareRange within(double from, double to, double index) const {
        if (from == to) return std::floor(from) == index ? *this : ShareRange{0, 0};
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

TileSampler::TileSampler(const RegionQuery& query, std::span<RasterObject> objects, const SelectOptions& options)
    : query_(query), objects_(objects), bias_(options.bias), pixels_only_(options.pixels_only),
      tile_(query, objects, options.bias), region_(query) {}

void TileSampler::sample(const Rect& rect, bool inside, std::span<const ScreenLeaf> leaves,
                         std::span<const std::uint32_t> chosen) {
    rect_ = rect;
    inside_ = inside;
    tile_.fill(rect, leaves, chosen);
    won_.assign(tile_.setups().size(), 0);

    if (!won_.empty()) sample_pixels();
    if (!pixels_only_)
        for (const Tile::Centroids& centroids : tile_.centroids()) sample_centroids(centroids);
    for (std::uint32_t setup = 0; setup < won_.size(); ++setup) {
        for (unsigned lanes = won_[setup]; lanes != 0;) mark(primitive_in(setup * width + take_lane(lanes)));
    }
    if (pixels_only_) return;
    for (const Tile::Deferred& deferred : tile_.deferred()) {
        for (unsigned lanes = deferred.lanes; lanes != 0;) sample_primitive({deferred.leaf, take_lane(lanes)});
    }
}

TileSampler::PrimitiveRef TileSampler::primitive_in(std::uint32_t slot) const {
    const Tile::Source& source = tile_.source(slot / width);
    return {source.leaf, source.lanes[slot % width]};
}

bool TileSampler::is_settled(const PrimitiveRef& item) const {
    return objects_[item.leaf->owner].is_settled(item.id());
}

void TileSampler::mark(const PrimitiveRef& item) { objects_[item.leaf->owner].selected.mark(item.id()); }

void TileSampler::win(std::uint32_t slot) {
    PICKRAY_ASSERT(tile_.setups()[slot / width].opaque >> slot % width & 1);
    won_[slot / width] |= 1U << slot % width;
}

Vec2 TileSampler::pixel_center(double column, double row) const {
    return Vec2{column + 0.5, row + 0.5} / query_.camera.options().pixel_scale;
}

bool TileSampler::in_region(Vec2 cursor) const {
    return query_.camera.contains(cursor) && query_.area.contains(cursor);
}

LaneMasks TileSampler::classify(const ScreenRects& rects, unsigned lanes) const {
    return inside_ ? LaneMasks{lanes, 0} : tile_.instruction_set().region.classify_rects(query_.outline, rects, lanes);
}

void TileSampler::sample_pixels() {
    // Neighbouring tiles round the side that they share alike, so every centre is in one of them.
    const Vec2 lower = rect_.lower / query_.pixel;
    const Vec2 upper = rect_.upper / query_.pixel;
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
    ScreenRects rects;
    Lanes local_xs;
    for (unsigned lane = 0; lane < width; ++lane) {
        rects.center[0][lane] = static_cast<float>(xs[lane]);
        rects.center[1][lane] = static_cast<float>(y);
        rects.half[0][lane] = rects.half[1][lane] = 0;
        local_xs[lane] = static_cast<float>(xs[lane] - tile_.center().x);
    }
    const auto local_y = static_cast<float>(y - tile_.center().y);
    const LaneMasks masks = classify(rects, present);

    // All are looked up before any is recorded, since a load may have to wait for the address of every earlier store.
    std::array<std::span<const BinEntry>, width> bin;
    for (unsigned lane = 0; lane < width; ++lane) bin[lane] = tile_.bin_at(local_xs[lane], local_y);
    std::array<std::uint32_t, width> slots;
    slots.fill(no_slot);
    for (unsigned lanes = masks.inside; lanes != 0;) {
        const unsigned lane = take_lane(lanes);
        slots[lane] = tile_.kernels().find_single(tile_.setups().data(), bin[lane], local_xs[lane], local_y);
    }
    for (unsigned lanes = present & ~masks.outside; lanes != 0;) {
        const unsigned lane = take_lane(lanes);
        if (slots[lane] != no_slot) {
            win(slots[lane]);
        } else if (!bin[lane].empty() && (masks.inside >> lane & 1 || in_region({xs[lane], y}))) {
            sample_pixel({xs[lane], y}, {local_xs[lane], local_y}, bin[lane]);
        }
    }
}

void TileSampler::sample_pixel(const Vec2& cursor, const Sample& sample, std::span<const BinEntry> bin) {
    fragments_.clear();
    tile_.kernels().find_front(tile_.setups().data(), bin, sample, fragments_);
    if (fragments_.empty()) return;

    const std::uint32_t slot = fragments_.front().slot;
    if (fragments_.size() == 1 && fragments_.front().sure) return win(slot);
    bool settled = true;
    bool alone = true;
    bool sure = false;
    for (const Fragment& fragment : fragments_) {
        settled = settled && is_settled(primitive_in(fragment.slot));
        alone = alone && primitive_in(fragment.slot) == primitive_in(slot);
        sure = sure || fragment.sure;
    }
    if (settled) return;
    if (alone && sure) return mark(primitive_in(slot));

    const std::optional<ShearedRay> ray = ray_at(query_.camera, cursor);
    if (!ray) return;
    std::optional<Hit> best;
    std::uint32_t winner = 0;
    for (const Fragment& fragment : fragments_) {
        raycast(primitive_in(fragment.slot), *ray, [&](const Hit& hit) {
            if (best && !comes_before(hit, *best)) return;
            best = hit;
            winner = fragment.slot;
        });
    }
    if (best) mark(primitive_in(winner));
}

void TileSampler::sample_centroids(const Tile::Centroids& centroids) {
    if (objects_[tile_.source(centroids.setup).leaf->owner].is_settled()) return;
    const auto& [xs, ys, depths] = centroids.points;
    ScreenRects rects;
    unsigned wanted = 0;
    for (unsigned lane = 0; lane < width; ++lane) {
        wanted |= unsigned{tile_.owns(xs[lane], ys[lane])} << lane;
        rects.center[0][lane] = xs[lane] + static_cast<float>(tile_.center().x);
        rects.center[1][lane] = ys[lane] + static_cast<float>(tile_.center().y);
        rects.half[0][lane] = rects.half[1][lane] = tile_.xy_error();
    }
    wanted &= centroids.lanes & ~won_[centroids.setup];
    if (wanted == 0) return;
    const LaneMasks masks = classify(rects, wanted);
    const Lanes& depth_errors = tile_.setups()[centroids.setup].depth_error;

    for (unsigned lanes = wanted & ~masks.outside; lanes != 0;) {
        const unsigned lane = take_lane(lanes);
        const std::uint32_t slot = centroids.setup * width + lane;
        Sample sample = tile_.sample_behind(depths[lane] - depth_errors[lane]);
        sample.x = xs[lane];
        sample.y = ys[lane];
        sample.limit = depths[lane] + depth_errors[lane];
        sample.own_slot = slot;
        fragments_.clear();
        if (tile_.kernels().find_occluders(tile_.setups().data(), tile_.bin_at(sample.x, sample.y), sample,
                                           fragments_)) {
            continue;
        }
        if (fragments_.empty() && masks.inside >> lane & 1) {
            win(slot);
        } else {
            sample_primitive(primitive_in(slot));
        }
    }
}

void TileSampler::sample_primitive(const PrimitiveRef& item) {
    if (is_settled(item)) return;
    const Object& object = *objects_[item.leaf->owner].object;
    if (!region_.is_set_to(object)) region_.set_object(object);
    if (!item.leaf->tree) return sample_shape(item);

    const Primitive primitive = item.primitive();
    const Vec3 weights = centroid_weights(object.topology());
    const Vec3 centroid = point_on(primitive, weights);
    const Vec2 cursor = region_.cursor_at(centroid);
    if (tile_.owns(cursor) && is_within({&centroid, 1}, region_.view_planes()) &&
        (inside_ || query_.area.contains(cursor)) && shows(item, primitive, weights, cursor)) {
        mark(item);
    } else if (object.topology() == Topology::lines) {
        sample_line(item, primitive);
    }
}

/// A shape's centre is not on it, so what counts is its own first surface on the way there.
void TileSampler::sample_shape(const PrimitiveRef& item) {
    const Vec2 cursor = region_.cursor_at({});
    if (!(evaluate(region_.screen().w, {}) > 0 && tile_.owns(cursor) && in_region(cursor))) return;
    const std::optional<ShearedRay> ray = ray_at(query_.camera, cursor);
    if (!ray) return;
    double distance = infinity;
    raycast(item, *ray, [&distance](const Hit& hit) { distance = std::min(distance, hit.distance); });
    if (distance < infinity && !is_hidden(item, *ray, cursor, {-float_infinity, float_infinity}, distance)) mark(item);
}

/// Tries the middle of its way through each pixel.
void TileSampler::sample_line(const PrimitiveRef& item, const Primitive& line) {
    const std::array<Vec3, 2> ends{to_double(line.corners[0]), to_double(line.corners[1])};
    const Polygon seen = clipped(ends, region_.planes());
    if (seen.corners().empty()) return;
    const Vec3 start = seen.corners().front();
    const Vec3 end = seen.corners().back();
    const double start_w = evaluate(region_.screen().w, start);
    const double end_w = evaluate(region_.screen().w, end);
    if (!(start_w > 0 && end_w > 0)) return;
    const Vec2 from = region_.cursor_at(start) / query_.pixel;
    const Vec2 to = region_.cursor_at(end) / query_.pixel;
    const Rect outer = Tile::with_margin(rect_, query_.pixel);
    const Rect range =
        bounds_of(std::array{from, to}).overlap({outer.lower / query_.pixel, outer.upper / query_.pixel});
    if (range.empty()) return;

    const auto shows_at = [&](double share) {
        const Vec3 point = start + (end - start) * (share * start_w / (share * start_w + (1 - share) * end_w));
        const Vec3 along = ends[1] - ends[0];
        const double weight =
            along == Vec3{} ? 0 : std::clamp(dot(point - ends[0], along) / dot(along, along), 0.0, 1.0);
        const Vec2 cursor = region_.cursor_at(point);
        return tile_.owns(cursor) && shows(item, line, {1 - weight, weight, 0}, cursor);
    };
    const bool selected = any_between(std::floor(range.lower.x), range.upper.x, [&](double column) {
        const ShareRange across = ShareRange{0, 1}.within(from.x, to.x, column);
        const double first = from.y + (to.y - from.y) * across.begin;
        const double last = from.y + (to.y - from.y) * across.end;
        const double top = std::floor(std::max(std::min(first, last), range.lower.y));
        return any_between(top, std::min(std::max(first, last), range.upper.y), [&](double row) {
            const ShareRange shares = across.within(from.y, to.y, row);
            return shares.begin < shares.end && in_region(pixel_center(column, row)) &&
                   shows_at((shares.begin + shares.end) / 2);
        });
    });
    if (selected && region_.touches(ends)) mark(item);
}

/// Whether a point of a mesh's primitive, which is under `cursor`, is drawn and not hidden.
bool TileSampler::shows(const PrimitiveRef& item, const Primitive& primitive, Vec3 weights, Vec2 cursor) {
    const Object& object = region_.object();
    const std::optional<ShearedRay> ray = ray_at(query_.camera, cursor);
    if (!ray) return false;
    const Vec3 point = point_on(primitive, weights);
    const double distance = dot(object.to_world.point(point) - ray->ray.origin, ray->ray.direction);
    const std::optional<Hit> hit =
        hit_on(object, primitive, primitive.as_double(), {distance, point, weights}, ray->ray.direction);
    return hit && query_.filter.passes(object, *hit) &&
           !is_hidden(item, *ray, cursor, tile_.depths_at(item.leaf->owner, point), distance);
}

bool TileSampler::is_hidden(const PrimitiveRef& item, const ShearedRay& ray, Vec2 cursor, std::array<float, 2> depths,
                            double distance) {
    const Vec2 local = cursor - tile_.center();
    Sample sample = tile_.sample_behind(depths[0]);
    sample.x = static_cast<float>(local.x);
    sample.y = static_cast<float>(local.y);
    sample.limit = depths[1];
    fragments_.clear();
    if (tile_.kernels().find_occluders(tile_.setups().data(), tile_.bin_at(sample.x, sample.y), sample, fragments_)) {
        return true;
    }
    return std::any_of(fragments_.begin(), fragments_.end(), [&](const Fragment& fragment) {
        const PrimitiveRef other = primitive_in(fragment.slot);
        if (other == item) return false;
        const double position_error = objects_[item.leaf->owner].position_error +
                                      objects_[other.leaf->owner].position_error + 64 * double_roundoff * distance;
        bool hidden = false;
        raycast(other, ray, [&](const Hit& hit) {
            hidden = hidden || hides(hit, ray.ray.direction, distance, position_error, bias_);
        });
        return hidden;
    });
}

/// Calls `take` with each hit that a pick would be offered on a triangle or shape, and that passes the filter.
template <class Take> void TileSampler::raycast(const PrimitiveRef& item, const ShearedRay& ray, Take take) const {
    FilteredCollector collector(query_.filter, ray.ray, [&](const Hit& hit) {
        take(hit);
        return ray.ray.max_distance;
    });
    const Object& object = *objects_[item.leaf->owner].object;
    item.leaf->tree ? raycast_triangle(object, item.primitive(), ray, collector)
                    : object.shape->raycast(object, ray, collector);
}

} // namespace pickray::detail
