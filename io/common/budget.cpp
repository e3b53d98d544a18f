#include "common/budget.hpp"

#include "common/refusal.hpp"

#include <algorithm>
#include <limits>

namespace pickray::io::detail {
namespace {

constexpr std::uint64_t free_allowance = std::uint64_t{64} << 20;

} // namespace

Budget::Budget(const Limits& limits, std::uint64_t file_size, std::uint64_t ratio)
    : limit_(limits.decompressed_bytes), ratio_(ratio), allowance_(free_allowance) {
    // Whoever raises the limit vouches for the file.
    allowance_ += limit_ - std::min(limit_, Limits{}.decompressed_bytes);
    bring(file_size);
}

void Budget::bring(std::uint64_t bytes) {
    brought_ += bytes;
    allowance_ += std::min(ratio_ * bytes, std::numeric_limits<std::uint64_t>::max() - allowance_);
}

void Budget::spend(std::uint64_t count, std::uint64_t size) {
    if (size > 0 && count > (allowance_ - spent_) / size) {
        fail(ErrorCode::limit_exceeded, "a count of ", count, " expands the file out of all proportion: its ", brought_,
             " bytes may become at most ", allowance_, ", unless the limit on decompressed size is raised");
    }
    spent_ += count * size;
}

void Budget::count_against_limit(std::uint64_t count, std::uint64_t size) {
    if (size > 0 && count > (limit_ - expanded_) / size) {
        fail(ErrorCode::limit_exceeded, "a count of ", count, " expands the file past the limit on decompressed size (",
             limit_, " bytes)");
    }
    expanded_ += count * size;
}

void Budget::expand(std::uint64_t count, std::uint64_t size) {
    spend(count, size);
    count_against_limit(count, size);
}

void Budget::expand_for(std::uint64_t bytes, std::string_view what) {
    try {
        expand(bytes, 1);
    } catch (const Refusal& refusal) {
        fail(refusal.error.code, what, ": ", refusal.error.message);
    }
}

std::uint64_t Budget::left() const { return std::min(limit_ - expanded_, allowance_ - spent_); }

void Budget::expand_image(std::uint64_t pixels) {
    count_against_limit(pixels, 4);
    // A blank image with a palette has one byte a pixel to deflate.
    spend(pixels, 1);
}

} // namespace pickray::io::detail
