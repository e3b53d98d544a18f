#include "core/playback.hpp"

#include <algorithm>
#include <cmath>

namespace pickray::viewer {

Playback::Playback(const World& world) {
    const std::vector<app::StagedModel>& models = world.stage().models;
    for (std::size_t model = 0; model < models.size(); ++model) {
        const std::span<const io::Animation> animations = models[model].model.animations();
        for (std::size_t i = 0; i < animations.size(); ++i) {
            const io::Animation& animation = animations[i];
            const std::string name = animation.name.empty() ? "animation " + std::to_string(i) : animation.name;
            auto clip = std::find_if(clips_.begin(), clips_.end(),
                                     [&](const Clip& other) { return other.name == name && !other.animations[model]; });
            if (clip == clips_.end()) clip = clips_.insert(clip, {name, animation.start, animation.end});
            clip->start = std::min(clip->start, animation.start);
            clip->end = std::max(clip->end, animation.end);
            clip->animations.resize(models.size());
            clip->animations[model] = i;
            if (models[model].moment.animation == i) {
                current_ = static_cast<std::size_t>(clip - clips_.begin());
                time_ = models[model].moment.time;
            }
        }
    }
    if (!clips_.empty()) time_ = std::clamp(time_, clips_[current_].start, clips_[current_].end);
}

Result<> Playback::seek(World& world, std::size_t clip, double time) {
    current_ = clip;
    time_ = std::clamp(time, clips_[clip].start, clips_[clip].end);
    for (std::size_t model = 0; model < clips_[clip].animations.size(); ++model) {
        const io::Moment& before = world.stage().models[model].moment;
        const io::Moment moment{clips_[clip].animations[model], time_, before.morphs};
        if (!moment.animation && !before.animation) continue;
        if (Result<> posed = world.set_moment(model, moment); !posed) {
            playing_ = false;
            return posed;
        }
    }
    return {};
}

Result<> Playback::advance(World& world, double elapsed) {
    const Clip& clip = clips_[current_];
    const double duration = clip.end - clip.start;
    return seek(world, current_, clip.start + (duration > 0 ? std::fmod(time_ - clip.start + elapsed, duration) : 0));
}

} // namespace pickray::viewer
