#pragma once

#include "common/stage.hpp"

#include <pickray/region.hpp>

#include <vector>

namespace pickray::app {

[[nodiscard]] inline bool asks_for_lists(const SelectOptions& options) {
    return options.primitives || options.vertices || options.edges || options.faces;
}

/// `Scene::select` for a person's objects, by ascending user data. Unless lists are asked for, one part stands for its
/// whole object, which is enclosed only if all its parts are.
Result<std::vector<Selected>> select_objects(const Stage& stage, const Camera& camera, const Region& region,
                                             const SelectOptions& options, const Filter& filter);

/// The same for `Scene::overlap`.
[[nodiscard]] std::vector<Selected> overlap_objects(const Stage& stage, const Sphere& ball,
                                                    const SelectOptions& options, const Filter& filter);

} // namespace pickray::app
