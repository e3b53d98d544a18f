#pragma once

#include "bvh/dynamic_tree.hpp"
#include "bvh/pool.hpp"
#include "scene/object.hpp"

#include <memory>
#include <span>
#include <string_view>
#include <utility>

namespace pickray::detail {

/// What a `Scene` owns: its objects, and the tree over them, whose items are their slots.
class SceneData {
public:
    /// Null for an id that names nothing.
    [[nodiscard]] const Object* find(ObjectId id) const {
        const std::uint32_t slot = slot_of(id);
        return slot < objects_.size() && objects_[slot].id == id && objects_[slot].exists() ? &objects_[slot] : nullptr;
    }
    [[nodiscard]] Object* find(ObjectId id) { return std::as_const(*this).find(id) ? &objects_[slot_of(id)] : nullptr; }

    [[nodiscard]] const DynamicTree& tree() const { return tree_; }
    [[nodiscard]] const Object& object_at(Ref leaf) const { return objects_[leaf & ~leaf_bit]; }
    [[nodiscard]] std::size_t size() const { return size_; }

    /// By ascending id.
    template <class Action> void for_each(Action&& action) const {
        for (std::uint32_t slot = 0; slot < objects_.size(); ++slot) {
            if (objects_[slot].exists()) action(objects_[slot]);
        }
    }

    /// `object` has its mesh or shape, and gets the rest from `desc`.
    Result<ObjectId> add(Object object, const ObjectDesc& desc);
    void remove(Object& object);
    Result<> move(Object& object, const Mat4& transform);
    /// All or none. `argument` is the caller's name for `transforms`.
    Result<> move(std::span<const ObjectId> ids, std::span<const Mat4> transforms, const char* argument = "transforms");

    /// Null puts it at rest.
    Result<> bend(Object& object, std::unique_ptr<const BentForest> bent);

    [[nodiscard]] std::size_t memory_usage() const {
        return sizeof(SceneData) + objects_.memory_usage() + tree_.memory_usage();
    }

private:
    // An id is its slot plus one in the high half, so that ids order as slots do, and a generation in the low half.
    static std::uint32_t slot_of(ObjectId id) { return static_cast<std::uint32_t>(id.value >> 32) - 1; }

    Pool<Object> objects_;
    DynamicTree tree_;
    std::size_t size_ = 0;
};

/// A scene has no data until something is added, and none again once it is moved from.
using OwnedScene = std::unique_ptr<SceneData>;

inline Object* find(const OwnedScene& data, ObjectId id) { return data ? data->find(id) : nullptr; }

/// The refusal of an id that `find` does not know.
Error unknown_object(ObjectId id, std::string_view argument = "id");

} // namespace pickray::detail
