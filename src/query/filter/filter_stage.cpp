#include "query/filter/filter_stage.hpp"

#include "math/errors.hpp"

#include <charconv>

namespace pickray::detail {
namespace {

std::string mask_text(std::uint64_t mask) {
    std::array<char, 16> digits{};
    return "0x" + std::string(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), mask, 16).ptr);
}

} // namespace

std::optional<Object> FilterStage::place(const Object& stored) const {
    PICKRAY_ASSERT(follows_camera(stored.style) && scene_.find(stored.id) == &stored);
    const std::optional<Affine> transform = camera_ ? frame().place(stored.transform, stored.style) : std::nullopt;
    if (!transform) return std::nullopt;
    // It borrows the shape, since threads that share a scene would contend for its count.
    std::optional<Object> object = Object{.id = stored.id,
                                          .user_data = stored.user_data,
                                          .layers = stored.layers,
                                          .cull = stored.cull,
                                          .visible = stored.visible,
                                          .is_styled = true,
                                          .shape = SharedShape(SharedShape(), stored.shape.get()),
                                          .transform = *transform,
                                          .alpha_factor = stored.alpha_factor,
                                          .style = stored.style};
    object->follow_transform();
    const double extent = object->is_empty() ? 0 : object->extent();
    if (!(object->to_local.forward_scale * std::max(extent, 1.0) + max_norm(object->to_world.offset) <=
          4 * max_world_coordinate)) {
        object.reset();
    }
    return object;
}

const Object* FilterStage::keep_placed(const Object& stored) const {
    if (!placed_) placed_ = std::make_unique<std::unordered_map<ObjectId, Object>>();
    if (const auto known = placed_->find(stored.id); known != placed_->end()) return &known->second;
    std::optional<Object> object = place(stored);
    return object ? &placed_->emplace(stored.id, *std::move(object)).first->second : nullptr;
}

const Plane* FilterStage::clipping_plane(Vec3 point) const {
    for (const Plane& plane : filter_.clip_planes) {
        if (!is_size(evaluate(plane, point))) return &plane;
    }
    return nullptr;
}

bool FilterStage::is_cut_out(const Object& object, const Hit& hit) {
    const std::optional<Shape::Alpha> alpha = object.shape->alpha_at(object, hit);
    return alpha && alpha->value < alpha->cutoff;
}

Explanation FilterStage::explain(const Object& object, Reason reason) const {
    if (reason == Reason::hidden) return {reason, "The object is hidden: it is set to be not visible."};
    if (reason == Reason::wrong_layer && object.layers == 0) {
        return {reason, "The object is on no layer, so it is not selectable by any query."};
    }
    if (reason == Reason::wrong_layer) {
        return {reason, text("The object's layers, ", mask_text(object.layers), ", share no bit with the filter's, ",
                             mask_text(filter_.layers), ".")};
    }
    return {reason, text("The filter's accept_object rejects the object, whose user data is ", object.user_data, ".")};
}

std::optional<Explanation> FilterStage::explain_bad_plane() const {
    for (std::size_t i = 0; i < clip_planes().size(); ++i) {
        if (is_finite(clip_planes()[i])) continue;
        return Explanation{Reason::clipped,
                           text("Nothing can be hit: clip plane ", i, " is not finite, and keeps nothing.")};
    }
    return std::nullopt;
}

Explanation FilterStage::explain(const Object& object, const Hit& hit) const {
    const Reason reason = test(object, hit);
    if (reason == Reason::back_face) return {reason, "sees its back, and the object culls back faces.", hit};
    if (reason == Reason::front_face) return {reason, "sees its front, and the object culls front faces.", hit};
    if (reason == Reason::clipped) {
        const Plane& plane = *clipping_plane(hit.position);
        const std::string name = text("clip plane ", &plane - filter_.clip_planes.data());
        return {reason, text(name, " removes it: a x + b y + c z + d is ", evaluate(plane, hit.position), " there."),
                hit};
    }
    if (reason == Reason::cut_out) {
        const Shape::Alpha alpha = *object.shape->alpha_at(object, hit);
        return {reason,
                text("it is cut out there: alpha ", alpha.value, " is under ", alpha.cutoff, "."),
                hit,
                {},
                alpha.value};
    }
    // Also if the callback has changed its mind since the pick.
    return {Reason::hit_rejected, "the filter's accept_hit rejects that hit.", hit};
}

} // namespace pickray::detail
