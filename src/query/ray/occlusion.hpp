#pragma once

#include "query/filter/filter_stage.hpp"

// When a surface hides a point. Both are known only to within the rounding of their own coordinates, so the surface
// must be in front by more than that.
namespace pickray::detail {

class SceneData;

/// How far rounding may have moved one place on an object. Nothing else of its mesh has a say.
class PositionError {
public:
    /// `hit` is on `object`, and of any kind.
    PositionError(const Object& object, const Hit& hit);

    /// In world units along the unit vector `normal`, for a place that is `distance` along a camera's ray.
    [[nodiscard]] double along(Vec3 normal, double distance) const;

    /// No less than `along` for any place on a primitive whose corners are within `bounds`, in the object's own space,
    /// but for `distance_error`.
    [[nodiscard]] static double most(const Object& object, const Box& bounds);

    /// The same for any place on any object of a scene.
    [[nodiscard]] static double most(const SceneData& scene);

    /// What the arithmetic of a ray adds.
    [[nodiscard]] static double distance_error(double distance) { return 64 * double_roundoff * std::abs(distance); }

    /// That of the place's object.
    [[nodiscard]] const DrawStyle& style() const { return object_->style; }

    /// Whether `along` gives the same for both, and the depth test takes them alike.
    [[nodiscard]] bool is_like(const PositionError& other) const {
        return object_->to_world.rows == other.object_->to_world.rows && by_axis_ == other.by_axis_ &&
               lever_ == other.lever_ && always_ == other.always_ &&
               Depth::of(style(), 0) == Depth::of(other.style(), 0);
    }

private:
    const Object* object_;
    Vec3 by_axis_;  ///< In the object's own space.
    double lever_;  ///< How far the place is from the object's origin, in world units.
    double always_; ///< The rounding of doubles.
};

/// Whether `surface`, which a ray of unit `direction` hits on `occluder`, hides a place `distance` along that ray. The
/// errors are measured across the surface and `bias` along the ray, so a wire on a floor stays visible however flat the
/// view. It may be a cap, or a point or line with a width, and both objects' overlays and depth biases count.
bool hides(const Object& occluder, const Hit& surface, Vec3 direction, double distance, const PositionError& error,
           double bias);

/// The round ends of short segments cover their neighbours' places, and would leave none to snap to or select. So an
/// object's own strokes hide a vertex or a snap at `position` only from this much farther in front, in world units.
double own_stroke_bias(const FilterStage& filter, const Object& object, Vec3 position);

} // namespace pickray::detail
