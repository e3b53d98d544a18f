#pragma once

#include "shell/viewer.hpp"
#include "viewer/targets.hpp"

#include <string>
#include <variant>
#include <vector>

struct ImGuiWindow;

namespace pickray::viewer {

using Names = std::vector<std::string>;

inline constexpr Modifiers control{.control = true};
inline constexpr Modifiers shift{.shift = true};

/// targets.obj, from `targets::eye`, in a window of 800 by 600.
Settings target_settings();

/// The panel's first window whose name holds `name`.
const ImGuiWindow& child_window(const char* name);
/// On a row of the outliner, `x` from its left or, if negative, from its right.
Vec2 row_cursor(int row, double x = 80);
/// By what the outliner calls it.
ItemId item_named(const World& world, const std::string& name);

/// A front end with no window. All the input of one call arrives before a single frame, as on a slow machine.
class Driver {
public:
    /// Returns once the models have loaded, or failed to.
    explicit Driver(const Settings& settings = target_settings(), Host host = {});

    /// Whether a frame was drawn.
    bool send(const std::vector<Input>& inputs, double elapsed = 1);
    void finish_loading();

    void move(Vec2 cursor) { send({MouseMoved{cursor}}); }
    void click(Vec2 cursor, Modifiers modifiers = {});
    void drag(const std::vector<Vec2>& path, MouseButton button = MouseButton::left, Modifiers modifiers = {});
    void press(char character, Modifiers modifiers = {}) { send({KeyPressed{Key::character, character, modifiers}}); }
    void press(Key key) { send({KeyPressed{key}}); }
    void type(const std::string& ascii);
    /// Clicks the widget that has the ids of `path` in one of the panel's windows, at a share of the way `across` that.
    using Id = std::variant<int, const char*>;
    void click_widget(const char* window_name, std::initializer_list<Id> path, double across);

    /// How many events of this name have been logged.
    [[nodiscard]] std::size_t count(const std::string& event) const;
    /// A member of the last of them. Each throws if there is none.
    [[nodiscard]] Names names(const std::string& event) const;
    [[nodiscard]] std::vector<double> numbers(const std::string& event, const std::string& key) const;
    [[nodiscard]] std::string text(const std::string& event, const std::string& key) const;
    /// As the last `gizmo` event has it.
    [[nodiscard]] Vec2 handle(const std::string& axis) const;
    [[nodiscard]] const std::vector<std::string>& lines() const { return lines_; }

    [[nodiscard]] Names selected() const;
    /// Of the item of that name, and all below it.
    [[nodiscard]] Box bounds(const std::string& name) const;
    [[nodiscard]] Camera camera() const { return viewer_.session().camera().value(); }
    [[nodiscard]] const Document& document() const { return viewer_.session().document; }
    [[nodiscard]] const Viewer& viewer() const { return viewer_; }

private:
    std::vector<std::string> lines_;
    Viewer viewer_;
    double now_ = 0;
};

} // namespace pickray::viewer
