#include "core/frame_builder.hpp"

#include "core/picking.hpp"

#include <algorithm>
#include <utility>

namespace pickray::viewer {
namespace {

// All sRGB. A tint's last number is how much of it is mixed in.
constexpr Float4 background{0.165F, 0.18F, 0.22F, 1};
constexpr Float4 selected_tint{1, 0.62F, 0.12F, 0.25F};
constexpr Float4 hovered_tint{1, 1, 1, 0.12F};
constexpr Float4 selected_face_tint{1, 0.62F, 0.12F, 0.75F};
constexpr Float4 hovered_face_tint{1, 1, 1, 0.45F};
constexpr Float4 box_color{0.43F, 0.62F, 0.80F, 1};
constexpr Float4 picked_box_color{1, 0.75F, 0.3F, 1};
constexpr Float4 ray_color{1, 0.33F, 0.36F, 1};
constexpr Float4 section_color{0.43F, 0.80F, 1, 1};

// From this alpha on, a blended surface hides what is behind it.
constexpr float solid_alpha = 0.99F;

// In the panel's units.
constexpr double line_width = 2;
constexpr double point_width = 5;

Float4 narrow(double x, double y, double z, double w) {
    return {static_cast<float>(x), static_cast<float>(y), static_cast<float>(z), static_cast<float>(w)};
}

Float4 row_of(const Mat4& m, std::size_t row) { return narrow(m(row, 0), m(row, 1), m(row, 2), m(row, 3)); }

Cull cull_on_screen(const Piece& piece) {
    if (piece.cull == Cull::none || piece.part->topology != Topology::triangles) return Cull::none;
    return (piece.cull == Cull::back) != mirrors(piece.transform) ? Cull::back : Cull::front;
}

} // namespace

struct Highlight {
    bool selected = false;
    bool hovered = false;

    [[nodiscard]] Float4 tint() const { return selected ? selected_tint : hovered ? hovered_tint : Float4{}; }
    [[nodiscard]] Float4 mark() const { return {selected ? 1.0F : 0.0F, hovered && !selected ? 1.0F : 0.0F, 0, 0}; }
};

class FrameBuilder::Pass {
public:
    Pass(FrameBuilder& builder, Session& session, const Camera& camera)
        : builder_(builder), frame_(builder.frame_), session_(session), document_(session.document),
          world_(session.document.world), camera_(camera), highlights_(world_.pieces().size()) {
        const Mat4& projection = camera.projection();
        for (std::size_t row = 0; row < 4; ++row) plain_.projection[row] = row_of(projection, row);
        plain_.orthographic = document_.navigator.view().ortho_height ? 1 : 0;
        plain_.outline_step = pixels(2);
        pixel_depth_ = static_cast<float>(2 / (projection(1, 1) * frame_.height));

        clipped_ = plain_;
        const Filter filter = session.filter();
        for (std::size_t i = 0; i < std::min(filter.clip_planes.size(), max_clip_planes); ++i) {
            const Plane& plane = filter.clip_planes[i];
            const double scale = length(plane.normal) > 0 ? 1 / length(plane.normal) : 1;
            const Vec3 normal = transform_direction(camera.view(), plane.normal) * scale;
            const double offset = (dot(plane.normal, document_.navigator.view().eye) + plane.offset) * scale;
            clipped_.clips[i] = narrow(normal.x, normal.y, normal.z, offset);
            clipped_.clipped = 1;
        }
    }

    void run() {
        find_highlights();
        std::vector<std::size_t> opaque;
        std::vector<std::size_t> blended;
        std::vector<std::size_t> marked;
        for (const std::size_t i : world_.draw_order()) {
            const Piece& piece = world_.pieces()[i];
            if (!piece.visible) continue;
            (app::is_blended(*piece.part) ? blended : opaque).push_back(i);
            if (highlights_[i].selected || highlights_[i].hovered) marked.push_back(i);
        }

        add_pieces(frame_.batches, opaque, &Highlight::tint);
        if (session_.options.show_boxes) add_boxes_and_ray();
        add_blended(std::move(blended));
        add_faces();
        if (document_.section) add_section(*document_.section);
        add_pieces(frame_.marks, marked, &Highlight::mark);
    }

private:
    /// A length in the panel's units, as a fraction of the frame's width and height.
    [[nodiscard]] std::array<float, 2> pixels(double units) const {
        const double count = units * session_.surface.ui_scale * session_.surface.pixel_scale;
        return {static_cast<float>(count / frame_.width), static_cast<float>(count / frame_.height)};
    }

    [[nodiscard]] std::optional<Hit> hovered() const {
        if (!document_.hover || session_.options.tool == Tool::measure) return std::nullopt;
        return document_.hover->hit;
    }

    void find_highlights() {
        for (const Selected& item : document_.selection.items()) {
            highlights_[item.user_data].selected = item.primitives.empty();
        }
        std::optional<std::size_t> entity = document_.listed;
        if (hovered() && session_.options.grain == Grain::objects) entity = world_.entity_of(hovered()->user_data);
        if (!entity) return;
        for (const Selected& item : items_of(world_, *entity)) highlights_[item.user_data].hovered = true;
    }

    void sort_far_to_near(std::vector<std::size_t>& pieces) const {
        std::vector<std::pair<double, std::size_t>> by_depth;
        by_depth.reserve(pieces.size());
        for (const std::size_t i : pieces) {
            const Vec3 center = world_.scene().bounds(world_.pieces()[i].id)->center();
            const double depth = transform_point(camera_.view(), center).z;
            by_depth.emplace_back(std::isnan(depth) ? 0 : depth, i);
        }
        std::sort(by_depth.begin(), by_depth.end());
        for (std::size_t i = 0; i < pieces.size(); ++i) pieces[i] = by_depth[i].second;
    }

    void add_blended(std::vector<std::size_t> pieces) {
        std::sort(pieces.begin(), pieces.end());
        add_pieces(frame_.front, pieces, &Highlight::tint);
        sort_far_to_near(pieces);
        add_pieces(frame_.behind, pieces, &Highlight::tint);

        // Enough for rounding, and for a triangle that covers part of a pixel but not its centre.
        const float thickness = pixel_depth_ / 4;
        for (Batch& batch : frame_.behind) {
            batch.constants.side = -1;
            batch.constants.thickness = thickness;
            batch.constants.solid = solid_alpha;
        }
        for (Batch& batch : frame_.front) {
            batch.constants.side = 1;
            batch.constants.thickness = thickness;
            if (batch.constants.color[3] < solid_alpha) continue;
            Constants& solid = frame_.batches.emplace_back(batch).constants;
            solid.cutoff = solid_alpha;
            solid.blended = 0;
        }
    }

    [[nodiscard]] Batch batch_for(const Piece& piece) const {
        const io::Material& material = piece.part->material;
        Batch batch{piece.geometry, nullptr, material.sampler, cull_on_screen(piece), clipped_};
        Constants& constants = batch.constants;
        constants.color = material.color;
        constants.color[3] = piece.alpha();
        if (piece.part->topology != Topology::triangles) {
            const bool points = piece.part->topology == Topology::points;
            make_wire(batch, points ? point_width : line_width);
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
        return batch;
    }

    void make_wire(Batch& batch, double width) const {
        batch.constants.lit = 0;
        batch.constants.pull = 3 * pixel_depth_ * pixels(width)[1] * static_cast<float>(frame_.height);
        if (batch.geometry->sprites) batch.constants.sprite_radius = pixels(width);
    }

    void open(std::vector<Batch>& list, Batch batch) {
        batch.first = static_cast<std::uint32_t>(frame_.instances.size());
        list.push_back(std::move(batch));
    }

    /// To the batch that was opened last.
    void add_instance(std::vector<Batch>& list, const Mat4& transform, const Float4& tint, std::size_t id = 0) {
        const Mat4 to_view = camera_.view() * transform;
        frame_.instances.push_back(
            {{row_of(to_view, 0), row_of(to_view, 1), row_of(to_view, 2)}, tint, static_cast<std::uint32_t>(id)});
        ++list.back().count;
    }

    void add_pieces(std::vector<Batch>& list, const std::vector<std::size_t>& pieces,
                    Float4 (Highlight::*tint)() const) {
        const Batch* last = nullptr;
        for (const std::size_t i : pieces) {
            const Piece& piece = world_.pieces()[i];
            if (!last || last->geometry != piece.geometry || last->cull != cull_on_screen(piece) ||
                last->constants.color[3] != piece.alpha()) {
                open(list, batch_for(piece));
                last = &list.back();
            }
            add_instance(list, piece.transform, (highlights_[i].*tint)(), i + 1);
        }
    }

    void open_wires(std::vector<Batch>& list, const std::shared_ptr<const Geometry>& geometry, double width) {
        Batch batch{.geometry = geometry, .constants = plain_};
        make_wire(batch, width);
        open(list, std::move(batch));
    }

    void add_boxes_and_ray() {
        const auto& boxes = world_.classic().entries();
        if (!boxes.empty()) open_wires(frame_.batches, builder_.props_.cube_edges, 1.25);
        for (const auto& entry : boxes) {
            const Highlight& highlight = highlights_[entry.user_data];
            const Float4 color = highlight.selected  ? picked_box_color
                                 : highlight.hovered ? Float4{1, 1, 1, 1}
                                                     : box_color;
            add_instance(frame_.batches, translation(entry.box.lower) * scaling(entry.box.size()), color);
        }
        if (const std::optional<Click>& click = document_.last_click) {
            Mat4 along = translation(click->from);
            for (std::size_t row = 0; row < 3; ++row) along(row, 0) = click->to[row] - click->from[row];
            open_wires(frame_.batches, builder_.props_.segment, line_width);
            add_instance(frame_.batches, along, ray_color);
        }
    }

    void add_face_batch(const Piece& piece, std::shared_ptr<const Geometry> geometry, const Float4& tint,
                        const Highlight& highlight) {
        if (!piece.visible) return;
        Batch batch = batch_for(piece);
        batch.geometry = std::move(geometry);
        batch.constants.pull += pixel_depth_ * (highlight.selected ? 1.0F : 0.5F);
        open(frame_.overlays, batch);
        add_instance(frame_.overlays, piece.transform, tint);
        batch.cull = Cull::none;
        open(frame_.marks, std::move(batch));
        add_instance(frame_.marks, piece.transform, highlight.mark());
    }

    void add_faces() {
        std::map<std::uint64_t, Faces> kept = std::exchange(builder_.faces_, {});
        for (const Selected& item : document_.selection.items()) {
            if (item.primitives.empty()) continue;
            const Piece& piece = world_.pieces()[item.user_data];
            Faces& faces = builder_.faces_[item.user_data] = std::move(kept[item.user_data]);
            if (faces.source != piece.geometry || faces.primitives != item.primitives) {
                faces = {piece.geometry, item.primitives, make_subset(*piece.geometry, item.primitives)};
            }
            add_face_batch(piece, faces.geometry, selected_face_tint, {.selected = true});
        }
        if (!hovered() || session_.options.grain != Grain::faces) return;
        const Piece& piece = world_.pieces()[hovered()->user_data];
        add_face_batch(piece, make_subset(*piece.geometry, items_at(session_, *hovered())[0].primitives),
                       hovered_face_tint, {.hovered = true});
    }

    void add_section(const Section& section) {
        open_wires(frame_.overlays, builder_.props_.square_edges, 1.5);
        add_instance(frame_.overlays, section.placement(), section_color);
        Batch pane{.geometry = builder_.props_.square, .constants = plain_};
        pane.constants.color[3] = 0.07F;
        pane.constants.blended = 1;
        open(frame_.overlays, std::move(pane));
        add_instance(frame_.overlays, section.placement(), section_color);
    }

    FrameBuilder& builder_;
    Frame& frame_;
    const Session& session_;
    const Document& document_;
    World& world_;
    const Camera& camera_;
    std::vector<Highlight> highlights_; ///< For each piece.
    Constants plain_;
    Constants clipped_;
    float pixel_depth_ = 0; ///< A pixel's size in view units, for each unit of clip w.
};

const Frame& FrameBuilder::build(Session& session) {
    frame_.width = session.surface.width;
    frame_.height = session.surface.height;
    frame_.background = background;
    frame_.instances.clear();
    for (auto* list : {&frame_.batches, &frame_.behind, &frame_.front, &frame_.overlays, &frame_.marks}) list->clear();
    if (const std::optional<Camera> camera = session.camera()) Pass(*this, session, *camera).run();
    return frame_;
}

} // namespace pickray::viewer
