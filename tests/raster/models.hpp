#pragma once

#include "oracle/world.hpp"

#include <pickray/io/model.hpp>

#include <vector>

namespace raster {

/// A model added to a scene, and the same as plain data, in the order of `Model::objects`.
struct Staged {
    pr::Scene scene;
    std::vector<oracle::Object> objects;
};

/// The plain data comes from the model's parts and materials, not from its meshes.
Staged stage(const pr::io::Model& model, const pr::io::AddOptions& options = {});

} // namespace raster
