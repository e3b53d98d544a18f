#include "core/passes.hpp"

#include <utility>

namespace pickray::viewer {
namespace {

// As a z in view space or a height: so far that nothing is behind it, but with a square that a float holds.
constexpr Float4 far_away{-1e18F, 0, 0, 0};

Draw cover(const Batch& area, Program program, Blend blend = Blend::replace) {
    return {&area, program, blend, DepthTest::none};
}

Pass draw_casters(const Frame& frame, Target target, Program program) {
    Pass pass{target, far_away};
    for (const Batch& batch : frame.batches) {
        const Cull cull = target == Target::heights ? Cull::none : batch.cull;
        if (batch.constants.shaded > 0) pass.draws.push_back({.batch = &batch, .program = program, .cull = cull});
    }
    return pass;
}

Pass draw_all(const std::vector<Batch>& batches, Target target, Program program, const Float4& clear) {
    Pass pass{target, clear};
    for (const Batch& batch : batches) pass.draws.push_back({.batch = &batch, .program = program, .cull = batch.cull});
    return pass;
}

void draw_in_order(const std::vector<Batch>& batches, Pass& pass) {
    for (const Batch& batch : batches) {
        pass.draws.push_back({&batch, batch.drops() ? Program::cut : Program::solid,
                              batch.blended() ? Blend::over : Blend::replace,
                              batch.blended() ? DepthTest::nearer_only : DepthTest::nearer, batch.cull});
    }
}

// A solid's next surface is a back face just where some back face is nearer than all its front faces.
Pass find_caps(const Cap& cap) {
    Pass pass{Target::caps, Float4{}};
    for (const Batch& batch : cap.solids) {
        if (!batch.geometry) {
            pass.draws.push_back({&batch, Program::nothing, Blend::keep, DepthTest::always_written});
            continue;
        }
        const Cull opposite = batch.cull == Cull::back ? Cull::front : Cull::back;
        pass.draws.push_back({&batch, Program::paint, Blend::keep, DepthTest::nearer, batch.cull});
        pass.draws.push_back({&batch, Program::paint, Blend::replace, DepthTest::nearer_only, opposite});
    }
    return pass;
}

} // namespace

TargetDesc describe(Target target, const Frame& frame) {
    const auto width = static_cast<int>(frame.scenery.shade_size[0]);
    const auto height = static_cast<int>(frame.scenery.shade_size[1]);
    switch (target) {
    case Target::heights: return {heights_size, heights_size, Format::r32f, true};
    case Target::surfaces: return {width, height, Format::rgba32f, true};
    case Target::noisy_shade:
    case Target::shade: return {width, height, Format::rg32f};
    case Target::front: return {frame.width, frame.height, Format::r32f, true};
    default: return {frame.width, frame.height, Format::rgba8, true, target == Target::mask};
    }
}

void PassPlanner::plan_shade(const Frame& frame, std::vector<Pass>& passes) {
    const auto stale = [](std::optional<std::uint64_t>& held, std::uint64_t now) {
        return std::exchange(held, now) != now;
    };
    const bool shaded = frame.scenery.shade > 0;
    const bool outlined = !frame.hovered.marks.empty() || !frame.selected.marks.empty();
    if ((shaded || outlined) && stale(surfaces_, frame.shade_revision)) {
        passes.push_back(draw_casters(frame, Target::surfaces, Program::depth));
    }
    if (shaded && stale(heights_, frame.heights_revision)) {
        passes.push_back(draw_casters(frame, Target::heights, Program::height));
    }
    if (shaded && stale(shade_, frame.shade_revision)) {
        passes.push_back({Target::noisy_shade, {}, {cover(frame.screen, Program::occlusion)}});
        passes.push_back({Target::shade, {}, {cover(frame.screen, Program::blur)}});
    }
}

std::vector<Pass> PassPlanner::plan(const Frame& frame) {
    // With no camera there is no scenery to draw.
    if (frame.scenery == Scenery{}) return {{Target::window, Float4{0, 0, 0, 1}}};
    std::vector<Pass> passes;
    plan_shade(frame, passes);
    if (!frame.front.empty()) passes.push_back(draw_all(frame.front, Target::front, Program::depth, Float4{}));

    passes.push_back({Target::window, Float4{0, 0, 0, 1}, {cover(frame.screen, Program::backdrop)}});
    draw_in_order(frame.batches, passes.back());
    for (const Cap& cap : frame.caps) {
        passes.push_back(find_caps(cap));
        passes.push_back({Target::window, {}, {{&cap.plane, Program::cap, Blend::over}}});
    }
    for (const auto* list : {&frame.behind, &frame.front}) {
        for (const Batch& batch : *list) {
            passes.back().draws.push_back({&batch, Program::layer, Blend::over, DepthTest::or_equal_only, batch.cull});
        }
    }
    draw_in_order(frame.overlays, passes.back());

    for (const Outline* outline : {&frame.hovered, &frame.selected}) {
        if (outline->marks.empty()) continue;
        passes.push_back(draw_all(outline->marks, Target::mask, Program::mark, Float4{}));
        passes.push_back({Target::window, {}, {cover(outline->line, Program::outline, Blend::over)}});
    }
    return passes;
}

} // namespace pickray::viewer
