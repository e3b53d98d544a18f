#include "c/call.hpp"

namespace pickray::c {

// Enumerators cross by a cast. Both sides only ever grow at their ends.
static_assert(PICKRAY_CANCELLED == to_c(ErrorCode::cancelled) + 1);
static_assert(PICKRAY_HIT_INTERSECTION == to_c(HitKind::intersection));
static_assert(PICKRAY_DEPTH_ONE_TO_MINUS_ONE == to_c(DepthRange::one_to_minus_one));
static_assert(PICKRAY_LEFT_HANDED == to_c(Handedness::left));
static_assert(PICKRAY_INT32 == to_c(Scalar::int32) && PICKRAY_FLOAT16 == to_c(Scalar::float16));
static_assert(PICKRAY_BORROW == to_c(Storage::borrow));
static_assert(PICKRAY_WRAP_MIRROR == to_c(Wrap::mirror));
static_assert(PICKRAY_SAMPLING_NEAREST == to_c(Sampling::nearest));
static_assert(PICKRAY_LINE_STRIP == to_c(Topology::line_strip));
static_assert(PICKRAY_TUNING_FAST_QUERIES == to_c(Tuning::fast_queries));
static_assert(PICKRAY_CULL_FRONT == to_c(Cull::front));
static_assert(PICKRAY_COLUMNS_4X3 == to_c(MatrixLayout::columns_4x3));
static_assert(PICKRAY_FIT_TIGHT == to_c(Fit::tight));
static_assert(PICKRAY_PREFER_FRONT == to_c(Prefer::front));
static_assert(PICKRAY_REASON_CAPPED == to_c(Reason::capped));
static_assert(PICKRAY_BUTTON_FORWARD == to_c(PointerButton::forward));
static_assert(PICKRAY_EVENT_CANCEL == to_c(PointerEventKind::cancel));
static_assert(PICKRAY_SELECT_TOGGLE == to_c(SelectMode::toggle));
static_assert(PICKRAY_GIZMO_SCALE == to_c(GizmoMode::scale));
static_assert(PICKRAY_HANDLE_VIEW == to_c(GizmoHandle::view));

pickray_hit to_c(const Hit& hit) {
    return {.size = sizeof(pickray_hit),
            .kind = to_c(hit.kind),
            .object = hit.object.value,
            .user_data = hit.user_data,
            .primitive = hit.primitive,
            .face = hit.face,
            .distance = hit.distance,
            .pixel_distance = hit.pixel_distance,
            .position = to_c(hit.position),
            .normal = to_c(hit.normal),
            .barycentric = to_c(hit.barycentric),
            .texcoord = to_c(hit.texcoord),
            .vertices = {hit.vertices[0], hit.vertices[1], hit.vertices[2]},
            .vertex_count = hit.vertex_count,
            .front_face = to_c(hit.front_face)};
}

pickray_hit to_c(const std::optional<Hit>& hit) { return hit ? to_c(*hit) : pickray_hit{}; }

pickray_draw_style to_c(const DrawStyle& style) {
    return {.size = sizeof(pickray_draw_style),
            .overlay = style.overlay,
            .depth_bias = style.depth_bias,
            .width = style.width,
            .billboard = to_c(style.billboard),
            .pixel_sized = to_c(style.pixel_sized)};
}

pickray_object_desc to_c(const ObjectDesc& desc) {
    return {.size = sizeof(pickray_object_desc),
            .cull = to_c(desc.cull),
            .transform = to_c(desc.transform),
            .user_data = desc.user_data,
            .layers = desc.layers,
            .visible = to_c(desc.visible)};
}

template <> pickray_camera_desc defaults() {
    return {.view = to_c(Mat4{}), .projection = to_c(Mat4{}), .pixel_scale = CameraOptions{}.pixel_scale};
}

template <> pickray_cutout defaults() {
    const Cutout twin;
    pickray_cutout cutout{.count = UINT32_MAX, .cutoff = twin.cutoff, .factor = twin.factor};
    std::copy(twin.sampler.transform.begin(), twin.sampler.transform.end(), cutout.transform);
    return cutout;
}

template <> pickray_draw_style defaults() { return to_c(DrawStyle{}); }
template <> pickray_filter defaults() { return {.layers = Filter{}.layers}; }

template <> pickray_gizmo_options defaults() {
    const GizmoOptions twin;
    return {.gizmo_size = twin.size, .line_width = twin.line_width, .tolerance = twin.tolerance};
}

template <> pickray_object_desc defaults() { return to_c(ObjectDesc{}); }
template <> pickray_placement defaults() { return {.transform = to_c(Mat4{})}; }

template <> pickray_pointer_options defaults() {
    const PointerOptions twin;
    return {.click_radius = twin.click_radius, .double_click_time = twin.double_click_time};
}

template <> pickray_snap_options defaults() {
    const SnapOptions twin;
    return {.radius = twin.radius,
            .vertices = to_c(twin.vertices),
            .edges = to_c(twin.edges),
            .surfaces = to_c(twin.surfaces)};
}

namespace {

template <class T> pickray_status init(T* value, std::size_t size) {
    return run([&](Call& call) {
        if (!call.need(value, "the struct") || !call.check_size(size, sizeof(T), "the struct")) return;
        value->size = static_cast<std::uint32_t>(size);
        store(value, defaults<T>());
    });
}

} // namespace
} // namespace pickray::c

using pickray::c::init;

pickray_status pickray_camera_desc_init(pickray_camera_desc* desc, size_t size) { return init(desc, size); }
pickray_status pickray_gizmo_options_init(pickray_gizmo_options* options, size_t size) { return init(options, size); }
pickray_status pickray_alpha_map_desc_init(pickray_alpha_map_desc* desc, size_t size) { return init(desc, size); }
pickray_status pickray_cutout_init(pickray_cutout* cutout, size_t size) { return init(cutout, size); }
pickray_status pickray_mesh_desc_init(pickray_mesh_desc* desc, size_t size) { return init(desc, size); }
pickray_status pickray_pointer_options_init(pickray_pointer_options* options, size_t size) {
    return init(options, size);
}
pickray_status pickray_pointer_input_init(pickray_pointer_input* input, size_t size) { return init(input, size); }
pickray_status pickray_filter_init(pickray_filter* filter, size_t size) { return init(filter, size); }
pickray_status pickray_tolerance_init(pickray_tolerance* tolerance, size_t size) { return init(tolerance, size); }
pickray_status pickray_snap_options_init(pickray_snap_options* options, size_t size) { return init(options, size); }
pickray_status pickray_select_options_init(pickray_select_options* options, size_t size) { return init(options, size); }
pickray_status pickray_draw_style_init(pickray_draw_style* style, size_t size) { return init(style, size); }
pickray_status pickray_object_desc_init(pickray_object_desc* desc, size_t size) { return init(desc, size); }
pickray_status pickray_placement_init(pickray_placement* placement, size_t size) { return init(placement, size); }
