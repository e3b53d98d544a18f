#pragma once

#include "base/assert.hpp"

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

namespace pickray::detail {

/// A stack of values that never move. It keeps its memory, and clears none of it.
template <class T> class Arena {
public:
    [[nodiscard]] std::uint32_t size() const { return size_; }

    [[nodiscard]] T& operator[](std::uint32_t index) const {
        PICKRAY_ASSERT(index < size_);
        return (*chunks_[index / chunk_size])[index % chunk_size];
    }

    /// It has whatever value was last there.
    T& push() {
        if (size_ == chunks_.size() * chunk_size) chunks_.push_back(std::make_unique_for_overwrite<Chunk>());
        ++size_;
        return (*this)[size_ - 1];
    }

    void shrink_to(std::uint32_t size) {
        PICKRAY_ASSERT(size <= size_);
        size_ = size;
    }

private:
    static constexpr std::uint32_t chunk_size = 32;
    using Chunk = std::array<T, chunk_size>;

    std::vector<std::unique_ptr<Chunk>> chunks_;
    std::uint32_t size_ = 0;
};

} // namespace pickray::detail
