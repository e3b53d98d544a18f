#include "gltf/primitive.hpp"

#include "common/influences.hpp"
#include "common/refusal.hpp"
#include "gltf/accessor.hpp"
#include "gltf/draco.hpp"

#include <algorithm>
#include <limits>
#include <numeric>
#include <span>

namespace pickray::io::detail::gltf {
namespace {

using Indices = std::vector<std::uint32_t>;

// Below this many vertices, a part keeps the file's vertex numbers whatever it uses of them.
constexpr std::size_t large_vertex_pool = 4096;

// Stands for a primitive restart among the indices of any type.
constexpr std::uint32_t restart = std::numeric_limits<std::uint32_t>::max();

// By the file's own numbers.
enum class Mode { points, lines, line_loop, line_strip, triangles, triangle_strip, triangle_fan };

Mode mode_of(const Json& primitive) {
    const Json code = primitive["mode"];
    if (!code) return Mode::triangles;
    const auto mode = static_cast<Mode>(code.whole());
    if (mode > Mode::triangle_fan) code.refuse(sentence("is ", code.whole(), ", not one of 0 to 6"));
    return mode;
}

Topology topology_of(Mode mode) {
    if (mode == Mode::points) return Topology::points;
    return mode < Mode::triangles ? Topology::lines : Topology::triangles;
}

std::size_t corners_of(Topology topology) {
    return topology == Topology::triangles ? 3 : topology == Topology::lines ? 2 : 1;
}

bool is_list(Mode mode) { return mode == Mode::points || mode == Mode::lines || mode == Mode::triangles; }

// Appends one strip, fan or loop, with the primitives and their corners in the specification's order.
void append_run(Indices& list, Mode mode, std::span<const std::uint32_t> v) {
    if (topology_of(mode) == Topology::lines) {
        for (std::size_t i = 0; i + 1 < v.size(); ++i) list.insert(list.end(), {v[i], v[i + 1]});
        if (mode == Mode::line_loop && v.size() > 1) list.insert(list.end(), {v.back(), v.front()});
    } else if (mode == Mode::triangle_strip) {
        for (std::size_t i = 0; i + 2 < v.size(); ++i)
            list.insert(list.end(), {v[i], v[i + 1 + i % 2], v[i + 2 - i % 2]});
    } else {
        for (std::size_t i = 0; i + 2 < v.size(); ++i) list.insert(list.end(), {v[i + 1], v[i + 2], v[0]});
    }
}

Indices unroll(Mode mode, const Indices& indices) {
    Indices list;
    for (auto start = indices.begin(); start != indices.end();) {
        const auto end = std::find(start, indices.end(), restart);
        append_run(list, mode, std::span(start, end));
        start = end == indices.end() ? end : end + 1;
    }
    return list;
}

class PrimitiveReader {
public:
    PrimitiveReader(const Json& primitive, bool always_restarts, Buffers& buffers, std::vector<std::string>& warnings)
        : primitive_(primitive), always_restarts_(always_restarts), buffers_(buffers), warnings_(warnings),
          compressed_(decode_draco(buffers, primitive)) {}

    Part read(const Surface& surface) {
        const std::optional<Accessor> positions = attribute("POSITION", 3, 3);
        if (!positions || !read_indices(positions->count)) return {};
        choose_vertices();
        buffers_.budget().spend(surface.material.name.size(), 1);
        part_.material = surface.material;
        part_.positions = gather<3>(positions);
        part_.normals = gather<3>(attribute("NORMAL", 3, 3));
        part_.texcoords = gather<2>(attribute("TEXCOORD_" + std::to_string(surface.texcoord_set), 2, 2));
        // A renderer reads an attribute that is not there as zero.
        if (part_.material.texture) part_.texcoords.resize(part_.positions.size());
        std::optional<Accessor> colors = attribute("COLOR_0", 3, 4);
        if (colors) colors->normalized = true;
        part_.colors = gather<4>(colors);
        read_influences();
        read_morph_targets();
        return std::move(part_);
    }

private:
    [[nodiscard]] std::size_t kept_count() const { return chosen_.empty() ? vertex_count_ : chosen_.size(); }
    [[nodiscard]] std::size_t vertex(std::size_t kept) const { return chosen_.empty() ? kept : chosen_[kept]; }

    void check(const Accessor& accessor, std::size_t least, std::size_t most) const {
        accessor.expect_components(least, most);
        if (accessor.count < vertex_count_) {
            malformed("it has ", accessor.count, " elements for ", vertex_count_, " vertices");
        }
    }

    std::optional<Accessor> attribute(const std::string& name, std::size_t least, std::size_t most) {
        const auto decoded = compressed_.find(name);
        const Json stored = name == indices_attribute ? primitive_["indices"] : primitive_["attributes"][name];
        if (decoded == compressed_.end() && !stored) return std::nullopt;
        return within(name, [&] {
            Accessor accessor = decoded != compressed_.end() ? decoded->second : open_accessor(buffers_, stored);
            check(accessor, least, most);
            return accessor;
        });
    }

    // A component that the file lacks, which can only be alpha, is one.
    template <std::size_t N> std::vector<std::array<float, N>> gather(const std::optional<Accessor>& accessor) const {
        if (!accessor) return {};
        accessor->charge_copy(buffers_.budget(), kept_count());
        std::vector<std::array<float, N>> values(kept_count());
        for (std::size_t i = 0; i < values.size(); ++i) {
            for (std::size_t c = 0; c < N; ++c) {
                values[i][c] = c < accessor->components ? static_cast<float>(accessor->at(vertex(i), c)) : 1;
            }
        }
        return values;
    }

    [[nodiscard]] Indices checked_indices(const Accessor& accessor, std::size_t vertex_count, Mode mode) const {
        if (accessor.type == Component::float32 || accessor.normalized) malformed("its indices are not integers");
        accessor.charge_copy(buffers_.budget(), accessor.count);
        const auto largest = static_cast<double>((std::uint64_t{1} << 8 * accessor.element_size()) - 1);
        Indices indices(accessor.count);
        for (std::size_t i = 0; i < indices.size(); ++i) {
            const double index = accessor.at(i, 0);
            const bool is_vertex = index >= 0 && index < static_cast<double>(vertex_count);
            if (index == largest && !is_list(mode) && (always_restarts_ || !is_vertex)) {
                indices[i] = restart;
                continue;
            }
            if (!is_vertex) {
                malformed("index ", static_cast<std::int64_t>(index), " at element ", i, " is out of range: there are ",
                          vertex_count, " vertices");
            }
            indices[i] = static_cast<std::uint32_t>(index);
        }
        return indices;
    }

    // False if they make no whole primitive.
    bool read_indices(std::size_t vertex_count) {
        if (vertex_count > std::numeric_limits<std::uint32_t>::max()) malformed("it has too many vertices");
        // Draco gives a list of triangles, whatever it was made from.
        const Mode mode = compressed_.contains(indices_attribute) ? Mode::triangles : mode_of(primitive_);
        const std::optional<Accessor> stored = attribute(indices_attribute, 1, 1);
        Indices& indices = part_.indices;
        if (stored) indices = checked_indices(*stored, vertex_count, mode);
        if (!is_list(mode)) {
            buffers_.budget().spend(stored ? indices.size() : vertex_count, 3 * sizeof(std::uint32_t));
            if (!stored) {
                indices.resize(vertex_count);
                std::iota(indices.begin(), indices.end(), 0U);
            }
            indices = unroll(mode, indices);
        }

        part_.topology = topology_of(mode);
        const bool indexed = stored || !is_list(mode);
        const std::size_t corners = indexed ? indices.size() : vertex_count;
        const std::size_t whole = corners - corners % corners_of(part_.topology);
        if (whole < corners) warnings_.emplace_back("vertices that make no whole triangle or segment are left out");
        if (indexed) indices.resize(whole);
        vertex_count_ = indexed ? vertex_count : whole;
        return whole > 0;
    }

    // Some exporters give every primitive the same accessors. Copying them whole would take quadratic time and memory.
    void choose_vertices() {
        Indices& indices = part_.indices;
        if (indices.empty() || vertex_count_ <= std::max(indices.size(), large_vertex_pool)) return;
        chosen_ = indices;
        std::sort(chosen_.begin(), chosen_.end());
        chosen_.erase(std::unique(chosen_.begin(), chosen_.end()), chosen_.end());
        for (std::uint32_t& index : indices) {
            index =
                static_cast<std::uint32_t>(std::lower_bound(chosen_.begin(), chosen_.end(), index) - chosen_.begin());
        }
    }

    void read_influences() {
        std::vector<std::pair<Accessor, Accessor>> sets;
        while (std::optional<Accessor> joints = attribute("JOINTS_" + std::to_string(sets.size()), 4, 4)) {
            const std::optional<Accessor> weights = attribute("WEIGHTS_" + std::to_string(sets.size()), 4, 4);
            if (!weights) malformed("it has JOINTS_", sets.size(), " without WEIGHTS_", sets.size());
            joints->normalized = false;
            weights->charge_copy(buffers_.budget(), kept_count());
            sets.emplace_back(*joints, *weights);
        }
        if (sets.empty()) return;

        bool all_fit = true;
        std::vector<Influence> influences;
        for (std::size_t i = 0; i < kept_count(); ++i) {
            influences.clear();
            for (const auto& [joints, weights] : sets) {
                for (std::size_t c = 0; c < 4; ++c)
                    influences.push_back({joints.at(vertex(i), c), weights.at(vertex(i), c)});
            }
            all_fit &= bind_vertex(part_, i, influences);
        }
        if (!all_fit) warnings_.emplace_back(dropped_influences_warning);
    }

    void read_morph_targets() {
        each_of(primitive_["targets"], [&](const Json& target) {
            within("morph target " + std::to_string(target.index()), [&] {
                if (const Json offsets = target["POSITION"]) {
                    const Accessor accessor = open_accessor(buffers_, offsets);
                    check(accessor, 3, 3);
                    part_.morph_targets.push_back(gather<3>(accessor));
                } else {
                    // It moves nothing, but the weights count it.
                    buffers_.budget().expand(kept_count(), 3 * sizeof(float));
                    part_.morph_targets.emplace_back(kept_count());
                }
            });
        });
    }

    Json primitive_;
    bool always_restarts_;
    Buffers& buffers_;
    std::vector<std::string>& warnings_;
    std::map<std::string, Accessor> compressed_;
    std::size_t vertex_count_ = 0;
    Indices chosen_; ///< The file's vertices that the part keeps; empty for all.
    Part part_;
};

} // namespace

Part read_primitive(const Json& primitive, const Surface& surface, bool always_restarts, Buffers& buffers,
                    std::vector<std::string>& warnings) {
    return PrimitiveReader(primitive, always_restarts, buffers, warnings).read(surface);
}

std::vector<std::string> read_morph_names(const Json& mesh, const Json& primitive, const Part& part, Budget& budget) {
    std::vector<std::string> names(part.morph_targets.size());
    // Most exporters name them on the mesh, and VRM 0 on the primitive. All primitives have the same targets.
    for (const Json& owner : {mesh, primitive, mesh["primitives"].at(0)}) {
        // `extras` may hold anything, so nothing in it is refused.
        if (!owner["extras"].is_object()) continue;
        const Json given = owner["extras"]["targetNames"];
        for (std::size_t i = 0; given.is_array() && i < names.size(); ++i) {
            if (!names[i].empty() || !given.at(i).is_text()) continue;
            budget.spend(given.at(i).text().size(), 1);
            names[i] = given.at(i).text();
        }
    }
    return names;
}

std::size_t primitive_count(const Part& part) {
    return (part.indices.empty() ? part.positions.size() : part.indices.size()) / corners_of(part.topology);
}

} // namespace pickray::io::detail::gltf
