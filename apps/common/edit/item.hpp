#pragma once

#include "common/edit/adjustment.hpp"

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

namespace pickray::app {

/// A position in `ItemTree::items`. It stays the same for as long as the tree lasts, through deleting and undoing.
using ItemId = std::size_t;

/// Each of these also holds for all below the item that has it.
struct Marks {
    bool hidden = false;
    bool locked = false;   ///< It is drawn and hides what is behind it, but is neither picked nor moved by itself.
    bool isolated = false; ///< While anything is, all else is hidden.
    bool deleted = false;

    friend bool operator==(const Marks&, const Marks&) = default;
};

/// All that the user has done to one item.
struct Edit {
    Adjustment adjustment;
    Marks marks;

    friend bool operator==(const Edit&, const Edit&) = default;
};

enum class ItemKind { model, node, instance };

/// A row of an outliner: a whole model, a node of one, or one of a node's several GPU instances.
struct Item {
    ItemKind kind = ItemKind::model;
    bool copy = false;          ///< It is the top of what the user has duplicated, beside the original.
    std::uint32_t node = 0;     ///< Among `io::Model::nodes`.
    std::uint32_t instance = 0; ///< Among that node's instances.
    std::size_t source = 0;     ///< Among `ItemTree::sources`.
    std::optional<ItemId> parent{};
    std::vector<ItemId> children{}; ///< Instances, then nodes, each in the file's order; then copies. Deleted ones too.
    /// What it draws itself, among `io::Model::objects`.
    std::size_t first_object = 0;
    std::size_t end_object = 0;
    /// The same as user data of the stage. None if it came into being deleted.
    std::uint64_t first = 0;
    std::uint64_t end = 0;

    Edit edit{};
    Marks inherited{};   ///< Its own marks, and those of all above it.
    Mat4 displacement{}; ///< From where the file puts it to where it is, by its own adjustment and those above it.
};

} // namespace pickray::app
