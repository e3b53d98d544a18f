#include "oracle/verdict.hpp"

#include <sstream>
#include <tuple>

namespace oracle {

namespace {

std::ostringstream precise() {
    std::ostringstream out;
    out.precision(17);
    return out;
}

std::string listing(const std::vector<Crossing>& expected) {
    std::ostringstream out;
    out << "\nthe oracle has " << expected.size() << " crossings:";
    for (std::size_t i = 0; i < std::min<std::size_t>(expected.size(), 6); ++i) {
        out << "\n  " << text(expected[i].hit) << (expected[i].occluder ? ", an occluder" : "") << ", overlay "
            << expected[i].overlay << ", bias " << expected[i].depth_bias
            << (expected[i].sure ? ", sure" : ", in doubt") << ", slack " << expected[i].distance_slack;
    }
    return out.str();
}

// A shape's two crossings have the same primitive, and differ in their side.
bool same_surface(const pr::Hit& a, const pr::Hit& b) {
    return slot_of(a.object) == slot_of(b.object) && a.primitive == b.primitive && a.kind == b.kind &&
           (a.vertex_count > 0 || a.front_face == b.front_face);
}

const char* wrong_member(const Crossing& crossing, const pr::Hit& hit) {
    const pr::Hit& right = crossing.hit;
    if (hit.user_data != right.user_data) return "user data";
    if (!(std::abs(hit.pixel_distance - right.pixel_distance) <= crossing.pixel_slack)) return "pixel distance";
    if (hit.vertex_count != right.vertex_count || hit.vertices != right.vertices) return "vertices";
    if (hit.face != right.face) return "face";
    if (!(std::abs(hit.distance - right.distance) <= crossing.distance_slack) || hit.distance < 0) return "distance";
    if (!(norm(Point(hit.position) - right.position) <= 2 * crossing.distance_slack)) return "position";
    const bool is_wide = hit.kind == pr::HitKind::line || hit.kind == pr::HitKind::point;
    if (!(std::abs(norm(hit.normal) - (is_wide ? 0 : 1)) < 1e-12)) return "length of the normal";
    if (!crossing.sure) return nullptr;

    if (hit.front_face != right.front_face) return "side";
    if (!(norm(Point(hit.normal) - right.normal) <= crossing.normal_slack + 1e-12)) return "normal";
    if (!(norm(Point(hit.barycentric) - right.barycentric) <= 2 * crossing.barycentric_slack)) return "barycentric";
    if (is_wide) return nullptr;
    // The generators' texture coordinates differ by less than 16 over a triangle.
    const double texcoord_error = std::hypot(hit.texcoord.x - right.texcoord.x, hit.texcoord.y - right.texcoord.y);
    return texcoord_error <= 32 * crossing.barycentric_slack ? nullptr : "texture coordinate";
}

const Crossing* crossing_at(const std::vector<Crossing>& expected, const pr::Hit& hit) {
    const Crossing* found = nullptr;
    for (const Crossing& crossing : expected) {
        if (same_surface(crossing.hit, hit) && (!found || wrong_member(*found, hit))) found = &crossing;
    }
    return found;
}

// With the answer's own distance, which has no slack.
Crossing as_answered(Crossing crossing, const pr::Hit& hit) {
    crossing.hit = hit;
    crossing.distance_slack = 0;
    return crossing;
}

bool is_surely_blocked(const std::vector<Crossing>& expected, const Crossing& crossing) {
    return crossing.occluder || std::any_of(expected.begin(), expected.end(), [&](const Crossing& other) {
               return other.occluder && other.sure && surely_before(other, crossing);
           });
}

// Whether every right list of hits has it.
bool is_due(const std::vector<Crossing>& expected, const Crossing& crossing) {
    return crossing.sure && std::all_of(expected.begin(), expected.end(), [&](const Crossing& other) {
               return !other.occluder || surely_before(crossing, other);
           });
}

std::string judge_hit(const std::vector<Crossing>& expected, const pr::Hit& hit) {
    const Crossing* const crossing = crossing_at(expected, hit);
    if (!crossing) return "nothing is at " + text(hit) + listing(expected);
    if (const char* member = wrong_member(*crossing, hit))
        return std::string("wrong ") + member + " in " + text(hit) + listing({*crossing});
    return is_surely_blocked(expected, *crossing) ? "on or behind an occluder: " + text(hit) + listing(expected) : "";
}

auto rank(const std::vector<Crossing>& expected, const pr::Hit& hit) {
    const Crossing& crossing = *crossing_at(expected, hit);
    return std::tuple(-static_cast<double>(crossing.overlay), hit.distance - crossing.depth_bias, hit.object,
                      hit.distance, hit.primitive);
}

} // namespace

std::string judge_nearest(const std::vector<Crossing>& expected, const std::optional<pr::Hit>& answer) {
    if (std::string fault = answer ? judge_hit(expected, *answer) : ""; !fault.empty()) return fault;
    for (const Crossing& crossing : expected) {
        if (answer ? crossing.sure && surely_before(crossing, as_answered(*crossing_at(expected, *answer), *answer))
                   : is_due(expected, crossing)) {
            return "the nearest hit was passed for " + (answer ? text(*answer) : "a miss") + listing(expected);
        }
    }
    return "";
}

std::string judge_all(const std::vector<Crossing>& expected, const std::vector<pr::Hit>& answer) {
    for (std::size_t i = 0; i < answer.size(); ++i) {
        if (std::string fault = judge_hit(expected, answer[i]); !fault.empty()) return fault;
        if (i > 0 && rank(expected, answer[i]) < rank(expected, answer[i - 1]))
            return "out of order: " + text(answer[i]);
    }
    for (const Crossing& crossing : expected) {
        const auto times = std::count_if(answer.begin(), answer.end(),
                                         [&](const pr::Hit& hit) { return same_surface(crossing.hit, hit); });
        if (times > 1) return "listed more than once: " + text(crossing.hit);
        if (times == 0 && is_due(expected, crossing)) return "not listed: " + text(crossing.hit) + listing(expected);
    }
    return "";
}

std::string judge_any(const std::vector<Crossing>& expected, bool answer) {
    const auto contradicts = [&](const Crossing& c) {
        return answer ? is_surely_blocked(expected, c) : is_due(expected, c);
    };
    if (answer)
        return std::all_of(expected.begin(), expected.end(), contradicts) ? "any hit was found where there is none"
                                                                          : "";
    return std::any_of(expected.begin(), expected.end(), contradicts) ? "any hit was not found" + listing(expected)
                                                                      : "";
}

std::uint64_t slot_of(pr::ObjectId id) {
    constexpr int serial_bits = 34;
    return id.value >> serial_bits;
}

bool identical(const pr::Hit& a, const pr::Hit& b) {
    const auto members = [](const pr::Hit& h) {
        return std::tie(h.user_data, h.primitive, h.kind, h.distance, h.pixel_distance, h.position, h.normal,
                        h.front_face, h.vertices, h.vertex_count, h.barycentric, h.texcoord, h.face);
    };
    return slot_of(a.object) == slot_of(b.object) && members(a) == members(b);
}

bool identical(const std::optional<pr::Hit>& a, const std::optional<pr::Hit>& b) {
    return a && b ? identical(*a, *b) : !a && !b;
}

bool identical(const std::vector<pr::Hit>& a, const std::vector<pr::Hit>& b) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                      [](const pr::Hit& p, const pr::Hit& q) { return identical(p, q); });
}

bool identical(const std::vector<pr::Selected>& a, const std::vector<pr::Selected>& b) {
    const auto members = [](const pr::Selected& s) {
        return std::tie(s.user_data, s.primitives, s.vertices, s.edges, s.faces);
    };
    return std::equal(a.begin(), a.end(), b.begin(), b.end(), [&](const pr::Selected& p, const pr::Selected& q) {
        return slot_of(p.object) == slot_of(q.object) && members(p) == members(q);
    });
}

std::string text(Point point) {
    std::ostringstream out = precise();
    out << '{' << point.x << ", " << point.y << ", " << point.z << '}';
    return out.str();
}

std::string text(const pr::Ray& ray) {
    std::ostringstream out = precise();
    out << "Ray{" << text(ray.origin) << ", " << text(ray.direction) << ", " << ray.max_distance << '}';
    return out.str();
}

std::string text(const pr::Hit& hit) {
    std::ostringstream out = precise();
    out << "object " << hit.object.value << (hit.front_face ? ", front of " : ", back of ");
    if (hit.kind == pr::HitKind::cap) {
        out << "the cap before primitive " << hit.primitive;
    } else if (hit.vertex_count == 0) {
        out << "a shape";
    } else {
        out << "primitive " << hit.primitive << ' ' << text(hit.barycentric);
    }
    out << " at " << hit.distance << ", normal " << text(hit.normal);
    return out.str();
}

} // namespace oracle
