// Vertices, edges and faces: each is judged by all the primitives that have it.
#include "oracle/regions.hpp"

#include <set>

namespace oracle {

namespace {

using Edge = std::array<std::uint32_t, 2>;

template <class Key>
std::string judge_list(const char* name, const std::map<Key, Truth>& expected, const std::vector<Key>& answer,
                       TruthCount& count) {
    if (std::adjacent_find(answer.begin(), answer.end(), std::greater_equal<>()) != answer.end())
        return std::string("has its ") + name + " out of order";
    for (const Key& key : answer) {
        if (!expected.contains(key) || expected.at(key) == Truth::no) return std::string("has too many ") + name;
    }
    for (const auto& [key, wanted] : expected) {
        count.add(wanted);
        if (wanted == Truth::yes && !std::binary_search(answer.begin(), answer.end(), key))
            return std::string("lacks some of its ") + name;
    }
    return "";
}

/// Whether it has three distinct corners. A pose leaves that in doubt.
Truth is_spread(const Object& object, std::uint32_t id) {
    const Geometry* geometry = object.geometry();
    if (!geometry || geometry->corner_count() < 3) return Truth::yes;
    double least = infinity;
    for (std::uint32_t k = 0; k < 3; ++k) {
        if (geometry->vertex(id, k) == geometry->vertex(id, (k + 1) % 3)) return Truth::no;
        least = std::min(least, norm(object.corner(id, k) - object.corner(id, (k + 1) % 3)));
    }
    return truth(least > 4 * object.blur, true);
}

/// Whether no other triangle of its face has a side between the same places at rest.
Truth is_edge(const Geometry& geometry, const FaceOf& face_of, std::uint32_t id, std::uint32_t side) {
    const auto at = [&](std::uint32_t triangle, std::uint32_t k) {
        return geometry.positions[geometry.vertex(triangle, k % 3)];
    };
    Truth found = Truth::yes;
    for (std::uint32_t other = 0; geometry.corner_count() == 3 && other < geometry.primitive_count(); ++other) {
        for (std::uint32_t k = 0; k < 3 && face_of(other) == face_of(id); ++k) {
            if (std::set{at(other, k), at(other, k + 1)} != std::set{at(id, side), at(id, side + 1)} ||
                at(other, k + 2) == at(id, side + 2))
                continue;
            const Point u = Point(at(other, 1)) - at(other, 0);
            const Point v = Point(at(other, 2)) - at(other, 0);
            found = both(found, truth(false, norm(outer(u, v)) <= 1e-6 * norm(u) * norm(v)));
        }
    }
    return found;
}

Truth negation(Truth a) { return truth(a == Truth::no, a != Truth::yes); }

struct Expected {
    std::map<std::uint32_t, Truth> primitives;
    std::map<std::uint32_t, Truth> vertices;
    std::map<Edge, Truth> edges;
    std::map<std::uint32_t, Truth> faces;
};

Expected expect(const Object& object, const std::vector<Placing>& placings, const std::vector<Parts>& parts,
                const FaceOf& face_of, const pr::SelectOptions& options) {
    Expected expected;
    const auto raise = [](auto& map, auto key, Truth value) { map[key] = either(map[key], value); };
    const Geometry* geometry = object.geometry();
    std::map<std::uint32_t, Truth> escaping_faces;
    std::map<std::uint32_t, Truth> picked_vertices;
    pr::SelectOptions for_vertices = options;
    for_vertices.visible_only = options.visible_only || options.pixels_only;
    for_vertices.pixels_only = false;
    for (std::uint32_t id = 0; id < placings.size(); ++id) {
        const Placing& whole = placings[id];
        const Truth spread = is_spread(object, id);
        const Truth picked = options.pixels_only ? whole.picked : Truth::yes;
        if (options.primitives) expected.primitives[id] = is_selected(whole, options);
        if (options.faces) {
            const std::uint32_t face = geometry ? face_of(id) : 0;
            raise(expected.faces, face, both(spread, is_selected(whole, options)));
            if (options.enclosed) raise(escaping_faces, face, both(spread, negation(whole.stays)));
        }
        const std::uint32_t count = geometry ? geometry->corner_count() : 0;
        for (std::uint32_t k = 0; k < count; ++k) {
            const std::uint32_t from = geometry->vertex(id, k);
            const std::uint32_t to = geometry->vertex(id, (k + 1) % count);
            if (options.vertices) {
                raise(expected.vertices, from,
                      both(spread, is_selected(count == 1 ? whole : parts[id].corners[k], for_vertices)));
                raise(picked_vertices, from, picked);
            }
            if (!options.edges || from == to) continue;
            const Truth in = both(picked, is_selected(count == 2 ? whole : parts[id].sides[k], for_vertices));
            raise(expected.edges, Edge{std::min(from, to), std::max(from, to)},
                  in == Truth::no ? in : both(both(in, spread), is_edge(*geometry, face_of, id, k)));
        }
    }
    for (auto& [face, value] : expected.faces) value = both(value, negation(escaping_faces[face]));
    for (auto& [vertex, value] : expected.vertices) value = both(value, picked_vertices[vertex]);
    return expected;
}

} // namespace

std::string judge_elements(const World& world, const Placings& placings, const AllParts& parts, const FaceOf& face_of,
                           const pr::SelectOptions& options, const std::vector<pr::Selected>& answer,
                           TruthCount& count) {
    std::size_t known = 0;
    for (std::size_t index = 0; index < placings.size(); ++index) {
        const Object& object = world.objects()[index];
        const auto found =
            std::find_if(answer.begin(), answer.end(), [&](const auto& s) { return s.object == object.id; });
        const pr::Selected lists = found == answer.end() ? pr::Selected{} : *found;
        if (lists.primitives.size() + lists.vertices.size() + lists.edges.size() + lists.faces.size() > 0) ++known;
        const Expected expected = expect(object, placings[index], parts[index], face_of, options);
        const std::string fault = judge_list("primitives", expected.primitives, lists.primitives, count) +
                                  judge_list("vertices", expected.vertices, lists.vertices, count) +
                                  judge_list("edges", expected.edges, lists.edges, count) +
                                  judge_list("faces", expected.faces, lists.faces, count);
        if (!fault.empty()) return "object " + std::to_string(index) + " " + fault;
    }
    return known == answer.size() ? "" : "an entry lists nothing, or is not the scene's";
}

} // namespace oracle
