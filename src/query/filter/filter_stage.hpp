#pragma once

#include "query/filter/depth.hpp"
#include "scene/scene_data.hpp"
#include "simd/masked_traps.hpp"
#include "view/view_frame.hpp"

#include <pickray/explanation.hpp>
#include <pickray/filter.hpp>

#include <memory>
#include <optional>
#include <span>
#include <unordered_map>
#include <utility>

namespace pickray::detail {

/// Groups of the rules for hits, for a query that has applied the others in its own way or must leave them out.
enum Rules : unsigned { clip_rules = 1, material_rules = 2, callback_rules = 4, all_rules = 7 };

/// The one stage that decides what a query sees: visibility, layers, clip planes, culling, alpha and the callbacks, and
/// what a camera makes of styles. Nothing else reads those rules. `Reason::picked` stands for passing. While it lasts,
/// the scene may not change.
class FilterStage {
public:
    /// For a query in world space, where what follows the camera is absent and no other style counts.
    FilterStage(const SceneData& scene, const Filter& filter) : scene_(scene), filter_(filter) {
        scene_.count_queries(1);
    }
    FilterStage(const SceneData& scene, const Filter& filter, const Camera& camera)
        : scene_(scene), filter_(filter), camera_(&camera) {
        scene_.count_queries(1);
    }
    FilterStage(const FilterStage&) = delete;
    FilterStage& operator=(const FilterStage&) = delete;
    ~FilterStage() { scene_.count_queries(-1); }

    [[nodiscard]] const SceneData& scene() const { return scene_; }

    /// Whether styles, occluders and caps all play no part.
    [[nodiscard]] bool is_plain() const { return !scene_.has_styles() && !has_occluders() && !has_caps(); }

    // Where things are drawn

    [[nodiscard]] bool has_camera() const { return camera_ != nullptr; }
    [[nodiscard]] const Camera& camera() const {
        PICKRAY_ASSERT(camera_);
        return *camera_;
    }
    [[nodiscard]] const ViewFrame& frame() const { return frame_ ? *frame_ : frame_.emplace(camera()); }

    /// Calls `action(tree)` for each that the query can see, until it returns false. The plain one is the last.
    template <class Action> bool for_each_tree(Action&& action) const {
        for (const auto& tree : scene_.styled_trees()) {
            if ((camera_ || !tree->kind().follows_camera) && !action(std::as_const(*tree))) return false;
        }
        return action(scene_.plain_tree());
    }

    /// By how much a tree's boxes grow for each unit of w.
    [[nodiscard]] double spread_of(const ObjectTree& tree) const {
        return camera_ && tree.pixel_reach() + tree.half_width() > 0
                   ? frame().spread(tree.pixel_reach(), tree.half_width())
                   : 0;
    }

    /// All that is drawn of the objects under one of a tree's boxes lies in this.
    [[nodiscard]] Box drawn_bounds(const ObjectTree& tree, const Box& box) const {
        const double spread = spread_of(tree);
        return spread > 0 ? frame().grown(box, spread) : box;
    }

    /// One of the scene's objects as it is drawn, which lasts as long as this stage. Null if it has no place.
    [[nodiscard]] const Object* placed(const Object& stored) const {
        return stored.is_styled && follows_camera(stored.style) ? keep_placed(stored) : &stored;
    }
    [[nodiscard]] const Object* find(ObjectId id) const {
        const Object* const stored = scene_.find(id);
        return stored ? placed(*stored) : nullptr;
    }

    /// The same for an object that follows the camera, without keeping it.
    [[nodiscard]] std::optional<Object> place(const Object& stored) const;

    // What is drawn over what

    /// As far as it counts.
    [[nodiscard]] const DrawStyle& style_of(const Object& object) const {
        return object.is_styled && camera_ ? object.style : no_style;
    }
    /// In cursor units. Above zero only for points and lines that are drawn things.
    [[nodiscard]] double half_width(const Object& object) const {
        return half_width_of(*object.shape, style_of(object));
    }
    [[nodiscard]] Depth depth_of(const Object& object, double distance) const {
        return object.is_styled && camera_ ? Depth::of(object.style, distance) : Depth{0, distance};
    }
    [[nodiscard]] Rank rank_of(const Object& object, const Hit& hit) const {
        return {depth_of(object, hit.distance), hit.object, hit.distance, hit.primitive};
    }
    [[nodiscard]] Rank rank_of(const Hit& hit) const {
        if (!scene_.has_styles()) return {{0, hit.distance}, hit.object, hit.distance, hit.primitive};
        return rank_of(*scene_.find(hit.object), hit);
    }
    [[nodiscard]] bool comes_before(const Hit& a, const Hit& b) const { return rank_of(a) < rank_of(b); }

    // What is there

    [[nodiscard]] bool has_occluders() const { return filter_.occluder_layers != 0; }
    [[nodiscard]] bool has_caps() const { return filter_.caps && !filter_.clip_planes.empty(); }

    /// Whether it passes, or else is an occluder.
    [[nodiscard]] PICKRAY_INLINE bool is_drawn(const Object& object) const {
        return (object.layers & filter_.occluder_layers) != 0 ? object.visible : test(object) == Reason::picked;
    }
    /// Whether an object that is drawn only hides others.
    [[nodiscard]] PICKRAY_INLINE bool is_occluder(const Object& object) const {
        return (object.layers & filter_.occluder_layers) != 0 && test(object) != Reason::picked;
    }

    [[nodiscard]] Reason test(const Object& object) const {
        if (!object.visible) return Reason::hidden;
        if ((object.layers & filter_.layers) == 0) return Reason::wrong_layer;
        if (filter_.accept_object && !filter_.accept_object(object.id, object.user_data))
            return Reason::object_rejected;
        return Reason::picked;
    }

    /// On an object that is drawn. The material's rules need the hit as its shape made it.
    [[nodiscard]] PICKRAY_INLINE Reason test(const Object& object, const Hit& hit, Rules rules = all_rules) const {
        PICKRAY_ASSERT(hit.object == object.id);
        if ((rules & clip_rules) && !clip_planes().empty() && clipping_plane(hit.position)) return Reason::clipped;
        if ((rules & material_rules) && hit.kind == HitKind::surface) {
            if (!draws(object, hit.front_face)) return hit.front_face ? Reason::front_face : Reason::back_face;
            if (object.shape->traits.has_cutouts && is_cut_out(object, hit)) return Reason::cut_out;
        }
        if ((rules & callback_rules) && has_hit_callback() && !filter_.accept_hit(hit)) return Reason::hit_rejected;
        return Reason::picked;
    }

    template <class... Arguments> [[nodiscard]] PICKRAY_INLINE bool passes(const Arguments&... arguments) const {
        return test(arguments...) == Reason::picked;
    }

    /// `test` in words, for what did not pass. For a hit, the message is the end of a sentence about its place.
    [[nodiscard]] Explanation explain(const Object& object, Reason reason) const;
    [[nodiscard]] Explanation explain(const Object& object, const Hit& hit) const;

    /// Names the first clip plane that is not finite, if there is one.
    [[nodiscard]] std::optional<Explanation> explain_bad_plane() const;

    // The same rules, for queries that settle whole areas at once.

    /// The clip rules, in world space. One that is not finite keeps nothing.
    [[nodiscard]] std::span<const Plane> clip_planes() const { return filter_.clip_planes; }

    [[nodiscard]] bool is_clipped(Vec3 point) const { return clipping_plane(point) != nullptr; }

    [[nodiscard]] static bool draws(const Object& object, bool front_face) {
        return object.cull != (front_face ? Cull::front : Cull::back);
    }

    /// The same object, with neither side culled.
    [[nodiscard]] static Object two_sided(Object object) {
        object.cull = Cull::none;
        return object;
    }

    /// Whether alpha leaves nothing of it.
    [[nodiscard]] static bool is_faded(const Object& object) {
        return object.shape->traits.has_cutouts && object.shape->is_faded(object);
    }

    [[nodiscard]] bool has_hit_callback() const { return static_cast<bool>(filter_.accept_hit); }

    /// Whether `clip_planes` and `draws` alone decide on its hits. Elsewhere a surface can only be sampled with `test`.
    [[nodiscard]] bool is_opaque(const Object& object) const {
        return !has_hit_callback() && !object.shape->traits.has_cutouts;
    }
    [[nodiscard]] bool is_opaque(const Object& object, std::uint32_t primitive) const {
        return is_opaque(object) || (!has_hit_callback() && !object.shape->is_cutout(primitive));
    }

private:
    /// The first that removes `point`, or null.
    [[nodiscard]] const Plane* clipping_plane(Vec3 point) const;
    [[nodiscard]] static bool is_cut_out(const Object& object, const Hit& hit);
    [[nodiscard]] const Object* keep_placed(const Object& stored) const;

    static constexpr DrawStyle no_style{};

    MaskedTraps traps_;
    const SceneData& scene_;
    const Filter& filter_;
    const Camera* camera_ = nullptr;
    // A query that meets no style makes neither.
    mutable std::optional<ViewFrame> frame_;
    mutable std::unique_ptr<std::unordered_map<ObjectId, Object>> placed_;
};

} // namespace pickray::detail
