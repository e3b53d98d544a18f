#include "core/frame_builder.hpp"

#include "core/batches.hpp"
#include "core/caps.hpp"
#include "core/picking.hpp"
#include "core/scenery.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace pickray::viewer {
namespace {

// All sRGB. A tint's last number is how much of it is mixed in.
constexpr Float4 box_color{0.43F, 0.62F, 0.80F, 1};
constexpr Float4 picked_box_color{1, 0.75F, 0.3F, 1};
constexpr Float4 ray_color{1, 0.33F, 0.36F, 1};
constexpr Float4 section_color{0.43F, 0.80F, 1, 1};
constexpr Float4 wireframe_color{0.04F, 0.05F, 0.07F, 1};

/// How what is selected, or hovered, is shown. Widths are in the panel's units.
struct Emphasis {
    Float4 color;
    float hidden_alpha; ///< Of the outline, where something is in front.
    float face_tint;
    double outline_width;
    double edge_width;
    double vertex_width;
};
constexpr Emphasis selected_emphasis{{1, 0.62F, 0.12F, 1}, 0.4F, 0.55F, 2, 2.5, 8};
constexpr Emphasis hovered_emphasis{{0.30F, 0.72F, 1, 1}, 0.18F, 0.4F, 1.5, 3, 10};

// From this alpha on, a blended surface hides what is behind it.
constexpr float solid_alpha = 0.99F;

/// Two numbers that are far from those of the items near this one in the file.
Float4 mark_of(ItemId item) {
    const auto spread = [&](double step) { return static_cast<float>(std::fmod(static_cast<double>(item) * step, 1)); };
    return {0, 0, spread(0.754877666), spread(0.569840291)};
}

} // namespace

class FrameBuilder::Assembly {
public:
    Assembly(FrameBuilder& builder, Session& session, const Camera& camera)
        : builder_(builder), frame_(builder.frame_), session_(session), document_(session.document),
          world_(session.document.world), batcher_(frame_, session, camera), highlights_(world_.pieces().size()) {}

    void run() {
        find_highlights();
        std::vector<std::size_t> opaque;
        std::vector<std::size_t> blended;
        for (const std::size_t i : world_.draw_order()) {
            const Piece& piece = world_.pieces()[i];
            if (piece.visible) (app::is_blended(*piece.part) ? blended : opaque).push_back(i);
        }

        add_pieces(frame_.batches, opaque);
        if (session_.options.show_boxes) add_boxes_and_ray();
        add_blended(std::move(blended));
        frame_.caps = make_caps(batcher_, session_, builder_.props_);
        add_wireframe();
        add_emphasis(frame_.selected, Highlight::selected, selected_emphasis);
        add_emphasis(frame_.hovered, Highlight::hovered, hovered_emphasis);
        if (document_.section) add_section(*document_.section);
    }

private:
    enum class Highlight : std::uint8_t { none, hovered, selected };

    void find_highlights() {
        Choice hovered;
        if (document_.listed) hovered.items = world_.tree().subtree(*document_.listed);
        const bool takes_hover =
            session_.options.tool != Tool::measure && document_.handles.hovered == GizmoHandle::none;
        if (document_.hover && document_.hover->hit && takes_hover)
            hovered = choice_at(session_, *document_.hover->hit);
        hovered_ = std::move(hovered.elements);
        for (const ItemId item : hovered.items) {
            for (std::uint64_t i = world_.tree()[item].first; i < world_.tree()[item].end; ++i)
                highlights_[i] = Highlight::hovered;
        }
        for (std::size_t i = 0; i < highlights_.size(); ++i) {
            if (document_.selection.covers(world_.pieces()[i].item)) highlights_[i] = Highlight::selected;
        }
    }

    void sort_far_to_near(std::vector<std::size_t>& pieces) const {
        std::vector<std::pair<double, std::size_t>> by_depth;
        by_depth.reserve(pieces.size());
        for (const std::size_t i : pieces) {
            const Vec3 center = world_.scene().bounds(world_.pieces()[i].id)->center();
            const double depth = transform_point(batcher_.camera().view(), center).z;
            by_depth.emplace_back(std::isnan(depth) ? 0 : depth, i);
        }
        std::sort(by_depth.begin(), by_depth.end());
        for (std::size_t i = 0; i < pieces.size(); ++i) pieces[i] = by_depth[i].second;
    }

    void add_blended(std::vector<std::size_t> pieces) {
        std::sort(pieces.begin(), pieces.end());
        add_pieces(frame_.front, pieces);
        sort_far_to_near(pieces);
        add_pieces(frame_.behind, pieces);

        // Enough for rounding, and for a triangle that covers part of a pixel but not its centre.
        const float thickness = frame_.scenery.pixel_depth / 4;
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

    void add_pieces(std::vector<Batch>& list, const std::vector<std::size_t>& pieces, bool marked = false) {
        const Batch* last = nullptr;
        for (const std::size_t i : pieces) {
            const Piece& piece = world_.pieces()[i];
            if (!last || last->geometry != piece.geometry || last->cull != batcher_.on_screen(piece, piece.cull) ||
                last->constants.color[3] != piece.alpha()) {
                batcher_.open(list, batcher_.batch_for(piece));
                last = &list.back();
            }
            batcher_.add_instance(list, piece.placement.transform, marked ? mark_of(piece.item) : Float4{}, i + 1);
        }
    }

    void open_wires(std::vector<Batch>& list, const std::shared_ptr<const Geometry>& geometry, double width) {
        Batch batch{.geometry = geometry, .constants = batcher_.plain()};
        batcher_.make_wire(batch, width);
        batcher_.open(list, std::move(batch));
    }

    void add_boxes_and_ray() {
        const auto& boxes = world_.classic().entries();
        if (!boxes.empty()) open_wires(frame_.batches, builder_.props_.cube_edges, 1.25);
        for (const auto& entry : boxes) {
            const Highlight highlight = highlights_[entry.user_data];
            const Float4 color = highlight == Highlight::selected  ? picked_box_color
                                 : highlight == Highlight::hovered ? Float4{1, 1, 1, 1}
                                                                   : box_color;
            batcher_.add_instance(frame_.batches, translation(entry.box.lower) * scaling(entry.box.size()), color);
        }
        if (const std::optional<Click>& click = document_.last_click) {
            Mat4 along = translation(click->from);
            for (std::size_t row = 0; row < 3; ++row) along(row, 0) = click->to[row] - click->from[row];
            open_wires(frame_.batches, builder_.props_.segment, 2);
            batcher_.add_instance(frame_.batches, along, ray_color);
        }
    }

    enum class Wires { edges, dots };

    /// Lines or points that lie on `piece`. Its instances that follow one another share a batch.
    void add_wires(const Piece& piece, const std::shared_ptr<const Geometry>& geometry, Wires kind, double width,
                   const Float4& color, float alpha = 1) {
        if (!geometry || geometry->indices.empty()) return;
        std::vector<Batch>& list = frame_.overlays;
        if (list.empty() || list.back().geometry != geometry) {
            Batch batch{.geometry = geometry, .constants = batcher_.clipped()};
            batcher_.make_wire(batch, width);
            batch.constants.round = kind == Wires::dots && geometry->sprites ? 1 : 0;
            batch.constants.blended = 1;
            batch.constants.color[3] = alpha;
            batcher_.open(list, std::move(batch));
        }
        batcher_.add_instance(list, piece.placement.transform, color);
    }

    void add_wireframe() {
        ElementCache& cache = builder_.elements_;
        for (const Wires kind : {Wires::edges, Wires::dots}) {
            const Options& options = session_.options;
            const bool dots = options.grain == Grain::vertices;
            const bool edges = dots || options.grain == Grain::edges;
            if (!(kind == Wires::edges ? options.show_wireframe || edges : options.show_vertices || dots)) continue;
            for (const std::size_t i : world_.draw_order()) {
                const Piece& piece = world_.pieces()[i];
                if (!piece.visible || piece.part->topology != Topology::triangles) continue;
                if (kind == Wires::dots) {
                    add_wires(piece, cache.dots(piece), kind, 4, wireframe_color, 0.85F);
                } else {
                    add_wires(piece, cache.wireframe(piece, world_.stage().object(i).geometry), kind, 0.7,
                              wireframe_color, 0.5F);
                }
            }
        }
    }

    void add_faces(const Piece& piece, std::shared_ptr<const Geometry> faces, Outline& outline,
                   const Emphasis& emphasis) {
        Batch batch = batcher_.batch_for(piece);
        batch.geometry = std::move(faces);
        batch.constants.pull += frame_.scenery.pixel_depth * emphasis.face_tint;
        Float4 tint = emphasis.color;
        tint[3] = emphasis.face_tint;
        batcher_.open(frame_.overlays, batch);
        batcher_.add_instance(frame_.overlays, piece.placement.transform, tint);
        batch.cull = Cull::none;
        batcher_.open(outline.marks, std::move(batch));
        batcher_.add_instance(outline.marks, piece.placement.transform, {});
    }

    void add_emphasis(Outline& outline, Highlight highlight, const Emphasis& emphasis) {
        Box box;
        std::vector<std::size_t> whole;
        for (const std::size_t i : world_.draw_order()) {
            const Piece& piece = world_.pieces()[i];
            if (!piece.visible || highlights_[i] != highlight) continue;
            whole.push_back(i);
            box = merge(box, *world_.scene().bounds(piece.id));
        }
        add_pieces(outline.marks, whole, true);
        // A cap is where back faces would be seen.
        for (Batch& batch : outline.marks) batch.cull = frame_.caps.empty() ? batch.cull : Cull::none;

        const bool selected = highlight == Highlight::selected;
        for (const Selected& item : selected ? document_.elements.items() : std::span<const Selected>(hovered_)) {
            const Piece& piece = world_.pieces()[item.user_data];
            if (!piece.visible) continue;
            const Elements elements = selected ? builder_.elements_.selected(piece, item) : make_elements(piece, item);
            if (elements.faces) add_faces(piece, elements.faces, outline, emphasis);
            add_wires(piece, elements.edges, Wires::edges, emphasis.edge_width, emphasis.color);
            add_wires(piece, elements.vertices, Wires::dots, emphasis.vertex_width, emphasis.color);
            box = merge(box, *world_.scene().bounds(piece.id));
        }
        if (outline.marks.empty()) return;

        constexpr double widest_point = 3;
        outline.line = batcher_.area_around(box, emphasis.outline_width + widest_point);
        outline.line.constants.color = emphasis.color;
        outline.line.constants.color[3] = emphasis.hidden_alpha;
        outline.line.constants.outline_width = static_cast<float>(emphasis.outline_width) * frame_.scenery.pixel_scale;
    }

    void add_section(const Section& section) {
        open_wires(frame_.overlays, builder_.props_.square_edges, 1.5);
        batcher_.add_instance(frame_.overlays, section.placement(), section_color);
        Batch pane{.geometry = builder_.props_.square, .constants = batcher_.plain()};
        pane.constants.color[3] = 0.05F;
        pane.constants.blended = 1;
        pane.constants.pull = 2 * frame_.scenery.pixel_depth; // Clear of the caps.
        batcher_.open(frame_.overlays, std::move(pane));
        batcher_.add_instance(frame_.overlays, section.placement(), section_color);
    }

    FrameBuilder& builder_;
    Frame& frame_;
    const Session& session_;
    const Document& document_;
    World& world_;
    Batcher batcher_;
    std::vector<Highlight> highlights_; ///< For each piece that is whole.
    std::vector<Selected> hovered_;
};

void FrameBuilder::revise(const Session& session, const Camera& camera, const Frame& last) {
    const io::Axes& axes = session.document.navigator.axes();
    Casters casters{.up = axes.up, .front = axes.front};
    const Filter filter = session.filter();
    for (const Plane& plane : filter.clip_planes) casters.clip_planes.emplace_back(plane.normal, plane.offset);
    for (const Piece& piece : session.document.world.pieces()) {
        if (piece.visible) casters.pieces.push_back({piece.geometry, piece.placement.transform, piece.alpha()});
    }
    const bool moved = casters != casters_;
    const bool turned = camera.view() != view_ || camera.projection() != projection_ || frame_.scenery != last.scenery;
    frame_.heights_revision += moved ? 1 : 0;
    frame_.shade_revision += moved || turned ? 1 : 0;
    casters_ = std::move(casters);
    view_ = camera.view();
    projection_ = camera.projection();
}

const Frame& FrameBuilder::build(Session& session) {
    const Frame last = std::exchange(frame_, {session.surface.width, session.surface.height});
    frame_.heights_revision = last.heights_revision;
    frame_.shade_revision = last.shade_revision;
    elements_.begin_frame();
    if (const std::optional<Camera> camera = session.camera()) {
        frame_.scenery = make_scenery(session, *camera);
        revise(session, *camera, last);
        Assembly(*this, session, *camera).run();
    }
    return frame_;
}

} // namespace pickray::viewer
