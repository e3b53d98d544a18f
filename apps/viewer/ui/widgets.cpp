#include "ui/widgets.hpp"

#include "ui/theme.hpp"

#include <imgui_internal.h>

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

float share_of_width(std::size_t count) {
    const auto parts = static_cast<float>(count);
    return (ImGui::GetContentRegionAvail().x - ImGui::GetStyle().ItemSpacing.x * (parts - 1)) / parts;
}

} // namespace

std::string shortened(const std::string& line, float width) {
    if (ImGui::CalcTextSize(line.c_str()).x <= width) return line;
    const char* end = nullptr;
    const float room = std::max(width - ImGui::CalcTextSize("...").x, 1.0F);
    ImGui::GetFont()->CalcTextSizeA(ImGui::GetFontSize(), room, 0, line.c_str(), nullptr, &end);
    return std::string(line.c_str(), end) + "...";
}

bool is_narrow() { return ImGui::GetWindowWidth() < 15.5F * ImGui::GetFontSize(); }

bool toggle(const char* label, bool& on) {
    const float room =
        ImGui::GetContentRegionAvail().x - ImGui::GetFrameHeight() - ImGui::GetStyle().ItemInnerSpacing.x;
    return ImGui::Checkbox((shortened(label, room) + "###" + label).c_str(), &on);
}

void beside_if_room(const char* label) {
    const ImGuiStyle& style = ImGui::GetStyle();
    const float half = share_of_width(2);
    const float next = ImGui::GetFrameHeight() + style.ItemInnerSpacing.x + ImGui::CalcTextSize(label).x;
    if (std::max(ImGui::GetItemRectSize().x, next) > half) return;
    ImGui::SameLine(ImGui::GetCursorPosX() + half + style.ItemSpacing.x / 2);
}

std::optional<std::size_t> segments(const char* id, std::initializer_list<const char*> labels, std::size_t current) {
    std::vector<bool> lit(labels.size());
    if (current < lit.size()) lit[current] = true;
    return switches(id, labels, lit);
}

std::optional<std::size_t> switches(const char* id, std::initializer_list<const char*> labels,
                                    const std::vector<bool>& lit, std::initializer_list<const char*> help) {
    const ImVec2 spacing = ImGui::GetStyle().ItemSpacing;
    ImGui::PushID(id);
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {spacing.x / 3, spacing.y});
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding, {0, ImGui::GetStyle().FramePadding.y});
    // Each button has its label's width and an equal share of the rest, or they are all alike if that fits too.
    float widest = 0;
    float total = 0;
    for (const char* label : labels) {
        widest = std::max(widest, ImGui::CalcTextSize(label).x + spacing.x);
        total += ImGui::CalcTextSize(label).x;
    }
    const auto count = static_cast<float>(labels.size());
    const float spare = share_of_width(labels.size()) - total / count;
    const bool uneven = share_of_width(labels.size()) < widest && spare >= spacing.x;
    std::size_t columns = labels.size();
    while (!uneven && columns > 1 && share_of_width(columns) < widest) columns = (columns + 1) / 2;
    const float even = share_of_width(columns);
    std::optional<std::size_t> clicked;
    std::size_t index = 0;
    for (const char* label : labels) {
        if (index % columns > 0) ImGui::SameLine();
        const bool is_lit = index < lit.size() && lit[index];
        if (is_lit) {
            ImGui::PushStyleColor(ImGuiCol_Button, colors::chosen);
            ImGui::PushStyleColor(ImGuiCol_ButtonHovered, colors::chosen);
        }
        const float width = uneven ? ImGui::CalcTextSize(label).x + spare : even;
        if (ImGui::Button((shortened(label, width) + "###" + label).c_str(), {width, 0})) clicked = index;
        if (is_lit) ImGui::PopStyleColor(2);
        if (index < help.size()) tooltip(help.begin()[index]);
        ++index;
    }
    ImGui::PopStyleVar(2);
    ImGui::PopID();
    return clicked;
}

std::optional<std::size_t> stepper(std::size_t current, std::size_t count, const std::string& name) {
    std::optional<std::size_t> next;
    if (ImGui::ArrowButton("previous", ImGuiDir_Left)) next = (current + count - 1) % count;
    ImGui::SameLine();
    if (ImGui::ArrowButton("next", ImGuiDir_Right)) next = (current + 1) % count;
    ImGui::SameLine();
    short_text(name, colors::text);
    return next;
}

bool number_field(double& number, double speed, float width) {
    // As many digits as fit. Typing starts from them all.
    const bool typing = ImGui::GetActiveID() == ImGui::GetID("##number");
    // What is far below a pixel of the drag is rounding.
    double shown = std::abs(number) < 1e-3 * speed ? 0 : number;
    std::array<char, 48> digits{};
    std::string format;
    for (int count = 5; count > 0; --count) {
        format = "%." + std::to_string(count) + "g";
        std::snprintf(digits.data(), digits.size(), "%.*g", count, shown);
        if (ImGui::CalcTextSize(digits.data()).x < width - ImGui::GetFontSize() / 2) break;
    }
    if (typing && !ImGui::IsMouseDragging(ImGuiMouseButton_Left)) format = "%.10g";
    ImGui::SetNextItemWidth(width);
    ImGui::PushStyleVar(ImGuiStyleVar_FramePadding,
                        {ImGui::GetStyle().FramePadding.x / 2, ImGui::GetStyle().FramePadding.y});
    const bool changed = ImGui::DragScalar("##number", ImGuiDataType_Double, &shown, static_cast<float>(speed), nullptr,
                                           nullptr, format.c_str(), ImGuiSliderFlags_NoRoundToFormat);
    ImGui::PopStyleVar();
    if (!ImGui::IsItemActive() && std::abs(number) >= 1000) tooltip(format_number(number).c_str());
    if (!changed || !std::isfinite(shown)) return false;
    number = shown;
    return true;
}

bool heading(const char* title, std::size_t count, bool unfolded_at_first) {
    const std::string whole = title + (count > 0 ? "  " + std::to_string(count) : "");
    const float room = ImGui::GetContentRegionAvail().x - ImGui::GetTreeNodeToLabelSpacing();
    ImGui::PushStyleColor(ImGuiCol_Text, colors::dim);
    const bool unfolded = ImGui::TreeNodeEx((shortened(whole, room) + "###" + title).c_str(),
                                            ImGuiTreeNodeFlags_NoTreePushOnOpen | ImGuiTreeNodeFlags_SpanAvailWidth |
                                                (unfolded_at_first ? ImGuiTreeNodeFlags_DefaultOpen : 0));
    ImGui::PopStyleColor();
    return unfolded;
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

void short_text(const std::string& line, ImU32 color) {
    const std::string shown = shortened(line, ImGui::GetContentRegionAvail().x);
    text(shown, color);
    if (shown != line) tooltip(line.c_str());
}

void labelled(const char* label, const std::string& value, float indent) {
    const float start = ImGui::GetCursorPosX();
    const float room = ImGui::GetContentRegionAvail().x - indent * ImGui::GetFontSize();
    text(label, colors::dim);
    if (is_narrow() && ImGui::CalcTextSize(value.c_str()).x > room) return wrapped_text(value, colors::text);
    ImGui::SameLine(start + indent * ImGui::GetFontSize());
    short_text(value, colors::text);
}

bool labelled_link(const char* label, const std::string& value, float indent) {
    const float start = ImGui::GetCursorPosX();
    text(label, colors::dim);
    ImGui::SameLine(start + indent * ImGui::GetFontSize());
    const std::string shown = shortened(value, ImGui::GetContentRegionAvail().x);
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const bool clicked = ImGui::Selectable((std::string("##") + label).c_str());
    ImGui::GetWindowDrawList()->AddText(corner, colors::guide, shown.c_str());
    return clicked;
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
    const std::string shown = shortened(name, note_start - corner.x - 2 * gap);
    list.AddText({corner.x + gap, corner.y}, selected ? colors::accent : colors::text, shown.c_str());
    if (shown != name) tooltip(name.c_str());
    return clicked;
}

void tooltip(const char* help) {
    if (!ImGui::IsItemHovered()) return;
    ImGui::BeginTooltip();
    ImGui::PushTextWrapPos(
        std::min(24 * ImGui::GetFontSize(), ImGui::GetIO().DisplaySize.x - 2 * ImGui::GetFontSize()));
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
