#pragma once

#include "bvh/forest.hpp"
#include "bvh/probes.hpp"
#include "bvh/region_probes.hpp"

#include <vector>

namespace pickray::detail {

/// The searches that are compiled for each instruction set. Each returns false if the sink ended it.
struct Kernels {
    const char* name;

    /// Gives the sink the triangles that `ray` may cross, roughly nearest first.
    bool (*walk_ray)(const Forest& forest, const FloatRay& ray, Sink& sink);

    /// Gives the sink the primitives that are not wholly outside one of the volume's sides.
    bool (*walk_volume)(const Forest& forest, const Volume& volume, Sink& sink);

    /// The same without a tree, in one pass over the vertices and one over the indices.
    bool (*scan_volume)(const Geometry& geometry, const Volume& volume, Sink& sink);

    const RegionKernels& region;

    /// Whichever of `walk_volume` and `scan_volume` is quicker now.
    bool search(const Forest& forest, const Volume& volume, Sink& sink) const {
        const Geometry* const buffers = forest.scan_instead();
        return buffers ? scan_volume(*buffers, volume, sink) : walk_volume(forest, volume, sink);
    }
};

/// Those that this processor runs, the quickest first.
std::vector<const Kernels*> runnable_kernels();

const Kernels& quickest_kernels();

} // namespace pickray::detail
