#include "query/raster/occluder.hpp"

#include <gtest/gtest.h>

namespace pickray::detail {
namespace {

/// Two triangles that are seen to cover a tile. In the mesh, the second has `corner` for an end of the shared edge.
bool leaves_no_gap(const Float3& corner) {
    ScreenTriangles seen{};
    seen.corners.set(0, {{{-2, -2, 1}, {2, -2, 1}, {2, 2, 1}}});
    seen.corners.set(1, {{{-2, -2, 1}, {2, 2, 1}, {-2, 2, 1}}});
    Packet mesh = seen.corners;
    mesh.set(1, {{{-2, -2, 1}, corner, {-2, 2, 1}}});

    const RasterKernels& kernels = best_instruction_set().raster;
    TriangleSetup setup;
    kernels.set_up(seen, 1e-5F, setup);
    TileOccluder occluder;
    occluder.reset({1, 1}, 1);
    occluder.add(mesh, seen, setup, 0b11, kernels.bound(seen, 0b11), 0);
    return occluder.is_whole();
}

TEST(TileOccluder, EdgesCancelOnlyIfTheirEndsAreEqual) {
    EXPECT_TRUE(leaves_no_gap({2, 2, 1}));
    // Every pair of changed bits, some of which leave the hash as it was.
    const auto flipped = [](float value, unsigned bit) {
        return std::bit_cast<float>(std::bit_cast<std::uint32_t>(value) ^ 1U << bit);
    };
    for (unsigned x = 0; x < 23; ++x) {
        for (unsigned z = 0; z < 23; ++z)
            ASSERT_FALSE(leaves_no_gap({flipped(2, x), 2, flipped(1, z)})) << x << ", " << z;
    }
}

} // namespace
} // namespace pickray::detail
