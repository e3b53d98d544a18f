#include "common/progress.hpp"

#include <algorithm>

namespace pickray::io::detail {

bool ProgressMeter::report(std::size_t done) {
    next_ = done + total_ / 100 + 1;
    if (!options_->on_progress) return true;
    const double share = total_ == 0 ? 1 : static_cast<double>(done) / static_cast<double>(total_);
    return options_->on_progress(std::min(from_ + (to_ - from_) * share, to_));
}

} // namespace pickray::io::detail
