#pragma once

#include <pickray/io/load.hpp>

#include <cstdint>

namespace pickray::io::detail {

/// How much memory a file may ask for. Each method is called before the allocation, and refuses one too many.
///
/// All that is made of a file must stay in proportion to the bytes that it brings. What it does not hold as such must
/// also stay within `Limits::decompressed_bytes`.
class Budget {
public:
    Budget(const Limits& limits, std::uint64_t file_size);

    /// Counts the bytes of a file that it refers to.
    void bring(std::uint64_t bytes);

    /// Counts `count` elements of `size` bytes, for proportion alone.
    void spend(std::uint64_t count, std::uint64_t size);

    /// Counts elements that are compressed, sparse or used again.
    void expand(std::uint64_t count, std::uint64_t size);

    void expand_image(std::uint64_t pixels);

private:
    void count_against_limit(std::uint64_t count, std::uint64_t size);

    std::uint64_t limit_;
    std::uint64_t allowance_;
    std::uint64_t brought_ = 0;
    std::uint64_t spent_ = 0;
    std::uint64_t expanded_ = 0;
};

} // namespace pickray::io::detail
