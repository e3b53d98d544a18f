#include "core/caps.hpp"

#include <algorithm>
#include <cmath>

namespace pickray::viewer {
namespace {

/// The piece's colour at some of its vertices, averaged and made paler. Its square is linear.
Float4 cap_color(const Piece& piece) {
    constexpr std::size_t samples = 32;
    const io::Material& material = piece.part->material;
    const io::Image* image = piece.part->texcoords.empty() ? nullptr : material.texture.get();
    const auto wrap = [](float place, std::uint32_t size) {
        const float share = std::isfinite(place) ? place - std::floor(place) : 0;
        return std::min<std::size_t>(static_cast<std::size_t>(share * static_cast<float>(size)), size - 1);
    };
    Float4 sum{0, 0, 0, 1};
    for (std::size_t i = 0; i < samples; ++i) {
        const Vertex& vertex = piece.geometry->vertices[i * piece.geometry->vertices.size() / samples];
        for (std::size_t channel = 0; channel < 3; ++channel) {
            float texel = 1;
            if (image && !image->rgba.empty()) {
                const std::size_t at =
                    wrap(vertex.texcoord[1], image->height) * image->width + wrap(vertex.texcoord[0], image->width);
                texel = static_cast<float>(image->rgba[4 * at + channel]) / 255;
            }
            sum[channel] += material.color[channel] * vertex.color[channel] * texel * texel / samples;
        }
    }
    for (std::size_t channel = 0; channel < 3; ++channel) {
        sum[channel] = std::sqrt(0.08F + 0.9F * std::clamp(sum[channel], 0.0F, 1.0F));
    }
    return sum;
}

/// Squeezes depth so that the far plane cuts nothing of `box`.
void reach_past(Constants& constants, const Navigator& navigator, const Camera& camera, const Box& box) {
    const Mat4& projection = camera.projection();
    const double z = dot(navigator.view().eye - box.center(), navigator.forward()) - length(box.size());
    const double depth = (projection(2, 2) * z + projection(2, 3)) / (projection(3, 2) * z + projection(3, 3));
    if (depth > 1) {
        for (float& factor : constants.projection[2]) factor /= static_cast<float>(1.01 * depth);
    }
}

/// From the square between (-1, -1, 0) and (1, 1, 0) to the part of `plane` in which `box` may be seen.
Mat4 square_on(const Plane& plane, const Box& box) {
    const Vec3 normal = normalize(plane.normal);
    const Vec3 across = normalize(cross(normal, std::abs(normal.x) < 0.5 ? Vec3{1, 0, 0} : Vec3{0, 1, 0}));
    const std::array axes{across, cross(normal, across), normal};
    Mat4 placement =
        translation(box.center() - normal * ((dot(plane.normal, box.center()) + plane.offset) / length(plane.normal)));
    for (std::size_t column = 0; column < 3; ++column) {
        for (std::size_t row = 0; row < 3; ++row) placement(row, column) = axes[column][row] * 2 * length(box.size());
    }
    return placement;
}

} // namespace

std::vector<Cap> make_caps(Batcher& batcher, const Session& session, const Props& props) {
    const Filter filter = session.filter();
    if (!filter.caps) return {};
    const World& world = session.document.world;
    const Navigator& navigator = session.document.navigator;

    // Of coincident caps the lowest id is picked, so it is painted last.
    std::vector<std::size_t> order(world.draw_order().begin(), world.draw_order().end());
    std::sort(order.begin(), order.end(),
              [&](std::size_t a, std::size_t b) { return world.pieces()[b].id < world.pieces()[a].id; });

    std::vector<Cap> caps;
    for (std::size_t i = 0; i < std::min(filter.clip_planes.size(), max_clip_planes); ++i) {
        const Plane& plane = filter.clip_planes[i];
        const Float4& seen = batcher.clipped().clips[i];
        if (!((navigator.view().ortho_height ? seen[2] : seen[3]) < 0) || plane.normal == Vec3{}) continue;

        Cap cap;
        Box all;
        for (const std::size_t index : order) {
            const Piece& piece = world.pieces()[index];
            if (!piece.visible || piece.part->topology != Topology::triangles) continue;
            const Box box = *world.scene().bounds(piece.id);
            if (!crosses(plane, box)) continue;
            all = merge(all, box);
            Batch solid{piece.geometry, nullptr, {}, batcher.on_screen(piece, Cull::back), batcher.plain()};
            solid.constants.clips[0] = seen;
            solid.constants.clipped = 1;
            reach_past(solid.constants, navigator, batcher.camera(), box);
            cap.solids.push_back(batcher.area_around(box, 0));
            batcher.open(cap.solids, std::move(solid));
            batcher.add_instance(cap.solids, piece.placement.transform, cap_color(piece));
        }
        if (cap.solids.empty()) continue;

        std::vector<Batch> square;
        batcher.open(square, {.geometry = props.square, .constants = batcher.clipped()});
        batcher.add_instance(square, square_on(plane, all), {});
        cap.plane = std::move(square[0]);
        cap.plane.constants.clips[i] = {};
        cap.plane.constants.blended = 1;
        caps.push_back(std::move(cap));
    }
    return caps;
}

} // namespace pickray::viewer
