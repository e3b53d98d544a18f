#pragma once

// The ways in which an engine may hold one and the same mesh.

#include "oracle/geometry.hpp"
#include "oracle/random.hpp"

#include <deque>
#include <vector>

namespace oracle {

/// In a strip, where it starts anew.
inline constexpr std::uint32_t restart = ~0U;

/// Joins the primitives into strips, by restarts, repeated vertices or just going on, and makes `geometry` what those
/// draw. Call it before adding what goes by primitive.
std::vector<std::uint32_t> join_into_strips(Random& random, Geometry& geometry);

/// Scales positions and offsets to whole numbers within `most`, and rounds the other attributes to what halves hold.
void quantise(Geometry& geometry, double most);

/// Runs of primitives share a face. Sometimes the numbers are in no order, and sometimes a face has several runs.
void add_faces(Random& random, Geometry& geometry);

/// A quantised geometry in buffers of random types and strides, perhaps as a range among garbage that nothing may read.
class Layout {
public:
    /// `strips` may be empty.
    Layout(Random& random, const Geometry& geometry, const std::vector<std::uint32_t>& strips);
    Layout(const Layout&) = delete;
    Layout& operator=(const Layout&) = delete;

    [[nodiscard]] const pr::MeshDesc& desc() const { return desc_; }

    /// The number in the buffers of a vertex of the geometry. They ascend.
    [[nodiscard]] std::uint32_t number(std::uint32_t vertex) const { return numbers_.at(vertex); }

    /// A buffer like that of the positions, with these at the geometry's vertices.
    pr::Strided spread(const std::vector<Float3>& points) { return per_vertex(points, pr::Scalar::float32); }

private:
    template <class Values> pr::Strided per_vertex(const Values& values, pr::Scalar scalar);
    pr::Strided points(const std::vector<Float3>& values);
    pr::Strided whole_numbers(const std::vector<std::uint32_t>& values, std::uint32_t highest);
    void lay_out_indices(const Geometry& geometry, const std::vector<std::uint32_t>& strips);

    Random random_;
    std::vector<std::uint32_t> numbers_;
    std::uint32_t vertex_count_ = 0;
    std::deque<std::vector<std::byte>> buffers_;
    pr::MeshDesc desc_;
};

} // namespace oracle
