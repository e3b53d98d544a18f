#pragma once

#include "base/pool.hpp"
#include "scene/object_tree.hpp"

#include <atomic>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

namespace pickray::detail {

/// What a `Scene` owns: its objects, one tree over the plain ones, and a few over those with a style.
///
/// Each change checks and allocates all that it needs before it alters anything, so it is all or nothing.
class SceneData {
public:
    ~SceneData() { assert_editable(); }

    /// Queries count themselves while they may run callbacks, but only where assertions are on.
    void count_queries([[maybe_unused]] int change) const {
#if defined(PICKRAY_ASSERTIONS)
        queries_.fetch_add(change, std::memory_order_relaxed);
#endif
    }
    void assert_editable() const {
        PICKRAY_ASSERT(queries_.load(std::memory_order_relaxed) == 0 &&
                       "a scene was changed during a query, as from a callback");
    }

    /// Null for an id that names nothing.
    [[nodiscard]] const Object* find(ObjectId id) const {
        const std::uint32_t slot = slot_of(id);
        return slot < objects_.size() && objects_[slot].id == id && objects_[slot].shape ? &objects_[slot] : nullptr;
    }
    [[nodiscard]] Object* find_to_edit(ObjectId id) {
        assert_editable();
        return find(id) ? &objects_[slot_of(id)] : nullptr;
    }

    [[nodiscard]] const ObjectTree& plain_tree() const { return plain_; }
    /// The boxes of the plain objects, whose leaves are their slots.
    [[nodiscard]] const DynamicTree& tree() const { return plain_.boxes(); }
    /// None is empty. Higher overlays come first.
    [[nodiscard]] const std::vector<std::unique_ptr<ObjectTree>>& styled_trees() const { return styled_; }
    [[nodiscard]] bool has_styles() const { return !styled_.empty(); }

    [[nodiscard]] const Object& object_at(Ref leaf) const {
        PICKRAY_ASSERT((leaf & leaf_bit) && objects_[leaf & ~leaf_bit].shape);
        return objects_[leaf & ~leaf_bit];
    }
    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] std::size_t count_of(Topology topology) const { return counts_[static_cast<std::size_t>(topology)]; }

    /// Along any axis, no object's origin is farther from the world's, and no object reaches farther from its origin.
    /// Neither ever shrinks, or knows where a camera puts what follows it.
    [[nodiscard]] double most_offset() const { return most_offset_; }
    [[nodiscard]] double most_reach() const { return most_reach_; }

    /// By ascending id.
    template <class Action> void for_each(Action&& action) const {
        for (std::uint32_t slot = 0; slot < objects_.size(); ++slot) {
            if (objects_[slot].shape) action(objects_[slot]);
        }
    }

    Result<ObjectId> add(SharedShape shape, const ObjectDesc& desc);
    /// Calls `add_all`, which adds `count` objects at most, and does nothing else. It is quicker for many plain ones,
    /// but not all or nothing: it is for WebAssembly, where a failed allocation ends the module.
    template <class AddAll> void add_in_bulk(std::size_t count, AddAll add_all) {
        plain_.insert_in_bulk(count, add_all);
    }
    void remove(Object& object);
    Result<> move(Object& object, const Mat4& transform);
    /// All or none. `argument` is the caller's name for `transforms`.
    Result<> move(std::span<const ObjectId> ids, std::span<const Mat4> transforms, const char* argument = "transforms");
    /// `cause` is what an error blames.
    Result<> set_shape(Object& object, SharedShape shape, const char* cause = "the pose");
    Result<> set_style(Object& object, const DrawStyle& style);

    [[nodiscard]] std::size_t memory_usage() const;

private:
    // An id is its slot plus one in the high bits, so that ids order as slots do, and a serial number in the low ones.
    static constexpr int serial_bits = 34;
    static constexpr std::uint64_t last_serial = (std::uint64_t{1} << serial_bits) - 1;
    static std::uint32_t slot_of(ObjectId id) { return static_cast<std::uint32_t>(id.value >> serial_bits) - 1; }
    static ObjectId next_id(std::uint32_t slot, ObjectId previous);

    /// An object's entry in a tree.
    struct Filing {
        ObjectTree* tree = nullptr;
        std::uint32_t item = 0;
    };
    class StyledMoves;

    void place(Object& object, const Mat4& transform);

    /// The tree for such an object, with room for one more. It may be new, so an insertion must follow.
    ObjectTree& tree_for(const Footprint& footprint);
    void unfile(const Filing& filing);
    [[nodiscard]] Filing filing_of(const Object& object);
    /// Gives an object's entry a new footprint, in another tree if need be. Only its start may fail to allocate.
    void refile(const Object& object, const Footprint& footprint);

    Pool<Object> objects_;
    ObjectTree plain_;
    std::vector<std::unique_ptr<ObjectTree>> styled_;
    PagedArray<Filing> filings_; ///< By slot, for styled objects alone.
    std::size_t size_ = 0;
    std::array<std::size_t, 3> counts_{}; ///< Of the objects of each topology.
    double most_offset_ = 0;
    double most_reach_ = 0;
    mutable std::atomic<int> queries_{0};
};

/// A scene has no data until something is added, and none again once it is moved from.
using OwnedScene = std::unique_ptr<SceneData>;

inline const Object* find(const OwnedScene& data, ObjectId id) { return data ? data->find(id) : nullptr; }
inline Object* find_to_edit(const OwnedScene& data, ObjectId id) { return data ? data->find_to_edit(id) : nullptr; }

Result<> check_cull(Cull cull);

/// The refusal of an id that `find` does not know.
Error unknown_object(ObjectId id, std::string_view argument = "id");

} // namespace pickray::detail
