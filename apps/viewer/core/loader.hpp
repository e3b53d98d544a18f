#pragma once

#include "core/navigator.hpp"
#include "core/settings.hpp"
#include "core/world.hpp"

#include <memory>
#include <optional>
#include <variant>
#include <vector>

namespace pickray::viewer {

struct Loaded {
    World world;
    Navigator navigator;
    std::vector<Plane> clip_planes;
    bool beside_panel = false; ///< No flag has set the view, so framing allows for the panel.
    bool own_view = false;     ///< The flags or a scene file have said where to look from.
    std::vector<std::filesystem::path> files{};
    app::SceneFlags flags{};
};

/// A new scene, or models for the open one.
using Arrival = std::variant<Loaded, std::vector<Addition>>;

/// Loads what `settings` name, on this thread. `on_progress` is as in `io::LoadOptions`.
Result<Loaded> load(const Settings& settings, std::function<bool(double)> on_progress = {});

/// Loads on a thread of its own, hands the models over, and then prepares their meshes while they are in use.
class Loader {
public:
    enum class Phase { idle, loading, preparing };

    Loader();
    /// Stops the work and waits for it.
    ~Loader();

    /// Gives up a load that is under way, without waiting for it.
    void start(const Settings& settings);
    /// The same for models that are to be added.
    void start_adding(const Settings& settings);
    void cancel();

    /// The outcome of the last `start`, once.
    std::optional<Result<Arrival>> take();

    /// It is `loading` until the outcome is taken.
    [[nodiscard]] Phase phase() const;
    [[nodiscard]] double progress() const; ///< Of the phase, from 0 to 1.

private:
    struct Job;

    std::unique_ptr<Job> loading_;
    std::unique_ptr<Job> preparing_;
    std::vector<std::unique_ptr<Job>> finishing_; ///< Nobody waits for these.
};

} // namespace pickray::viewer
