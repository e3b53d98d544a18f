#pragma once

#include "fbx/curve.hpp"
#include "fbx/objects.hpp"
#include "fbx/rig.hpp"

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace pickray::io::detail::fbx {

/// What an AnimationCurveNode does to one property.
struct Track {
    const Object* target = nullptr; ///< Only while the file is read, like `property`.
    std::string_view property;
    std::array<std::shared_ptr<const Curve>, 3> curves; ///< For x, y and z; null for one that is not animated.
    std::array<std::optional<double>, 3> constants;     ///< For those. Left out, the property's own value.

    [[nodiscard]] Vec3 at(double tick, Vec3 rest) const;
    [[nodiscard]] bool has_curves() const { return curves[0] || curves[1] || curves[2]; }
};

struct Layer {
    enum class Mode { replace, blend, add };

    Mode mode = Mode::add;
    bool composes_rotations = true; ///< As rotations, and not angle by angle.
    bool multiplies_scales = true;
    double weight = 100; ///< In per cent.
    std::vector<Track> tracks;
    std::optional<Track> weight_track;
};

/// An AnimationStack, or "take".
struct Stack {
    const Object* object = nullptr;
    std::vector<Layer> layers; ///< From the base up.
};

/// In the file's order. Throws a Refusal.
std::vector<Stack> read_stacks(const Objects& objects, const File& file, Budget& budget);

/// The stacks that change anything of `rig`, as clips that evaluate it. Their time starts with the stack's own range.
std::vector<Clip> clips_of(const std::vector<Stack>& stacks, const std::shared_ptr<Rig>& rig, const Slots& slots,
                           const File& file, Budget& budget);

} // namespace pickray::io::detail::fbx
