#pragma once

#include "common/document.hpp"
#include "common/narrow.hpp"
#include "common/progress.hpp"

#include <pickray/io/part.hpp>
#include <pickray/vector.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <string>
#include <vector>

// From the polygons of a file, whose corners index lists that all its objects share, to parts that stand alone.
namespace pickray::io::detail {

constexpr std::uint32_t no_index = std::numeric_limits<std::uint32_t>::max();

template <class Value> struct Attribute {
    std::vector<Value> values;
    bool per_position = false; ///< There is a value for each position, and corners do not index them.
};

struct VertexPool {
    std::vector<Vec3> positions;
    Attribute<std::array<float, 2>> texcoords;
    Attribute<std::array<float, 3>> normals;
    Attribute<std::array<float, 4>> colors;
};

/// Polygons, polylines or points that make one part.
struct Outlines {
    Topology topology = Topology::triangles;
    std::vector<std::uint32_t> sizes;     ///< The corners of each: at least three, two or one.
    std::vector<std::uint32_t> numbers;   ///< The file's number for each.
    std::vector<std::uint32_t> positions; ///< For each corner.
    // For each corner too, but these may stop early or hold `no_index`.
    std::vector<std::uint32_t> texcoords;
    std::vector<std::uint32_t> normals;
    std::vector<std::uint32_t> colors;

    void reserve(std::size_t outlines, std::size_t corners) {
        sizes.reserve(outlines);
        numbers.reserve(outlines);
        positions.reserve(corners);
    }

    /// Makes an outline of the last `size` corners.
    void close(std::size_t size, std::size_t number) {
        // GCC inlines `push_back` for a named value, but not for a temporary.
        const auto short_size = static_cast<std::uint32_t>(size);
        const auto short_number = static_cast<std::uint32_t>(number);
        sizes.push_back(short_size);
        numbers.push_back(short_number);
    }

    /// Gives the last corner a value in one of the lists above.
    void attach(std::vector<std::uint32_t>& list, std::size_t index) const {
        if (list.size() + 1 < positions.size()) list.resize(positions.size() - 1, no_index);
        list.push_back(static_cast<std::uint32_t>(index));
    }
};

/// The usable ones of `positions` from `begin` to `end`, numbered from zero.
Outlines point_cloud(std::span<const Vec3> positions, std::size_t begin, std::size_t end);

/// Texture coordinates that start at the bottom of the image, as a `Part` has them. Zero if not finite.
std::array<float, 2> to_texcoord(double u, double v);
/// At unit length, or zero if it has no direction.
std::array<float, 3> to_normal(Vec3 normal);
/// From sRGB channels that run from zero to `full`; opaque.
std::array<float, 4> to_color(Vec3 channels, double full);

/// Makes the nodes of one file. Every index must be in range, and every position that is indexed usable.
class Assembler {
public:
    /// The assembly of `corners` corners in all is reported as the progress from `progress_from` to 1.
    Assembler(const VertexPool& pool, const LoadOptions& options, std::size_t corners, double progress_from);

    /// Adds a node with a part for each of `pieces`, which it uses up. None may be empty. `materials` has one for each,
    /// or is empty.
    Result<> add_node(Document& document, std::string name, std::span<Outlines> pieces,
                      std::span<const Material> materials = {});

private:
    /// What tells apart the vertices at one position.
    struct Variant {
        std::uint32_t texcoord = no_index;
        std::uint32_t normal = no_index;
        std::uint32_t color = no_index;

        friend bool operator==(const Variant&, const Variant&) = default;
    };

    [[nodiscard]] Vec3 origin_of(std::span<const Outlines> later_pieces) const;
    void find_shared_vertices();
    void find_split_vertices(const Outlines& outlines);
    void copy_vertices(Part& part, Vec3 origin) const;
    Result<> split_outlines(Part& part, const Outlines& outlines, std::size_t width);
    Result<> connect(Part& part, const Outlines& outlines);

    const VertexPool& pool_;
    ProgressMeter meter_;
    std::size_t corners_done_ = 0;
    std::vector<std::uint32_t>
        latest_; ///< For each position, its newest vertex in this part; `no_index` between parts.
    std::vector<std::uint32_t> vertices_;         ///< The position of each.
    std::vector<Variant> variants_;               ///< For each vertex, or empty if corners have only positions.
    std::vector<std::uint32_t> vertex_of_corner_; ///< It starts as the position of each corner.
};

} // namespace pickray::io::detail
