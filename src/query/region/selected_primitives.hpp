#pragma once

#include "base/assert.hpp"

#include <cstdint>
#include <span>
#include <vector>

namespace pickray::detail {

/// Which primitives of one object are selected, or only whether any is. It serves for vertices and sides too.
class SelectedPrimitives {
public:
    SelectedPrimitives(std::uint32_t primitive_count, bool listed) : count_(primitive_count), listed_(listed) {}

    [[nodiscard]] bool listed() const { return listed_; }
    [[nodiscard]] bool any() const { return any_; }

    /// Whether it is known that no further mark could change the answer.
    [[nodiscard]] bool complete() const { return any_ && (!listed_ || marked_ == count_); }

    /// Whether marking `id` would not change the answer.
    [[nodiscard]] bool has(std::uint32_t id) const {
        return any_ && (!listed_ || (words_[id / 64] >> id % 64 & 1) != 0);
    }

    /// `ids` is not empty.
    void mark(std::span<const std::uint32_t> ids);

    void mark(std::uint32_t id) {
        begin_marking();
        if (!listed_) return;
        marked_ += std::uint32_t{!has(id)};
        set(id);
    }

    void mark_all();

    /// Marks what `other`, for the same object, lacks. Nothing is marked yet.
    void mark_all_but(const SelectedPrimitives& other);

    /// Drops what `other`, for the same object, lacks.
    void keep_common(const SelectedPrimitives& other);

    /// Ascending; empty unless they are listed.
    [[nodiscard]] std::vector<std::uint32_t> list() const;

private:
    void begin_marking() {
        if (listed_ && !any_) words_.resize(count_ / 64 + 1);
        any_ = true;
    }

    void set(std::uint32_t id) {
        PICKRAY_ASSERT(id < count_);
        words_[id / 64] |= std::uint64_t{1} << id % 64;
    }

    std::vector<std::uint64_t> words_; ///< A bit for each primitive, from the first mark on.
    std::uint32_t count_;
    std::uint32_t marked_ = 0; ///< No more than are marked. Those that come in runs are not counted.
    bool listed_;
    bool any_ = false;
};

} // namespace pickray::detail
