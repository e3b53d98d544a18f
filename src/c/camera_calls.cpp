#include "c/call.hpp"

using namespace pickray;
using namespace pickray::c;

namespace {

Result<Camera> camera_of(const pickray_camera_desc& desc) {
    return Camera::create(from_c(desc.view), from_c(desc.projection), from_c(desc.viewport),
                          static_cast<DepthRange>(desc.depth_range), {desc.pixel_scale, desc.clip_y_down != 0});
}

template <class Make> pickray_status make_matrix(pickray_mat4* matrix, std::string_view name, Make make) {
    return run([&](Call& call) {
        const Result<Mat4> made = make();
        if (call.need(matrix, name) && call.check(made)) *matrix = to_c(*made);
    });
}

} // namespace

pickray_status pickray_mat4_from_floats(const float* values, pickray_mat4* matrix) {
    return run([&](Call& call) {
        if (call.need(values, "values") && call.need(matrix, "matrix")) *matrix = to_c(Mat4::from(values));
    });
}

pickray_status pickray_mat4_multiply(const pickray_mat4* a, const pickray_mat4* b, pickray_mat4* product) {
    return run([&](Call& call) {
        if (call.need(a, "a") && call.need(b, "b") && call.need(product, "product"))
            *product = to_c(from_c(*a) * from_c(*b));
    });
}

pickray_status pickray_look_at(pickray_vec3 eye, pickray_vec3 target, pickray_vec3 up, pickray_handedness handedness,
                               pickray_mat4* view) {
    return make_matrix(view, "view", [&] {
        return look_at(from_c(eye), from_c(target), from_c(up), static_cast<Handedness>(handedness));
    });
}

pickray_status pickray_perspective(double fov_y, double aspect, double near_distance, double far_distance,
                                   pickray_depth_range depth_range, pickray_handedness handedness,
                                   pickray_mat4* projection) {
    return make_matrix(projection, "projection", [&] {
        return perspective({fov_y, aspect, near_distance, far_distance}, static_cast<DepthRange>(depth_range),
                           static_cast<Handedness>(handedness));
    });
}

pickray_status pickray_orthographic(double height, double aspect, double near_distance, double far_distance,
                                    pickray_depth_range depth_range, pickray_handedness handedness,
                                    pickray_mat4* projection) {
    return make_matrix(projection, "projection", [&] {
        return orthographic({height, aspect, near_distance, far_distance}, static_cast<DepthRange>(depth_range),
                            static_cast<Handedness>(handedness));
    });
}

pickray_status pickray_camera_create(const pickray_camera_desc* desc, pickray_camera* camera) {
    return run([&](Call& call) {
        const pickray_camera_desc own = call.sized_in(desc, "desc");
        if (call.need(camera, "camera")) call.give_result(camera, camera_of(own));
    });
}

pickray_status pickray_camera_set(pickray_camera camera, const pickray_camera_desc* desc) {
    return run([&](Call& call) {
        Camera* const held = call.write(camera, "camera");
        const Result<Camera> made = camera_of(call.sized_in(desc, "desc"));
        if (call.check(made)) *held = *made;
    });
}

pickray_status pickray_camera_ray_at(pickray_camera camera, pickray_vec2 cursor, pickray_ray* ray) {
    return run([&](Call& call) {
        const Camera* const held = call.read(camera, "camera");
        if (call.need(ray, "ray")) *ray = to_c(held->ray_at(from_c(cursor)));
    });
}

pickray_status pickray_camera_cursor_at(pickray_camera camera, pickray_vec3 point, pickray_vec2* cursor,
                                        pickray_bool* found) {
    return run([&](Call& call) {
        const Camera* const held = call.read(camera, "camera");
        if (call.need(cursor, "cursor") && call.need(found, "found"))
            store(cursor, found, held->cursor_at(from_c(point)));
    });
}

pickray_status pickray_camera_contains(pickray_camera camera, pickray_vec2 cursor, pickray_bool* contains) {
    return run([&](Call& call) {
        const Camera* const held = call.read(camera, "camera");
        if (call.need(contains, "contains")) *contains = to_c(held->contains(from_c(cursor)));
    });
}
