// Uses all that release 1.0 made public. Never edit it or its folder: if it fails, a promise has been broken.
// Its argument is the path of release_1_0/model.gltf.

#include "release_1_0/cameras.hpp"
#include "release_1_0/check.hpp"
#include "release_1_0/geometry.hpp"
#include "release_1_0/meshes.hpp"
#include "release_1_0/models.hpp"
#include "release_1_0/pointers.hpp"
#include "release_1_0/scenes.hpp"

static_assert(std::array{PICKRAY_VERSION_MAJOR, PICKRAY_VERSION_MINOR, PICKRAY_VERSION_PATCH} >= std::array{1, 0, 0});

int main(int argc, char** argv) {
    using namespace release_1_0;
    CHECK(argc == 2);
    CHECK(std::string(pr::version()).starts_with(std::to_string(PICKRAY_VERSION_MAJOR) + "."));
    CHECK(*pr::instruction_set() != '\0');

    for (const auto step : {vectors, matrices, results, solids, flats, cameras, lenses, buffers, meshes, poses, cutouts,
                            objects, rays, nearby, regions, explanations, pointers, drags, selections}) {
        step();
    }
    const pr::io::Model model = loading(argv[1]);
    parts(model);
    placing(model);
}
