#include "ui/object_list.hpp"

#include "core/actions.hpp"
#include "core/picking.hpp"
#include "ui/widgets.hpp"

#include <algorithm>
#include <utility>

namespace pickray::viewer {
namespace {

bool holds(std::string_view name, std::string_view wanted) {
    const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; };
    const auto same = [&](char a, char b) { return lower(a) == lower(b); };
    return wanted.empty() || std::search(name.begin(), name.end(), wanted.begin(), wanted.end(), same) != name.end();
}

} // namespace

void ObjectList::draw(Session& session, Fonts& fonts) {
    ImGui::SetNextItemWidth(-1);
    if (ImGui::InputTextWithHint("##search", "Search", wanted_.data(), wanted_.size()) || !rows_) {
        fonts.show(wanted_.data());
        search(session.document.world);
    }
    if (ImGui::BeginChild("rows")) {
        if (const std::optional<std::size_t> entity = std::exchange(session.document.reveal, {})) reveal(*entity);
        ImGuiListClipper clipper;
        clipper.Begin(static_cast<int>(rows_->size()), ImGui::GetTextLineHeightWithSpacing());
        while (clipper.Step()) {
            for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; ++row) {
                draw_row(session, fonts, static_cast<std::size_t>(row));
            }
        }
    }
    ImGui::EndChild();
}

void ObjectList::search(const World& world) {
    rows_ = std::vector<std::size_t>();
    anchor_ = 0;
    for (std::size_t entity = 0; entity < world.entities().size(); ++entity) {
        if (holds(world.name(entity), wanted_.data())) rows_->push_back(entity);
    }
}

void ObjectList::reveal(std::size_t entity) const {
    const auto row = std::lower_bound(rows_->begin(), rows_->end(), entity);
    if (row == rows_->end() || *row != entity) return;
    const float height = ImGui::GetTextLineHeightWithSpacing();
    const float top = static_cast<float>(row - rows_->begin()) * height;
    if (top < ImGui::GetScrollY() || top + height > ImGui::GetScrollY() + ImGui::GetWindowHeight()) {
        ImGui::SetScrollY(top + (height - ImGui::GetWindowHeight()) / 2);
    }
}

void ObjectList::draw_row(Session& session, Fonts& fonts, std::size_t row) {
    Document& document = session.document;
    const std::size_t entity = (*rows_)[row];
    const std::vector<Selected> pieces = items_of(document.world, entity);
    const bool selected = std::any_of(pieces.begin(), pieces.end(),
                                      [&](const Selected& piece) { return document.selection.contains(piece.object); });
    const std::uint32_t instance = document.world.stage().object(pieces[0].user_data).instance;
    const std::string note = instance > 0 ? "#" + std::to_string(instance) : "";
    if (list_row(static_cast<int>(row), fonts.show(document.world.name(entity)), note, selected)) choose(session, row);
    if (ImGui::IsItemHovered()) document.listed = entity;
}

void ObjectList::choose(Session& session, std::size_t row) {
    const ImGuiIO& io = ImGui::GetIO();
    if (!io.KeyShift) anchor_ = row;
    std::vector<Selected> items;
    for (std::size_t i = std::min(anchor_, row); i <= std::max(anchor_, row); ++i) {
        for (Selected& item : items_of(session.document.world, (*rows_)[i])) items.push_back(std::move(item));
    }
    set_grain(session, Grain::objects);
    change_selection(session,
                     !io.KeyCtrl   ? SelectMode::replace
                     : io.KeyShift ? SelectMode::add
                                   : SelectMode::toggle,
                     items);
    if (!io.KeyCtrl && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left)) frame_selection(session);
}

} // namespace pickray::viewer
