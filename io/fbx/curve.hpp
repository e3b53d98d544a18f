#pragma once

#include "fbx/record.hpp"

#include <cstdint>
#include <vector>

namespace pickray::io::detail::fbx {

/// One number over time. Times are in the file's ticks, in which whole frames are exact.
class Curve {
public:
    /// From an AnimationCurve. Throws a Refusal.
    Curve(const Record& record, const File& file, Budget& budget);

    [[nodiscard]] bool empty() const { return keys_.empty(); }
    [[nodiscard]] std::size_t key_count() const { return keys_.size(); }
    /// The rest need a key.
    [[nodiscard]] double first_tick() const { return keys_.front().tick; }
    [[nodiscard]] double last_tick() const { return keys_.back().tick; }
    /// Whether it goes on changing beyond its keys.
    [[nodiscard]] bool extrapolates() const { return before_.mode != 'C' || after_.mode != 'C'; }
    /// Whether all its keys have the same value.
    [[nodiscard]] bool is_level() const;
    [[nodiscard]] bool reaches_zero() const;
    [[nodiscard]] double at(double tick) const;

    enum class Segment : std::uint8_t { hold, jump, line, bezier };

    /// A Bézier handle: its slope in value a tick, and its length as a share of the segment's time.
    struct Tangent {
        double slope = 0;
        double weight = 1.0 / 3;
    };

    struct Key {
        double tick = 0;
        double value = 0;
        Tangent in;
        Tangent out;
        Segment segment = Segment::line; ///< From here to the next key.
    };

    struct Extrapolation {
        char mode = 'C';    ///< Constant, Keep the slope, Repeat, Mirror, or repeat and Add.
        double cycles = -1; ///< Negative for no end.
    };

private:
    [[nodiscard]] double between_keys(double tick) const;
    [[nodiscard]] double beyond_keys(double tick) const;

    std::vector<Key> keys_;
    Extrapolation before_;
    Extrapolation after_;
};

double ticks_per_second(const File& file);

} // namespace pickray::io::detail::fbx
