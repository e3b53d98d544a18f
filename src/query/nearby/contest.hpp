#pragma once

#include "query/nearby/shadows.hpp"
#include "query/nearby/vicinity.hpp"
#include "scene/scene_data.hpp"

#include <functional>
#include <optional>

namespace pickray::detail {

/// Says whether the surfaces of a scene hide a hit, and learns from those that do.
class Sight {
public:
    Sight(const SceneData& scene, const Vicinity& vicinity, std::span<const Object* const> owners, double bias)
        : scene_(scene), vicinity_(vicinity), owners_(owners), bias_(bias) {}

    /// `owner` is one of the constructor's.
    [[nodiscard]] bool reaches(const Object& owner, Vec3 point);

    /// The nearest surface that hides `point`.
    [[nodiscard]] std::optional<Hit> occluder(const Object& owner, Vec3 point) const;

    [[nodiscard]] const Shadows& shadows() const { return shadows_; }

private:
    const SceneData& scene_;
    const Vicinity& vicinity_;
    std::span<const Object* const> owners_;
    double bias_;
    std::optional<double> most_slack_; ///< Of the owners.
    Shadows shadows_;
    std::pair<const Object*, Vec3> last_hidden_; ///< A vertex comes once for each of its triangles, in a row.
};

/// Keeps the best of the hits within the radius: by pixel distance, then as along a ray.
class Contest {
public:
    /// Gives the hit at a place, if it counts there.
    template <class Place> using Trial = std::function<std::optional<Hit>(Place)>;

    /// Without a `sight`, hidden hits count too.
    Contest(const Vicinity& vicinity, Sight* sight)
        : vicinity_(vicinity), sight_(sight), reach_(level_of(vicinity.radius)) {}

    [[nodiscard]] const Vicinity& vicinity() const { return vicinity_; }
    [[nodiscard]] const Sight* sight() const { return sight_; }
    [[nodiscard]] const std::optional<Hit>& best() const { return best_; }

    /// Nothing of a higher level can win any more.
    [[nodiscard]] double reach() const { return reach_; }

    [[nodiscard]] bool would_lead(const Hit& hit) const;

    /// Whether the filter's callback accepts the hit, and nothing hides it.
    [[nodiscard]] bool admits(const Object& object, const Hit& hit);

    /// `hit` is admitted.
    void enter(const Hit& hit);

    // Alpha, callbacks and other surfaces can only be sampled. What these two enter does not depend on the hits that
    // came before, which only make them give up sooner.

    /// Enters the first place that counts, each way from a stretch's nearest, which does not.
    void march(const Screen& screen, const Stretch& stretch, const Trial<Vec3>& trial);

    /// Enters the nearest offset in `bounds` that counts.
    void sweep(const Rect& bounds, const Trial<Vec2>& trial);

private:
    const Vicinity& vicinity_;
    Sight* sight_;
    double reach_;
    std::optional<Hit> best_;
};

/// The least rectangle that holds what `screen` makes of `points`.
Rect bounds_on(const Screen& screen, std::span<const Vec3> points);

} // namespace pickray::detail
