#pragma once

#include "core/frame.hpp"

#include <pickray/io/model.hpp>

#include <memory>
#include <span>

namespace pickray::viewer {

/// `part` ready to draw, morphed and skinned as `placement` says but not moved. Its primitives keep their order.
std::shared_ptr<const Geometry> make_geometry(const io::Part& part, const Placement& placement = {});

/// `part`'s own vertices, morphed and skinned. A geometry that is not of sprites starts with these.
std::vector<Vertex> posed_vertices(const io::Part& part, const Placement& placement);

/// White points at the `vertices` that have these `numbers`, or segments between each two of them.
std::shared_ptr<const Geometry> make_wires(std::span<const Vertex> vertices, std::span<const std::uint32_t> numbers,
                                           Topology topology);

/// Some of `geometry`'s primitives.
std::shared_ptr<const Geometry> make_subset(const Geometry& geometry, std::span<const std::uint32_t> primitives);

/// `image`, or a smaller copy if it has more than `limit` texels on a side.
io::Image shrink_to_fit(const io::Image& image, std::uint32_t limit);

/// What the viewer draws of its own, each to be stretched into place by a matrix.
struct Props {
    Props();

    std::shared_ptr<const Geometry> segment;      ///< From the origin to x = 1.
    std::shared_ptr<const Geometry> cube_edges;   ///< From the origin to (1, 1, 1).
    std::shared_ptr<const Geometry> square;       ///< From (-1, -1, 0) to (1, 1, 0).
    std::shared_ptr<const Geometry> square_edges; ///< Likewise.
};

} // namespace pickray::viewer
