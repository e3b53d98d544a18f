#include "ui/panel.hpp"

#include "common/console.hpp"
#include "core/actions.hpp"
#include "core/shortcuts.hpp"
#include "ui/hit_details.hpp"
#include "ui/theme.hpp"
#include "ui/view_page.hpp"
#include "ui/widgets.hpp"

#include <algorithm>
#include <cmath>

namespace pickray::viewer {
namespace {

template <class Enum> std::size_t index_of(Enum value) { return static_cast<std::size_t>(value); }

std::string contents_of(const World& world) {
    const std::string objects = format_count(world.entities().size(), "object") + ", ";
    const std::size_t points = world.count(Topology::points);
    const std::size_t segments = world.count(Topology::lines);
    if (world.count(Topology::triangles) > 0 || points + segments == 0) {
        return objects + format_count(world.count(Topology::triangles), "triangle");
    }
    return objects + (points > segments ? format_count(points, "point") : format_count(segments, "segment"));
}

// Progress takes the place of the counts, so that nothing below it moves.
void draw_heading(const Session& session, Fonts& fonts) {
    text("pickray", colors::accent);
    ImGui::SameLine();
    short_text(fonts.show(models_label(session.document.world)), colors::text);
    const Loader::Phase phase = session.loader.phase();
    if (phase == Loader::Phase::idle) return wrapped_text(contents_of(session.document.world), colors::dim);
    const double done = session.loader.progress();
    const std::string label = (phase == Loader::Phase::loading ? "Loading " : "Preparing ") +
                              std::to_string(static_cast<int>(done * 100)) + "%";
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, 0});
    ImGui::ProgressBar(static_cast<float>(done), {-1, 0}, label.c_str());
    ImGui::PopStyleVar();
}

void draw_notice(Session& session, Fonts& fonts) {
    if (!session.notice) return;
    wrapped_text(fonts.show(session.notice->text), session.notice->is_error ? colors::error : colors::warning);
    if (ImGui::SmallButton("Dismiss")) session.notice.reset();
}

void draw_tools(Session& session) {
    Options& options = session.options;
    if (const auto tool = segments("tool", {"Pointer", "Box", "Lasso", "Measure"}, index_of(options.tool))) {
        set_tool(session, static_cast<Tool>(*tool));
    }
    if (const auto grain = segments("grain", {"Objects", "Faces"}, index_of(options.grain))) {
        set_grain(session, static_cast<Grain>(*grain));
    }
    if (const auto method = segments("method", {"Exact", "Classic boxes"}, index_of(options.classic))) {
        set_classic(session, *method == 1);
    }
    toggle("X-ray", options.xray);
    tooltip("A box or lasso also takes what is hidden.");
    beside_if_room("Enclosed");
    toggle("Enclosed", options.enclosed);
    tooltip("A box or lasso takes only what is wholly inside.");
}

void draw_playback(Session& session, Fonts& fonts) {
    Playback& playback = session.document.playback;
    const std::size_t count = playback.clips().size();
    if (count == 0) return;
    const Playback::Clip& clip = playback.clips()[playback.current()];
    if (ImGui::Button(playback.playing() ? "Pause###play" : "Play###play", {3.8F * ImGui::GetFontSize(), 0})) {
        playback.set_playing(!playback.playing());
    }
    if (!is_narrow()) ImGui::SameLine();
    ImGui::SetNextItemWidth(-1);
    double time = playback.time();
    if (ImGui::SliderScalar("##time", ImGuiDataType_Double, &time, &clip.start, &clip.end, "%.2f s")) {
        playback.set_playing(false);
        session.check(playback.seek(session.document.world, playback.current(), time));
    }
    if (count == 1) return;
    std::size_t step = 0;
    if (ImGui::ArrowButton("previous", ImGuiDir_Left)) step = count - 1;
    ImGui::SameLine();
    if (ImGui::ArrowButton("next", ImGuiDir_Right)) step = 1;
    ImGui::SameLine();
    short_text(std::to_string(playback.current() + 1) + "/" + std::to_string(count) + "  " + fonts.show(clip.name),
               colors::text);
    if (step > 0) session.check(playback.seek(session.document.world, (playback.current() + step) % count, 0));
}

void draw_keys() {
    constexpr std::array<std::array<const char*, 2>, 9> mouse{{
        {"Click", "Select"},
        {"Click again", "Select what is behind"},
        {"Ctrl+click", "Toggle"},
        {"Shift+click", "Add"},
        {"Drag", "Orbit; move selection"},
        {"Shift+drag", "Pan; slide selection"},
        {"Right drag", "Orbit"},
        {"Middle drag", "Pan"},
        {"Wheel", "Zoom to the cursor"},
    }};
    constexpr float indent = 6;
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, ImGui::GetStyle().ItemSpacing.y / 2});
    for (const auto& row : mouse) labelled(row[0], row[1], indent);
    for (const Shortcut& shortcut : shortcuts()) labelled(shortcut.keys, shortcut.help, indent);
    ImGui::PopStyleVar();
}

} // namespace

std::string models_label(const World& world) {
    const std::vector<app::StagedModel>& models = world.stage().models;
    if (models.empty()) return "";
    if (models.front().file.empty()) return "demo scene";
    const std::string first = app::to_utf8(app::path_from_utf8(models.front().file).filename());
    return models.size() == 1 ? first : first + " and " + std::to_string(models.size() - 1) + " more";
}

void Panel::draw(Session& session, Fonts& fonts) {
    session.document.listed.reset();
    if (!session.options.show_panel) return;
    const Area area = panel_area(session.surface);
    ImGui::SetNextWindowPos(to_imgui(area.corner));
    ImGui::SetNextWindowSize(to_imgui(area.size));
    constexpr ImGuiWindowFlags flags = ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize |
                                       ImGuiWindowFlags_NoMove | ImGuiWindowFlags_NoSavedSettings;
    if (ImGui::Begin("panel", nullptr, flags)) {
        draw_heading(session, fonts);
        draw_notice(session, fonts);
        ImGui::Separator();
        draw_tools(session);
        draw_playback(session, fonts);
        ImGui::Separator();
        draw_hit_details(session, fonts);
        ImGui::Separator();
        draw_pages(session, fonts);
    }
    ImGui::End();
}

void Panel::draw_pages(Session& session, Fonts& fonts) {
    Page& page = session.options.page;
    if (const auto chosen = segments("page", {"List", "View", "Keys", "Open"}, index_of(page))) {
        page = static_cast<Page>(*chosen);
    }
    // In a low window the page keeps a useful height, and the whole panel scrolls.
    const float height = std::max(ImGui::GetContentRegionAvail().y, 9 * ImGui::GetFontSize());
    ImGui::PushID(static_cast<int>(page));
    if (ImGui::BeginChild("contents", {0, height})) {
        switch (page) {
        case Page::objects: objects_.draw(session, fonts); break;
        case Page::view: draw_view_page(session); break;
        case Page::keys: draw_keys(); break;
        case Page::open: files_.draw(session, fonts); break;
        }
    }
    ImGui::EndChild();
    ImGui::PopID();
}

} // namespace pickray::viewer
