#include "common/stage.hpp"

#include "common/console.hpp"
#include "common/quoting.hpp"
#include "common/trial_load.hpp"
#include "common/values.hpp"

#include <algorithm>
#include <iterator>
#include <unordered_set>

namespace pickray::app {
namespace {

// Whatever the library calls it, the fault is the file's and not the command's.
Error unusable_file(Error error) {
    if (error.code == ErrorCode::invalid_argument) error.code = ErrorCode::malformed_file;
    return error;
}

std::optional<std::size_t> find_animation(const StagedModel& staged, const SceneFlags& flags) {
    const std::span<const io::Animation> animations = staged.model.animations();
    if (animations.empty()) return std::nullopt;
    if (!flags.animation) return staged.moment.animation.value_or(0);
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
        const std::optional<std::size_t> animation = find_animation(staged, flags);
        if (!animation) continue;
        staged.moment.animation = animation;
        staged.moment.time = flags.time.value_or(0);
        found = true;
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
            std::erase_if(staged.moment.morphs, [&](const io::MorphWeight& set) { return set.name == morph.name; });
            staged.moment.morphs.push_back(morph);
            found = true;
        }
        if (!found) return no_such_morph(stage, morph.name);
    }
    return {};
}

Result<> add_to_scene(Stage& stage, std::uint64_t user_data, std::optional<Cull> cull) {
    const io::Object& object = stage.object(user_data);
    StagedPiece& piece = stage.pieces[static_cast<std::size_t>(user_data)];
    const Placement& placement = piece.placement;
    const Result<ObjectId> id =
        stage.scene.add(object.mesh, {placement.transform, user_data, layers_of(object),
                                      cull.value_or(object.geometry->material.double_sided ? Cull::none : Cull::back),
                                      placement.visible.value_or(true)});
    if (!id) return id.error();
    piece.id = *id;
    if (placement.palette.empty() && placement.morph_weights.empty() && !placement.alpha_factor) return {};
    return stage.scene.set_placements({&*id, 1}, {&placement, 1});
}

/// User data from `first` on, in the order in which coincident surfaces cover one another: the top one first.
std::vector<std::uint64_t> top_down(const Stage& stage, std::uint64_t first) {
    std::vector<std::uint64_t> blended;
    std::vector<std::uint64_t> others;
    for (std::uint64_t i = first; i < stage.size(); ++i)
        (is_blended(*stage.object(i).geometry) ? blended : others).push_back(i);
    others.insert(others.begin(), blended.rbegin(), blended.rend());
    return others;
}

} // namespace

bool is_blended(const io::Part& part) {
    return part.topology == Topology::triangles && part.material.alpha_mode == io::AlphaMode::blend;
}

std::uint64_t layers_of(const io::Object& object) {
    return layer::drawn | (object.selectable ? layer::selectable : 0) | (object.hoverable ? layer::hoverable : 0) |
           (object.geometry->topology == Topology::triangles ? 0 : layer::thin);
}

Result<> Stage::add(std::vector<StagedPiece> added, std::optional<Cull> cull) {
    const std::size_t first = pieces.size();
    if (first == 0) {
        pieces = std::move(added);
    } else {
        std::move(added.begin(), added.end(), std::back_inserter(pieces));
    }
    for (const std::uint64_t user_data : top_down(*this, first)) {
        const Result<> placed = add_to_scene(*this, user_data, cull);
        if (placed) continue;
        const std::string place = model(user_data).file + ": node " + std::to_string(object(user_data).node);
        for (; pieces.size() > first; pieces.pop_back()) {
            if (pieces.back().id) *scene.remove(pieces.back().id);
        }
        return unusable_file({placed.error().code, place + ": " + placed.error().message});
    }
    return {};
}

Result<> Stage::choose_moments(const SceneFlags& flags) {
    if (Result<> chosen = choose_animations(models, flags); !chosen) return chosen;
    return choose_morphs(*this, flags);
}

std::uint64_t Stage::size() const { return pieces.size(); }

const StagedModel& Stage::model(std::uint64_t user_data) const {
    return models[pieces[static_cast<std::size_t>(user_data)].model];
}

const io::Object& Stage::object(std::uint64_t user_data) const {
    return model(user_data).model.objects()[pieces[static_cast<std::size_t>(user_data)].object];
}

ObjectId Stage::id(std::uint64_t user_data) const { return pieces[static_cast<std::size_t>(user_data)].id; }

const Placement& Stage::placement(std::uint64_t user_data) const {
    return pieces[static_cast<std::size_t>(user_data)].placement;
}

Stage::Parts Stage::parts_with(std::uint64_t user_data) const {
    const std::span<const io::Object> objects = model(user_data).model.objects();
    const io::Object& own = object(user_data);
    const auto range =
        std::equal_range(objects.begin(), objects.end(), own, [](const io::Object& a, const io::Object& b) {
            return std::pair(a.node, a.instance) < std::pair(b.node, b.instance);
        });
    const std::uint64_t first = user_data - static_cast<std::uint64_t>(&own - &*range.first);
    return {first, first + static_cast<std::uint64_t>(range.second - range.first)};
}

const std::string& Stage::material_at(const Hit& hit) const { return object(hit.user_data).geometry->material.name; }

std::string Stage::joint_at(const Hit& hit) const {
    const std::span<const std::string> joints =
        model(hit.user_data).model.joint_names(pieces[static_cast<std::size_t>(hit.user_data)].object);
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
    for (const StagedPiece& hidden : pieces) {
        // What has been deleted is on no layer.
        if (scene.describe(hidden.id)->layers != 0) box = merge(box, *scene.bounds(hidden.id, fit));
    }
    return box;
}

std::vector<std::string> Stage::warnings() const {
    std::vector<std::string> lines;
    for (const StagedModel& staged : models) {
        for (const std::string& warning : staged.model.warnings()) lines.push_back(staged.file + ": " + warning);
    }
    return lines;
}

Result<io::Model> load_model(const std::filesystem::path& file, const io::LoadOptions& options) {
    if (const Result<> tried = try_loading(file, options); !tried) return tried.error();
    Result<io::Model> model = io::load(file, options);
    if (!model) return unusable_file(model.error());
    return model;
}

io::LoadOptions share_of_progress(io::LoadOptions options, std::size_t index, std::size_t count) {
    if (!options.on_progress) return options;
    options.on_progress = [whole = options.on_progress, index, count](double fraction) {
        return whole((static_cast<double>(index) + fraction) / static_cast<double>(count));
    };
    return options;
}

Result<Stage> load_stage(std::span<const std::filesystem::path> files, const SceneFlags& flags,
                         const io::LoadOptions& options) {
    Stage stage;
    if (files.empty()) stage.models.push_back({"", io::demo_model()});
    for (const std::filesystem::path& file : files) {
        io::LoadOptions own = share_of_progress(options, stage.models.size(), files.size());
        own.encoding = flags.encoding;
        const Result<io::Model> model = load_model(file, own);
        if (!model) return model.error();
        stage.models.push_back({to_utf8(file), *model});
    }
    if (const Result<> chosen = stage.choose_moments(flags); !chosen) return chosen.error();

    std::vector<StagedPiece> pieces;
    for (std::size_t model = 0; model < stage.models.size(); ++model) {
        const StagedModel& staged = stage.models[model];
        Result<std::vector<Placement>> placed = staged.model.placements(staged.moment);
        if (!placed) return unusable_file({placed.error().code, staged.file + ": " + placed.error().message});
        if (model == 0) pieces.reserve(placed->size());
        for (std::size_t i = 0; i < placed->size(); ++i) pieces.push_back({model, i, std::move((*placed)[i])});
    }
    if (const Result<> added = stage.add(std::move(pieces), flags.cull); !added) return added.error();
    return stage;
}

} // namespace pickray::app
