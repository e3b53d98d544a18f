// Uses all that release 1.1 added to C++. Never edit it or its folder: if it fails, a promise has been broken.
// Its argument is the path of the folder release_1_1.

#include "release_1_1/check.hpp"
#include "release_1_1/drags.hpp"
#include "release_1_1/meshes.hpp"
#include "release_1_1/models.hpp"
#include "release_1_1/queries.hpp"
#include "release_1_1/styles.hpp"

static_assert(std::array{PICKRAY_VERSION_MAJOR, PICKRAY_VERSION_MINOR, PICKRAY_VERSION_PATCH} >= std::array{1, 1, 0});

int main(int argc, char** argv) {
    using namespace release_1_1;
    CHECK(argc == 2);
    for (const auto step : {conversions, ranges, strips, halves, swaps, palettes, fading, styles, sections, fronts,
                            snaps, regions, distances, selections, pointers, drags, gizmo_handles, gizmo_drags}) {
        step();
    }
    const std::filesystem::path folder = argv[1];
    house(folder / "house.obj");
    figure(*pr::io::load(folder / "figure.gltf"));
}
