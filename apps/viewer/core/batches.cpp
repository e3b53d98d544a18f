#include "core/batches.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace pickray::viewer {
namespace {

constexpr double segment_width = 2;
constexpr double point_width = 5;

Float4 row_of(const Mat4& m, std::size_t row) { return to_float4({m(row, 0), m(row, 1), m(row, 2)}, m(row, 3)); }

} // namespace

Batcher::Batcher(Frame& frame, const Session& session, const Camera& camera) : frame_(frame), camera_(camera) {
    for (std::size_t row = 0; row < 4; ++row) plain_.projection[row] = row_of(camera.projection(), row);
    plain_.orthographic = frame.scenery.orthographic;

    clipped_ = plain_;
    const Filter filter = session.filter();
    for (std::size_t i = 0; i < std::min(filter.clip_planes.size(), max_clip_planes); ++i) {
        const Plane& plane = filter.clip_planes[i];
        const double scale = length(plane.normal) > 0 ? 1 / length(plane.normal) : 1;
        const double offset = dot(plane.normal, session.document.navigator.view().eye) + plane.offset;
        clipped_.clips[i] = to_float4(transform_direction(camera.view(), plane.normal) * scale, offset * scale);
        clipped_.clipped = 1;
    }
}

Cull Batcher::on_screen(const Piece& piece, Cull cull) const {
    if (cull == Cull::none || piece.part->topology != Topology::triangles) return Cull::none;
    const bool mirrored = mirrors(piece.placement.transform) != mirrors(camera_.view());
    return (cull == Cull::back) != mirrored ? Cull::back : Cull::front;
}

Batch Batcher::batch_for(const Piece& piece) const {
    const io::Material& material = piece.part->material;
    Batch batch{piece.geometry, nullptr, material.sampler, on_screen(piece, piece.cull), clipped_};
    Constants& constants = batch.constants;
    constants.color = material.color;
    constants.color[3] = piece.alpha();
    if (piece.part->topology != Topology::triangles) {
        const bool points = piece.part->topology == Topology::points;
        make_wire(batch, points ? point_width : segment_width);
        constants.round = points && piece.geometry->sprites ? 1 : 0;
        return batch;
    }
    if (material.texture && !material.texture->rgba.empty() && !piece.part->texcoords.empty()) {
        batch.texture = material.texture;
        constants.textured = 1;
    }
    if (material.alpha_mode == io::AlphaMode::mask) constants.cutoff = static_cast<float>(material.alpha_cutoff);
    if (material.alpha_mode == io::AlphaMode::blend) constants.cutoff = static_cast<float>(blend_cutoff);
    constants.blended = app::is_blended(*piece.part) ? 1 : 0;
    constants.shaded = 1;
    return batch;
}

void Batcher::make_wire(Batch& batch, double width) const {
    const Scenery& scenery = frame_.scenery;
    const float pixels = static_cast<float>(width) * scenery.pixel_scale;
    batch.constants.lit = 0;
    batch.constants.pull = 3 * scenery.pixel_depth * pixels;
    if (batch.geometry->sprites) {
        batch.constants.sprite_radius = {pixels * scenery.frame_size[2], pixels * scenery.frame_size[3]};
    }
}

Batch Batcher::area_around(const Box& box, double margin) const {
    Batch batch{.constants = plain_};
    const Scenery& scenery = frame_.scenery;
    const double scale = camera_.options().pixel_scale;
    const double pixels = margin * scenery.pixel_scale + 1;
    Box seen;
    for (unsigned i = 0; i < 8; ++i) {
        const Vec3 corner{(i & 1 ? box.upper : box.lower).x, (i & 2 ? box.upper : box.lower).y,
                          (i & 4 ? box.upper : box.lower).z};
        const std::optional<Vec2> cursor = camera_.cursor_at(corner);
        if (!cursor) return batch;
        const Vec3 pixel{cursor->x * scale, cursor->y * scale, 0};
        seen = merge(seen, {pixel - Vec3{pixels, pixels, 0}, pixel + Vec3{pixels, pixels, 0}});
    }
    // Whole pixels, so that all of a pixel's samples are in it or none.
    const auto ndc = [](double pixel, int size) {
        return static_cast<float>(std::clamp(2 * std::round(pixel) / size - 1, -1.0, 1.0));
    };
    batch.constants.area = {ndc(seen.lower.x, frame_.width), -ndc(seen.upper.y, frame_.height),
                            ndc(seen.upper.x, frame_.width), -ndc(seen.lower.y, frame_.height)};
    return batch;
}

void Batcher::open(std::vector<Batch>& list, Batch batch) {
    batch.first = static_cast<std::uint32_t>(frame_.instances.size());
    list.push_back(std::move(batch));
}

void Batcher::add_instance(std::vector<Batch>& list, const Mat4& transform, const Float4& tint, std::size_t id) {
    const Mat4 to_view = camera_.view() * transform;
    frame_.instances.push_back(
        {{row_of(to_view, 0), row_of(to_view, 1), row_of(to_view, 2)}, tint, static_cast<std::uint32_t>(id)});
    ++list.back().count;
}

} // namespace pickray::viewer
