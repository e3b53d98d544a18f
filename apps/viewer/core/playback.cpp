#include "core/playback.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace pickray::viewer {
namespace {

/// Null if it is missing or deleted.
const app::StagedModel* live_model(const World& world, std::size_t source) {
    const ItemId root = world.tree().sources()[source].root;
    return world.tree()[root].inherited.deleted ? nullptr : world.tree().model_of(root);
}

double wrapped(double time, double start, double end) {
    return end > start ? start + std::fmod(std::max(time - start, 0.0), end - start) : start;
}

} // namespace

std::string animation_name(const io::Model& model, std::size_t index) {
    const std::string& name = model.animations()[index].name;
    return name.empty() ? "animation " + std::to_string(index) : name;
}

void Playback::follow(const World& world) {
    const std::string last = clips_.empty() ? "" : clips_[current_].name;
    const std::size_t sources = world.tree().sources().size();
    clips_.clear();
    current_ = 0;
    time_ = 0;
    bool settled = false;
    for (std::size_t source = 0; source < sources; ++source) {
        const app::StagedModel* staged = live_model(world, source);
        for (std::size_t i = 0; staged && i < staged->model.animations().size(); ++i) {
            const io::Animation& animation = staged->model.animations()[i];
            const std::string name = animation_name(staged->model, i);
            auto clip = std::ranges::find_if(
                clips_, [&](const Clip& other) { return other.name == name && !other.animations[source]; });
            if (clip == clips_.end()) clip = clips_.insert(clip, {name, animation.start, animation.end});
            clip->start = std::min(clip->start, animation.start);
            clip->end = std::max(clip->end, animation.end);
            clip->animations.resize(sources);
            clip->animations[source] = i;
            if (settled || staged->moment.animation != i) continue;
            current_ = static_cast<std::size_t>(clip - clips_.begin());
            time_ = staged->moment.time;
            settled = name == last;
        }
    }
    if (!clips_.empty()) time_ = std::clamp(time_, clips_[current_].start, clips_[current_].end);
    set_playing(playing_);
}

Result<> Playback::pose(World& world, std::size_t source, std::optional<std::size_t> animation, double time) {
    const ItemId root = world.tree().sources()[source].root;
    Result<> posed = world.edit([&](app::Editor& editor) { return editor.play(root, animation, time); });
    if (!posed) playing_ = false;
    return posed;
}

Result<> Playback::choose(World& world, std::size_t clip) {
    current_ = clip;
    time_ = clips_[clip].start;
    for (std::size_t source = 0; source < clips_[clip].animations.size(); ++source) {
        const app::StagedModel* staged = live_model(world, source);
        const std::optional<std::size_t> animation = clips_[clip].animations[source];
        if (!staged || (!animation && !staged->moment.animation)) continue;
        if (Result<> posed = pose(world, source, animation, time_); !posed) return posed;
    }
    return {};
}

Result<> Playback::run(World& world, double time, double elapsed) {
    const Clip& clip = clips_[current_];
    bool all_at_rest = true;
    for (std::size_t source = 0; source < clip.animations.size(); ++source) {
        const app::StagedModel* staged = live_model(world, source);
        all_at_rest = all_at_rest && !(staged && staged->moment.animation);
    }
    const double before = std::exchange(time_, std::clamp(time, clip.start, clip.end));
    for (std::size_t source = 0; source < clip.animations.size(); ++source) {
        const app::StagedModel* staged = live_model(world, source);
        if (!staged) continue;
        const io::Moment& now = staged->moment;
        const std::optional<std::size_t> shared = clip.animations[source];
        const bool in_step = now.animation == shared && std::clamp(now.time, clip.start, clip.end) == before;
        Result<> posed;
        if (shared && (all_at_rest || in_step)) {
            posed = pose(world, source, shared, time_);
        } else if (now.animation && elapsed > 0) {
            const io::Animation& own = staged->model.animations()[*now.animation];
            posed = pose(world, source, now.animation, wrapped(now.time + elapsed, own.start, own.end));
        }
        if (!posed) return posed;
    }
    return {};
}

Result<> Playback::seek(World& world, double time) { return run(world, time, 0); }

Result<> Playback::advance(World& world, double elapsed) {
    return run(world, wrapped(time_ + elapsed, clips_[current_].start, clips_[current_].end), elapsed);
}

} // namespace pickray::viewer
