#include "ui/widgets.hpp"

#include "ui/theme.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>

namespace pickray::viewer {
namespace {

std::string format_places(double number, int places) {
    std::array<char, 48> digits{};
    if (std::abs(number) < 0.5 * std::pow(10.0, -places)) number = 0; // Not "-0.000".
    std::snprintf(digits.data(), digits.size(), std::abs(number) < 1e12 ? "%.*f" : "%.*e", places, number);
    return digits.data();
}

int places_for(double magnitude, int digits) {
    if (!(magnitude > 0) || !std::isfinite(magnitude)) return 3;
    return std::clamp(digits - 1 - static_cast<int>(std::floor(std::log10(magnitude))), 3, 12);
}

} // namespace

float share_of_width(int count) {
    const auto parts = static_cast<float>(count);
    return (ImGui::GetContentRegionAvail().x - ImGui::GetStyle().ItemSpacing.x * (parts - 1)) / parts;
}

std::optional<std::size_t> segments(const char* id, std::initializer_list<const char*> labels, std::size_t current) {
    const ImVec2 spacing = ImGui::GetStyle().ItemSpacing;
    ImGui::PushID(id);
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {spacing.x / 3, spacing.y});
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, ImGui::GetStyle().FramePadding.y});
    const float width = share_of_width(static_cast<int>(labels.size()));
    std::optional<std::size_t> clicked;
    std::size_t index = 0;
    for (const char* label : labels) {
        if (index > 0) ImGui::SameLine();
        if (index == current) {
            ImGui::PushStyleColor(ImGuiCol_Button, colors::chosen);
            ImGui::PushStyleColor(ImGuiCol_ButtonHovered, colors::chosen);
        }
        if (ImGui::Button(label, {width, 0})) clicked = index;
        if (index++ == current) ImGui::PopStyleColor(2);
    }
    ImGui::PopStyleVar(2);
    ImGui::PopID();
    return clicked;
}

void text(const std::string& line, ImU32 color) {
    ImGui::PushStyleColor(ImGuiCol_Text, color);
    ImGui::TextUnformatted(line.c_str());
    ImGui::PopStyleColor();
}

void wrapped_text(const std::string& lines, ImU32 color) {
    ImGui::PushTextWrapPos(0);
    text(lines, color);
    ImGui::PopTextWrapPos();
}

void labelled(const char* label, const std::string& value, float indent) {
    const float start = ImGui::GetCursorPosX();
    text(label, colors::dim);
    ImGui::SameLine(start + indent * ImGui::GetFontSize());
    const bool cut = ImGui::CalcTextSize(value.c_str()).x > ImGui::GetContentRegionAvail().x;
    text(value, colors::text);
    if (cut) tooltip(value.c_str());
}

bool list_row(int id, const std::string& name, const std::string& note, bool selected) {
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float right = corner.x + ImGui::GetContentRegionAvail().x;
    const float gap = ImGui::GetFontSize() / 3;
    ImGui::PushID(id);
    const bool clicked = ImGui::Selectable("##row", selected, ImGuiSelectableFlags_AllowDoubleClick);
    ImGui::PopID();

    ImDrawList& list = *ImGui::GetWindowDrawList();
    const float note_start = right - gap - ImGui::CalcTextSize(note.c_str()).x;
    list.AddText({note_start, corner.y}, colors::dim, note.c_str());
    list.PushClipRect(corner, {note_start - gap, corner.y + ImGui::GetTextLineHeightWithSpacing()}, true);
    list.AddText({corner.x + gap, corner.y}, selected ? colors::accent : colors::text, name.c_str());
    list.PopClipRect();
    if (corner.x + 2 * gap + ImGui::CalcTextSize(name.c_str()).x > note_start) tooltip(name.c_str());
    return clicked;
}

void tooltip(const char* help) {
    if (!ImGui::IsItemHovered()) return;
    ImGui::BeginTooltip();
    ImGui::PushTextWrapPos(24 * ImGui::GetFontSize());
    ImGui::TextUnformatted(help);
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
}

std::string format_number(double number) { return format_places(number, places_for(std::abs(number), 5)); }

std::string format_vector(Vec3 vector) {
    const int places = places_for(std::max({std::abs(vector.x), std::abs(vector.y), std::abs(vector.z)}), 3);
    return format_places(vector.x, places) + "  " + format_places(vector.y, places) + "  " +
           format_places(vector.z, places);
}

std::string format_count(std::size_t count, const char* noun) {
    std::string digits = std::to_string(count);
    for (std::size_t at = digits.size(); at > 3;) digits.insert(at -= 3, ",");
    return digits + " " + noun + (count == 1 ? "" : "s");
}

} // namespace pickray::viewer
