#include "core/item_selection.hpp"

#include <algorithm>
#include <iterator>

namespace pickray::viewer {

void ItemSelection::apply(SelectMode mode, std::vector<ItemId> items, const app::ItemTree& tree) {
    if (!items.empty() && mode != SelectMode::subtract) active_ = items.back();
    std::ranges::sort(items);
    items.erase(std::unique(items.begin(), items.end()), items.end());
    std::vector<ItemId> next;
    const auto out = std::back_inserter(next);
    switch (mode) {
    case SelectMode::replace: next = std::move(items); break;
    case SelectMode::add: std::ranges::set_union(items_, items, out); break;
    case SelectMode::subtract: std::ranges::set_difference(items_, items, out); break;
    case SelectMode::toggle: std::ranges::set_symmetric_difference(items_, items, out); break;
    }
    items_ = std::move(next);
    settle(tree);
}

void ItemSelection::follow(const app::ItemTree& tree) {
    if (tree_revision_ != tree.revision()) settle(tree);
}

bool ItemSelection::contains(ItemId item) const { return std::ranges::binary_search(items_, item); }

void ItemSelection::settle(const app::ItemTree& tree) {
    ++revision_;
    tree_revision_ = tree.revision();
    std::erase_if(items_, [&](ItemId item) { return tree[item].inherited.deleted; });
    if (!items_.empty() && !contains(active_)) active_ = items_.back();
    covered_.assign(tree.items().size(), false);
    for (std::vector<ItemId> pending = items_; !pending.empty();) {
        const ItemId item = pending.back();
        pending.pop_back();
        if (covered_[item] || tree[item].inherited.deleted) continue;
        covered_[item] = true;
        pending.insert(pending.end(), tree[item].children.begin(), tree[item].children.end());
    }
}

} // namespace pickray::viewer
