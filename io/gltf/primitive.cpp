#include "gltf/primitive.hpp"

#include "common/influences.hpp"
#include "common/refusal.hpp"
#include "gltf/accessor.hpp"
#include "gltf/draco.hpp"

#include <algorithm>
#include <limits>
#include <numeric>

namespace pickray::io::detail::gltf {
namespace {

using Indices = std::vector<std::uint32_t>;

// Below this many vertices, a part keeps the file's vertex numbers whatever it uses of them.
constexpr std::size_t large_vertex_pool = 4096;

Topology topology_of(int mode) {
    if (mode == TINYGLTF_MODE_POINTS) return Topology::points;
    return mode < TINYGLTF_MODE_TRIANGLES ? Topology::lines : Topology::triangles;
}

std::size_t corners_of(Topology topology) {
    return topology == Topology::triangles ? 3 : topology == Topology::lines ? 2 : 1;
}

bool is_list(int mode) {
    return mode == TINYGLTF_MODE_POINTS || mode == TINYGLTF_MODE_LINE || mode == TINYGLTF_MODE_TRIANGLES;
}

// A strip, fan or loop as a list, with the primitives and their corners in the specification's order.
Indices unroll(int mode, const Indices& v) {
    Indices list;
    if (topology_of(mode) == Topology::lines) {
        for (std::size_t i = 0; i + 1 < v.size(); ++i) list.insert(list.end(), {v[i], v[i + 1]});
        if (mode == TINYGLTF_MODE_LINE_LOOP && v.size() > 1) list.insert(list.end(), {v.back(), v.front()});
    } else if (mode == TINYGLTF_MODE_TRIANGLE_STRIP) {
        for (std::size_t i = 0; i + 2 < v.size(); ++i)
            list.insert(list.end(), {v[i], v[i + 1 + i % 2], v[i + 2 - i % 2]});
    } else {
        for (std::size_t i = 0; i + 2 < v.size(); ++i) list.insert(list.end(), {v[i + 1], v[i + 2], v[0]});
    }
    return list;
}

class PrimitiveReader {
public:
    PrimitiveReader(const tinygltf::Primitive& primitive, Buffers& buffers, std::vector<std::string>& warnings)
        : primitive_(primitive), buffers_(buffers), warnings_(warnings), compressed_(decode_draco(buffers, primitive)) {
    }

    Part read(const Surface& surface) {
        const std::optional<Accessor> positions = attribute("POSITION", 3, 3);
        if (!positions || !read_indices(positions->count)) return {};
        choose_vertices();
        part_.material = surface.material;
        part_.positions = gather<3>(positions);
        part_.normals = gather<3>(attribute("NORMAL", 3, 3));
        part_.texcoords = gather<2>(attribute(sentence("TEXCOORD_", surface.texcoord_set), 2, 2));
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

    // Each part has its own copy of what it reads, so a small file could ask for any amount by using it again.
    void charge_if_used_before(const Accessor& accessor, std::size_t count) const {
        if (!accessor.first_use) buffers_.charge(count, accessor.components * sizeof(float));
    }

    void check(const Accessor& accessor, std::size_t least, std::size_t most) const {
        accessor.expect_components(least, most);
        if (accessor.count < vertex_count_) {
            malformed("it has ", accessor.count, " elements for ", vertex_count_, " vertices");
        }
    }

    std::optional<Accessor> attribute(const std::string& name, std::size_t least, std::size_t most) {
        const auto decoded = compressed_.find(name);
        const auto stored = primitive_.attributes.find(name);
        if (decoded == compressed_.end() && stored == primitive_.attributes.end()) return std::nullopt;
        return within(name, [&] {
            Accessor accessor =
                decoded != compressed_.end() ? decoded->second : open_accessor(buffers_, stored->second);
            check(accessor, least, most);
            return accessor;
        });
    }

    // A component that the file lacks, which can only be alpha, is one.
    template <std::size_t N> std::vector<std::array<float, N>> gather(const std::optional<Accessor>& accessor) const {
        if (!accessor) return {};
        charge_if_used_before(*accessor, kept_count());
        std::vector<std::array<float, N>> values(kept_count());
        for (std::size_t i = 0; i < values.size(); ++i) {
            for (std::size_t c = 0; c < N; ++c) {
                values[i][c] = c < accessor->components ? static_cast<float>(accessor->at(vertex(i), c)) : 1;
            }
        }
        return values;
    }

    [[nodiscard]] Indices checked_indices(const Accessor& accessor, std::size_t vertex_count) const {
        if (accessor.type == TINYGLTF_COMPONENT_TYPE_FLOAT || accessor.normalized)
            malformed("its indices are not integers");
        charge_if_used_before(accessor, accessor.count);
        Indices indices(accessor.count);
        for (std::size_t i = 0; i < indices.size(); ++i) {
            const double index = accessor.at(i, 0);
            if (index < 0 || index >= static_cast<double>(vertex_count)) {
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
        const int mode = compressed_.contains(indices_attribute) ? TINYGLTF_MODE_TRIANGLES : primitive_.mode;
        const std::optional<Accessor> stored = attribute(indices_attribute, 1, 1);
        Indices& indices = part_.indices;
        if (stored) indices = checked_indices(*stored, vertex_count);
        if (!is_list(mode)) {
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
        while (std::optional<Accessor> joints = attribute(sentence("JOINTS_", sets.size()), 4, 4)) {
            const std::optional<Accessor> weights = attribute(sentence("WEIGHTS_", sets.size()), 4, 4);
            if (!weights) malformed("it has JOINTS_", sets.size(), " without WEIGHTS_", sets.size());
            joints->normalized = false;
            charge_if_used_before(*weights, kept_count());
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
        for (const auto& target : primitive_.targets) {
            within(sentence("morph target ", part_.morph_targets.size()), [&] {
                if (const auto offsets = target.find("POSITION"); offsets != target.end()) {
                    const Accessor accessor = open_accessor(buffers_, offsets->second);
                    check(accessor, 3, 3);
                    part_.morph_targets.push_back(gather<3>(accessor));
                } else {
                    // It moves nothing, but the weights count it.
                    buffers_.charge(kept_count(), 3 * sizeof(float));
                    part_.morph_targets.emplace_back(kept_count());
                }
            });
        }
    }

    const tinygltf::Primitive& primitive_;
    Buffers& buffers_;
    std::vector<std::string>& warnings_;
    std::map<std::string, Accessor> compressed_;
    std::size_t vertex_count_ = 0;
    Indices chosen_; ///< The file's vertices that the part keeps; empty for all.
    Part part_;
};

} // namespace

Part read_primitive(const tinygltf::Primitive& primitive, const Surface& surface, Buffers& buffers,
                    std::vector<std::string>& warnings) {
    return PrimitiveReader(primitive, buffers, warnings).read(surface);
}

std::size_t primitive_count(const Part& part) {
    return (part.indices.empty() ? part.positions.size() : part.indices.size()) / corners_of(part.topology);
}

} // namespace pickray::io::detail::gltf
