#include "query/region/region_test.hpp"

// Planes can cut a surface into pieces whose outlines are neither convex nor simple. So a curved surface is not given
// an outline: it is covered with flat patches that each lie within a known distance of it, and only the patches that
// leave the question open are split.
namespace pickray::detail {
namespace {

class PatchTest final : public PatchQuery {
public:
    PatchTest(RegionTest& region, Question question)
        : region_(region), question_(question), screen_rate_(max_screen_rate(region.screen())) {}

    bool test(std::span<const Vec3> polygon) override {
        return question_ == Question::touches ? region_.touches(polygon) : !region_.is_contained(polygon);
    }

    std::optional<bool> test_curved(std::span<const Vec3> flat, double sag, double radius) override {
        const std::optional<double> margin = screen_margin(flat, sag * radius);
        if (!margin) return false;
        if ((sag < 0x1p-24 && *margin < 1e-4) || sag < 0x1p-50) {
            return question_ == Question::touches || test(flat);
        }
        // Only an outline that runs along the shape's own, or twice across it, leaves so many open. Settle for less.
        splits_ += 1;
        if (splits_ > 2048 && sag < 0x1p-52 * splits_ * splits_ * splits_) return test(flat);
        return std::nullopt;
    }

private:
    /// Nothing if the answer is no for all that lies within `distance` of `flat`. Otherwise how far from `flat` that
    /// may be in the window.
    std::optional<double> screen_margin(std::span<const Vec3> flat, double distance) {
        expanded_.clear();
        for (const Plane& plane : question_ == Question::touches ? region_.planes() : region_.clip_planes()) {
            expanded_.push_back({plane.normal, plane.offset + distance * length(plane.normal)});
        }
        const Polygon cut = clipped(flat, expanded_);
        const std::span<const Vec3> left = cut.corners();
        if (left.empty()) return std::nullopt;
        double lowest_w = infinity;
        for (const Vec3 corner : left) lowest_w = std::min(lowest_w, evaluate(region_.screen().w, corner));
        if (!(lowest_w > 0)) return infinity;

        const double margin = distance * screen_rate_ / lowest_w;
        const RegionArea& area = region_.query().area;
        const ConvexPolygon seen = region_.project(left);
        const bool open = question_ == Question::touches
                              ? area.touches(seen, margin)
                              : !is_within(left, region_.view_planes(), distance) || area.outline_meets(seen, margin) ||
                                    !area.contains(seen.front());
        return open ? std::optional(margin) : std::nullopt;
    }

    RegionTest& region_;
    Question question_;
    double screen_rate_;
    double splits_ = 0;
    std::vector<Plane> expanded_;
};

} // namespace

bool test_surface(RegionTest& region, Question question) {
    PICKRAY_ASSERT(!region.object().bvh());
    PatchTest query(region, question);
    return region.object().shape->any_patch(query);
}

} // namespace pickray::detail
