#pragma once

#include "common/refusal.hpp"

#include <pickray/io/load.hpp>

#include <algorithm>
#include <cstdint>
#include <string_view>

namespace pickray::io::detail {

/// The bytes that a file may still expand to: `Limits::decompressed_bytes` at most, and in proportion to its size.
class Allowance {
public:
    Allowance(const Limits& limits, std::uint64_t file_size, std::uint64_t ratio)
        : total_(std::min(limits.decompressed_bytes, for_any_file + ratio * file_size)),
          by_limit_(total_ == limits.decompressed_bytes) {}

    /// Throws a Refusal if that many are not left. `what` is a plural, such as "its morphs".
    void spend(std::uint64_t bytes, std::string_view what) {
        if (bytes > total_ - spent_) {
            fail(ErrorCode::limit_exceeded, what, " expand to more than ", total_, " bytes, which is ",
                 by_limit_ ? "the limit on decompressed bytes" : "out of all proportion to the file");
        }
        spent_ += bytes;
    }

    [[nodiscard]] std::uint64_t left() const { return total_ - spent_; }

private:
    static constexpr std::uint64_t for_any_file = std::uint64_t{64} << 20;

    std::uint64_t total_;
    bool by_limit_;
    std::uint64_t spent_ = 0;
};

} // namespace pickray::io::detail
