#include "raster/compare.hpp"

#include "oracle/crossings.hpp"
#include "oracle/styles.hpp"
#include "oracle/view.hpp"

#include <numbers>
#include <sstream>
#include <unordered_map>

namespace raster {

namespace {

using oracle::infinity;
using oracle::Point;

// Rasterisers snap vertices, and samplers their coordinates, to this part of a pixel or texel.
constexpr double subpixel = 1.0 / 256;

struct Range {
    double low = infinity;
    double high = -infinity;

    void add(double value) {
        low = std::min(low, value);
        high = std::max(high, value);
    }
    [[nodiscard]] bool spans_zero() const { return low <= 0 && high >= 0; }
};

struct Pixel {
    const pr::Camera& camera;
    const pr::Filter& filter;
    pr::Vec2 cursor;
};

// What one triangle does within 1/256 of a pixel of a pixel's centre. A margin is negative where it is not drawn.
struct Fragment {
    std::array<Range, 3> sides; // Positive inside a triangle that is seen from the front.
    Range clip_margin;
    Range alpha_margin;
    Range depth; // From 0 to 1, as stored.
    double distance = infinity;
    pr::Cull cull = pr::Cull::none;

    [[nodiscard]] auto edges_crossed() const {
        return std::count_if(sides.begin(), sides.end(), [](const Range& side) { return side.spans_zero(); });
    }

    [[nodiscard]] bool may_be_drawn() const {
        const bool front = sides[0].high >= 0 && sides[1].high >= 0 && sides[2].high >= 0;
        const bool back = sides[0].low <= 0 && sides[1].low <= 0 && sides[2].low <= 0;
        const bool covers = (front && cull != pr::Cull::front) || (back && cull != pr::Cull::back);
        return covers && clip_margin.high >= 0 && alpha_margin.high >= 0;
    }
};

double stored_depth(const pr::Camera& camera, Point position) {
    const Point p = oracle::Affine::from(camera.view()).point(position);
    const pr::Mat4& m = camera.projection();
    const double depth = (m(2, 0) * p.x + m(2, 1) * p.y + m(2, 2) * p.z + m(2, 3)) /
                         (m(3, 0) * p.x + m(3, 1) * p.y + m(3, 2) * p.z + m(3, 3));
    const std::array<double, 2> ends = oracle::depth_values(camera.depth_range());
    return ends[0] + ends[1] == 0 ? (depth + 1) / 2 : depth;
}

void add_alpha(Range& margin, const oracle::Geometry& geometry, std::uint32_t triangle, Point weights) {
    for (const double x : {-subpixel, subpixel}) {
        for (const double y : {-subpixel, subpixel}) {
            for (const double level : {-2.0 / 255, 2.0 / 255}) {
                margin.add(geometry.alpha_margin(triangle, weights, {x, y}) + level);
            }
        }
    }
}

Fragment fragment_of(const oracle::Object& object, std::uint32_t triangle, const Pixel& pixel) {
    Fragment fragment{.cull = object.desc.cull};
    const double turn = oracle::Affine::from(object.desc.transform).determinant() < 0 ? 1 : -1;
    const std::array<Point, 3> corners{object.corner(triangle, 0), object.corner(triangle, 1),
                                       object.corner(triangle, 2)};
    constexpr int rim = 16;
    for (int i = 0; i <= rim; ++i) {
        const double angle = 2 * std::numbers::pi * i / rim;
        const double radius = i == rim ? 0 : subpixel / pixel.camera.options().pixel_scale;
        const pr::Ray ray = oracle::ray_at(
            pixel.camera, {pixel.cursor.x + radius * std::cos(angle), pixel.cursor.y + radius * std::sin(angle)});
        std::array<double, 3> sides{};
        for (std::size_t k = 0; k < 3; ++k) {
            const Point from = corners[(k + 1) % 3];
            sides[k] = turn * inner(ray.direction, outer(from - ray.origin, corners[(k + 2) % 3] - from));
            fragment.sides[k].add(sides[k]);
        }
        const Point weights = Point{sides[0], sides[1], sides[2]} * (1 / (sides[0] + sides[1] + sides[2]));
        const Point position = corners[0] * weights.x + corners[1] * weights.y + corners[2] * weights.z;
        if (!std::isfinite(norm(position))) continue;

        fragment.distance = inner(position - ray.origin, ray.direction);
        fragment.depth.add(stored_depth(pixel.camera, position));
        double margin = std::min(fragment.distance, ray.max_distance - fragment.distance);
        for (const pr::Plane& plane : pixel.filter.clip_planes) {
            margin = std::min(margin, inner(plane.normal, position) + plane.offset);
        }
        fragment.clip_margin.add(margin);
        add_alpha(fragment.alpha_margin, *object.geometry(), triangle, weights);
    }
    return fragment;
}

bool tied(const Range& a, const Range& b, DepthFormat format) {
    const double step = format == DepthFormat::fixed24 ? 0x1p-24 : oracle::float_step * std::max(a.high, b.high);
    return a.low - b.high <= 4 * step && b.low - a.high <= 4 * step;
}

// Both answers must be possible. Then one side left out the nearer, which needs a reason, or the two tie.
std::size_t Report::*account(std::array<Id, 2> answers, std::span<const oracle::Object> objects, const Pixel& pixel,
                             DepthFormat format) {
    std::vector<Fragment> fragments;
    for (const Id& id : answers) {
        if (id.object == 0) continue;
        if (id.object > objects.size()) return &Report::unexplained;
        const oracle::Object& object = objects[id.object - 1];
        const oracle::Geometry* geometry = object.geometry();
        if (!geometry || geometry->topology != pr::Topology::triangles || id.triangle >= geometry->primitive_count() ||
            !object.seen_by(pixel.filter)) {
            return &Report::unexplained;
        }
        fragments.push_back(fragment_of(object, id.triangle, pixel));
        if (!fragments.back().may_be_drawn()) return &Report::unexplained;
    }
    const Fragment& nearer =
        fragments.front().distance < fragments.back().distance ? fragments.front() : fragments.back();
    if (nearer.edges_crossed() > 0) return &Report::edges;
    if (nearer.clip_margin.spans_zero()) return &Report::clip_edges;
    if (nearer.alpha_margin.spans_zero()) return &Report::alpha_edges;
    if (fragments.size() == 2 && tied(fragments[0].depth, fragments[1].depth, format)) return &Report::depth_ties;
    return &Report::unexplained;
}

using Numbers = std::unordered_map<pr::ObjectId, std::uint32_t>;

Id id_of(const pr::Hit& hit, const Numbers& numbers) {
    return {numbers.at(hit.object), hit.kind == pr::HitKind::cap ? Id::cap : hit.primitive};
}

// A rasteriser gives all of a disc one depth across the screen, where a hit has the distance of the disc's centre.
double depth_doubt(const oracle::Crossing& crossing, const pr::Camera& camera) {
    return crossing.hit.pixel_distance * oracle::pixel_size_at(camera, crossing.hit.position).y +
           256 * oracle::float_step * crossing.hit.distance;
}

// With styles, occluders or caps: by the oracle, each answer must be in front somewhere within 1/256 of a pixel, or tie
// with what is. Where two caps meet, each is clipped by the other's plane, and a rasteriser may draw neither.
std::size_t Report::*account_styled(std::array<Id, 2> answers, std::span<const oracle::Object> drawn,
                                    const Numbers& numbers, const Pixel& pixel) {
    std::array<bool, 2> in_front{};
    std::array<bool, 2> ties{};
    std::optional<Point> cap_normal;
    bool caps_meet = false;
    const double step = subpixel / pixel.camera.options().pixel_scale;
    for (const double x : {-step, 0.0, step}) {
        for (const double y : {-step, 0.0, step}) {
            const std::vector<oracle::Crossing> all =
                oracle::crossings(drawn, pixel.camera, pixel.cursor + pr::Vec2{x, y}, pixel.filter);
            if (!all.empty() && all.front().hit.kind == pr::HitKind::cap) {
                const Point normal = all.front().hit.normal;
                caps_meet = caps_meet || norm(normal - cap_normal.value_or(normal)) > 1e-6;
                cap_normal = normal;
            }
            for (std::size_t i = 0; i < 2; ++i) {
                in_front[i] = in_front[i] || (all.empty() && answers[i] == Id{});
                for (const oracle::Crossing& crossing : all) {
                    if ((crossing.occluder ? Id{} : id_of(crossing.hit, numbers)) != answers[i]) continue;
                    const double doubt = depth_doubt(crossing, pixel.camera) + depth_doubt(all.front(), pixel.camera);
                    in_front[i] = in_front[i] || &crossing == &all.front();
                    ties[i] = ties[i] || (crossing.overlay == all.front().overlay &&
                                          crossing.depth() - all.front().depth() <= doubt);
                }
            }
        }
    }
    if (in_front[0] && in_front[1]) return &Report::edges;
    if (in_front[0] && caps_meet) return &Report::clip_edges;
    return (in_front[0] || ties[0]) && (in_front[1] || ties[1]) ? &Report::depth_ties : &Report::unexplained;
}

std::string text(Id id) {
    if (id.object == 0) return "nothing";
    return (id.triangle == Id::cap ? "the cap" : "primitive " + std::to_string(id.triangle)) + " of object " +
           std::to_string(id.object - 1);
}

double share(std::size_t part, std::size_t whole) { return static_cast<double>(part) / static_cast<double>(whole); }

} // namespace

Report& Report::operator+=(const Report& other) {
    for (const auto count : {&Report::covered, &Report::same_object, &Report::same_triangle, &Report::edges,
                             &Report::clip_edges, &Report::alpha_edges, &Report::depth_ties, &Report::unexplained}) {
        this->*count += other.*count;
    }
    examples += other.examples;
    return *this;
}

bool Report::accounted_for() const { return covered > 0 && unexplained <= covered / 1'000'000; }

bool Report::agrees() const { return share(same_object, covered) >= 0.9998 && share(same_triangle, covered) >= 0.998; }

std::string Report::summary() const {
    std::ostringstream out;
    out.precision(4);
    out << std::fixed << covered << " pixels covered; " << 100 * share(same_object, covered) << "% same object, "
        << 100 * share(same_triangle, covered) << "% same triangle; " << edges << " edges, " << clip_edges
        << " clip edges, " << alpha_edges << " alpha edges, " << depth_ties << " depth ties, " << unexplained
        << " unexplained" << examples;
    return out.str();
}

Report compare(const IdBuffer& drawn, std::span<const oracle::Object> objects, const pr::Scene& scene,
               const pr::Camera& camera, const pr::Filter& filter) {
    const bool is_plain = !filter.caps && filter.occluder_layers == 0 &&
                          std::all_of(objects.begin(), objects.end(), [](const oracle::Object& object) {
                              return object.desc.style == pr::DrawStyle{};
                          });
    Numbers numbers;
    for (std::size_t i = 0; i < objects.size(); ++i) numbers[objects[i].id] = static_cast<std::uint32_t>(i + 1);

    Report report;
    const double scale = camera.options().pixel_scale;
    for (std::uint32_t y = 0; y < drawn.height; ++y) {
        for (std::uint32_t x = 0; x < drawn.width; ++x) {
            const Pixel pixel{camera, filter, {(x + 0.5) / scale, (y + 0.5) / scale}};
            const std::optional<pr::Hit> hit = scene.pick(camera, pixel.cursor, filter);
            const Id picked = hit ? id_of(*hit, numbers) : Id{};
            const Id shown = drawn.pixels.at(std::size_t{y} * drawn.width + x);
            if (picked.object == 0 && shown.object == 0) continue;

            ++report.covered;
            if (picked.object == shown.object) ++report.same_object;
            const auto is_triangle = [&](Id id) {
                return id.object > 0 && id.object <= objects.size() && id.triangle != Id::cap &&
                       objects[id.object - 1].desc.style == pr::DrawStyle{};
            };
            // Between two plain triangles, it makes no difference what else is there.
            const auto count = picked == shown ? &Report::same_triangle
                               : is_plain || (is_triangle(picked) && is_triangle(shown))
                                   ? account({picked, shown}, objects, pixel, drawn.depth)
                                   : account_styled({picked, shown}, objects, numbers, pixel);
            ++(report.*count);
            if (count == &Report::unexplained && report.unexplained <= 3) {
                report.examples += "\npixel " + std::to_string(x) + ", " + std::to_string(y) + " shows " + text(shown) +
                                   " but picks " + text(picked);
            }
        }
    }
    return report;
}

} // namespace raster
