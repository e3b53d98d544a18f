#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

namespace pickray::detail {

/// A value that is made when it is first wanted, and then never changes.
///
/// No thread ever waits for another: two that want it at once both make it, and the first to finish wins. Values are
/// small enough for that to be cheaper than a pick stalled behind a background thread of low priority.
template <class T> class Lazy {
public:
    Lazy() = default;
    Lazy(const Lazy&) = delete;
    Lazy& operator=(const Lazy&) = delete;
    ~Lazy() { delete value_.load(std::memory_order_relaxed); }

    /// Null until it is made.
    [[nodiscard]] const T* peek() const { return value_.load(std::memory_order_acquire); }

    /// Whether `value` was the first.
    bool offer(T&& value) const {
        auto made = std::make_unique<const T>(std::move(value));
        const T* none = nullptr;
        if (!value_.compare_exchange_strong(none, made.get(), std::memory_order_acq_rel)) return false;
        return made.release() != nullptr;
    }

    template <class Make> const T& get(Make&& make) const {
        if (!peek()) offer(make());
        return *peek();
    }

    /// For a `T` that can tell its own.
    [[nodiscard]] std::size_t memory_usage() const { return peek() ? peek()->memory_usage() : 0; }

private:
    mutable std::atomic<const T*> value_{nullptr};
};

/// Calls `make(index)` for up to `quota` of the values that are missing, and tells whether none is missing now.
template <class T, class Make> bool make_some(const std::vector<Lazy<T>>& values, std::size_t quota, Make&& make) {
    for (std::uint32_t index = 0; index < values.size(); ++index) {
        if (values[index].peek()) continue;
        if (quota-- == 0) return false;
        make(index);
    }
    return true;
}

} // namespace pickray::detail
