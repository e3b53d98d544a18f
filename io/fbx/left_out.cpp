#include "fbx/left_out.hpp"

#include "common/refusal.hpp"

#include <algorithm>
#include <map>

namespace pickray::io::detail::fbx {
namespace {

// The objects that each warning is about.
using Findings = std::map<std::string_view, std::vector<const Object*>>;

void look_at_geometry(const Object& geometry, const Object& model, Findings& findings) {
    const Record& record = *geometry.record;
    if (geometry.subkind != "Mesh" && geometry.subkind != "Line") {
        findings["NURBS and patches are left out; export them as polygons"].push_back(&model);
    }
    if (record["Smoothness"].integer() > 1 && record["PreviewDivisionLevels"].integer() > 0) {
        findings["subdivision is not applied, so the coarse mesh is picked"].push_back(&model);
    }
    if (!geometry.inputs_of("Deformer", "VertexCacheDeformer").empty()) {
        findings["vertex caches are left out, so the mesh does not follow them"].push_back(&model);
    }
    const std::vector<const Object*> skins = geometry.inputs_of("Deformer", "Skin");
    if (skins.empty()) return;
    if (skins.size() > 1) findings["of several skins on one mesh, only the first is applied"].push_back(&model);
    if (geometry.owners.size() > 1) {
        findings["the instances of a skinned mesh all lie where its bones put it"].push_back(&model);
    }
    const std::string_view method = (*skins.front()->record)["SkinningType"].text();
    if (method == "DualQuaternion" || method == "Blend") {
        findings["dual quaternion skinning is done as linear blending, which is thinner at joints"].push_back(&model);
    }
    const std::vector<const Object*> clusters = skins.front()->inputs_of("Deformer", "Cluster");
    if (std::any_of(clusters.begin(), clusters.end(),
                    [](const Object* cluster) { return (*cluster->record)["Mode"].text() == "Additive"; })) {
        findings["additive skinning is done as linear blending"].push_back(&model);
    }
}

void look_at_track(const Track& track, Findings& findings) {
    const auto changes = [](const auto& curve) { return curve && !curve->is_level(); };
    if (std::none_of(track.curves.begin(), track.curves.end(), changes)) return;
    const std::string_view property = track.property;
    if (track.target->kind == "Material" && (property == "Opacity" || property.starts_with("Transparen"))) {
        findings["the animation of transparency is left out"].push_back(track.target);
    }
    if (track.target->kind == "Model" && (property.starts_with("Geometric") || property == "RotationOrder")) {
        findings["the animation of geometric offsets and rotation orders is left out"].push_back(track.target);
    }
}

} // namespace

std::vector<std::string> left_out(const Objects& objects, const std::vector<Stack>& stacks) {
    Findings findings;
    for (const Object* model : objects.of_kind("Model")) {
        for (const Object* geometry : model->inputs_of("Geometry")) look_at_geometry(*geometry, *model, findings);
        if (model->subkind == "LodGroup") {
            findings["all the levels of a level-of-detail group are there at once"].push_back(model);
        }
    }
    for (const Object* constraint : objects.of_kind("Constraint")) {
        if (constraint->subkind == "Character" || constraint->number("Active", 1) == 0) continue;
        findings["constraints are not solved; bake them into keys when exporting"].push_back(constraint);
    }
    for (const Stack& stack : stacks) {
        for (const Layer& layer : stack.layers) {
            for (const Track& track : layer.tracks) look_at_track(track, findings);
        }
    }

    std::vector<std::string> warnings;
    for (const auto& [message, concerned] : findings) warnings.push_back(sentence(labels(concerned), ": ", message));
    return warnings;
}

} // namespace pickray::io::detail::fbx
