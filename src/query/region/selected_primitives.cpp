#include "query/region/selected_primitives.hpp"

#include "bvh/counting_sort.hpp"

#include <array>
#include <cstring>

namespace pickray::detail {
namespace {

/// For each byte, the places of its set bits.
constexpr auto bit_places = [] {
    std::array<std::array<std::uint32_t, 8>, 256> table{};
    for (unsigned byte = 0; byte < table.size(); ++byte) {
        for (unsigned bit = 0, count = 0; bit < 8; ++bit) {
            if (byte >> bit & 1) table[byte][count++] = bit;
        }
    }
    return table;
}();

/// Each byte of the result counts the set bits in that byte of `word`. Not every x86-64 has an instruction for it.
std::uint64_t bit_counts(std::uint64_t word) {
    word -= word >> 1 & 0x5555555555555555;
    word = (word & 0x3333333333333333) + (word >> 2 & 0x3333333333333333);
    return (word + (word >> 4)) & 0x0F0F0F0F0F0F0F0F;
}

std::uint32_t bit_count(std::uint64_t word) {
    return static_cast<std::uint32_t>(bit_counts(word) * 0x0101010101010101 >> 56);
}

} // namespace

void SelectedPrimitives::mark(std::span<const std::uint32_t> ids) {
    PICKRAY_ASSERT(!ids.empty());
    begin_marking();
    if (!listed_) return;
    // In groups for the same reason as a counting sort: no load waits for the store before it.
    for (; ids.size() >= sort_group; ids = ids.subspan(sort_group)) {
        std::array<std::uint32_t, sort_group> loaded;
        for (std::size_t k = 0; k < sort_group; ++k) loaded[k] = ids[k];
        for (const std::uint32_t id : loaded) set(id);
    }
    for (const std::uint32_t id : ids) set(id);
}

void SelectedPrimitives::mark_all() {
    any_ = true;
    marked_ = count_;
    if (!listed_) return;
    words_.assign(count_ / 64 + 1, ~std::uint64_t{0});
    words_.back() = (std::uint64_t{1} << count_ % 64) - 1;
}

void SelectedPrimitives::mark_all_but(const SelectedPrimitives& other) {
    PICKRAY_ASSERT(!any_ && (count_ == other.count_ || !other.any_));
    if (other.complete()) return;
    mark_all();
    for (std::size_t index = 0; index < other.words_.size(); ++index) {
        words_[index] &= ~other.words_[index];
        marked_ -= bit_count(other.words_[index]);
    }
}

void SelectedPrimitives::keep_common(const SelectedPrimitives& other) {
    PICKRAY_ASSERT(count_ == other.count_ || !other.any_);
    any_ = any_ && other.any_;
    if (!any_ || !listed_) return;
    std::uint64_t left = 0;
    for (std::size_t index = 0; index < words_.size(); ++index) left |= words_[index] &= other.words_[index];
    any_ = left != 0;
}

std::vector<std::uint32_t> SelectedPrimitives::list() const {
    std::size_t count = 0;
    for (const std::uint64_t word : words_) count += bit_count(word);
    if (count == 0) return {};

    // Eight are written for each byte, and those past its bits written over: a loop over bits is mispredicted.
    std::vector<std::uint32_t> ids(count + 8);
    std::uint32_t* next = ids.data();
    for (std::uint32_t index = 0; index < words_.size(); ++index) {
        const std::uint64_t word = words_[index];
        if (word == 0) continue;
        const std::uint64_t counts = bit_counts(word);
        for (std::uint32_t shift = 0; shift < 64; shift += 8) {
            std::array<std::uint32_t, 8> eight = bit_places[word >> shift & 0xFF];
            for (std::uint32_t& id : eight) id += index * 64 + shift;
            std::memcpy(next, eight.data(), sizeof eight);
            next += counts >> shift & 0xFF;
        }
    }
    ids.resize(count);
    return ids;
}

} // namespace pickray::detail
