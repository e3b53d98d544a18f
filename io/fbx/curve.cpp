#include "fbx/curve.hpp"

#include "common/refusal.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <span>

// Autodesk publishes the key flags, but not how automatic tangents follow from them. The rules here are those that the
// ufbx project measured from Autodesk's own programs.
namespace pickray::io::detail::fbx {
namespace {

enum KeyFlag : std::uint32_t {
    constant_key = 0x2,
    cubic_key = 0x8,
    takes_next_value = 0x100, // Of a constant key.
    tcb_tangents = 0x200,
    user_tangents = 0x400,
    flat_beside_equal = 0x1000,
    ignores_spacing = 0x2000,
    never_overshoots = 0x4000,
    weighted_out = 0x1000000,
    weighted_next_in = 0x2000000,
};

// What a run of keys shares. `data` has the slope out, the next key's slope in, and both weights packed into one; or
// else the tension, continuity and bias.
struct KeyAttributes {
    std::uint32_t flags = 0;
    std::array<float, 4> data{};
};

std::uint32_t low_bits(double whole) {
    return std::abs(whole) < 0x1p63 ? static_cast<std::uint32_t>(static_cast<std::int64_t>(whole)) : 0;
}

std::vector<KeyAttributes> attributes_by_key(const Record& record, std::size_t keys, const File& file, Budget& budget) {
    const std::vector<double> flags = array_of(record["KeyAttrFlags"], budget);
    const std::vector<double> data = array_of(record["KeyAttrDataFloat"], budget);
    const std::vector<double> runs = array_of(record["KeyAttrRefCount"], budget);
    const bool written_as_bits = file.is_text && file.version >= 7200;
    std::vector<KeyAttributes> attributes;
    for (std::size_t run = 0; run < std::min(flags.size(), runs.size()); ++run) {
        KeyAttributes shared{low_bits(flags[run])};
        for (std::size_t i = 0; i < 4 && 4 * run + i < data.size(); ++i) {
            const double number = data[4 * run + i];
            const bool is_bits = written_as_bits && number == std::trunc(number);
            const float value = is_bits ? std::bit_cast<float>(low_bits(number)) : static_cast<float>(number);
            shared.data[i] = std::isfinite(value) ? value : 0;
        }
        attributes.resize(std::min<std::size_t>(keys, attributes.size() + low_bits(runs[run])), shared);
    }
    attributes.resize(keys);
    return attributes;
}

// The straight lines from a key to its neighbours, with slopes in value a second.
struct Chord {
    double seconds = 0;
    double slope = 0;
};

struct Chords {
    std::optional<Chord> before;
    std::optional<Chord> after;
};

// `bias` is in per cent, and leans the tangent towards the chord after or, if negative, before.
double automatic_slope(const Chords& chords, const Curve::Key& key, std::uint32_t flags, double bias) {
    if (!chords.before && !chords.after) return 0;
    const Chord before = chords.before ? *chords.before : *chords.after;
    const Chord after = chords.after.value_or(before);
    const bool is_end = !chords.before || !chords.after;
    if ((flags & flat_beside_equal) != 0 && before.slope * after.slope == 0) return 0;
    if ((flags & never_overshoots) != 0 && (is_end || before.slope * after.slope <= 0)) return 0;

    const double share = before.seconds / (before.seconds + after.seconds);
    double slope = share * before.slope + (1 - share) * after.slope;
    if ((flags & ignores_spacing) == 0) {
        const double even = (before.slope + after.slope) / 2;
        const double pull = (bias > 0 ? after.slope : before.slope) - even;
        const double strength = std::abs(bias) / 100;
        const double excess = std::max(strength - 5, 0.0);
        slope = even + strength * pull + std::copysign(40 * excess * excess, std::abs(pull) > 1e-5 ? pull : bias);
    }
    if ((flags & never_overshoots) == 0) return slope;
    if (slope * after.slope < 0 || key.in.weight * key.out.weight == 0) return 0;
    const double steepest = std::min(std::abs(before.slope) / key.in.weight, std::abs(after.slope) / key.out.weight);
    return std::clamp(slope, -steepest, steepest);
}

// An automatic key keeps its biases where another keeps its slopes.
void solve_automatic(Curve::Key& key, const Chords& chords, std::uint32_t flags) {
    const double bias_in = chords.before ? -key.in.slope : key.out.slope;
    const double bias_out = chords.after ? key.out.slope : bias_in;
    key.in.slope = automatic_slope(chords, key, flags, bias_in);
    key.out.slope = automatic_slope(chords, key, flags, bias_out);
}

// Kochanek and Bartels, "Interpolating splines with local tension, continuity, and bias control" (1984).
void solve_tcb(Curve::Key& key, const Chords& chords, const std::array<float, 4>& data) {
    const double tension = data[0];
    const double continuity = data[1];
    const double bias = data[2];
    const double scale = (1 - tension) / (chords.before && chords.after ? 2 : 1);
    const double before = scale * (1 + bias) * chords.before.value_or(Chord{}).slope;
    const double after = scale * (1 - bias) * chords.after.value_or(Chord{}).slope;
    key.in.slope = (1 - continuity) * before + (1 + continuity) * after;
    key.out.slope = (1 + continuity) * before + (1 - continuity) * after;
}

void solve_tangents(std::span<Curve::Key> keys, std::span<const KeyAttributes> attributes, double rate) {
    Chords chords;
    Curve::Tangent next_in;
    for (std::size_t i = 0; i < keys.size(); ++i) {
        Curve::Key& key = keys[i];
        const auto& [flags, data] = attributes[i];
        chords = {chords.after};
        if (const double seconds = i + 1 < keys.size() ? (keys[i + 1].tick - key.tick) / rate : 0; seconds > 0) {
            chords.after = {seconds, (keys[i + 1].value - key.value) / seconds};
        }
        key.in = std::exchange(next_in, {});
        if ((flags & constant_key) != 0) {
            key.segment = (flags & takes_next_value) != 0 ? Curve::Segment::jump : Curve::Segment::hold;
        } else if ((flags & cubic_key) == 0) {
            key.out.slope = next_in.slope = chords.after.value_or(Chord{}).slope;
        } else if (key.segment = Curve::Segment::bezier; (flags & tcb_tangents) != 0) {
            solve_tcb(key, chords, data);
        } else {
            const auto weights = std::bit_cast<std::uint32_t>(data[2]);
            if ((flags & weighted_out) != 0) key.out.weight = std::min((weights & 0xFFFF) / 1e4, 1.0);
            if ((flags & weighted_next_in) != 0) next_in.weight = std::min((weights >> 16) / 1e4, 1.0);
            key.out.slope = data[0];
            next_in.slope = data[1];
            if ((flags & user_tangents) == 0) solve_automatic(key, chords, flags);
        }
        key.in.slope /= rate;
        key.out.slope /= rate;
    }
}

Curve::Extrapolation extrapolation_of(const Record& record) {
    const Record& type = record["Type"];
    const char mode = type.text().empty() ? static_cast<char>(type.integer()) : type.text()[0];
    const double cycles = record["Repetition"].number(0, -1);
    const bool known = mode == 'K' || ((mode == 'R' || mode == 'M' || mode == 'A') && cycles != 0);
    return {known ? mode : 'C', cycles};
}

double bezier(double a, double b, double c, double d, double t) {
    const double s = 1 - t;
    return s * s * (s * a + 3 * t * b) + t * t * (3 * s * c + t * d);
}

// With weights of at most one, time never runs backwards along a segment, so halving finds the place.
double bezier_parameter(double weight_out, double weight_in, double share) {
    if (weight_out == Curve::Tangent{}.weight && weight_in == weight_out) return share;
    double t = 0;
    for (int halvings = 1; halvings <= 40; ++halvings) {
        const double further = t + std::ldexp(1.0, -halvings);
        if (bezier(0, weight_out, 1 - weight_in, 1, further) <= share) t = further;
    }
    return t;
}

} // namespace

double ticks_per_second(const File& file) {
    const Record& header = file.root["FBXHeaderExtension"];
    const Record& definition = header["OtherFlags"]["TCDefinition"];
    const bool is_defined = definition && header["FBXHeaderVersion"].integer() >= 1004;
    return (is_defined ? definition.integer() == 127 : file.version < 8000) ? 46'186'158'000 : 141'120'000;
}

Curve::Curve(const Record& record, const File& file, Budget& budget)
    : before_(extrapolation_of(record["Pre-Extrapolation"])), after_(extrapolation_of(record["Post-Extrapolation"])) {
    const std::vector<double> ticks = array_of(record["KeyTime"], budget);
    const std::vector<double> values = array_of(record["KeyValueFloat"], budget);
    if (ticks.size() != values.size()) malformed("it has ", values.size(), " values for ", ticks.size(), " keys");
    budget.spend(ticks.size(), sizeof(Key));
    keys_.reserve(ticks.size());
    for (std::size_t i = 0; i < ticks.size(); ++i) {
        if (!(std::abs(ticks[i]) <= 0x1p63) || !std::isfinite(values[i])) malformed("key ", i, " is not finite");
        if (i > 0 && ticks[i] < ticks[i - 1]) malformed("key ", i, " is earlier than key ", i - 1);
        keys_.push_back({ticks[i], values[i]});
    }
    solve_tangents(keys_, attributes_by_key(record, keys_.size(), file, budget), ticks_per_second(file));
}

bool Curve::is_level() const {
    return std::all_of(keys_.begin(), keys_.end(), [this](const Key& key) { return key.value == keys_[0].value; });
}

bool Curve::reaches_zero() const {
    return std::any_of(keys_.begin(), keys_.end(), [](const Key& key) { return key.value <= 0; });
}

double Curve::at(double tick) const {
    return tick < first_tick() || tick > last_tick() ? beyond_keys(tick) : between_keys(tick);
}

double Curve::between_keys(double tick) const {
    const auto next =
        std::upper_bound(keys_.begin() + 1, keys_.end(), tick, [](double t, const Key& key) { return t < key.tick; });
    const Key& from = next[-1];
    if (next == keys_.end() || tick <= from.tick || from.segment == Segment::hold) return from.value;
    if (from.segment == Segment::jump) return next->value;
    const double duration = next->tick - from.tick;
    const double share = (tick - from.tick) / duration;
    if (from.segment == Segment::line) return std::lerp(from.value, next->value, share);
    return bezier(from.value, from.value + from.out.slope * from.out.weight * duration,
                  next->value - next->in.slope * next->in.weight * duration, next->value,
                  bezier_parameter(from.out.weight, next->in.weight, share));
}

double Curve::beyond_keys(double tick) const {
    const bool is_before = tick < first_tick();
    const auto [mode, most_cycles] = is_before ? before_ : after_;
    const Key& edge = is_before ? keys_.front() : keys_.back();
    const double period = last_tick() - first_tick();
    if (mode == 'C' || period == 0) return edge.value;
    if (mode == 'K') return edge.value + (is_before ? edge.out : edge.in).slope * (tick - edge.tick);

    // Cycles are counted outwards from the keys, from one.
    const double away = std::abs(tick - edge.tick);
    double cycle = std::floor(away / period) + 1;
    double into = std::fmod(away, period);
    if (most_cycles > 0 && cycle > most_cycles) {
        cycle = most_cycles;
        into = period;
    }
    const bool is_mirrored = mode == 'M' && std::fmod(cycle, 2) == 1;
    const double value = between_keys(is_before != is_mirrored ? last_tick() - into : first_tick() + into);
    const double gain = mode == 'A' ? keys_.back().value - keys_.front().value : 0;
    return value + (is_before ? -cycle : cycle) * gain;
}

} // namespace pickray::io::detail::fbx
