#include "viewer/driver.hpp"

#include "common/console.hpp"
#include "common/values.hpp"
#include "core/picking.hpp"

#include <nlohmann/json.hpp>

#include <chrono>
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
    for (std::size_t i = 1; i < path.size(); ++i) inputs.emplace_back(MouseMoved{path[i]});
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

Names Driver::selected() const {
    Names names;
    for (const std::size_t entity : selected_entities(document())) names.push_back(document().world.name(entity));
    return names;
}

} // namespace pickray::viewer
