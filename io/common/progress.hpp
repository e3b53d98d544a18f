#pragma once

#include <pickray/io/load.hpp>
#include <pickray/result.hpp>

#include <cstddef>

namespace pickray::io::detail {

/// Reports one stage of a load as the fractions `from` to `to` of `options.on_progress`, in at most a hundred steps.
/// It is cheap enough to call for every line. `options` must outlive it.
class ProgressMeter {
public:
    ProgressMeter(const LoadOptions& options, std::size_t total, double from = 0, double to = 1)
        : options_(&options), total_(total), from_(from), to_(to) {}

    /// `done` of the total is done. False if the caller asked to stop: return `cancelled()`.
    [[nodiscard]] bool reach(std::size_t done) { return done < next_ || report(done); }

private:
    bool report(std::size_t done);

    const LoadOptions* options_;
    std::size_t total_;
    double from_;
    double to_;
    std::size_t next_ = 0;
};

inline Error cancelled() { return {ErrorCode::cancelled, "loading was cancelled"}; }

} // namespace pickray::io::detail
