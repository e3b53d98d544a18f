#pragma once

#include "base/assert.hpp"

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

namespace pickray::detail {

/// Numbered slots that are reused when freed. They never move, so growing copies nothing and causes no hitch.
template <class T> class Pool {
public:
    /// The slot keeps whatever it held when it was freed.
    std::uint32_t take() {
        if (!free_.empty()) {
            const std::uint32_t index = free_.back();
            free_.pop_back();
            return index;
        }
        reserve(size_ + 1);
        return size_++;
    }

    void reserve(std::uint32_t count) {
        while (pages_.size() * page_size < count) pages_.push_back(std::make_unique_for_overwrite<Page>());
    }

    void give_back(std::uint32_t index) {
        PICKRAY_ASSERT(index < size_);
        free_.push_back(index);
    }

    /// How many slots were ever taken.
    [[nodiscard]] std::uint32_t size() const { return size_; }

    T& operator[](std::uint32_t index) {
        PICKRAY_ASSERT(index < size_);
        return (*pages_[index / page_size])[index % page_size];
    }
    const T& operator[](std::uint32_t index) const {
        PICKRAY_ASSERT(index < size_);
        return (*pages_[index / page_size])[index % page_size];
    }

    [[nodiscard]] std::size_t memory_usage() const {
        return pages_.size() * sizeof(Page) + pages_.capacity() * sizeof(void*) +
               free_.capacity() * sizeof(std::uint32_t);
    }

private:
    static constexpr std::uint32_t page_size = 64;
    using Page = std::array<T, page_size>;

    std::vector<std::unique_ptr<Page>> pages_;
    std::vector<std::uint32_t> free_;
    std::uint32_t size_ = 0;
};

} // namespace pickray::detail
