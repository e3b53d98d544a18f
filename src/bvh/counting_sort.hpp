#pragma once

#include "simd/target.hpp"

#include <array>
#include <cstddef>
#include <cstdint>

// Both passes of a counting sort work on eight items at a time, loading all before storing any. Where speculative
// store bypass is off, as on many virtual machines, each load would otherwise wait for the store before it.
namespace pickray::detail {

inline constexpr std::size_t sort_group = 8;

/// Adds one to `counts[bucket_of(i)]` for each i below `size`.
template <class BucketOf>
PICKRAY_INLINE void count_buckets(std::size_t size, std::uint32_t* counts, BucketOf bucket_of) {
    std::size_t i = 0;
    for (; i + sort_group <= size; i += sort_group) {
        std::array<std::uint32_t, sort_group> buckets;
        for (std::size_t k = 0; k < sort_group; ++k) buckets[k] = bucket_of(i + k);
        for (const std::uint32_t bucket : buckets) ++counts[bucket];
    }
    for (; i < size; ++i) ++counts[bucket_of(i)];
}

/// Writes `item_at(i)` to `sorted[starts[bucket_of(i)]++]` for each i below `size`.
template <class Item, class BucketOf, class ItemAt>
PICKRAY_INLINE void fill_buckets(std::size_t size, std::uint32_t* starts, BucketOf bucket_of, ItemAt item_at,
                                 Item* sorted) {
    std::size_t i = 0;
    for (; i + sort_group <= size; i += sort_group) {
        std::array<std::uint32_t, sort_group> places;
        std::array<Item, sort_group> items;
        for (std::size_t k = 0; k < sort_group; ++k) places[k] = bucket_of(i + k);
        for (std::uint32_t& place : places) place = starts[place]++;
        for (std::size_t k = 0; k < sort_group; ++k) items[k] = item_at(i + k);
        for (std::size_t k = 0; k < sort_group; ++k) sorted[places[k]] = items[k];
    }
    for (; i < size; ++i) sorted[starts[bucket_of(i)]++] = item_at(i);
}

} // namespace pickray::detail
