#include "query/proximity/best_hit.hpp"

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

/// Finds the nearest cell of a grid that counts, by halving blocks of cells, the nearer half first. Cells are in steps.
class GridSearch {
public:
    GridSearch(const ProximityQuery& query, double radius, const BestHit::Survey& survey,
               const BestHit::Attempt<Vec2>& attempt)
        : query_(query), survey_(survey), attempt_(attempt), least_(radius * radius, -infinity, -infinity) {}

    [[nodiscard]] const std::optional<Hit>& hit() const { return hit_; }
    [[nodiscard]] Vec2 cell() const { return {std::get<2>(least_), std::get<1>(least_)}; }

    /// The block's corners are whole numbers.
    void search(const Rect& block, Shape::Coverage coverage) {
        const Vec2 nearest = nearest_in(block);
        if (!(rank_of(nearest) < least_)) return;
        const Vec2 size = block.upper - block.lower;
        const double cells = (size.x + 1) * (size.y + 1);
        // A survey costs as much as a few samples, and where a callback decides it can do little.
        if (cells > (coverage == Shape::Coverage::unknown ? 1024 : few_cells)) {
            const Vec2 half{0.5, 0.5};
            coverage = survey_({(block.lower - half) * query_.step, (block.upper + half) * query_.step});
            if (coverage == Shape::Coverage::none) return;
        }
        if (query_.is_cancelled(cells > few_cells ? 1 : few_cells)) return;
        if ((std::max(size.x, size.y) + 1) * query_.step <= query_.step_at(length(nearest) * query_.step, coverage))
            return try_cell(nearest);
        if (cells <= few_cells) return try_all(block);

        std::array<Rect, 2> halves{block, block};
        const auto axis = size.x < size.y ? &Vec2::y : &Vec2::x;
        halves[0].upper.*axis = std::floor(block.lower.*axis + size.*axis / 2);
        halves[1].lower.*axis = halves[0].upper.*axis + 1;
        if (nearest.*axis > halves[0].upper.*axis) std::swap(halves[0], halves[1]);
        for (const Rect& half : halves) search(half, coverage);
    }

private:
    using Rank = std::tuple<double, double, double>;

    static constexpr std::uint32_t few_cells = 16;

    static Rank rank_of(Vec2 cell) { return {dot(cell, cell), cell.y, cell.x}; }

    void try_all(const Rect& block) {
        const Vec2 size = block.upper - block.lower;
        for (int row = 0; row <= static_cast<int>(size.y); ++row) {
            for (int column = 0; column <= static_cast<int>(size.x); ++column) {
                const Vec2 cell = block.lower + Vec2{column, row};
                if (rank_of(cell) < least_) try_cell(cell);
            }
        }
    }

    void try_cell(Vec2 cell) {
        const std::optional<Hit> hit = attempt_(cell * query_.step);
        if (!hit) return;
        hit_ = hit;
        least_ = rank_of(cell);
    }

    const ProximityQuery& query_;
    const BestHit::Survey& survey_;
    const BestHit::Attempt<Vec2>& attempt_;
    Rank least_;
    std::optional<Hit> hit_;
};

/// Halves a stretch of a curve until it is a step long, the nearer half first.
void search_stretch(BestHit& best, double from, double to, const std::function<Vec2(double)>& offset_at,
                    const BestHit::Attempt<double>& attempt) {
    const double middle = (from + to) / 2;
    const std::array offsets{offset_at(from), offset_at(middle), offset_at(to)};
    const double size = length(offsets[1] - offsets[0]) + length(offsets[2] - offsets[1]);
    const double step = best.query().step;
    // Up to a sixteenth of a turn, no part of it is farther from its middle than that.
    const bool is_short = to - from <= 1.0 / 16;
    if ((is_short && length(offsets[1]) - size > best.radius() + step) || best.query().is_cancelled()) return;
    if (length(offsets[2]) < length(offsets[0])) std::swap(from, to);
    if (!is_short || (size > step && middle != from && middle != to)) {
        search_stretch(best, std::min(from, middle), std::max(from, middle), offset_at, attempt);
        search_stretch(best, std::min(to, middle), std::max(to, middle), offset_at, attempt);
    } else if (const std::optional<Hit> hit = attempt(middle)) {
        best.offer(*hit);
        best.offer(bisect(*hit, middle, std::clamp(2 * from - middle, 0.0, 1.0), attempt));
    }
}

} // namespace

bool BestHit::would_win(const Hit& hit) const {
    const double pixels = query_.gap_of(hit);
    if (prefers_front_) {
        if (pixels > radius_ || !best_) return pixels <= radius_ && query_.depth_of(hit) <= depth_;
        const auto rank = [this](const Hit& of) {
            return std::tuple(query_.depth_of(of), of.kind != HitKind::point, query_.gap_of(of), of.object,
                              of.primitive);
        };
        return rank(hit) < rank(*best_);
    }
    return pixels < radius_ || (pixels == radius_ && (!best_ || query_.filter.comes_before(hit, *best_)));
}

bool BestHit::accepts(const Object& object, const Hit& hit) {
    return query_.filter.passes(object, hit, callback_rules) && (!occlusion_ || occlusion_->is_visible(object, hit));
}

std::optional<Hit> BestHit::shown_at(const Object& object, Vec2 offset) {
    const std::optional<Hit> hit = query_.hit_at(object, offset);
    return hit && (!occlusion_ || occlusion_->is_visible(object, *hit)) ? hit : std::nullopt;
}

void BestHit::offer(const Hit& hit) {
    if (!would_win(hit)) return;
    best_ = hit;
    if (prefers_front_) {
        depth_ = query_.depth_of(hit);
    } else {
        radius_ = query_.gap_of(hit);
    }
    best_->pixel_distance = std::min(hit.pixel_distance, query_.radius + query_.rim_of(hit));
}

void BestHit::march(const Projection& screen, const ScreenSegment& segment, Shape::Coverage coverage,
                    const Attempt<Vec3>& attempt) {
    const double pixel_length = std::max(segment.pixel_length(), query_.step);
    const auto attempt_at = [&](double share) { return attempt(segment.point(share)); };
    for (const double end : {0.0, 1.0}) {
        for (double last = segment.nearest(); last != end;) {
            const double pixels = length(project(screen, segment.point(last)));
            if (pixels > radius_ + pixel_epsilon || query_.is_cancelled()) break;
            const double stride = query_.step_at(pixels, coverage) / pixel_length;
            const double share = std::clamp(end, last - stride, last + stride);
            if (const std::optional<Hit> hit = attempt_at(share)) {
                offer(bisect(*hit, share, last, attempt_at));
                break;
            }
            last = share;
        }
    }
}

void BestHit::search_curve(const std::function<Vec2(double)>& offset_at, const Attempt<double>& attempt) {
    search_stretch(*this, 0, 1, offset_at, attempt);
}

void BestHit::search_grid(const Rect& bounds, const Survey& survey, const Attempt<Vec2>& attempt) {
    const double step = query_.step;
    // In steps. Closing in gains up to one.
    const double radius = (radius_ + pixel_epsilon) / step + 1;
    const Rect area = Rect{bounds.lower / step, bounds.upper / step}.overlap({{-radius, -radius}, {radius, radius}});
    const Rect cells{{std::ceil(area.lower.x), std::ceil(area.lower.y)},
                     {std::floor(area.upper.x), std::floor(area.upper.y)}};
    if (cells.empty()) return;

    GridSearch grid(query_, radius, survey, attempt);
    grid.search(cells, Shape::Coverage::some);
    if (!grid.hit()) return;
    const double inner = std::max(1 - 1 / std::max(length(grid.cell()), 1.0), 0.0);
    offer(bisect(*grid.hit(), 1, inner, [&](double share) { return attempt(grid.cell() * (share * step)); }));
}

} // namespace pickray::detail
