#pragma once

#include <pickray/io/load.hpp>

#include <cstdint>
#include <string_view>

namespace pickray::io::detail {

/// How much memory a file may ask for. Each method is called before the allocation, and refuses one too many.
///
/// All that is made of a file must stay in proportion to the bytes that it brings. What it does not hold as such must
/// also stay within `Limits::decompressed_bytes`.
class Budget {
public:
    /// The default `ratio` is the best that deflate and meshopt can do. It also pays for a thousand empty morph targets
    /// on plain positions.
    Budget(const Limits& limits, std::uint64_t file_size, std::uint64_t ratio = 1024);

    /// Counts the bytes of a file that it refers to.
    void bring(std::uint64_t bytes);

    /// Counts `count` elements of `size` bytes, for proportion alone.
    void spend(std::uint64_t count, std::uint64_t size);

    /// Counts elements that are compressed, sparse or used again.
    void expand(std::uint64_t count, std::uint64_t size);

    /// The same for bytes, where a refusal names `what`, such as "its morphs".
    void expand_for(std::uint64_t bytes, std::string_view what);

    void expand_image(std::uint64_t pixels);

    /// The bytes that it may still expand by.
    [[nodiscard]] std::uint64_t left() const;

private:
    void count_against_limit(std::uint64_t count, std::uint64_t size);

    std::uint64_t limit_;
    std::uint64_t ratio_;
    std::uint64_t allowance_;
    std::uint64_t brought_ = 0;
    std::uint64_t spent_ = 0;
    std::uint64_t expanded_ = 0;
};

} // namespace pickray::io::detail
