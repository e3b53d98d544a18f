#pragma once

#include "base/assert.hpp"

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

namespace pickray::detail {

/// An array whose elements never move, so growing copies nothing and causes no hitch.
template <class T> class PagedArray {
public:
    void reserve(std::size_t count) {
        while (capacity() < count) pages_.push_back(std::make_unique_for_overwrite<Page>());
    }

    [[nodiscard]] std::size_t capacity() const { return pages_.size() * page_size; }

    T& operator[](std::uint32_t index) {
        PICKRAY_ASSERT(index < capacity());
        return (*pages_[index / page_size])[index % page_size];
    }
    const T& operator[](std::uint32_t index) const {
        PICKRAY_ASSERT(index < capacity());
        return (*pages_[index / page_size])[index % page_size];
    }

    [[nodiscard]] std::size_t memory_usage() const {
        return pages_.size() * sizeof(Page) + pages_.capacity() * sizeof(void*);
    }

private:
    static constexpr std::uint32_t page_size = 64;
    using Page = std::array<T, page_size>;

    std::vector<std::unique_ptr<Page>> pages_;
};

/// Numbered slots that are reused when freed. Only `reserve` allocates, so a change that calls it first cannot fail
/// half way.
template <class T> class Pool {
public:
    /// Makes room for `count` slots in use or retired.
    void reserve(std::size_t count) {
        // In this order, every slot has a link whichever fails.
        next_free_.reserve(count);
        slots_.reserve(count);
    }

    [[nodiscard]] std::size_t taken() const { return size_ - free_count_; }
    [[nodiscard]] std::size_t spare() const { return slots_.capacity() - taken(); }

    /// The slot keeps whatever it held when it was freed.
    std::uint32_t take() {
        PICKRAY_ASSERT(spare() > 0);
        if (free_count_ == 0) return size_++;
        const std::uint32_t index = first_free_;
        first_free_ = next_free_[index];
        --free_count_;
        return index;
    }

    void give_back(std::uint32_t index) {
        PICKRAY_ASSERT(index < size_);
        next_free_[index] = first_free_;
        first_free_ = index;
        ++free_count_;
    }

    /// How many slots were ever taken.
    [[nodiscard]] std::uint32_t size() const { return size_; }

    T& operator[](std::uint32_t index) { return slots_[index]; }
    const T& operator[](std::uint32_t index) const { return slots_[index]; }

    [[nodiscard]] std::size_t memory_usage() const { return slots_.memory_usage() + next_free_.memory_usage(); }

private:
    PagedArray<T> slots_;
    PagedArray<std::uint32_t> next_free_;
    std::uint32_t first_free_ = 0;
    std::uint32_t free_count_ = 0;
    std::uint32_t size_ = 0;
};

} // namespace pickray::detail
