#include "model/animation.hpp"

#include "common/refusal.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

namespace pickray::io::detail {
namespace {

using Values = std::span<const double>;

// A spline has an incoming tangent, a value and an outgoing tangent for each key.
std::size_t slots_per_key(const Channel& channel) {
    return channel.interpolation == Channel::Interpolation::cubic_spline ? 3 : 1;
}

std::size_t width_of(const Channel& channel) {
    return channel.values.size() / (channel.times.size() * slots_per_key(channel));
}

std::size_t width_needed(const Channel& channel) {
    switch (channel.path) {
    case Channel::Path::translation:
    case Channel::Path::scale: return 3;
    case Channel::Path::rotation: return 4;
    case Channel::Path::morph_weights: return std::max<std::size_t>(width_of(channel), 1);
    default: return 1;
    }
}

std::vector<double> combine(double s, Values a, double t, Values b) {
    std::vector<double> result(a.size());
    for (std::size_t i = 0; i < result.size(); ++i) result[i] = s * a[i] + t * b[i];
    return result;
}

double dot(Values a, Values b) { return std::inner_product(a.begin(), a.end(), b.begin(), 0.0); }

// Along the shorter arc. The result is not of unit length, which `to_matrix` does not need.
std::vector<double> slerp(Values a, Values b, double t) {
    const double length_a = std::sqrt(dot(a, a));
    const double length_b = std::sqrt(dot(b, b));
    if (length_a == 0 || length_b == 0) return combine(1 - t, a, t, b);
    const double cosine = dot(a, b) / (length_a * length_b);
    const double angle = std::acos(std::min(std::abs(cosine), 1.0));
    const auto share = [angle](double part) { return angle == 0 ? part : std::sin(part * angle) / std::sin(angle); };
    return combine(share(1 - t) / length_a, a, std::copysign(share(t), cosine) / length_b, b);
}

} // namespace

void check_channel(const Channel& channel) {
    if (channel.times.empty()) malformed("it has no keys");
    for (std::size_t i = 0; i < channel.times.size(); ++i) {
        if (!std::isfinite(channel.times[i])) malformed("the time of key ", i, " is not finite");
        if (i > 0 && channel.times[i] < channel.times[i - 1]) malformed("key ", i, " is earlier than key ", i - 1);
    }
    const std::size_t per_key = width_needed(channel) * slots_per_key(channel);
    if (channel.values.size() != channel.times.size() * per_key) {
        malformed("it has ", channel.values.size(), " numbers for ", channel.times.size(), " keys of ", per_key);
    }
    for (std::size_t i = 0; i < channel.values.size(); ++i) {
        if (!std::isfinite(channel.values[i])) malformed("the value of key ", i / per_key, " is not finite");
    }
}

std::vector<double> sample(const Channel& channel, double time) {
    const std::vector<double>& times = channel.times;
    const std::size_t slots = slots_per_key(channel);
    const std::size_t width = width_of(channel);
    const auto slot = [&](std::size_t key, std::size_t which) {
        return Values(channel.values).subspan((key * slots + which) * width, width);
    };

    // Files keep times as floats, and a key that was meant for 0.1 seconds must count at 0.1 seconds.
    time = std::clamp(time, times.front(), times.back());
    if (const double rounded = static_cast<float>(time); std::binary_search(times.begin(), times.end(), rounded))
        time = rounded;
    const auto next = static_cast<std::size_t>(std::upper_bound(times.begin(), times.end(), time) - times.begin());
    const std::size_t key = next - 1;
    const Values from = slot(key, slots / 2);
    if (next == times.size() || channel.interpolation == Channel::Interpolation::step) {
        return {from.begin(), from.end()};
    }

    const Values to = slot(next, slots / 2);
    const double duration = times[next] - times[key];
    const double t = (time - times[key]) / duration;
    if (channel.interpolation == Channel::Interpolation::linear) {
        return channel.path == Channel::Path::rotation ? slerp(from, to, t) : combine(1 - t, from, t, to);
    }
    const double eased = t * t * (3 - 2 * t);
    return combine(1, combine(1 - eased, from, eased, to), duration * t * (1 - t),
                   combine(1 - t, slot(key, 2), -t, slot(next, 0)));
}

} // namespace pickray::io::detail
