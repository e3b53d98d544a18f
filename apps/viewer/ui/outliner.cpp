#include "ui/outliner.hpp"

#include "core/actions.hpp"
#include "core/editing.hpp"
#include "ui/icons.hpp"
#include "ui/theme.hpp"
#include "ui/widgets.hpp"

#include <imgui_internal.h>

#include <algorithm>
#include <utility>

namespace pickray::viewer {
namespace {

bool holds(std::string_view name, std::string_view wanted) {
    const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; };
    const auto same = [&](char a, char b) { return lower(a) == lower(b); };
    return std::search(name.begin(), name.end(), wanted.begin(), wanted.end(), same) != name.end();
}

ImU32 color_of_row(const Document& document, ItemId item) {
    const app::ItemTree& tree = document.world.tree();
    if (!tree.model_of(item)) return colors::error;
    if (document.selection.contains(item)) return colors::accent;
    if (!tree.is_shown(item)) return colors::faint;
    return document.world.draws(item) ? colors::text : colors::dim;
}

} // namespace

// A skeleton is long, and seldom what is looked for.
bool Outliner::is_unfolded(const app::ItemTree& tree, ItemId item) const {
    const auto said = unfolded_.find(item);
    return said != unfolded_.end() ? said->second : !tree.is_joint(item);
}

void Outliner::draw(Session& session, Fonts& fonts, float height) {
    const World& world = session.document.world;
    list_rows(world);
    draw_search(session, fonts);
    if (ImGui::BeginChild("rows", {0, height})) {
        if (const std::optional<ItemId> item = std::exchange(session.document.reveal, {})) reveal(world, *item);
        ImGuiListClipper clipper;
        clipper.Begin(static_cast<int>(rows_.size()), ImGui::GetTextLineHeightWithSpacing());
        while (clipper.Step()) {
            for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; ++row) {
                draw_row(session, fonts, static_cast<std::size_t>(row));
            }
        }
    }
    ImGui::EndChild();
}

void Outliner::draw_search(Session& session, Fonts& fonts) {
    const std::string label = "Select " + std::to_string(rows_.size()) + "###matches";
    const bool offers = searching() && !rows_.empty();
    const ImGuiStyle& style = ImGui::GetStyle();
    const float button = ImGui::CalcTextSize(label.c_str(), nullptr, true).x + 2 * style.FramePadding.x;
    const bool beside = offers && ImGui::GetContentRegionAvail().x > 2 * button;
    const auto before = wanted_;
    if (std::exchange(session.wants_search, false)) ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(beside ? -button - style.ItemSpacing.x : -1);
    bool takes = ImGui::InputTextWithHint("##search", "Search", wanted_.data(), wanted_.size(),
                                          ImGuiInputTextFlags_EnterReturnsTrue | ImGuiInputTextFlags_AutoSelectAll);
    search_field_ = ImGui::GetID("##search");
    fonts.show(wanted_.data());
    if (beside) {
        ImGui::SameLine();
        takes = ImGui::Button(label.c_str()) || takes;
    }
    if (wanted_ != before) listed_for_.reset();
    list_rows(session.document.world);
    if (!takes || !searching()) return;
    std::vector<ItemId> matches;
    matches.reserve(rows_.size());
    for (auto row = rows_.rbegin(); row != rows_.rend(); ++row) matches.push_back(row->item);
    select_items(session, ImGui::GetIO().KeyShift ? SelectMode::add : SelectMode::replace, std::move(matches));
}

bool Outliner::cancel_search() {
    if (search_field_ == 0 || ImGui::GetActiveID() != search_field_) return false;
    ImGui::ClearActiveID();
    wanted_ = {};
    listed_for_.reset();
    return true;
}

void Outliner::list_rows(const World& world) {
    const app::ItemTree& tree = world.tree();
    if (std::exchange(listed_for_, tree.revision()) == tree.revision()) return;
    const auto is_there = [&](ItemId item) { return !tree[item].inherited.deleted; };
    rows_.clear();
    std::vector<Row> pending;
    for (auto source = tree.sources().rbegin(); source != tree.sources().rend(); ++source)
        pending.push_back({source->root});
    while (!pending.empty()) {
        const Row row = pending.back();
        pending.pop_back();
        if (!is_there(row.item)) continue;
        const std::vector<ItemId>& children = tree[row.item].children;
        if (!searching()) {
            rows_.push_back({row.item, row.depth, std::ranges::any_of(children, is_there)});
        } else if (holds(world.label(row.item), wanted_.data())) {
            rows_.push_back({row.item});
        }
        if (children.empty() || !(searching() || is_unfolded(tree, row.item))) continue;
        for (auto child = children.rbegin(); child != children.rend(); ++child)
            pending.push_back({*child, row.depth + 1});
    }
}

void Outliner::reveal(const World& world, ItemId item) {
    for (std::optional<ItemId> above = world.tree()[item].parent; above; above = world.tree()[*above].parent) {
        if (is_unfolded(world.tree(), *above)) continue;
        unfolded_[*above] = true;
        listed_for_.reset();
    }
    list_rows(world);
    const auto row = std::ranges::find(rows_, item, &Row::item);
    if (row == rows_.end()) return;
    const float height = ImGui::GetTextLineHeightWithSpacing();
    const float top = static_cast<float>(row - rows_.begin()) * height;
    if (top < ImGui::GetScrollY() || top + height > ImGui::GetScrollY() + ImGui::GetWindowHeight()) {
        ImGui::SetScrollY(top + (height - ImGui::GetWindowHeight()) / 2);
    }
}

// One widget, whose click means what is drawn under the cursor.
void Outliner::draw_row(Session& session, Fonts& fonts, std::size_t index) {
    Document& document = session.document;
    const app::ItemTree& tree = document.world.tree();
    const Row row = rows_[index];
    const app::Marks own = tree[row.item].edit.marks;
    const app::Marks inherited = tree[row.item].inherited;
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float width = ImGui::GetContentRegionAvail().x;
    const float cell = ImGui::GetFontSize();
    const float arrow = corner.x + std::min(static_cast<float>(row.depth) * 0.6F * cell, 0.35F * width);
    const float eye = corner.x + width - 1.2F * cell;
    const float lock = eye - 1.2F * cell;

    ImGui::PushID(static_cast<int>(row.item));
    const bool clicked =
        ImGui::Selectable("##row", document.selection.contains(row.item), ImGuiSelectableFlags_AllowDoubleClick);
    ImGui::PopID();
    const bool hovered = ImGui::IsItemHovered();
    const auto is_at = [&](float left, float across) {
        return hovered && ImGui::GetMousePos().x >= left && ImGui::GetMousePos().x < left + across;
    };
    const bool on_arrow = row.has_children && is_at(arrow, cell);
    const bool on_lock = is_at(lock, 1.2F * cell);
    const bool on_eye = is_at(eye, 2 * cell);
    const auto icon = [&](Icon which, float left, bool lit) {
        draw_icon(which, {left + cell / 2, corner.y + cell / 2},
                  lit       ? colors::text
                  : hovered ? colors::dim
                            : colors::faint);
    };
    if (row.has_children) icon(is_unfolded(tree, row.item) ? Icon::unfolded : Icon::folded, arrow, true);
    if (hovered || inherited.locked) icon(inherited.locked ? Icon::lock : Icon::open_lock, lock, own.locked || on_lock);
    icon(inherited.hidden ? Icon::closed_eye : Icon::eye, eye, own.hidden || on_eye);

    const std::string name = fonts.show(document.world.label(row.item));
    const float start = arrow + (searching() ? cell / 3 : cell);
    const std::string shown = shortened(name, (hovered || inherited.locked ? lock : eye) - start - cell / 4);
    ImGui::GetWindowDrawList()->AddText({start, corner.y}, color_of_row(document, row.item), shown.c_str());
    if (!hovered) return;
    document.listed = row.item;
    if (on_eye || on_lock) {
        tooltip(on_eye ? (own.hidden ? "Show" : "Hide") : own.locked ? "Unlock" : "Lock: it is drawn, but not picked");
    } else if (shown != name) {
        tooltip(name.c_str());
    }
    if (!clicked) return;
    if (on_eye) return set_hidden(session, {&row.item, 1}, !own.hidden);
    if (on_lock) return set_locked(session, {&row.item, 1}, !own.locked);
    if (!on_arrow) return choose(session, index);
    const bool unfolded = is_unfolded(tree, row.item);
    unfolded_[row.item] = !unfolded;
    listed_for_.reset();
}

void Outliner::choose(Session& session, std::size_t index) {
    const ImGuiIO& io = ImGui::GetIO();
    auto from = static_cast<std::size_t>(std::ranges::find(rows_, anchor_, &Row::item) - rows_.begin());
    if (!io.KeyShift || from == rows_.size()) from = index;
    anchor_ = rows_[from].item;
    std::vector<ItemId> items;
    for (std::size_t i = std::min(from, index); i <= std::max(from, index); ++i) items.push_back(rows_[i].item);
    if (index < from) std::ranges::reverse(items);
    select_items(session,
                 !io.KeyCtrl   ? SelectMode::replace
                 : io.KeyShift ? SelectMode::add
                               : SelectMode::toggle,
                 std::move(items));
    if (!io.KeyCtrl && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) frame_selection(session);
}

} // namespace pickray::viewer
