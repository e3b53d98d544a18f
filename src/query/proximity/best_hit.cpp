#include "query/proximity/best_hit.hpp"

#include "query/ray/raycast.hpp"

namespace pickray::detail {
namespace {

/// Closes in on the border between `good`, where `hit` is, and `bad`, to a thousandth of the way.
template <class Attempt> Hit bisect(Hit hit, double good, double bad, const Attempt& attempt) {
    for (int round = 0; round < 10; ++round) {
        const double middle = (good + bad) / 2;
        const std::optional<Hit> nearer = attempt(middle);
        (nearer ? good : bad) = middle;
        if (nearer) hit = *nearer;
    }
    return hit;
}

/// Calls `action` with the whole numbers from `low` to `high`, from the one nearest zero upwards and then downwards,
/// each way until it returns false.
template <class Action> void outwards(int low, int high, const Action& action) {
    for (int i = std::max(low, 0); i <= high && action(i);) ++i;
    for (int i = std::min(high, -1); i >= low && action(i);) --i;
}

} // namespace

std::optional<Hit> OcclusionTest::occluder(const Object& owner, Vec3 point) const {
    return find_occluder(query_.filter, query_.ray_at(project(query_.screen, point)), owner, point, bias_);
}

bool OcclusionTest::is_visible(const Object& owner, Vec3 point) {
    PICKRAY_ASSERT(query_.filter.scene().find(owner.id) == &owner);
    if (last_hidden_ == std::pair{&owner, point} || shadows_.cover(point)) return false;
    const std::optional<Hit> surface = occluder(owner, point);
    if (!surface) return true;

    last_hidden_ = {&owner, point};
    if (!max_error_) {
        max_error_ = 0;
        for (const Object* object : owners_) max_error_ = std::max(*max_error_, position_error_of(*object));
    }
    const Object& caster = *query_.filter.scene().find(surface->object);
    shadows_.add(query_, caster, *surface, bias_ + 2 * (*max_error_ + position_error_of(caster)));
    return false;
}

bool BestHit::would_win(const Hit& hit) const {
    const double pixels = quantized(hit.pixel_distance);
    return pixels < radius_ || (pixels == radius_ && (!best_ || comes_before(hit, *best_)));
}

bool BestHit::accepts(const Object& object, const Hit& hit) {
    return query_.filter.passes(object, hit, callback_rules) &&
           (!occlusion_ || occlusion_->is_visible(object, hit.position));
}

void BestHit::offer(const Hit& hit) {
    if (!would_win(hit)) return;
    best_ = hit;
    radius_ = quantized(hit.pixel_distance);
    best_->pixel_distance = std::min(hit.pixel_distance, query_.radius);
}

void BestHit::march(const Projection& screen, const ScreenSegment& segment, const Attempt<Vec3>& attempt) {
    const double stride = query_.step / std::max(segment.pixel_length(), query_.step);
    const auto attempt_at = [&](double share) { return attempt(segment.point(share)); };
    for (const double end : {0.0, 1.0}) {
        double last = segment.nearest();
        while (last != end && !query_.is_cancelled() &&
               length(project(screen, segment.point(last))) <= radius_ + pixel_epsilon) {
            const double share = std::clamp(end, last - stride, last + stride);
            if (const std::optional<Hit> hit = attempt_at(share)) {
                offer(bisect(*hit, share, last, attempt_at));
                break;
            }
            last = share;
        }
    }
}

void BestHit::search_grid(const Rect& bounds, const Attempt<Vec2>& attempt) {
    const double step = query_.step;
    // In steps. Closing in gains up to one.
    const double radius = (radius_ + pixel_epsilon) / step + 1;
    const Rect area = Rect{bounds.lower / step, bounds.upper / step}.overlap({{-radius, -radius}, {radius, radius}});
    if (area.empty()) return;

    std::optional<Hit> found;
    Vec2 found_cell;
    double least = radius * radius;
    const auto up = [](double value) { return static_cast<int>(std::ceil(value)); };
    outwards(up(area.lower.y), -up(-area.upper.y), [&](int row) {
        outwards(up(area.lower.x), -up(-area.upper.x), [&](int column) {
            const Vec2 cell{column, row};
            if (dot(cell, cell) >= least || query_.is_cancelled()) return false;
            const std::optional<Hit> hit = attempt(cell * step);
            if (!hit) return true;
            found = hit;
            found_cell = cell;
            least = dot(cell, cell);
            return false;
        });
        return row * row < least;
    });
    if (!found) return;
    const double inner = std::max(1 - 1 / std::max(length(found_cell), 1.0), 0.0);
    offer(bisect(*found, 1, inner, [&](double share) { return attempt(found_cell * (share * step)); }));
}

Rect bounds_on(const Projection& screen, std::span<const Vec3> points) {
    Rect bounds{{infinity, infinity}, {-infinity, -infinity}};
    for (const Vec3 point : points) {
        const Vec2 offset = project(screen, point);
        bounds = {{std::min(bounds.lower.x, offset.x), std::min(bounds.lower.y, offset.y)},
                  {std::max(bounds.upper.x, offset.x), std::max(bounds.upper.y, offset.y)}};
    }
    return bounds;
}

} // namespace pickray::detail
