#pragma once

#include "core/world.hpp"

#include <pickray/selection.hpp>

namespace pickray::viewer {

/// The selected rows of the outliner: objects, and groups and joints too, which a `SelectionSet` cannot name.
class ItemSelection {
public:
    /// The last of `items` becomes the active one, if it is then selected.
    void apply(SelectMode mode, std::vector<ItemId> items, const app::ItemTree& tree);
    /// Allows for items that have been added or deleted.
    void follow(const app::ItemTree& tree);

    /// Ascending.
    [[nodiscard]] std::span<const ItemId> items() const { return items_; }
    [[nodiscard]] bool empty() const { return items_.empty(); }
    [[nodiscard]] bool contains(ItemId item) const;
    /// Whether it is selected or below what is, and so is outlined and moves along.
    [[nodiscard]] bool covers(ItemId item) const { return item < covered_.size() && covered_[item]; }
    /// The one that the inspector shows, and that gives the gizmo its axes. The selection may not be empty.
    [[nodiscard]] ItemId active() const { return active_; }
    /// Grows with every change.
    [[nodiscard]] std::uint64_t revision() const { return revision_; }

private:
    void settle(const app::ItemTree& tree);

    std::vector<ItemId> items_;
    std::vector<bool> covered_;
    ItemId active_ = 0;
    std::uint64_t revision_ = 0;
    std::uint64_t tree_revision_ = 0;
};

} // namespace pickray::viewer
