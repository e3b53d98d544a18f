#include "common/stage.hpp"

#include "common/console.hpp"
#include "common/quoting.hpp"
#include "common/values.hpp"

#include <algorithm>
#include <unordered_set>

namespace pickray::app {
namespace {

// Whatever the library calls it, the fault is the file's and not the command's.
Error unusable_file(Error error) {
    if (error.code == ErrorCode::invalid_argument) error.code = ErrorCode::malformed_file;
    return error;
}

Result<std::vector<StagedModel>> load_models(std::span<const std::filesystem::path> files, const SceneFlags& flags,
                                             const io::LoadOptions& options) {
    std::vector<StagedModel> models;
    if (files.empty()) models.push_back({"", io::demo_model()});
    for (const std::filesystem::path& file : files) {
        io::LoadOptions own = options;
        own.encoding = flags.encoding;
        if (options.on_progress) {
            own.on_progress = [&](double fraction) {
                return options.on_progress((static_cast<double>(models.size()) + fraction) /
                                           static_cast<double>(files.size()));
            };
        }
        const Result<io::Model> model = io::load(file, own);
        if (!model) return unusable_file(model.error());
        models.push_back({to_utf8(file), *model});
    }
    return models;
}

std::optional<std::size_t> find_animation(const io::Model& model, const SceneFlags& flags) {
    const std::span<const io::Animation> animations = model.animations();
    if (animations.empty()) return std::nullopt;
    if (!flags.animation) return 0;
    for (std::size_t i = 0; i < animations.size(); ++i) {
        if (animations[i].name == *flags.animation) return i;
    }
    const Result<std::uint64_t> index = parse_whole_number(*flags.animation);
    if (index && *index < animations.size()) return static_cast<std::size_t>(*index);
    return std::nullopt;
}

Error no_such_animation(const std::vector<StagedModel>& models, const SceneFlags& flags) {
    const std::string flag = flags.animation ? "--animation " + in_quotes(*flags.animation) : "--time";
    std::vector<std::string> choices;
    for (const StagedModel& staged : models) {
        std::size_t index = 0;
        for (const io::Animation& animation : staged.model.animations()) {
            choices.push_back(std::to_string(index++) +
                              (animation.name.empty() ? "" : " " + in_quotes(animation.name)));
        }
    }
    if (choices.empty()) return wrong_command(flag + ": the scene has no animation");
    return wrong_command(flag + ": there is no such animation; the scene has " + first_few(choices));
}

Result<> choose_animations(std::vector<StagedModel>& models, const SceneFlags& flags) {
    if (!flags.animation && !flags.time) return {};
    bool found = false;
    for (StagedModel& staged : models) {
        staged.moment = {find_animation(staged.model, flags), flags.time.value_or(0)};
        found = found || staged.moment.animation;
    }
    if (!found) return no_such_animation(models, flags);
    return {};
}

Error no_such_morph(const Stage& stage, const std::string& name) {
    const std::string flag = "--morph " + in_quotes(name);
    std::vector<std::string> choices = stage.names().morphs;
    // A character has dozens, and only a few are listed.
    std::stable_partition(choices.begin(), choices.end(), [&](const std::string& choice) {
        return choice.find(name) != std::string::npos || name.find(choice) != std::string::npos;
    });
    if (choices.empty()) return wrong_command(flag + ": the scene has no named morph target");
    return wrong_command(flag + ": there is no such morph target; the scene has " + first_few_in_quotes(choices));
}

Result<> choose_morphs(Stage& stage, const SceneFlags& flags) {
    for (const io::MorphWeight& morph : flags.morphs) {
        bool found = false;
        for (StagedModel& staged : stage.models) {
            const std::vector<std::string>& names = staged.model.names().morphs;
            if (std::find(names.begin(), names.end(), morph.name) == names.end()) continue;
            staged.moment.morphs.push_back(morph);
            found = true;
        }
        if (!found) return no_such_morph(stage, morph.name);
    }
    return {};
}

std::uint64_t layers_of(const io::Object& object) {
    return layer::drawn | (object.selectable ? layer::selectable : 0) | (object.hoverable ? layer::hoverable : 0) |
           (object.geometry->topology == Topology::triangles ? 0 : layer::thin);
}

Result<> add_object(Scene& scene, StagedModel& staged, std::size_t index, const Placement& placement,
                    const SceneFlags& flags) {
    const io::Object& object = staged.model.objects()[index];
    const Cull cull = flags.cull.value_or(object.geometry->material.double_sided ? Cull::none : Cull::back);
    const Result<ObjectId> id = scene.add(object.mesh, {placement.transform, staged.first_user_data + index,
                                                        layers_of(object), cull, placement.visible.value_or(true)});
    if (!id) return id.error();
    staged.ids[index] = *id;
    if (placement.palette.empty() && placement.morph_weights.empty() && !placement.alpha_factor) return {};
    return scene.set_placements({&*id, 1}, {&placement, 1});
}

/// User data, in the order in which coincident surfaces cover one another: the top one first.
std::vector<std::uint64_t> top_down(const Stage& stage) {
    std::vector<std::uint64_t> blended;
    std::vector<std::uint64_t> others;
    for (std::uint64_t i = 0; i < stage.size(); ++i)
        (is_blended(*stage.object(i).geometry) ? blended : others).push_back(i);
    others.insert(others.begin(), blended.rbegin(), blended.rend());
    return others;
}

Result<> fill_scene(Stage& stage, const SceneFlags& flags) {
    std::vector<std::vector<Placement>> placements;
    std::uint64_t count = 0;
    for (StagedModel& staged : stage.models) {
        Result<std::vector<Placement>> placed = staged.model.placements(staged.moment);
        if (!placed) return Error{placed.error().code, staged.file + ": " + placed.error().message};
        staged.first_user_data = count;
        staged.ids.resize(placed->size());
        count += placed->size();
        placements.push_back(*std::move(placed));
    }
    for (const std::uint64_t user_data : top_down(stage)) {
        const auto model = static_cast<std::size_t>(&stage.model(user_data) - stage.models.data());
        StagedModel& staged = stage.models[model];
        const auto index = static_cast<std::size_t>(user_data - staged.first_user_data);
        if (const Result<> added = add_object(stage.scene, staged, index, placements[model][index], flags); !added) {
            return Error{added.error().code, staged.file + ": node " + std::to_string(stage.object(user_data).node) +
                                                 ": " + added.error().message};
        }
    }
    return {};
}

} // namespace

bool is_blended(const io::Part& part) {
    return part.topology == Topology::triangles && part.material.alpha_mode == io::AlphaMode::blend;
}

std::uint64_t Stage::size() const {
    return models.empty() ? 0 : models.back().first_user_data + models.back().ids.size();
}

const StagedModel& Stage::model(std::uint64_t user_data) const {
    return *std::partition_point(models.begin(), models.end(), [&](const StagedModel& staged) {
        return staged.first_user_data + staged.ids.size() <= user_data;
    });
}

const io::Object& Stage::object(std::uint64_t user_data) const {
    const StagedModel& staged = model(user_data);
    return staged.model.objects()[static_cast<std::size_t>(user_data - staged.first_user_data)];
}

ObjectId Stage::id(std::uint64_t user_data) const {
    const StagedModel& staged = model(user_data);
    return staged.ids[static_cast<std::size_t>(user_data - staged.first_user_data)];
}

Stage::Parts Stage::parts_with(std::uint64_t user_data) const {
    const StagedModel& staged = model(user_data);
    const std::span<const io::Object> objects = staged.model.objects();
    const auto range = std::equal_range(objects.begin(), objects.end(), object(user_data),
                                        [](const io::Object& a, const io::Object& b) {
                                            return std::pair(a.node, a.instance) < std::pair(b.node, b.instance);
                                        });
    return {staged.first_user_data + static_cast<std::uint64_t>(range.first - objects.begin()),
            staged.first_user_data + static_cast<std::uint64_t>(range.second - objects.begin())};
}

const std::string& Stage::material_at(const Hit& hit) const { return object(hit.user_data).geometry->material.name; }

std::string Stage::joint_at(const Hit& hit) const {
    const StagedModel& staged = model(hit.user_data);
    const std::span<const std::string> joints =
        staged.model.joint_names(static_cast<std::size_t>(hit.user_data - staged.first_user_data));
    const std::optional<std::uint32_t> joint = object(hit.user_data).mesh.strongest_joint(hit);
    return joint && *joint < joints.size() ? joints[*joint] : "";
}

io::Names Stage::names() const {
    io::Names all;
    for (const auto list : {&io::Names::objects, &io::Names::materials, &io::Names::joints, &io::Names::morphs}) {
        std::unordered_set<std::string_view> seen;
        for (const StagedModel& staged : models) {
            for (const std::string& name : staged.model.names().*list) {
                if (seen.insert(name).second) (all.*list).push_back(name);
            }
        }
    }
    return all;
}

Box Stage::bounds_to_frame(Fit fit) const {
    Box box = scene.bounds(fit);
    if (!box.empty()) return box;
    for (const ObjectId hidden : scene.objects()) box = merge(box, *scene.bounds(hidden, fit));
    return box;
}

std::vector<std::string> Stage::warnings() const {
    std::vector<std::string> lines;
    for (const StagedModel& staged : models) {
        for (const std::string& warning : staged.model.warnings()) lines.push_back(staged.file + ": " + warning);
    }
    return lines;
}

Result<Stage> load_stage(std::span<const std::filesystem::path> files, const SceneFlags& flags,
                         const io::LoadOptions& options) {
    Result<std::vector<StagedModel>> models = load_models(files, flags, options);
    if (!models) return models.error();
    Stage stage{.models = *std::move(models)};
    if (const Result<> chosen = choose_animations(stage.models, flags); !chosen) return chosen.error();
    if (const Result<> chosen = choose_morphs(stage, flags); !chosen) return chosen.error();
    if (const Result<> filled = fill_scene(stage, flags); !filled) return unusable_file(filled.error());
    return stage;
}

} // namespace pickray::app
