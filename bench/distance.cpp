// The nearest place of a prepared, still mesh.
#include "support/embree.hpp"

#include <algorithm>
#include <cmath>
#include <random>

namespace bench {
namespace {

/// Embree walks its tree and leaves the triangles to its caller. This goes by Voronoi regions, in float, which is the
/// usual way and the quickest for one triangle.
class PointPeer {
public:
    explicit PointPeer(const Model& model) : model_(model), embree_(model, Embree::Build::robust) {}

    [[nodiscard]] Answer closest(pr::Vec3 point) const {
        const Float3 at = narrow(point);
        RTCPointQuery query{at[0], at[1], at[2], 0, std::numeric_limits<float>::infinity()};
        RTCPointQueryContext context;
        rtcInitPointQueryContext(&context);
        Search search{model_};
        rtcPointQuery(embree_.scene(), &query, &context, visit, &search);
        return {query.radius, search.primitive, 0};
    }

private:
    struct Search {
        const Model& model;
        std::uint32_t primitive = 0;
    };

    /// `a` less `share` times `b`.
    static Float3 less(const Float3& a, const Float3& b, float share = 1) {
        return {a[0] - b[0] * share, a[1] - b[1] * share, a[2] - b[2] * share};
    }
    static float inner(const Float3& a, const Float3& b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }

    /// To `p` from the nearest place of the triangle between the origin, `u` and `v`.
    static Float3 gap_to(const Float3& p, const Float3& u, const Float3& v) {
        const float pu = inner(p, u);
        const float pv = inner(p, v);
        if (pu <= 0 && pv <= 0) return p;
        const float uu = inner(u, u);
        const float uv = inner(u, v);
        const float vv = inner(v, v);
        const float past_u = (pv - uv) - (pu - uu);
        const float past_v = (pu - uv) - (pv - vv);
        if (pu >= uu && past_u <= 0) return less(p, u);
        if (pv >= vv && past_v <= 0) return less(p, v);
        const float s = pu * vv - pv * uv;
        const float t = pv * uu - pu * uv;
        const float area = uu * vv - uv * uv;
        if (t <= 0 && pu >= 0 && pu <= uu) return less(p, u, pu / uu);
        if (s <= 0 && pv >= 0 && pv <= vv) return less(p, v, pv / vv);
        if (s + t >= area) return less(less(p, u), less(v, u), std::clamp(past_u / (past_u + past_v), 0.0F, 1.0F));
        return less(less(p, u, s / area), v, t / area);
    }

    static bool visit(RTCPointQueryFunctionArguments* arguments) {
        Search& search = *static_cast<Search*>(arguments->userPtr);
        RTCPointQuery& query = *arguments->query;
        const auto corner = [&](std::size_t k) -> const Float3& {
            return search.model.positions[search.model.indices[3 * std::size_t{arguments->primID} + k]];
        };
        const Float3& a = corner(0);
        const Float3 gap = gap_to(less({query.x, query.y, query.z}, a), less(corner(1), a), less(corner(2), a));
        const float squared = inner(gap, gap);
        if (!(squared < query.radius * query.radius)) return false;
        query.radius = std::sqrt(squared);
        search.primitive = arguments->primID;
        return true;
    }

    const Model& model_;
    Embree embree_;
};

/// Within a hundredth of the model's size of a vertex, or anywhere in its bounds.
std::vector<pr::Vec3> points_about(const Model& model, bool is_close, std::size_t count) {
    std::mt19937 engine(7);
    std::uniform_real_distribution<double> share(-0.5, 0.5);
    const pr::Box bounds = model.bounds();
    const pr::Vec3 size = bounds.size() * (is_close ? 0.02 : 1);
    std::vector<pr::Vec3> points(count);
    for (pr::Vec3& point : points) {
        const Float3& vertex = model.positions[model.indices[engine() % model.indices.size()]];
        const pr::Vec3 center = is_close ? pr::Vec3{vertex[0], vertex[1], vertex[2]} : bounds.center();
        point = center + pr::Vec3{size.x * share(engine), size.y * share(engine), size.z * share(engine)};
    }
    return points;
}

template <class Find> double find_all(const std::vector<pr::Vec3>& points, std::vector<Answer>& answers, Find&& find) {
    answers.resize(points.size());
    return seconds_each(points, [&, next = answers.data()](pr::Vec3 point) mutable { *next++ = find(point); });
}

void closest_on(Report& report, const Model& model) {
    const PointPeer embree(model);
    for (const pr::Tuning tuning : {pr::Tuning::balanced, pr::Tuning::fast_queries}) {
        const pr::Scene scene = scene_of(model.desc(tuning));
        scene.prepare();
        const auto by_us = [&](pr::Vec3 point) {
            return answer_of(scene.closest(point, std::numeric_limits<double>::infinity()));
        };
        const auto by_peer = [&](pr::Vec3 point) { return embree.closest(point); };
        for (const bool is_close : {true, false}) {
            const std::vector<pr::Vec3> points = points_about(model, is_close, is_close ? 10'000 : 2'000);
            std::vector<Answer> ours;
            std::vector<Answer> peer;
            const Times times = race(
                5, [&] { return find_all(points, ours, by_us); }, [&] { return find_all(points, peer, by_peer); });
            const std::string name = std::string(is_close ? "near " : "in the bounds of ") + model.name +
                                     (tuning == pr::Tuning::balanced ? ", balanced" : ", fast_queries");
            compare(report, "points " + name, ours, peer, length(model.bounds().size()));
            report.within("The closest place to a point " + name, "Embree's point query, medium quality", times);
        }
    }
}

void distances(Report& report) {
    closest_on(report, globe(1'000'000));
    for (const Model& model : real_models()) closest_on(report, model);
}

const Section distance_section(65, "distance", distances);

} // namespace
} // namespace bench
