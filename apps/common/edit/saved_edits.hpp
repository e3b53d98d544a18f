#pragma once

#include "common/edit/item_tree.hpp"
#include "common/edit/saved_scene.hpp"

#include <cstdint>
#include <string>
#include <vector>

// Between a model's items and their entries in a scene file, which must find them again in a model that has changed.
namespace pickray::app {

/// All but the path of the model whose item is `root`, with its leftovers.
[[nodiscard]] SavedModel save_edits(const ItemTree& tree, ItemId root);

/// Gives a model that is still a draft the edits that surely belong to it, and keeps the rest as its leftovers. Gives a
/// warning for each kind of those. Refuses copies of more than `most_copied` items in all.
Result<std::vector<std::string>> restore_edits(ItemTree& tree, ItemId root, const SavedModel& saved,
                                               std::uint64_t most_copied);

} // namespace pickray::app
