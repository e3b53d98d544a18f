#include "oracle/nearby.hpp"

#include "oracle/surroundings.hpp"
#include "oracle/verdict.hpp"
#include "oracle/view.hpp"

#include <set>

namespace oracle {

namespace nearby {

namespace {

using pr::HitKind;

// Goes through the overlays and the kinds in their order, down to those of the answer.
class Judge {
public:
    Judge(const Question& question, bool is_snap, const std::optional<pr::Hit>& answer, pr::ObjectId only = {})
        : around_(question, is_snap, only), q_(question), answer_(answer) {}

    // `order` has the kinds that may be given, the preferred first. A surface stands for all that a plain pick gives.
    [[nodiscard]] std::string judge(const std::vector<HitKind>& order) const {
        if (!in_viewport(q_.camera, q_.cursor)) return answer_ ? "a hit outside the viewport" : "";
        std::string fault = answer_ ? judge_answer(order) : "";
        std::set<int, std::greater<>> overlays;
        for (const Object* object : around_.objects()) overlays.insert(object->desc.style.overlay);
        for (const int overlay : overlays) {
            if (!fault.empty()) break;
            const bool has_answer = answer_ && owner().desc.style.overlay == overlay;
            fault = judge_overlay(order, overlay, has_answer);
            if (has_answer) break;
        }
        return fault.empty() || !answer_
                   ? fault
                   : fault + "; the answer is " + pr::to_string(answer_->kind) + " " + text(*answer_) + ", " +
                         std::to_string(answer_->pixel_distance) + " pixels off";
    }

private:
    [[nodiscard]] const Object& owner() const { return *around_.find(answer_->object); }

    [[nodiscard]] HitKind answer_kind() const {
        const bool is_stroke = around_.is_snap() && (answer_->kind == HitKind::point || answer_->kind == HitKind::line);
        return is_stroke || answer_->kind == HitKind::cap ? HitKind::surface : answer_->kind;
    }

    [[nodiscard]] bool is_plain_pick() const {
        return answer_kind() == HitKind::surface && (around_.is_snap() || answer_->pixel_distance == 0);
    }

    [[nodiscard]] std::string judge_answer(const std::vector<HitKind>& order) const {
        if (std::find(order.begin(), order.end(), answer_kind()) == order.end()) return "the wrong kind";
        if (is_plain_pick()) {
            std::string fault = judge_nearest(around_.crossings_at(q_.cursor), answer_);
            // The bias shows what is just behind an occluder or a stroke.
            if (fault.empty() || around_.is_snap() || q_.options.bias == 0) return fault;
        }
        std::string fault = judge_place(around_, *answer_);
        return fault.empty() && around_.prefers_front() ? find_nearer_place(around_, *answer_) : fault;
    }

    [[nodiscard]] std::string judge_overlay(const std::vector<HitKind>& order, int overlay, bool has_answer) const {
        const bool across_kinds = around_.prefers_front() && !around_.is_snap();
        for (const HitKind kind : order) {
            const bool is_last = has_answer && !across_kinds && answer_kind() == kind;
            Bar bar{overlay, q_.options.radius};
            if (is_last && !around_.prefers_front()) {
                bar.pixels = std::max(answer_->pixel_distance - around_.rim_of(owner()), 0.0);
            } else if (is_last || (has_answer && across_kinds)) {
                bar.depth = answer_->distance - owner().desc.style.depth_bias;
                // A surface must be in front of a point or line by enough to hide it.
                if (kind == HitKind::surface && answer_kind() != kind) bar.depth -= q_.options.bias + most_rounding();
            }
            std::string fault = is_last && is_plain_pick() && around_.is_snap() ? "" : judge_kind(kind, bar, is_last);
            if (!fault.empty() || is_last) return fault;
        }
        return "";
    }

    [[nodiscard]] double most_rounding() const {
        double size = 0;
        for (const Object* object : around_.objects()) {
            const std::uint32_t count = object->geometry() ? object->geometry()->primitive_count() : 1;
            for (std::uint32_t i = 0; i < count; ++i) size = std::max(size, size_of(*object, i));
        }
        return 32 * float_step * size;
    }

    [[nodiscard]] std::string judge_kind(HitKind kind, const Bar& bar, bool is_answers) const {
        // What a plain pick surely gives is no distance from the cursor.
        const std::vector<Crossing> under = around_.crossings_at(q_.cursor);
        if (const Crossing* front = sure_front(under); front && front->overlay == bar.overlay) {
            const HitKind its =
                around_.is_snap() || front->hit.kind == HitKind::cap ? HitKind::surface : front->hit.kind;
            const bool is_tied = is_answers && bar.pixels == 0;
            const double depth = is_tied ? answer_->distance - owner().desc.style.depth_bias : bar.depth;
            if (its == kind && front->depth() + 2 * front->depth_slack() < depth)
                return "something better is under the cursor: " + text(front->hit);
        }
        if (kind != HitKind::surface) return find_rival(around_, kind, bar);
        if (around_.is_snap()) return "";

        // Rays find what the sides of triangles do not: round shapes, caps, and the rims that planes and alpha make.
        for (int i = 0; i < 120 && bar.depth == infinity; ++i) {
            const double pixels = i < 60 ? bar.pixels - 0.001 : bar.pixels * (i - 59) / 61;
            const pr::Vec2 cursor = q_.cursor + pr::Vec2{std::cos(2.4 * i), std::sin(2.4 * i)} * pixels;
            if (pixels > 0 && (surely_covers(cursor, bar.overlay, false) ||
                               (pixels < bar.pixels - 1 && covers_around(cursor, bar.overlay)))) {
                return "a surface is " + std::to_string(pixels) + " pixels off";
            }
        }
        return find_rival(around_, kind, bar);
    }

    // The first that is sure, unless an occluder or something of another kind or overlay may be drawn over it.
    [[nodiscard]] static const Crossing* sure_front(const std::vector<Crossing>& all) {
        const auto front = std::find_if(all.begin(), all.end(), [](const Crossing& c) { return c.sure; });
        if (front == all.end()) return nullptr;
        const bool is_alone = std::all_of(all.begin(), all.end(), [&](const Crossing& other) {
            return surely_before(*front, other) ||
                   (!other.occluder && other.hit.kind == front->hit.kind && other.overlay == front->overlay);
        });
        return is_alone ? &*front : nullptr;
    }

    // Whether a clip plane surely passes through an object. Only then are its caps looked for beside the cursor.
    [[nodiscard]] static bool is_cut(const Object& object, const pr::Hit& cap) {
        return !object.geometry() || std::any_of(object.vertices.begin(), object.vertices.end(), [&](Point vertex) {
            return inner(cap.normal, vertex - cap.position) > 0;
        });
    }

    // The borders of cut-outs, caps and what is hidden are sampled.
    [[nodiscard]] bool surely_covers(pr::Vec2 cursor, int overlay, bool sampled_counts) const {
        const std::vector<Crossing> all = around_.crossings_at(cursor);
        const Crossing* const front = sure_front(all);
        if (!front || front->overlay != overlay || front->hit.kind == HitKind::point ||
            front->hit.kind == HitKind::line)
            return false;
        const Object& object = *around_.find(front->hit.object);
        if (front->hit.kind == HitKind::cap) return sampled_counts && is_cut(object, front->hit);
        return sampled_counts || (q_.filter.occluder_layers == 0 && !around_.prefers_front() &&
                                  (!object.geometry() || object.geometry()->masks.empty()));
    }

    [[nodiscard]] bool covers_around(pr::Vec2 cursor, int overlay) const {
        for (int i = 0; i < 49; ++i) {
            const int row = i / 7;
            if (!surely_covers({cursor.x + (i % 7 - 3) / 5.0, cursor.y + (row - 3) / 5.0}, overlay, true)) return false;
        }
        return true;
    }

    Surroundings around_;
    const Question& q_;
    std::optional<pr::Hit> answer_;
};

std::vector<HitKind> picking_order() { return {HitKind::point, HitKind::line, HitKind::surface}; }

} // namespace

} // namespace nearby

std::string judge_pick_within(const Question& question, const std::optional<pr::Hit>& answer) {
    return nearby::Judge(question, false, answer).judge(nearby::picking_order());
}

std::string judge_pick_all_within(const Question& question, const std::vector<pr::Hit>& answer) {
    const auto rank = [&](const pr::Hit& hit) {
        const pr::DrawStyle& style = question.world.object(hit.object).desc.style;
        return std::pair(-static_cast<double>(style.overlay), hit.distance - style.depth_bias);
    };
    if (!std::is_sorted(answer.begin(), answer.end(),
                        [&](const pr::Hit& a, const pr::Hit& b) { return rank(a) < rank(b); }))
        return "out of order";
    for (const Object& object : question.world.objects()) {
        std::optional<pr::Hit> own;
        for (const pr::Hit& hit : answer) {
            if (hit.object != object.id) continue;
            if (own || !object.seen_by(question.filter)) return "one hit too many: " + text(hit);
            own = hit;
        }
        std::string fault = object.seen_by(question.filter)
                                ? nearby::Judge(question, false, own, object.id).judge(nearby::picking_order())
                                : "";
        if (!fault.empty()) return fault;
    }
    return "";
}

std::string judge_snap(const Question& question, const std::optional<pr::Hit>& answer) {
    const pr::SnapOptions& options = question.options;
    std::vector<pr::HitKind> order;
    if (options.vertices) order.push_back(pr::HitKind::vertex);
    if (options.intersections) order.push_back(pr::HitKind::intersection);
    if (options.midpoints) order.push_back(pr::HitKind::midpoint);
    if (options.edges) order.push_back(pr::HitKind::edge);
    if (options.surfaces) order.push_back(pr::HitKind::surface);
    return nearby::Judge(question, true, answer).judge(order);
}

} // namespace oracle
