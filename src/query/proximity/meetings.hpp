#pragma once

#include "query/proximity/facet.hpp"

#include <span>

namespace pickray::detail {

/// An edge, line or cut in world space.
struct WorldSegment {
    std::array<Vec3, 2> ends;
    Stretch drawn;     ///< What the planes leave of it.
    Stretch wanted;    ///< The part of that in which to look.
    double margin = 0; ///< No less than the rounding of any place on it.
    ObjectId owner;    ///< None if several objects have it.

    [[nodiscard]] Vec3 at(double share) const { return ends[0] + (ends[1] - ends[0]) * share; }
    [[nodiscard]] double share_of(Vec3 point) const {
        return dot(point - ends[0], ends[1] - ends[0]) / dot(ends[1] - ends[0], ends[1] - ends[0]);
    }
};

/// Where two segments come within their margins of each other.
struct Meeting {
    std::array<std::size_t, 2> segments; ///< The lower first.
    std::array<double, 2> shares;
    bool is_end_to_end; ///< Within one object, that is a vertex.
};

class MeetingSink {
public:
    /// The lowest go first. Nothing if no meeting in `bounds` is wanted any more.
    [[nodiscard]] virtual std::optional<double> key_of(const Box& bounds) const = 0;

    /// Whether a segment is of any account at a place. It is asked only where many meet at once.
    [[nodiscard]] virtual bool counts(std::size_t segment, double share) = 0;

    /// The same meeting may come more than once.
    virtual void take(const Meeting& meeting) = 0;

protected:
    ~MeetingSink() = default;
};

/// Finds the segments that cross or touch, but not those that run along each other or that one owner joins end to end.
/// Where many meet in one place, each is paired with just one of the others.
void find_meetings(std::span<const WorldSegment> segments, MeetingSink& sink);

} // namespace pickray::detail
