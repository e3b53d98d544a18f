#pragma once

#include "core/frame.hpp"
#include "core/shading.hpp"

#include <optional>

// The order of drawing, written once. A front end only carries out these passes.
namespace pickray::viewer {

/// What is drawn to. Each but the window is also a texture, bound in the slot of its number while others are drawn to.
enum class Target { window, heights, surfaces, noisy_shade, shade, front, caps, mask };
inline constexpr std::size_t target_count = 8;

enum class Format { rgba8, r32f, rg32f, rgba32f };

struct TargetDesc {
    int width = 0;
    int height = 0;
    Format format = Format::rgba8;
    bool depth = false;
    bool multisampled = false; ///< It is resolved at the end of each pass.

    friend bool operator==(const TargetDesc&, const TargetDesc&) = default;
};

/// Of any target but the window.
[[nodiscard]] TargetDesc describe(Target target, const Frame& frame);

enum class Blend { replace, over, keep };

enum class DepthTest {
    none,
    nearer,         ///< Writes depth.
    nearer_only,    ///< Writes none.
    or_equal_only,  ///< Writes none.
    always_written, ///< Writes depth, whatever was there.
};
inline constexpr std::size_t depth_test_count = 5;

[[nodiscard]] inline bool writes(DepthTest test) {
    return test == DepthTest::nearer || test == DepthTest::always_written;
}

struct Draw {
    const Batch* batch = nullptr;
    Program program = Program::solid;
    Blend blend = Blend::replace;
    DepthTest depth = DepthTest::nearer;
    Cull cull = Cull::none;
};

struct Pass {
    Target target = Target::window;
    std::optional<Float4> clear; ///< Depth is cleared with the colour.
    std::vector<Draw> draws;
};

/// Belongs with one set of targets, and leaves out the passes whose outcome they still hold.
class PassPlanner {
public:
    /// They point into `frame`. The last is to the window.
    [[nodiscard]] std::vector<Pass> plan(const Frame& frame);

private:
    void plan_shade(const Frame& frame, std::vector<Pass>& passes);

    std::optional<std::uint64_t> heights_;
    std::optional<std::uint64_t> surfaces_;
    std::optional<std::uint64_t> shade_;
};

} // namespace pickray::viewer
