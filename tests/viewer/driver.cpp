#include "viewer/driver.hpp"

#include "common/console.hpp"
#include "common/values.hpp"
#include "core/picking.hpp"

#include <imgui_internal.h>
#include <nlohmann/json.hpp>

#include <chrono>
#include <stdexcept>
#include <thread>

namespace pickray::viewer {
namespace {

Settings logged(Settings settings) {
    settings.log_events = true;
    return settings;
}

Host logging_to(Host host, std::vector<std::string>& lines) {
    host.log = [&lines](std::string_view line) { lines.emplace_back(line); };
    return host;
}

nlohmann::json events_named(const std::vector<std::string>& lines, const std::string& name) {
    nlohmann::json events = nlohmann::json::array();
    for (const std::string& line : lines) {
        const nlohmann::json event = nlohmann::json::parse(line);
        if (event.at("event") == name) events.push_back(event);
    }
    return events;
}

nlohmann::json last_member(const std::vector<std::string>& lines, const std::string& name, const std::string& key) {
    const nlohmann::json events = events_named(lines, name);
    return events.at(events.size() - 1).at(key);
}

} // namespace

Settings target_settings() {
    return {.models = {app::path_from_utf8(PICKRAY_VIEWER_SCENE)},
            .camera = {.eye = targets::eye, .target = Vec3{}, .fov_y = app::to_radians(90), .size = {800, 600}}};
}

const ImGuiWindow& child_window(const char* name) {
    for (const ImGuiWindow* window : ImGui::GetCurrentContext()->Windows) {
        if (window->Active && std::string_view(window->Name).find(name) != std::string_view::npos) return *window;
    }
    throw std::runtime_error(std::string("the panel has no ") + name);
}

Vec2 row_cursor(int row, double x) {
    const ImGuiWindow& rows = child_window("rows");
    return Vec2::from(rows.Pos) + Vec2{x < 0 ? rows.WorkRect.GetWidth() + x : x,
                                       (row + 0.3) * (13 + ImGui::GetStyle().ItemSpacing.y) - rows.Scroll.y};
}

ItemId item_named(const World& world, const std::string& name) {
    for (ItemId item = 0; item < world.tree().items().size(); ++item) {
        if (world.label(item) == name) return item;
    }
    throw std::runtime_error("nothing is named " + name);
}

Driver::Driver(const Settings& settings, Host host) : viewer_(logged(settings), logging_to(std::move(host), lines_)) {
    send({Surface{settings.camera.size.width, settings.camera.size.height}});
    finish_loading();
}

bool Driver::send(const std::vector<Input>& inputs, double elapsed) {
    for (const Input& input : inputs) viewer_.handle(input);
    now_ += elapsed;
    const bool drawn = viewer_.update(now_);
    viewer_.shown();
    return drawn;
}

void Driver::finish_loading() {
    while (viewer_.session().loader.phase() != Loader::Phase::idle) {
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
        send({});
    }
}

void Driver::click(Vec2 cursor, Modifiers modifiers) { drag({cursor}, MouseButton::left, modifiers); }

void Driver::drag(const std::vector<Vec2>& path, MouseButton button, Modifiers modifiers) {
    std::vector<Input> inputs{MouseMoved{path.front()}, MouseChanged{path.front(), button, true, modifiers, now_}};
    for (std::size_t i = 1; i < path.size(); ++i) inputs.emplace_back(MouseMoved{path[i], modifiers});
    inputs.emplace_back(MouseChanged{path.back(), button, false, modifiers, now_});
    send(inputs);
}

void Driver::type(const std::string& ascii) {
    std::vector<Input> inputs;
    for (const char c : ascii) {
        if (c >= 'a' && c <= 'z') inputs.emplace_back(KeyPressed{Key::character, static_cast<char>(c - 'a' + 'A')});
        inputs.emplace_back(TextTyped{static_cast<char32_t>(c)});
    }
    send(inputs);
}

std::size_t Driver::count(const std::string& event) const { return events_named(lines_, event).size(); }

Names Driver::names(const std::string& event) const { return last_member(lines_, event, "objects"); }

std::vector<double> Driver::numbers(const std::string& event, const std::string& key) const {
    const nlohmann::json value = last_member(lines_, event, key);
    return value.is_array() ? value.get<std::vector<double>>() : std::vector{value.get<double>()};
}

std::string Driver::text(const std::string& event, const std::string& key) const {
    return last_member(lines_, event, key);
}

Vec2 Driver::handle(const std::string& axis) const {
    const nlohmann::json place = last_member(lines_, "gizmo", "handles").at(axis);
    return {place.at(0).get<double>(), place.at(1).get<double>()};
}

Box Driver::bounds(const std::string& name) const {
    return document().world.tree().bounds(item_named(document().world, name), Fit::tight);
}

void Driver::click_widget(const char* window_name, std::initializer_list<Id> path, double across) {
    const ImGuiWindow& window = child_window(window_name);
    ImGuiID id = window.ID;
    for (const Id& step : path) {
        const int* number = std::get_if<int>(&step);
        id = number ? ImHashData(number, sizeof(int), id) : ImHashStr(std::get<const char*>(step), 0, id);
    }
    // As a person does, by looking for it with the cursor.
    const auto is_on = [&](Vec2 cursor) {
        viewer_.handle(MouseMoved{cursor});
        viewer_.update(now_);
        return ImGui::GetHoveredID() == id;
    };
    for (double y = window.Pos.y + 4; y < window.Pos.y + window.Size.y; y += 12) {
        if (is_on({window.Pos.x + across * window.Size.x, y})) return click({window.Pos.x + across * window.Size.x, y});
    }
    throw std::runtime_error(std::string("that widget is not to be seen in ") + window_name);
}

Names Driver::selected() const {
    Names names;
    for (const ItemId item : selected_items(document())) names.push_back(document().world.name(item));
    return names;
}

} // namespace pickray::viewer
