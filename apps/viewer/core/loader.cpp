#include "core/loader.hpp"

#include <atomic>
#include <exception>
#include <thread>
#include <unordered_set>

namespace pickray::viewer {
namespace {

std::vector<Mesh> distinct_meshes(const World& world) {
    std::vector<Mesh> meshes;
    std::unordered_set<const io::Part*> seen;
    for (const app::StagedModel& staged : world.stage().models) {
        for (const io::Object& object : staged.model.objects()) {
            if (seen.insert(object.geometry.get()).second) meshes.push_back(object.mesh);
        }
    }
    return meshes;
}

// The first file that says how it stands decides for all.
io::Axes axes_of(const app::Stage& stage, const Settings& settings) {
    for (const app::StagedModel& staged : stage.models) {
        if (staged.model.axes().stated) return staged.model.axes();
    }
    if (settings.usual_up) return axes_for(*settings.usual_up);
    return stage.models.empty() ? io::Axes{} : stage.models.front().model.axes();
}

Result<Navigator> first_view(const app::Stage& stage, const Settings& settings) {
    const Box bounds = stage.bounds_to_frame(Fit::tight);
    if (!settings.has_camera()) return Navigator::facing(axes_of(stage, settings), bounds, settings.camera.size);
    app::CameraFlags flags = settings.camera;
    if (settings.usual_up) flags.up = settings.usual_up;
    return Navigator::create(flags, bounds);
}

} // namespace

Result<Loaded> load(const Settings& settings, std::function<bool(double)> on_progress) {
    Result<app::Stage> stage =
        app::load_stage(settings.models, settings.scene,
                        {.limits = settings.limits, .all_textures = true, .on_progress = std::move(on_progress)});
    if (!stage) return stage.error();
    const Result<Navigator> navigator = first_view(*stage, settings);
    if (!navigator) return navigator.error();
    return Loaded{World(*std::move(stage)), *navigator, settings.scene.clip_planes, !settings.has_camera()};
}

struct Loader::Job {
    explicit Job(const Settings& settings) : thread([this, settings] { run(settings); }) {}
    Job(const Job&) = delete;
    ~Job() {
        stop = true;
        thread.join();
    }

    void run(const Settings& settings) {
        try {
            Result<Loaded> result = load(settings, [this](double fraction) { return report(fraction); });
            const std::vector<Mesh> meshes = result ? distinct_meshes(result->world) : std::vector<Mesh>{};
            deliver(std::move(result));
            prepare(meshes);
        } catch (const std::bad_alloc&) {
            // Preparing is optional, so only a load has failed for want of memory.
            if (!delivered) deliver(Error{ErrorCode::out_of_memory, "there is not enough memory to show these models"});
        }
        finished = true;
    }

    void deliver(Result<Loaded> result) {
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
    std::optional<Result<Loaded>> outcome;
    std::thread thread; // Last, so that it starts once the rest exists.
};

Loader::Loader() = default;
Loader::~Loader() = default;

void Loader::start(const Settings& settings) {
    cancel();
    loading_ = std::make_unique<Job>(settings);
}

void Loader::cancel() {
    if (!loading_) return;
    loading_->stop = true;
    stopping_.push_back(std::move(loading_));
}

std::optional<Result<Loaded>> Loader::take() {
    std::erase_if(stopping_, [](const std::unique_ptr<Job>& job) { return job->finished.load(); });
    if (preparing_ && preparing_->finished) preparing_.reset();
    if (!loading_ || !loading_->delivered) return std::nullopt;

    std::optional<Result<Loaded>> outcome = std::move(loading_->outcome);
    if (*outcome) std::swap(loading_, preparing_);
    cancel();
    return outcome;
}

Loader::Phase Loader::phase() const { return loading_ ? Phase::loading : preparing_ ? Phase::preparing : Phase::idle; }

double Loader::progress() const {
    return loading_ ? loading_->progress.load() : preparing_ ? preparing_->progress.load() : 1;
}

} // namespace pickray::viewer
