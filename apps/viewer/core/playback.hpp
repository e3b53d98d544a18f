#pragma once

#include "core/world.hpp"

#include <optional>
#include <string>
#include <vector>

namespace pickray::viewer {

/// Which animation poses the world, and at what time. Nothing plays until it is asked to.
class Playback {
public:
    /// The animations of the same name in several models play as one.
    struct Clip {
        std::string name;
        double start = 0; ///< In seconds.
        double end = 0;
        std::vector<std::optional<std::size_t>> animations; ///< For each model.
    };

    Playback() = default;
    /// Starts at the moment that the world was loaded in.
    explicit Playback(const World& world);

    [[nodiscard]] const std::vector<Clip>& clips() const { return clips_; }
    [[nodiscard]] std::size_t current() const { return current_; }
    [[nodiscard]] double time() const { return time_; }
    [[nodiscard]] bool playing() const { return playing_; }

    void set_playing(bool playing) { playing_ = playing && !clips_.empty(); }
    /// Poses `world`, with `time` clamped to the clip. A refusal stops the playing.
    Result<> seek(World& world, std::size_t clip, double time);
    /// Goes on by `elapsed` seconds, round and round.
    Result<> advance(World& world, double elapsed);

private:
    std::vector<Clip> clips_;
    std::size_t current_ = 0;
    double time_ = 0;
    bool playing_ = false;
};

} // namespace pickray::viewer
