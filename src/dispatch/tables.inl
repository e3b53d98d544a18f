// Included once for each instruction set, in a namespace that has its F8 and its name.

namespace {
// Each uses the helpers of those before it.
#include "bvh/kernels.inl"

#include "query/region/kernels.inl"

#include "query/raster/kernels.inl"

#include "query/ray/kernels.inl"
} // namespace

constexpr InstructionSet kernels{name, bvh_kernels, region_kernels, raster_kernels, ray_kernels};
