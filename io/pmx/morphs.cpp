#include "pmx/morphs.hpp"

#include "common/budget.hpp"
#include "common/encoding.hpp"
#include "common/messages.hpp"
#include "common/narrow.hpp"
#include "common/refusal.hpp"

#include <algorithm>
#include <map>
#include <utility>

namespace pickray::io::detail::pmx {
namespace {

// A target is as long as its part, however few vertices it moves. One material of a whole body with 500 morphs comes
// to about a hundred times the file.
constexpr std::uint64_t most_growth = 256;
constexpr std::string_view spender = "its morphs";

/// The weights of the vertex morphs that a morph comes to.
using Blend = std::map<std::uint32_t, double>;

void warn_of(const std::vector<std::uint32_t>& morphs, const File& file, std::string_view noun, std::string_view why,
             Document& document) {
    if (morphs.empty()) return;
    constexpr std::size_t most_names = 3;
    std::string names;
    for (std::size_t i = 0; i < std::min(morphs.size(), most_names); ++i) {
        names += (i > 0 ? ", " : "") + in_quotes(file.morphs[morphs[i]].name);
    }
    if (morphs.size() > most_names) names += ", ...";
    document.warnings.push_back(sentence("left out ", counted(morphs.size(), noun), why, " (", names, ")"));
}

/// Depth first, without the call stack. A member that leads back to a group that is still open is listed in `cyclic`.
std::vector<Blend> blends_of(const std::vector<Morph>& morphs, Budget& budget, std::vector<std::uint32_t>& cyclic) {
    enum class State : std::uint8_t { waiting, open, done };
    std::vector<State> states(morphs.size(), State::done);
    std::vector<Blend> blends(morphs.size());
    for (std::uint32_t i = 0; i < morphs.size(); ++i) {
        if (morphs[i].kind == MorphKind::group) states[i] = State::waiting;
        if (morphs[i].kind == MorphKind::vertex) blends[i][i] = 1;
    }
    std::vector<std::pair<std::uint32_t, std::size_t>> path; // Each open group, and its next member.
    const auto open = [&](std::uint32_t group) {
        states[group] = State::open;
        path.emplace_back(group, 0);
    };
    for (std::uint32_t start = 0; start < morphs.size(); ++start) {
        if (states[start] == State::waiting) open(start);
        while (!path.empty()) {
            const auto [group, next] = path.back();
            if (next == morphs[group].offsets.size()) {
                states[group] = State::done;
                path.pop_back();
                continue;
            }
            const Offset& member = morphs[group].offsets[next];
            if (states[member.index] == State::waiting) {
                open(member.index);
                continue;
            }
            ++path.back().second;
            if (states[member.index] == State::open) {
                cyclic.push_back(member.index);
                continue;
            }
            budget.expand_for(std::uint64_t{64} * blends[member.index].size(), spender);
            for (const auto& [morph, weight] : blends[member.index]) blends[group][morph] += weight * member.value[0];
        }
    }
    return blends;
}

/// Calls `visit(morph, copy, displacement)` for all that each morph does to the parts, morph by morph.
template <class Visit>
void each_displacement(const File& file, const std::vector<Blend>& blends, const Copies& copies, Visit visit) {
    for (std::uint32_t morph = 0; morph < blends.size(); ++morph) {
        for (const auto& [member, weight] : blends[morph]) {
            for (const Offset& offset : file.morphs[member].offsets) {
                const Vec3 displacement = Vec3{offset.value[0], offset.value[1], offset.value[2]} * weight;
                for (const Copy& copy : copies[offset.index]) visit(morph, copy, displacement);
            }
        }
    }
}

/// Spends all that `add_targets` will take, in time and in memory, before it takes any.
void pay_for_targets(const File& file, const std::vector<Blend>& blends, const Copies& copies,
                     const std::vector<Part>& parts, Budget& budget) {
    constexpr std::uint64_t offset_size = sizeof(std::array<float, 3>);
    std::vector<std::uint64_t> steps(file.morphs.size());
    for (std::size_t morph = 0; morph < steps.size(); ++morph) {
        if (file.morphs[morph].kind != MorphKind::vertex) continue;
        for (const Offset& offset : file.morphs[morph].offsets) steps[morph] += 1 + copies[offset.index].size();
    }
    for (const Blend& blend : blends) {
        for (const auto& member : blend) budget.expand_for(offset_size * steps[member.first], spender);
    }
    std::vector<std::uint32_t> latest(parts.size(), none);
    each_displacement(file, blends, copies, [&](std::uint32_t morph, const Copy& copy, Vec3) {
        if (std::exchange(latest[copy.part], morph) == morph) return;
        budget.expand_for(offset_size * parts[copy.part].positions.size() + file.morphs[morph].name.size() + 256,
                          spender);
    });
}

void add_targets(const File& file, const std::vector<Blend>& blends, const Copies& copies, std::vector<Part>& parts) {
    std::vector<std::uint32_t> latest(parts.size(), none);
    each_displacement(file, blends, copies, [&](std::uint32_t morph, const Copy& copy, Vec3 displacement) {
        Part& part = parts[copy.part];
        const std::string& name = file.morphs[morph].name;
        if (std::exchange(latest[copy.part], morph) != morph) {
            part.morph_targets.emplace_back(part.positions.size());
            part.morph_names.push_back(name);
        }
        std::array<float, 3>& offset = part.morph_targets.back()[copy.vertex];
        const Vec3 sum = Vec3{offset[0], offset[1], offset[2]} + displacement;
        if (!is_usable(sum)) malformed("morph ", morph, " (", in_quotes(name), ") has ", unusable_coordinate);
        offset = narrow(sum);
    });
}

void warn_of_left_out(const File& file, const Copies& copies, Document& document) {
    // For each of the file's vertices, whether its texture coordinates or its colour can cut something out.
    std::vector<bool> cut_by_texture(copies.size());
    std::vector<bool> colored(copies.size());
    for (std::size_t i = 0; i < copies.size(); ++i) {
        for (const Copy& copy : copies[i]) {
            const Part& part = document.parts[copy.part];
            if (part.material.texture && part.material.alpha_mode != AlphaMode::opaque) cut_by_texture[i] = true;
            if (!part.colors.empty()) colored[i] = true;
        }
    }
    const auto warn = [&](MorphKind kind, std::string_view noun, std::string_view why,
                          const std::vector<bool>* vertices = nullptr) {
        const auto matters = [&](const Offset& offset) { return vertices == nullptr || (*vertices)[offset.index]; };
        std::vector<std::uint32_t> found;
        for (std::uint32_t i = 0; i < file.morphs.size(); ++i) {
            const Morph& morph = file.morphs[i];
            if (morph.kind == kind && std::any_of(morph.offsets.begin(), morph.offsets.end(), matters)) {
                found.push_back(i);
            }
        }
        warn_of(found, file, noun, why, document);
    };
    warn(MorphKind::bone, "bone morph", "");
    warn(MorphKind::texcoord, "UV morph", " that would move a cut-out", &cut_by_texture);
    warn(MorphKind::color, "extra UV morph", " that would change vertex alpha", &colored);
    warn(MorphKind::material, "material morph", " that would change alpha");
    warn(MorphKind::flip, "flip morph", "");
    warn(MorphKind::impulse, "impulse morph", "");
}

} // namespace

void add_morphs(const File& file, const Copies& copies, const Source& source, Document& document) {
    Budget budget(source.options.limits, source.bytes.size(), most_growth);
    std::vector<std::uint32_t> cyclic;
    const std::vector<Blend> blends = blends_of(file.morphs, budget, cyclic);
    pay_for_targets(file, blends, copies, document.parts, budget);
    add_targets(file, blends, copies, document.parts);
    warn_of(cyclic, file, "mention", " of a group morph within itself", document);
    warn_of_left_out(file, copies, document);
}

} // namespace pickray::io::detail::pmx
