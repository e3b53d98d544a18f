#pragma once

#include "check.hpp"

#include <pickray/io.hpp>

#include <algorithm>
#include <filesystem>

// The objects of house.obj, whose names are in code page 1251:
//   0  A cube of quads from -1 to 1, whose name is the Russian for house. Face 1 is at z = 1.
//   1  "wires": one from x = 2 through 2.5 to 4.5 along y = 0, and one across it at x = 4.
//   2  "dots": at (-2.9, 0, 0) and (-2.7, 0, 1).
//
// Those of figure.gltf, which are squares like `square()`:
//   0  "wall", at the origin, of the material "paint".
//   1  "glass", at z = 1, neither selectable nor hoverable.
//   2  "tile", whose node is at x = -3 and whose one instance is at y = 3 from there.
//   3  "flag", which the joint "pole" (node 5, under "rig") holds at x = 3, and the morph "lift" raises by 2.

namespace release_1_1 {

inline void house(const std::filesystem::path& file) {
    const std::vector<std::string> extensions = pr::io::extensions();
    CHECK(std::binary_search(extensions.begin(), extensions.end(), ".obj"));
    CHECK(!pr::io::may_use_assimp(file));

    const pr::io::Model model = *pr::io::load(file, {.encoding = "windows-1251", .faces = true});
    CHECK(model.objects()[0].name == "\xD0\x94\xD0\xBE\xD0\xBC" && !model.axes().stated);
    pr::Scene scene;
    CHECK(model.add_to(scene));
    CHECK(scene.raycast(down_at(0.5, 0)).value().face == 1 && scene.raycast(down_at(-0.5, 0)).value().face == 1);
}

inline void figure(const pr::io::Model& model) {
    using Texts = std::vector<std::string>;
    const pr::io::Names& names = model.names();
    CHECK(names.objects == Texts{"wall", "glass", "tile", "flag"} && names.materials == Texts{"paint"});
    CHECK(names.joints == Texts{"pole"} && names.morphs == Texts{"lift"});
    CHECK(model.objects()[3].geometry->morph_names == Texts{"lift"});
    CHECK(model.objects()[0].selectable && model.objects()[0].hoverable);
    CHECK(!model.objects()[1].selectable && !model.objects()[1].hoverable);

    const pr::io::Axes& axes = model.axes();
    CHECK(about(axes.up, {0, 1, 0}) && about(axes.front, {0, 0, 1}) && !axes.left_handed && axes.stated);

    CHECK(model.joint_names(0).empty() && model.joint_names(3)[0] == "pole" && model.joint_nodes(3)[0] == 5);
    const pr::io::Node& pole = model.nodes()[5];
    CHECK(pole.name == "pole" && pole.parent == 4U && pole.joint && !model.nodes()[4].parent);
    CHECK(about(model.node_transforms()->at(5)(0, 3), 3) && about(model.instance_transform(2)(1, 3), 3));

    const pr::io::Moment lifted{.morphs = {pr::io::MorphWeight{.name = "lift", .weight = 0.5}}};
    CHECK(about(model.node_transforms(lifted)->at(2)(0, 3), -3));
    pr::Scene scene;
    CHECK(model.add_to(scene, {.moment = lifted, .unselectable_layers = 2}) && about(height_at(scene, 3.5, 0), 1));
    CHECK(about(scene.raycast(down_at(0.5, 0), {.layers = 1}).value().position.z, 0));
    CHECK(about(scene.raycast(down_at(0.5, 0), {.layers = 2}).value().position.z, 1));
}

} // namespace release_1_1
