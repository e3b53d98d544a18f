#include "raster/opengl.hpp"

#include "oracle/styles.hpp"
#include "oracle/view.hpp"
#include "raster/shaders.hpp"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>

#include <numeric>
#include <stdexcept>

namespace raster {

namespace {

void require(bool condition, const std::string& what) {
    if (!condition) throw std::runtime_error(what);
}

// Everything that is made while it is current goes with it.
class Context {
public:
    Context() {
        static EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
        display_ = display;
        require(eglInitialize(display_, nullptr, nullptr) && eglBindAPI(EGL_OPENGL_API),
                "surfaceless EGL did not start; it needs Mesa's EGL and DRI drivers");
        const std::array<EGLint, 5> version{EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 5, EGL_NONE};
        context_ = eglCreateContext(display_, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version.data());
        require(context_ && eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_), "no OpenGL 4.5");
    }
    ~Context() {
        eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        eglDestroyContext(display_, context_);
    }
    Context(const Context&) = delete;
    Context& operator=(const Context&) = delete;

private:
    EGLDisplay display_ = nullptr;
    EGLContext context_ = nullptr;
};

GLuint use_shaders() {
    const GLuint program = glCreateProgram();
    for (const auto& [stage, source] : {std::pair<GLenum, const char*>{GL_VERTEX_SHADER, vertex_shader},
                                        std::pair<GLenum, const char*>{GL_FRAGMENT_SHADER, fragment_shader}}) {
        const GLuint shader = glCreateShader(stage);
        glShaderSource(shader, 1, &source, nullptr);
        glCompileShader(shader);
        GLint compiled = 0;
        std::array<char, 2048> log{};
        glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
        glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
        require(compiled != 0, log.data());
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    glUseProgram(program);
    GLuint no_attributes = 0;
    glGenVertexArrays(1, &no_attributes);
    glBindVertexArray(no_attributes);
    return program;
}

void use_framebuffer(const View& view, GLsizei width, GLsizei height) {
    GLuint framebuffer = 0;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    const auto attach = [&](GLenum attachment, GLenum format) {
        GLuint target = 0;
        glCreateRenderbuffers(1, &target);
        glNamedRenderbufferStorage(target, format, width, height);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, target);
    };
    attach(GL_COLOR_ATTACHMENT0, GL_RG32UI);
    attach(GL_DEPTH_STENCIL_ATTACHMENT,
           view.depth == DepthFormat::fixed24 ? GL_DEPTH24_STENCIL8 : GL_DEPTH32F_STENCIL8);
    glViewport(0, 0, width, height);

    const std::array<double, 2> ends = oracle::depth_values(view.camera.depth_range());
    // With its origin at the top, the framebuffer reads back in the cursor's order.
    glClipControl(GL_UPPER_LEFT, ends[0] + ends[1] == 0 ? GL_NEGATIVE_ONE_TO_ONE : GL_ZERO_TO_ONE);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(ends[0] > ends[1] ? GL_GREATER : GL_LESS);
    const std::array<GLuint, 4> background{};
    glClearBufferuiv(GL_COLOR, 0, background.data());
}

void clear_depth(const View& view) {
    const std::array<double, 2> ends = oracle::depth_values(view.camera.depth_range());
    const float farthest = ends[0] > ends[1] ? 0 : 1;
    glClearBufferfv(GL_DEPTH, 0, &farthest);
}

template <class T> void bind_storage(GLuint binding, const std::vector<T>& elements) {
    GLuint buffer = 0;
    if (!elements.empty()) {
        glCreateBuffers(1, &buffer);
        glNamedBufferData(buffer, static_cast<GLsizeiptr>(elements.size() * sizeof(T)), elements.data(),
                          GL_STATIC_DRAW);
    }
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, binding, buffer);
}

template <std::size_t N> std::array<float, N> floats(const std::array<double, N>& values) {
    std::array<float, N> result{};
    for (std::size_t i = 0; i < N; ++i) result[i] = static_cast<float>(values[i]);
    return result;
}

void set_matrix(GLuint program, const char* name, const pr::Mat4& matrix) {
    glUniformMatrix4fv(glGetUniformLocation(program, name), 1, GL_FALSE, floats(matrix.elements).data());
}

void set_number(GLuint program, const char* name, double value) {
    glUniform1f(glGetUniformLocation(program, name), static_cast<float>(value));
}

void set_whole(GLuint program, const char* name, std::uint32_t value) {
    glUniform1ui(glGetUniformLocation(program, name), value);
}

void set_camera(GLuint program, const View& view) {
    const pr::Camera& camera = view.camera;
    const std::array<double, 2> ends = oracle::depth_values(camera.depth_range());
    const auto set_pair = [program](const char* name, double x, double y) {
        glUniform2fv(glGetUniformLocation(program, name), 1, floats<2>({x, y}).data());
    };
    set_matrix(program, "projection", camera.projection());
    set_matrix(program, "view_to_world", pr::inverse(camera.view()).value());
    set_number(program, "towards_viewer", view.handedness == pr::Handedness::left ? -1 : 1);
    set_pair("depth_ends", ends[0], ends[1]);
    set_pair("window", camera.viewport().width / camera.options().pixel_scale,
             camera.viewport().height / camera.options().pixel_scale);
}

void set_planes(std::span<const pr::Plane> given) {
    std::vector<std::array<float, 4>> planes;
    for (const pr::Plane& plane : given)
        planes.push_back(floats<4>({plane.normal.x, plane.normal.y, plane.normal.z, plane.offset}));
    bind_storage(8, planes);
}

void bind_buffers(const oracle::Geometry& geometry, const oracle::Pose& pose) {
    std::vector<oracle::Float3> offsets;
    for (const auto& target : geometry.morph_targets) offsets.insert(offsets.end(), target.begin(), target.end());
    std::vector<std::array<float, 2>> influences;
    for (std::size_t v = 0; v < geometry.bindings.size(); ++v) {
        const oracle::Binding extra = geometry.extra_bindings.empty() ? oracle::Binding{} : geometry.extra_bindings[v];
        for (const oracle::Binding& four : {geometry.bindings[v], extra}) {
            for (std::size_t i = 0; i < 4; ++i)
                influences.push_back({static_cast<float>(four.joints[i]), four.weights[i]});
        }
    }
    std::vector<std::array<float, 16>> palette(pose.palette.size());
    for (std::size_t i = 0; i < palette.size(); ++i) palette[i] = floats(pose.palette[i].elements);

    bind_storage(0, geometry.indices);
    bind_storage(1, pose.positions.empty() ? geometry.positions : pose.positions);
    bind_storage(2, offsets);
    bind_storage(3, pose.morph_weights);
    bind_storage(4, influences);
    bind_storage(5, palette);
    bind_storage(6, geometry.texcoords);
    bind_storage(7, geometry.vertex_alpha);
}

GLint wrap_mode(pr::Wrap wrap) {
    return wrap == pr::Wrap::repeat ? GL_REPEAT : wrap == pr::Wrap::clamp ? GL_CLAMP_TO_EDGE : GL_MIRRORED_REPEAT;
}

void draw_range(GLuint program, const oracle::Mask& mask) {
    require(!mask.callback, "an alpha callback cannot be drawn");
    const oracle::Texture white{1, 1, {255}};
    const oracle::Texture& texture = mask.texture.alpha.empty() ? white : mask.texture;
    GLuint map = 0;
    glGenTextures(1, &map);
    glBindTexture(GL_TEXTURE_2D, map);
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R8, static_cast<GLsizei>(texture.width), static_cast<GLsizei>(texture.height), 0,
                 GL_RED, GL_UNSIGNED_BYTE, texture.alpha.data());
    const GLint filter = mask.sampler.sampling == pr::Sampling::linear ? GL_LINEAR : GL_NEAREST;
    glTextureParameteri(map, GL_TEXTURE_MIN_FILTER, filter);
    glTextureParameteri(map, GL_TEXTURE_MAG_FILTER, filter);
    glTextureParameteri(map, GL_TEXTURE_WRAP_S, wrap_mode(mask.sampler.wrap_u));
    glTextureParameteri(map, GL_TEXTURE_WRAP_T, wrap_mode(mask.sampler.wrap_v));

    glUniformMatrix3x2fv(glGetUniformLocation(program, "texture_transform"), 1, GL_TRUE,
                         floats(mask.sampler.transform).data());
    glUniform1f(glGetUniformLocation(program, "factor"), static_cast<float>(mask.factor));
    glUniform1f(glGetUniformLocation(program, "cutoff"), static_cast<float>(mask.cutoff));
    glDrawArrays(GL_TRIANGLES, static_cast<GLint>(3 * mask.first), static_cast<GLsizei>(3 * mask.count));
}

void draw_object(GLuint program, const oracle::Object& object, const View& view) {
    const oracle::Geometry& geometry = *object.geometry();
    const oracle::Affine model = oracle::Affine::from(object.desc.transform);
    set_matrix(program, "model", object.desc.transform);
    set_matrix(program, "model_view", (oracle::Affine::from(view.camera.view()) * model).mat4());
    bind_buffers(geometry, object.pose);
    const pr::DrawStyle& style = object.desc.style;
    set_number(program, "depth_bias", style.depth_bias);
    set_number(program, "half_width", style.width / 2);
    set_whole(program, "billboard", style.billboard);
    set_whole(program, "pixel_sized", style.pixel_sized);
    set_whole(program, "corner_count", geometry.corner_count());
    if (object.is_wide()) {
        glDisable(GL_CULL_FACE);
        return draw_range(program, {.first = 0, .count = 2 * geometry.primitive_count(), .cutoff = 0});
    }

    (object.desc.cull == pr::Cull::none ? glDisable : glEnable)(GL_CULL_FACE);
    glCullFace(object.desc.cull == pr::Cull::back ? GL_BACK : GL_FRONT);
    // A billboard's axes are right-handed on the screen, whatever the view's are.
    glFrontFace((model.determinant() < 0) == (view.handedness == pr::Handedness::left && !style.billboard) ? GL_CCW
                                                                                                           : GL_CW);

    std::vector<oracle::Mask> masks = geometry.masks;
    std::sort(masks.begin(), masks.end(), [](const auto& a, const auto& b) { return a.first < b.first; });
    masks.push_back({geometry.primitive_count(), 0});
    std::uint32_t next = 0;
    for (const oracle::Mask& mask : masks) {
        if (mask.first > next) draw_range(program, {.first = next, .count = mask.first - next, .cutoff = 0});
        if (mask.count > 0) draw_range(program, mask);
        next = mask.first + mask.count;
    }
}

// A square of the plane, which faces the removed side and covers all that lies within `bounds`.
oracle::Object lid_over(const pr::Plane& plane, const pr::Box& bounds) {
    const oracle::Point normal = oracle::unit(plane.normal);
    const oracle::Point center =
        oracle::Point(bounds.center()) -
        normal * ((oracle::inner(plane.normal, bounds.center()) + plane.offset) / oracle::norm(plane.normal));
    const oracle::Point across = oracle::perpendicular(normal) * oracle::norm(bounds.size());
    const oracle::Geometry square{.positions = {{-1, -1, 0}, {1, -1, 0}, {1, 1, 0}, {-1, 1, 0}},
                                  .indices = {0, 1, 2, 0, 2, 3}};
    const oracle::Affine transform{across, outer(across, normal), normal * -1, center};
    return {{}, oracle::share(square), {.transform = transform.mat4(), .cull = pr::Cull::back}};
}

// The stencil counts the back faces that a plane leaves, less the front faces. The plane is drawn where that is not
// zero.
void draw_caps(GLuint program, const oracle::Object& object, const View& view, std::span<const pr::Plane> planes) {
    oracle::Geometry solid = *object.geometry();
    solid.masks.clear();
    oracle::Object counted = object;
    counted.form = oracle::share(std::move(solid));
    counted.desc.cull = pr::Cull::none;
    pr::Box bounds;
    const oracle::Object drawn = oracle::as_drawn(object, view.camera).value();
    for (const oracle::Point vertex : drawn.vertices) bounds = pr::merge(bounds, {vertex.vec3(), vertex.vec3()});

    glEnable(GL_STENCIL_TEST);
    for (std::size_t i = 0; i < planes.size(); ++i) {
        const GLint zero = 0;
        glClearBufferiv(GL_STENCIL, 0, &zero);
        glDisable(GL_DEPTH_TEST);
        glEnable(GL_DEPTH_CLAMP);
        glColorMask(GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
        glStencilFunc(GL_ALWAYS, 0, 0xFF);
        glStencilOpSeparate(GL_BACK, GL_KEEP, GL_KEEP, GL_INCR_WRAP);
        glStencilOpSeparate(GL_FRONT, GL_KEEP, GL_KEEP, GL_DECR_WRAP);
        set_planes(planes.subspan(i, 1));
        draw_object(program, counted, view);

        glEnable(GL_DEPTH_TEST);
        glDisable(GL_DEPTH_CLAMP);
        glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
        glStencilFunc(GL_NOTEQUAL, 0, 0xFF);
        glStencilOp(GL_KEEP, GL_KEEP, GL_KEEP);
        std::vector<pr::Plane> others(planes.begin(), planes.end());
        others.erase(others.begin() + static_cast<std::ptrdiff_t>(i));
        set_planes(others);
        oracle::Object lid = lid_over(planes[i], bounds);
        lid.desc.style.depth_bias = object.desc.style.depth_bias;
        set_whole(program, "is_cap", 1);
        draw_object(program, lid, view);
        set_whole(program, "is_cap", 0);
    }
    glDisable(GL_STENCIL_TEST);
}

} // namespace

IdBuffer draw(std::span<const oracle::Object> objects, const View& view, const pr::Filter& filter) {
    const auto width = static_cast<GLsizei>(view.camera.viewport().width);
    const auto height = static_cast<GLsizei>(view.camera.viewport().height);
    const Context context;
    const GLuint program = use_shaders();
    use_framebuffer(view, width, height);
    set_camera(program, view);

    require(filter.clip_planes.size() <= 4 && !filter.accept_hit, "the filter cannot be drawn");
    for (GLenum i = 0; i < filter.clip_planes.size(); ++i) glEnable(GL_CLIP_DISTANCE0 + i);

    std::vector<std::uint32_t> order(objects.size());
    std::iota(order.begin(), order.end(), 0U);
    const auto overlay_of = [objects](std::uint32_t i) { return objects[i].desc.style.overlay; };
    std::stable_sort(order.begin(), order.end(), [&](auto a, auto b) { return overlay_of(a) < overlay_of(b); });
    std::optional<int> overlay;
    for (const std::uint32_t i : order) {
        const oracle::Object& object = objects[i];
        require(object.geometry() != nullptr, "a shape cannot be drawn");
        if (overlay != overlay_of(i)) clear_depth(view);
        overlay = overlay_of(i);
        const bool is_surface = object.geometry()->corner_count() == 3;
        if (!(is_surface || object.is_wide()) || !(object.seen_by(filter) || object.occludes(filter))) continue;
        set_whole(program, "object", object.seen_by(filter) ? i + 1 : 0);
        set_planes(filter.clip_planes);
        draw_object(program, object, view);
        if (filter.caps && is_surface) draw_caps(program, object, view, filter.clip_planes);
    }

    IdBuffer ids{static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height), {}, view.depth};
    ids.pixels.resize(std::size_t{ids.width} * ids.height);
    glReadPixels(0, 0, width, height, GL_RG_INTEGER, GL_UNSIGNED_INT, ids.pixels.data());
    const GLenum error = glGetError();
    require(error == GL_NO_ERROR, "OpenGL error " + std::to_string(error));
    return ids;
}

} // namespace raster
