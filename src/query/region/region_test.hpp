#pragma once

#include "bvh/kernels.hpp"
#include "math/polygon.hpp"
#include "query/filter/broad_phase.hpp"
#include "query/filter/cancellation.hpp"
#include "query/region/elements.hpp"
#include "query/region/kernels.hpp"
#include "query/region/selected_primitives.hpp"

#include <pickray/region.hpp>

#include <span>
#include <vector>

namespace pickray::detail {

/// One selection's camera, region and filter.
struct RegionQuery {
    RegionQuery(const Camera& view, const Region& region, const FilterStage& limits, Cancellation& caller);
    RegionQuery(const RegionQuery&) = delete;
    RegionQuery& operator=(const RegionQuery&) = delete;

    /// The origin and direction of the camera's ray at the cursor over a point, or else at the viewport's centre.
    [[nodiscard]] Ray ray_to(Vec3 point) const;

    /// A plane's value at the eye. Without perspective, its slope towards the viewer.
    [[nodiscard]] double at_eye(const Plane& plane) const;

    /// Calls `action` with the scene's leaf of each object that may be drawn in `rect`, whatever the filter says, until
    /// it returns true. Tells whether it did.
    template <class Action> bool any_object_in(const Rect& rect, Action action) const {
        const std::array<Plane, 6> frustum = screen.frustum(rect);
        // A cap may be that of a face past the far plane.
        const std::span<const Plane> planes = std::span(frustum).first(cap_planes.empty() ? 6 : 5);
        const auto any_under = [&](const auto& self, const ObjectTree& tree, Ref ref) -> bool {
            if (cancellation.poll()) return false;
            if (ref & leaf_bit) return action(tree.leaf_of(ref));
            const DynamicTree::Node& node = tree.boxes().node(ref);
            for (std::uint32_t lane = 0; lane < node.count; ++lane) {
                if (may_touch(filter.drawn_bounds(tree, node.box(lane)), planes) &&
                    self(self, tree, node.children[lane]))
                    return true;
            }
            return false;
        };
        return !filter.for_each_tree(
            [&](const ObjectTree& tree) { return !any_under(any_under, tree, tree.boxes().root()); });
    }

    const Camera& camera;
    const FilterStage& filter;
    Cancellation& cancellation;
    Projection screen;
    RegionArea area;
    RegionAreaF outline;

    double pixel;                 ///< The size of one, in cursor units.
    Rect surroundings;            ///< The area's bounds, and the pixels whose centres are in them.
    std::array<Plane, 6> around;  ///< The frustum of the surroundings.
    std::array<Plane, 6> visible; ///< The frustum of the viewport.
    Ray central_ray;
    std::vector<const Plane*> cap_planes; ///< The clip planes whose caps face the eye.
};

inline const InstructionSet& instruction_set_of(const Object& object) {
    return object.bvh() ? object.bvh()->instruction_set() : best_instruction_set();
}

/// An object in a `RegionQuery`. This is what decides, in double, how a polygon of the object's space lies to the
/// region. A polygon is convex, and may be a segment or a point. Those have the width of the object's style.
class RegionTest {
public:
    explicit RegionTest(const RegionQuery& query) : query_(query) {}

    /// Turns to another object, with the same memory.
    void set_object(const Object& object);

    [[nodiscard]] bool is_set_to(const Object& object) const { return object_ == &object; }

    [[nodiscard]] const RegionQuery& query() const { return query_; }
    [[nodiscard]] const Object& object() const {
        PICKRAY_ASSERT(object_);
        return *object_;
    }
    [[nodiscard]] const RegionKernels& kernels() const { return instruction_set_of(*object_).region; }
    [[nodiscard]] const LocalFrustum& frustum() const { return frustum_; }
    [[nodiscard]] const Projection& screen() const { return screen_; }

    /// The query's, with room for the object's width. The frustum is in world space.
    [[nodiscard]] const RegionAreaF& outline() const { return half_width_ > 0 ? *wide_outline_ : query_.outline; }
    [[nodiscard]] std::span<const Plane> around() const { return half_width_ > 0 ? wide_around_ : query_.around; }

    // These are in the object's space, and moved out by their rounding, so that they keep whatever a ray can hit.
    [[nodiscard]] std::span<const Plane> planes() const { return planes_; }
    [[nodiscard]] std::span<const Plane> clip_planes() const { return planes().first(planes_.size() - 6); }
    [[nodiscard]] std::span<const Plane> view_planes() const { return planes().last(6); }

    /// What is sure of the whole object from its bounds, in the first lane.
    [[nodiscard]] Containment containment(const RegionAreaF& outline, ScreenRects& rects) const;

    /// What some world-space planes and the clip planes keep of a mesh.
    [[nodiscard]] ConvexVolume volume_within(std::span<const Plane> sides) const;

    [[nodiscard]] Vec2 cursor_at(Vec3 point) const { return detail::project(screen_, point); }

    /// The cursors over those of `corners` that have one. They last until the next call.
    std::span<const Vec2> project(std::span<const Vec3> corners);

    /// Whether some of what the planes leave is in the region.
    bool touches(std::span<const Vec3> polygon);

    /// Whether all that the clip planes leave, if anything, is in the region.
    bool is_contained(std::span<const Vec3> polygon);

private:
    void widen();

    const RegionQuery& query_;
    const Object* object_ = nullptr;
    Projection screen_;
    LocalFrustum frustum_;
    std::vector<Plane> planes_;
    std::vector<Vec2> cursors_;

    double half_width_ = 0;
    double clearance_ = 0; ///< That of `wide_outline_`.
    std::optional<RegionAreaF> wide_outline_;
    std::array<Plane, 6> wide_around_;
};

inline Polygon clipped(std::span<const Vec3> corners, std::span<const Plane> planes) {
    Polygon polygon(corners);
    polygon.cut(planes);
    return polygon;
}

/// In float, and no larger than one on an object of this extent.
inline BoundedPlaneF at_unit_size(const BoundedPlane& plane, double extent) {
    return plane.to_float(1 / (plane.size(extent) + 1e-300));
}

/// The most that a step of length one moves a point of the viewport along either axis, times its w.
double max_screen_rate(const Projection& screen);

/// Whether every point is at least `margin` inside every plane.
bool is_within(std::span<const Vec3> points, std::span<const Plane> planes, double margin = 0);

/// The weights of a primitive's centroid.
Vec3 centroid_weights(Topology topology);

/// The point of a primitive with those weights.
Vec3 point_on(const Primitive& primitive, Vec3 weights);

/// For a shape without a BVH: `touches`, and the opposite of `is_contained`, of its whole surface. A curved one is
/// followed to within a ten-thousandth of a cursor unit.
enum class Question { touches, escapes };
bool test_surface(RegionTest& region, Question question);

inline SelectedPrimitives nothing_selected(const Object& object, const SelectOptions& options) {
    return {object.shape->traits.primitive_count, options.primitives || lists_elements(options)};
}

inline void report(const Object& object, const SelectedPrimitives& selected, std::vector<Selected>& selection) {
    if (selected.any()) selection.push_back({object.id, object.user_data, selected.list()});
}

/// Whether the filter's callback, if there is one, takes a mesh's primitive as a hit at its centroid.
bool is_offered(const RegionTest& region, const Primitive& primitive);

/// What the region selects of an object when it sees through things, whatever `options.visible_only` says.
SelectedPrimitives select_in_object(RegionTest& region, const SelectOptions& options);

} // namespace pickray::detail
