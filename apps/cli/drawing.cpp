#include "cli/drawing.hpp"

#include "cli/queries.hpp"

namespace pickray::cli {
namespace {

Result<> make_occluder(app::Stage& stage, std::uint64_t part) {
    const std::uint64_t kept = app::layers_of(stage.object(part)) & (app::layer::drawn | app::layer::thin);
    return stage.scene.set_layers(stage.id(part), kept | app::layer::locked);
}

} // namespace

Result<> apply_drawing(const Drawing& drawing, app::Stage& stage) {
    for (const std::string& name : drawing.occluders) {
        const Result<std::vector<std::uint64_t>> parts = find_parts(stage, {name}, "--occluder");
        if (!parts) return parts.error();
        for (const std::uint64_t part : *parts) {
            if (Result<> made = make_occluder(stage, part); !made) return made;
        }
    }
    for (std::uint64_t part = 0; part < stage.size(); ++part) {
        const io::Object& object = stage.object(part);
        if (drawing.unselectable_occlude && !object.selectable) {
            if (Result<> made = make_occluder(stage, part); !made) return made;
        }
        const Topology topology = object.geometry->topology;
        const double width = topology == Topology::points ? drawing.point_width : drawing.line_width;
        if (topology == Topology::triangles || width == 0) continue;
        if (Result<> styled = stage.scene.set_style(stage.id(part), {.width = width}); !styled) return styled;
    }
    return {};
}

Filter filter_of(const Options& options) {
    return {.layers = app::layer::selectable,
            .clip_planes = options.scene.clip_planes,
            .occluder_layers = app::layer::locked,
            .caps = options.drawing.caps};
}

} // namespace pickray::cli
