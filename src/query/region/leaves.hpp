#pragma once

#include "query/region/marks.hpp"
#include "query/region/marquee.hpp"

#include <memory>
#include <vector>

namespace pickray::detail {

/// An object that may show in the region, or hide what does.
struct Subject {
    const Object* object;
    Marks shown;
    double slack; ///< As `slack_of` gives it.
    bool wanted;  ///< Otherwise it only hides things.
    /// For a mesh that has no top tree yet, a tree over just what lies around the region.
    std::unique_ptr<const Forest> excerpt;

    [[nodiscard]] bool is_settled() const { return !wanted || shown.complete(); }
    [[nodiscard]] bool is_settled(std::uint32_t primitive) const { return !wanted || shown.has(primitive); }

    /// Only for a mesh.
    [[nodiscard]] const Geometry& geometry() const { return (excerpt ? *excerpt : object->forest()).geometry(); }
};

/// A leaf of a subject's tree, or a whole shape, with its bounds in the window.
struct Leaf {
    std::array<float, 2> lower;
    std::array<float, 2> upper;
    const Tree* tree; ///< Null for a shape.
    float nearest;    ///< On the `DepthScale`.
    Ref ref;
    std::uint32_t subject : 31;
    std::uint32_t uncut : 1; ///< As in `Standing`.
};

/// Appends the leaves of the subject that `framed` is aimed at which `outline` does not rule out.
void collect_leaves(const Framed& framed, const Outline& outline, Subject& subject, std::uint32_t number,
                    std::vector<Leaf>& leaves);

} // namespace pickray::detail
