#pragma once

#include "core/session.hpp"
#include "ui/fonts.hpp"

#include <imgui.h>

#include <array>
#include <unordered_map>

namespace pickray::viewer {

/// The models' hierarchy, or the matches of its search field. A frame costs time in the rows in view.
class Outliner {
public:
    /// `height` is of the rows, and zero for all that is left.
    void draw(Session& session, Fonts& fonts, float height);
    /// Empties the search field and leaves it. False if it does not have the keys.
    bool cancel_search();

private:
    struct Row {
        ItemId item = 0;
        std::size_t depth = 0;
        bool has_children = false;
    };

    [[nodiscard]] bool searching() const { return wanted_[0] != 0; }
    [[nodiscard]] bool is_unfolded(const app::ItemTree& tree, ItemId item) const;
    void draw_search(Session& session, Fonts& fonts);
    void list_rows(const World& world);
    void reveal(const World& world, ItemId item);
    void draw_row(Session& session, Fonts& fonts, std::size_t index);
    void choose(Session& session, std::size_t index);

    std::array<char, 256> wanted_{};
    ImGuiID search_field_ = 0;
    std::vector<Row> rows_;
    std::optional<std::uint64_t> listed_for_;   ///< The tree's revision; nothing if the rows must be listed again.
    std::unordered_map<ItemId, bool> unfolded_; ///< Where the user has said.
    ItemId anchor_ = 0;                         ///< What Shift selects from.
};

} // namespace pickray::viewer
