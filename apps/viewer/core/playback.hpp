#pragma once

#include "core/world.hpp"

#include <optional>
#include <string>
#include <vector>

namespace pickray::viewer {

/// What to call the `index`-th animation of `model`.
[[nodiscard]] std::string animation_name(const io::Model& model, std::size_t index);

/// The clock that poses the world. Nothing plays until it is asked to.
///
/// Models that are at the current clip and time keep together. One that has been given another animation or time runs
/// round its own.
class Playback {
public:
    /// The animations of the same name in several models play as one.
    struct Clip {
        std::string name;
        double start = 0; ///< In seconds.
        double end = 0;
        std::vector<std::optional<std::size_t>> animations; ///< For each of the tree's sources.
    };

    /// Takes up the models and the moments that `world` has now.
    void follow(const World& world);

    [[nodiscard]] const std::vector<Clip>& clips() const { return clips_; }
    [[nodiscard]] std::size_t current() const { return current_; }
    [[nodiscard]] double time() const { return time_; }
    [[nodiscard]] bool playing() const { return playing_; }

    void set_playing(bool playing) { playing_ = playing && !clips_.empty(); }

    // A refusal stops the playing.

    /// Puts every model at the start of `clip`, or at rest if it lacks that.
    Result<> choose(World& world, std::size_t clip);
    /// Takes the models that keep together to `time`, clamped to the clip.
    Result<> seek(World& world, double time);
    /// Goes on by `elapsed` seconds, round and round.
    Result<> advance(World& world, double elapsed);

private:
    Result<> run(World& world, double time, double elapsed);
    Result<> pose(World& world, std::size_t source, std::optional<std::size_t> animation, double time);

    std::vector<Clip> clips_;
    std::size_t current_ = 0;
    double time_ = 0;
    bool playing_ = false;
};

} // namespace pickray::viewer
