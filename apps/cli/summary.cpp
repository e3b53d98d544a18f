#include "cli/queries.hpp"

namespace pickray::cli {

Summary summarise(const app::Stage& stage) {
    Summary summary;
    summary.bounds = stage.scene.bounds(Fit::tight);
    for (std::uint64_t part = 0; part < stage.size(); part = stage.parts_with(part).end)
        summary.objects.push_back(part);
    for (std::uint64_t part = 0; part < stage.size(); ++part) {
        const Mesh& mesh = stage.object(part).mesh;
        switch (mesh.topology()) {
        case Topology::triangle_strip:
        case Topology::triangles: summary.triangles += mesh.primitive_count(); break;
        case Topology::line_strip:
        case Topology::lines: summary.segments += mesh.primitive_count(); break;
        case Topology::points: summary.points += mesh.primitive_count(); break;
        }
    }
    return summary;
}

} // namespace pickray::cli
