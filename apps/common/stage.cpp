#include "common/stage.hpp"

#include "common/console.hpp"
#include "common/values.hpp"

#include <algorithm>

namespace pickray::app {
namespace {

// Whatever the library calls it, the fault is the file's and not the command's.
Error unusable_file(Error error) {
    if (error.code == ErrorCode::invalid_argument) error.code = ErrorCode::malformed_file;
    return error;
}

Result<std::vector<StagedModel>> load_models(std::span<const std::filesystem::path> files,
                                             const io::LoadOptions& options) {
    std::vector<StagedModel> models;
    if (files.empty()) models.push_back({"", io::demo_model()});
    for (const std::filesystem::path& file : files) {
        io::LoadOptions own = options;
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
    const std::string flag = flags.animation ? "--animation '" + *flags.animation + "'" : "--time";
    std::string choices;
    for (const StagedModel& staged : models) {
        std::size_t index = 0;
        for (const io::Animation& animation : staged.model.animations()) {
            choices += (choices.empty() ? "" : ", ") + std::to_string(index++);
            if (!animation.name.empty()) choices += " '" + animation.name + "'";
        }
    }
    if (choices.empty()) return wrong_command(flag + ": the scene has no animation");
    return wrong_command(flag + ": there is no such animation; the scene has " + choices);
}

Result<> choose_moments(std::vector<StagedModel>& models, const SceneFlags& flags) {
    if (!flags.animation && !flags.time) return {};
    bool found = false;
    for (StagedModel& staged : models) {
        staged.moment = {find_animation(staged.model, flags), flags.time.value_or(0)};
        found = found || staged.moment.animation;
    }
    if (!found) return no_such_animation(models, flags);
    return {};
}

} // namespace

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

std::vector<std::string> Stage::warnings() const {
    std::vector<std::string> lines;
    for (const StagedModel& staged : models) {
        for (const std::string& warning : staged.model.warnings()) lines.push_back(staged.file + ": " + warning);
    }
    return lines;
}

Result<Stage> load_stage(std::span<const std::filesystem::path> files, const SceneFlags& flags,
                         const io::LoadOptions& options) {
    Result<std::vector<StagedModel>> models = load_models(files, options);
    if (!models) return models.error();
    if (const Result<> chosen = choose_moments(*models, flags); !chosen) return chosen.error();

    Stage stage;
    for (StagedModel& staged : *models) {
        staged.first_user_data = stage.size();
        Result<std::vector<ObjectId>> ids = staged.model.add_to(
            stage.scene, {.cull = flags.cull, .first_user_data = staged.first_user_data, .moment = staged.moment});
        if (!ids) return unusable_file({ids.error().code, staged.file + ": " + ids.error().message});
        staged.ids = *std::move(ids);
        stage.models.push_back(std::move(staged));
    }
    return stage;
}

} // namespace pickray::app
