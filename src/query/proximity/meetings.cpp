#include "query/proximity/meetings.hpp"

#include <vector>

// Planes split space, and the segments with it, until few are left in a cell. Boxes around whole segments would not do:
// those of a fan, or of long hatching lines, all overlap, so that every pair would be tried.
namespace pickray::detail {
namespace {

bool ends_within(const WorldSegment& segment, Vec3 point, double margin) {
    return max_norm(segment.ends[0] - point) <= margin || max_norm(segment.ends[1] - point) <= margin;
}

class MeetingSearch {
public:
    /// What lies in a cell of one segment.
    struct Piece {
        std::array<Vec3, 2> ends;
        std::size_t segment;
    };
    using Cell = std::vector<Piece>;

    MeetingSearch(std::span<const WorldSegment> segments, MeetingSink& sink) : segments_(segments), sink_(sink) {}

    void search(Cell cell, const Box& bounds, int depth) {
        if (cell.size() < 2 || !sink_.key_of(bounds) || is_fan(cell)) return;
        if (cell.size() <= few_pieces || depth == most_splits) return pair_all(cell);
        const Piece longest = *std::max_element(cell.begin(), cell.end(), [](const Piece& a, const Piece& b) {
            return max_norm(a.ends[1] - a.ends[0]) < max_norm(b.ends[1] - b.ends[0]);
        });
        if (is_bundle(cell, longest)) return pair_once(std::move(cell));

        Vec3 axis;
        axis[largest_axis(bounds.size())] = 1;
        std::array<Cell, 2> halves = split(cell, {axis, -dot(axis, bounds.lower + bounds.size() * off_center)});
        const auto total = [](const std::array<Cell, 2>& both) { return both[0].size() + both[1].size(); };
        if (total(halves) > cell.size() + cell.size() / 4) {
            if (const std::optional<Plane> plane = plane_along(cell, longest)) {
                std::array<Cell, 2> others = split(cell, *plane);
                if (total(others) < total(halves) && std::max(others[0].size(), others[1].size()) < cell.size())
                    halves = std::move(others);
            }
        }
        cell = Cell();
        const std::array<Box, 2> boxes{bounds_of(halves[0]), bounds_of(halves[1])};
        const auto key = [&](std::size_t i) {
            return halves[i].empty() ? infinity : sink_.key_of(boxes[i]).value_or(infinity);
        };
        const std::size_t first = key(1) < key(0) ? 1 : 0;
        for (const std::size_t i : {first, 1 - first}) search(std::move(halves[i]), boxes[i], depth + 1);
    }

    [[nodiscard]] static Box bounds_of(const Cell& cell) {
        Box bounds;
        for (const Piece& piece : cell)
            bounds = merge(merge(bounds, {piece.ends[0], piece.ends[0]}), {piece.ends[1], piece.ends[1]});
        return bounds;
    }

private:
    static constexpr std::size_t few_pieces = 16;
    /// Enough to halve each axis down to a float's rounding.
    static constexpr int most_splits = 96;
    /// A split through the very middle would run along the lines of a regular grid.
    static constexpr double off_center = 0.47;

    [[nodiscard]] double margin_of(const Piece& piece) const { return segments_[piece.segment].margin; }

    /// Whether one owner joins them all at a vertex, so that they can meet nowhere else.
    [[nodiscard]] bool is_fan(const Cell& cell) const {
        const WorldSegment& first = segments_[cell.front().segment];
        return first.owner != ObjectId{} && std::any_of(first.ends.begin(), first.ends.end(), [&](Vec3 hub) {
                   return std::all_of(cell.begin(), cell.end(), [&](const Piece& piece) {
                       const WorldSegment& segment = segments_[piece.segment];
                       return segment.owner == first.owner && ends_within(segment, hub, segment.margin);
                   });
               });
    }

    static Vec3 away_from(const Piece& line, Vec3 along, Vec3 point) {
        return point - line.ends[0] - along * dot(point - line.ends[0], along);
    }

    /// Whether all lie within rounding of one place or line, where no plane can part them.
    [[nodiscard]] bool is_bundle(const Cell& cell, const Piece& longest) const {
        const Vec3 along = unit(longest.ends[1] - longest.ends[0]).value_or(Vec3{});
        return std::all_of(cell.begin(), cell.end(), [&](const Piece& piece) {
            const double gap = std::max(max_norm(away_from(longest, along, piece.ends[0])),
                                        max_norm(away_from(longest, along, piece.ends[1])));
            return gap <= 8 * margin_of(piece) + 8 * std::min(margin_of(piece), margin_of(longest));
        });
    }

    /// It runs along `longest`, between that and the piece that is farthest from it.
    static std::optional<Plane> plane_along(const Cell& cell, const Piece& longest) {
        const Vec3 along = unit(longest.ends[1] - longest.ends[0]).value_or(Vec3{});
        Vec3 farthest;
        for (const Piece& piece : cell) {
            const Vec3 way = away_from(longest, along, (piece.ends[0] + piece.ends[1]) * 0.5);
            if (dot(way, way) > dot(farthest, farthest)) farthest = way;
        }
        const std::optional<Vec3> normal = unit(farthest);
        if (!normal) return std::nullopt;
        return Plane{*normal, -dot(*normal, longest.ends[0] + farthest * off_center)};
    }

    /// `plane` has a unit normal. Each piece reaches over it by twice its margin, so two that meet stay together.
    [[nodiscard]] std::array<Cell, 2> split(const Cell& cell, const Plane& plane) const {
        std::array<Cell, 2> halves;
        for (Cell& half : halves) half.reserve(cell.size());
        for (const Piece& piece : cell) {
            const auto& [from, to] = piece.ends;
            const double start = evaluate(plane, from);
            const double end = evaluate(plane, to);
            const double reach = 2 * margin_of(piece);
            for (std::size_t side = 0; side < 2; ++side) {
                const double sign = side == 0 ? 1 : -1;
                Stretch part;
                part.keep_positive(sign * start + reach, sign * end + reach);
                if (part.from > part.to) continue;
                halves[side].push_back({{from + (to - from) * part.from, from + (to - from) * part.to}, piece.segment});
            }
        }
        return halves;
    }

    /// It looks at the whole segments, so the answer does not depend on the cell.
    [[nodiscard]] std::optional<Meeting> meeting_of(std::size_t first, std::size_t second) const {
        if (second < first) std::swap(first, second);
        const WorldSegment& a = segments_[first];
        const WorldSegment& b = segments_[second];
        const double margin = a.margin + b.margin;
        const bool is_end_to_end = ends_within(a, b.ends[0], margin) || ends_within(a, b.ends[1], margin);
        if (is_end_to_end && a.owner == b.owner && a.owner != ObjectId{}) return std::nullopt;

        const Vec3 u = a.ends[1] - a.ends[0];
        const Vec3 v = b.ends[1] - b.ends[0];
        const double longer = std::sqrt(std::max(dot(u, u), dot(v, v)));
        // As long as the shorter one's part across the longer.
        const Vec3 normal = cross(u, v) / longer;
        if (!(dot(normal, normal) > 4 * margin * margin)) return std::nullopt;
        const auto drawn = [](const WorldSegment& on, double share) {
            return std::clamp(share, on.drawn.from, on.drawn.to);
        };
        const double crossing = dot(cross(b.ends[0] - a.ends[0], v) / longer, normal) / dot(normal, normal);
        const double on_b = drawn(b, b.share_of(a.at(drawn(a, crossing))));
        const double on_a = drawn(a, a.share_of(b.at(on_b)));
        if (!(length(a.at(on_a) - b.at(on_b)) <= margin)) return std::nullopt;
        return Meeting{{first, second}, {on_a, on_b}, is_end_to_end};
    }

    bool try_pair(const Piece& a, const Piece& b) {
        const std::optional<Meeting> meeting = meeting_of(a.segment, b.segment);
        if (meeting) sink_.take(*meeting);
        return meeting.has_value();
    }

    void pair_all(const Cell& cell) {
        for (std::size_t i = 1; i < cell.size(); ++i) {
            for (std::size_t j = 0; j < i; ++j) try_pair(cell[j], cell[i]);
        }
    }

    void pair_once(Cell cell) {
        std::erase_if(cell, [this](const Piece& piece) {
            const WorldSegment& segment = segments_[piece.segment];
            const double share = segment.share_of((piece.ends[0] + piece.ends[1]) * 0.5);
            return !sink_.counts(piece.segment, std::clamp(share, segment.drawn.from, segment.drawn.to));
        });
        // What has met one is likely to meet the next.
        std::size_t partner = 0;
        for (const Piece& piece : cell) {
            for (std::size_t tries = 0; tries < cell.size() && !try_pair(piece, cell[partner]); ++tries)
                partner = (partner + 1) % cell.size();
        }
    }

    std::span<const WorldSegment> segments_;
    MeetingSink& sink_;
};

} // namespace

void find_meetings(std::span<const WorldSegment> segments, MeetingSink& sink) {
    MeetingSearch::Cell all(segments.size());
    for (std::size_t i = 0; i < segments.size(); ++i)
        all[i] = {{segments[i].at(segments[i].wanted.from), segments[i].at(segments[i].wanted.to)}, i};
    const Box bounds = MeetingSearch::bounds_of(all);
    MeetingSearch(segments, sink).search(std::move(all), bounds, 0);
}

} // namespace pickray::detail
