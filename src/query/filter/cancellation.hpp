#pragma once

#include <cstddef>
#include <functional>

namespace pickray::detail {

/// Asks the caller whether to give up: at the start, and then after each fraction of a millisecond of work.
class Cancellation {
public:
    explicit Cancellation(const std::function<bool()>& should_cancel) : should_cancel_(should_cancel) {}

    /// Counts `steps`, each about the work of testing a node or a leaf, and tells whether the query is cancelled.
    bool poll(std::size_t steps = 1) {
        if (steps < steps_left_) {
            steps_left_ -= steps;
        } else {
            cancelled_ = cancelled_ || (should_cancel_ && should_cancel_());
            steps_left_ = steps_between_calls;
        }
        return cancelled_;
    }

    [[nodiscard]] bool is_cancelled() const { return cancelled_; }

private:
    static constexpr std::size_t steps_between_calls = 512;

    const std::function<bool()>& should_cancel_;
    std::size_t steps_left_ = 0;
    bool cancelled_ = false;
};

} // namespace pickray::detail
