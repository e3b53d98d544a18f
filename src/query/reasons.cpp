#include "query/reasons.hpp"

#include "math/errors.hpp"
#include "query/proximity/proximity_query.hpp"

namespace pickray::detail {
namespace {

std::string object_text(const Hit& hit) {
    return text(hit.kind == HitKind::cap ? "the cap of " : "", "the object with user data ", hit.user_data);
}

std::string within_text(const Hit& own) {
    return text("The object is within the radius, with ", place_text(own), ", but ");
}

std::string winner_text(const Hit& picked) {
    return text(picked.kind == HitKind::cap ? "" : place_text(picked) + " of ", object_text(picked), " is picked");
}

const Object& owner_of(const FilterStage& filter, const Hit& hit) { return *filter.scene().find(hit.object); }

/// Whether `winner` is in front only by the two objects' biases.
bool wins_by_bias(const FilterStage& filter, const Hit& own, const Hit& winner) {
    return own.distance <= winner.distance &&
           owner_of(filter, own).style.depth_bias < owner_of(filter, winner).style.depth_bias;
}

std::string biases_text(const FilterStage& filter, const Hit& own, const Hit& winner) {
    return text("that has a depth bias of ", owner_of(filter, winner).style.depth_bias, ", and this object one of ",
                owner_of(filter, own).style.depth_bias);
}

/// As the radius queries rank it.
double gap_from_cursor(const FilterStage& filter, const Hit& hit) {
    return quantized(std::max(hit.pixel_distance - filter.half_width(owner_of(filter, hit)), 0.0));
}

} // namespace

std::string place_text(const Hit& hit) {
    if (hit.kind == HitKind::cap) return text("its cap at ", hit.position);
    const char* const name = hit.kind == HitKind::point ? "point " : hit.kind == HitKind::line ? "line " : "triangle ";
    return text(hit.vertex_count == 0 ? "its surface" : text(name, hit.primitive), " at ", hit.position);
}

std::string pixels_text(double pixels) {
    const double rounded = pixels < 0.01 ? pixels : std::round(pixels * 100) / 100;
    return text(rounded, rounded == 1 ? " pixel" : " pixels");
}

std::string instead_text(const Hit& picked) { return text(" Instead, ", winner_text(picked), "."); }

Explanation explain_cover(const FilterStage& filter, const Hit& own, const Hit& front, bool is_under_cursor) {
    const int overlay = owner_of(filter, own).style.overlay;
    const int front_overlay = owner_of(filter, front).style.overlay;
    const double gap = own.distance - front.distance;
    Explanation result{front.kind == HitKind::cap ? Reason::capped : Reason::occluded,
                       is_under_cursor ? "The object is under the cursor, but " : within_text(own) + "that is ", own,
                       front};
    if (front_overlay > overlay) {
        result.reason = Reason::under_overlay;
        result.message += text("in overlay ", overlay, ", and ", object_text(front), " is drawn over it in overlay ",
                               front_overlay, ".");
    } else if (wins_by_bias(filter, own, front)) {
        result.reason = Reason::depth_biased;
        result.message +=
            text("hidden by ", object_text(front), ", which is ", gap < 0 ? text(-gap, " farther") : "as far",
                 " away: ", biases_text(filter, own, front), ".");
    } else if (gap > 0) {
        result.message += text(gap, " behind ", object_text(front),
                               is_under_cursor ? text(", which is hit at ", front.position) : "", ".");
    } else {
        result.message += text("exactly as far away as ", object_text(front), ", which has the lower id.");
    }
    if (filter.is_occluder(owner_of(filter, front))) {
        result.reason = Reason::blocked;
        result.message +=
            " The filter leaves that object out, but it is on an occluder layer and so still hides things.";
    }
    return result;
}

Explanation explain_rank(const FilterStage& filter, const Hit& own, const Hit& picked, Prefer prefer) {
    const auto since = [&](Reason reason, const std::string& cause) {
        return Explanation{reason,
                           text(within_text(own), "it is outranked: ", winner_text(picked), ", since ", cause, "."),
                           own, picked};
    };
    const auto class_of = [](const Hit& hit) { return hit.kind == HitKind::cap ? HitKind::surface : hit.kind; };
    const Depth depth = filter.rank_of(own).depth;
    const Depth picked_depth = filter.rank_of(picked).depth;
    if (picked_depth.overlay > depth.overlay)
        return since(Reason::under_overlay,
                     text("overlay ", picked_depth.overlay, " comes before overlay ", depth.overlay));
    if (prefer == Prefer::kind && class_of(picked) != class_of(own))
        return since(Reason::occluded, "points come before lines, and lines before surfaces");
    if (prefer == Prefer::kind && gap_from_cursor(filter, picked) != gap_from_cursor(filter, own))
        return since(Reason::occluded, "it is nearer the cursor");
    if (picked_depth < depth && wins_by_bias(filter, own, picked))
        return since(Reason::depth_biased, biases_text(filter, own, picked));
    if (prefer == Prefer::front) {
        return since(Reason::occluded, picked_depth < depth
                                           ? "it is nearer the camera"
                                           : "the two are as far away, within rounding and the tolerance's bias");
    }
    return since(Reason::occluded, picked_depth < depth ? "it is as near the cursor, and nearer the camera"
                                                        : "it is exactly as near, and has the lower id");
}

} // namespace pickray::detail

namespace pickray {

const char* to_string(HitKind kind) {
    switch (kind) {
    case HitKind::surface: return "surface";
    case HitKind::line: return "line";
    case HitKind::point: return "point";
    case HitKind::vertex: return "vertex";
    case HitKind::edge: return "edge";
    case HitKind::midpoint: return "midpoint";
    case HitKind::cap: return "cap";
    case HitKind::intersection: return "intersection";
    }
    return "unknown";
}

const char* to_string(Reason reason) {
    switch (reason) {
    case Reason::picked: return "picked";
    case Reason::hidden: return "hidden";
    case Reason::wrong_layer: return "wrong_layer";
    case Reason::object_rejected: return "object_rejected";
    case Reason::outside_viewport: return "outside_viewport";
    case Reason::before_near_plane: return "before_near_plane";
    case Reason::past_far_plane: return "past_far_plane";
    case Reason::clipped: return "clipped";
    case Reason::back_face: return "back_face";
    case Reason::front_face: return "front_face";
    case Reason::cut_out: return "cut_out";
    case Reason::hit_rejected: return "hit_rejected";
    case Reason::occluded: return "occluded";
    case Reason::needs_radius: return "needs_radius";
    case Reason::missed: return "missed";
    case Reason::bad_tolerance: return "bad_tolerance";
    case Reason::under_overlay: return "under_overlay";
    case Reason::depth_biased: return "depth_biased";
    case Reason::blocked: return "blocked";
    case Reason::capped: return "capped";
    }
    return "unknown";
}

} // namespace pickray
