#include "query/nearby/contest.hpp"

#include "query/hits.hpp"
#include "query/visibility.hpp"

namespace pickray::detail {
namespace {

/// Closes in on the rim between `good`, where `hit` is, and `bad`, to a thousandth of the way.
template <class Trial> Hit close_in(Hit hit, double good, double bad, const Trial& trial) {
    for (int round = 0; round < 10; ++round) {
        const double middle = (good + bad) / 2;
        const std::optional<Hit> nearer = trial(middle);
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

std::optional<Hit> Sight::occluder(const Object& owner, Vec3 point) const {
    return find_occluder(scene_, vicinity_.filter, vicinity_.ray_at(project(vicinity_.screen, point)), owner, point,
                         bias_);
}

bool Sight::reaches(const Object& owner, Vec3 point) {
    if (last_hidden_ == std::pair{&owner, point} || shadows_.cover(point)) return false;
    const std::optional<Hit> surface = occluder(owner, point);
    if (!surface) return true;

    last_hidden_ = {&owner, point};
    if (!most_slack_) {
        most_slack_ = 0;
        for (const Object* object : owners_) most_slack_ = std::max(*most_slack_, slack_of(*object));
    }
    const Object& caster = *scene_.find(surface->object);
    shadows_.add(vicinity_, caster, *surface, bias_ + 2 * (*most_slack_ + slack_of(caster)));
    return false;
}

bool Contest::would_lead(const Hit& hit) const {
    const double level = level_of(hit.pixel_distance);
    return level < reach_ || (level == reach_ && (!best_ || comes_before(hit, *best_)));
}

bool Contest::admits(const Object& object, const Hit& hit) {
    const Filter& filter = vicinity_.filter;
    return (!filter.accept_hit || filter.accept_hit(hit)) && (!sight_ || sight_->reaches(object, hit.position));
}

void Contest::enter(const Hit& hit) {
    if (!would_lead(hit)) return;
    best_ = hit;
    reach_ = level_of(hit.pixel_distance);
    best_->pixel_distance = std::min(hit.pixel_distance, vicinity_.radius);
}

void Contest::march(const Screen& screen, const Stretch& stretch, const Trial<Vec3>& trial) {
    const double stride = vicinity_.step / std::max(stretch.pixel_length(), vicinity_.step);
    const auto trial_at = [&](double share) { return trial(stretch.point(share)); };
    for (const double end : {0.0, 1.0}) {
        double last = stretch.nearest();
        while (last != end && length(project(screen, stretch.point(last))) <= reach_ + level_margin) {
            const double share = std::clamp(end, last - stride, last + stride);
            if (const std::optional<Hit> hit = trial_at(share)) {
                enter(close_in(*hit, share, last, trial_at));
                break;
            }
            last = share;
        }
    }
}

void Contest::sweep(const Rect& bounds, const Trial<Vec2>& trial) {
    const double step = vicinity_.step;
    // In steps. Closing in gains up to one.
    const double reach = (reach_ + level_margin) / step + 1;
    const Rect area = Rect{bounds.lower / step, bounds.upper / step}.overlap({{-reach, -reach}, {reach, reach}});
    if (area.empty()) return;

    std::optional<Hit> best;
    Vec2 best_cell;
    double least = reach * reach;
    const auto up = [](double value) { return static_cast<int>(std::ceil(value)); };
    outwards(up(area.lower.y), -up(-area.upper.y), [&](int row) {
        outwards(up(area.lower.x), -up(-area.upper.x), [&](int column) {
            const Vec2 cell{column, row};
            if (dot(cell, cell) >= least) return false;
            const std::optional<Hit> hit = trial(cell * step);
            if (!hit) return true;
            best = hit;
            best_cell = cell;
            least = dot(cell, cell);
            return false;
        });
        return row * row < least;
    });
    if (!best) return;
    const double inner = std::max(1 - 1 / std::max(length(best_cell), 1.0), 0.0);
    enter(close_in(*best, 1, inner, [&](double share) { return trial(best_cell * (share * step)); }));
}

Rect bounds_on(const Screen& screen, std::span<const Vec3> points) {
    Rect bounds{{infinity, infinity}, {-infinity, -infinity}};
    for (const Vec3 point : points) {
        const Vec2 offset = project(screen, point);
        bounds = {{std::min(bounds.lower.x, offset.x), std::min(bounds.lower.y, offset.y)},
                  {std::max(bounds.upper.x, offset.x), std::max(bounds.upper.y, offset.y)}};
    }
    return bounds;
}

} // namespace pickray::detail
