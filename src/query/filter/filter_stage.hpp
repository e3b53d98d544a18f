#pragma once

#include "scene/scene_data.hpp"
#include "simd/masked_traps.hpp"

#include <pickray/explanation.hpp>
#include <pickray/filter.hpp>

#include <span>

namespace pickray::detail {

/// Groups of the rules for hits, for a query that has applied the others in its own way or must leave them out.
enum Rules : unsigned { clip_rules = 1, material_rules = 2, callback_rules = 4, all_rules = 7 };

/// The one stage that decides what a query sees: visibility, layers, clip planes, culling, alpha and the callbacks.
/// Nothing else reads those rules. `Reason::picked` stands for passing. While it lasts, the scene may not change.
class FilterStage {
public:
    FilterStage(const SceneData& scene, const Filter& filter) : scene_(scene), filter_(filter) {
        scene_.count_queries(1);
    }
    FilterStage(const FilterStage&) = delete;
    FilterStage& operator=(const FilterStage&) = delete;
    ~FilterStage() { scene_.count_queries(-1); }

    [[nodiscard]] const SceneData& scene() const { return scene_; }

    [[nodiscard]] Reason test(const Object& object) const {
        if (!object.visible) return Reason::hidden;
        if ((object.layers & filter_.layers) == 0) return Reason::wrong_layer;
        if (filter_.accept_object && !filter_.accept_object(object.id, object.user_data))
            return Reason::object_rejected;
        return Reason::picked;
    }

    /// On an object that passes. The material's rules need the hit as its shape made it.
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

    MaskedTraps traps_;
    const SceneData& scene_;
    const Filter& filter_;
};

} // namespace pickray::detail
