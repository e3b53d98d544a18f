#include "core/loader.hpp"

#include "common/console.hpp"

#include <atomic>
#include <exception>
#include <new>
#include <thread>
#include <unordered_set>

namespace pickray::viewer {
namespace {

std::vector<Mesh> distinct_meshes(const Arrival& arrival) {
    std::vector<Mesh> meshes;
    std::unordered_set<const io::Part*> seen;
    const auto take = [&](const io::Model& model) {
        for (const io::Object& object : model.objects()) {
            if (seen.insert(object.geometry.get()).second) meshes.push_back(object.mesh);
        }
    };
    if (const auto* loaded = std::get_if<Loaded>(&arrival)) {
        for (const app::StagedModel& staged : loaded->world.stage().models) take(staged.model);
    } else {
        for (const Addition& addition : std::get<std::vector<Addition>>(arrival)) take(addition.model);
    }
    return meshes;
}

io::LoadOptions load_options(const Settings& settings, std::function<bool(double)> on_progress) {
    io::LoadOptions options{.limits = settings.limits, .all_textures = true, .on_progress = std::move(on_progress)};
    options.encoding = settings.scene.encoding;
    options.faces = true;
    return options;
}

Result<Arrival> load_additions(const Settings& settings, std::function<bool(double)> on_progress) {
    const io::LoadOptions options = load_options(settings, std::move(on_progress));
    std::vector<Addition> additions;
    if (settings.models.empty()) additions.emplace_back(std::filesystem::path(), io::demo_model());
    for (const std::filesystem::path& file : settings.models) {
        if (app::is_scene_file(file)) {
            return Error{ErrorCode::invalid_argument,
                         app::to_utf8(file) + ": a scene file can be opened, but not added"};
        }
        const Result<io::Model> model =
            app::load_model(file, app::share_of_progress(options, additions.size(), settings.models.size()));
        if (!model) return model.error();
        additions.emplace_back(file, *model);
    }
    return Arrival(std::move(additions));
}

Result<Arrival> load_scene(const Settings& settings, std::function<bool(double)> on_progress) {
    Result<Loaded> loaded = load(settings, std::move(on_progress));
    if (!loaded) return loaded.error();
    return Arrival(*std::move(loaded));
}

// The first file that says how it stands decides for all.
io::Axes axes_of(const app::Stage& stage, const Settings& settings) {
    for (const app::StagedModel& staged : stage.models) {
        if (staged.model.axes().stated) return staged.model.axes();
    }
    if (settings.usual_up) return axes_for(*settings.usual_up);
    return stage.models.empty() ? io::Axes{} : stage.models.front().model.axes();
}

Result<Navigator> first_view(const app::Editor& editor, const Settings& settings, std::vector<Plane>& clip_planes) {
    const app::Stage& stage = editor.stage();
    const Box bounds = stage.bounds_to_frame(Fit::tight);
    if (settings.engine_camera) {
        const Lens lens = lens_of(*settings.engine_camera, bounds);
        clip_planes.insert(clip_planes.end(), lens.clip_planes.begin(), lens.clip_planes.end());
        Result<Navigator> navigator = Navigator::create(lens.flags, bounds);
        if (navigator && lens.warp) navigator->set_warp(*lens.warp);
        return navigator;
    }
    if (editor.camera()) {
        const app::CameraFlags given = settings.camera_yields ? app::CameraFlags{} : settings.camera;
        Result<Navigator> navigator = Navigator::create(app::with_saved_camera(given, editor.camera()), bounds);
        if (navigator) navigator->take_axes(axes_of(stage, settings));
        return navigator;
    }
    if (!settings.has_camera()) return Navigator::facing(axes_of(stage, settings), bounds, settings.camera.size);
    app::CameraFlags flags = settings.camera;
    if (settings.usual_up) flags.up = settings.usual_up;
    return Navigator::create(flags, bounds);
}

} // namespace

Result<Loaded> load(const Settings& settings, std::function<bool(double)> on_progress) {
    Result<app::Editor> editor =
        app::Editor::open(settings.models, settings.scene, load_options(settings, std::move(on_progress)));
    if (!editor) return editor.error();
    std::vector<Plane> clip_planes = settings.scene.clip_planes;
    const Result<Navigator> navigator = first_view(*editor, settings, clip_planes);
    if (!navigator) return navigator.error();
    const bool own_view = settings.has_camera() || editor->camera();
    return Loaded{World(*std::move(editor)), *navigator,    std::move(clip_planes), !settings.has_camera(), own_view,
                  settings.models,           settings.scene};
}

struct Loader::Job {
    using Load = Result<Arrival> (*)(const Settings&, std::function<bool(double)>);

    Job(Load how, const Settings& settings) : thread([this, how, settings] { run(how, settings); }) {}
    Job(const Job&) = delete;
    ~Job() {
        stop = true;
        thread.join();
    }

    void run(Load how, const Settings& settings) {
        try {
            Result<Arrival> result = how(settings, [this](double fraction) { return report(fraction); });
            const std::vector<Mesh> meshes = result ? distinct_meshes(*result) : std::vector<Mesh>{};
            deliver(std::move(result));
            prepare(meshes);
        } catch (const std::bad_alloc&) {
            // Preparing is optional, so only a load has failed for want of memory.
            if (!delivered) deliver(Error{ErrorCode::out_of_memory, "there is not enough memory to show these models"});
        }
        finished = true;
    }

    void deliver(Result<Arrival> result) {
        outcome.emplace(std::move(result));
        delivered = true;
    }

    void prepare(const std::vector<Mesh>& meshes) {
        double total = 1;
        for (const Mesh& mesh : meshes) total += static_cast<double>(mesh.primitive_count());
        double done = 0;
        for (const Mesh& mesh : meshes) {
            if (stop) return;
            const auto share = static_cast<double>(mesh.primitive_count());
            mesh.prepare({.on_progress = [&](double fraction) { return report((done + fraction * share) / total); }});
            done += share;
        }
    }

    bool report(double fraction) {
        progress = fraction;
        return !stop;
    }

    std::atomic<bool> stop = false;
    std::atomic<bool> delivered = false; ///< From then on `outcome` is the other thread's.
    std::atomic<bool> finished = false;
    std::atomic<double> progress = 0;
    std::optional<Result<Arrival>> outcome;
    std::thread thread; // Last, so that it starts once the rest exists.
};

Loader::Loader() = default;
Loader::~Loader() = default;

void Loader::start(const Settings& settings) {
    cancel();
    loading_ = std::make_unique<Job>(load_scene, settings);
}

void Loader::start_adding(const Settings& settings) {
    cancel();
    loading_ = std::make_unique<Job>(load_additions, settings);
}

void Loader::cancel() {
    if (!loading_) return;
    loading_->stop = true;
    finishing_.push_back(std::move(loading_));
}

std::optional<Result<Arrival>> Loader::take() {
    std::erase_if(finishing_, [](const std::unique_ptr<Job>& job) { return job->finished.load(); });
    if (preparing_ && preparing_->finished) preparing_.reset();
    if (!loading_ || !loading_->delivered) return std::nullopt;

    Result<Arrival> outcome = std::move(loading_->outcome).value();
    // Beside an addition, the meshes that are being prepared are still in use.
    if (outcome && preparing_ && !std::holds_alternative<Loaded>(*outcome)) finishing_.push_back(std::move(preparing_));
    if (outcome) std::swap(loading_, preparing_);
    cancel();
    return outcome;
}

Loader::Phase Loader::phase() const { return loading_ ? Phase::loading : preparing_ ? Phase::preparing : Phase::idle; }

double Loader::progress() const {
    return loading_ ? loading_->progress.load() : preparing_ ? preparing_->progress.load() : 1;
}

} // namespace pickray::viewer
