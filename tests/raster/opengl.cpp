#include "raster/opengl.hpp"

#include "oracle/view.hpp"

#define EGL_NO_X11
#include <EGL/egl.h>
#include <EGL/eglext.h>
#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>

#include <stdexcept>

namespace raster {

namespace {

// An attribute that a mesh lacks is an empty buffer.
constexpr const char* vertex_shader = R"(#version 450
layout(std430, binding = 0) readonly buffer Indices { uint indices[]; };
layout(std430, binding = 1) readonly buffer Positions { float positions[]; };
layout(std430, binding = 2) readonly buffer Offsets { float offsets[]; };
layout(std430, binding = 3) readonly buffer MorphWeights { float morph_weights[]; };
layout(std430, binding = 4) readonly buffer Influences { vec2 influences[]; }; // Eight joints and weights a vertex.
layout(std430, binding = 5) readonly buffer Palette { mat4 palette[]; };
layout(std430, binding = 6) readonly buffer Texcoords { vec2 texcoords[]; };
layout(std430, binding = 7) readonly buffer Alphas { float alphas[]; };
layout(std430, binding = 8) readonly buffer Planes { vec4 planes[]; };
uniform mat4 model, model_view, projection;
uniform mat3x2 texture_transform;
flat out uint triangle;
out vec2 texcoord;
out float vertex_alpha;
out float gl_ClipDistance[4];

void main() {
    int v = indices.length() > 0 ? int(indices[gl_VertexID]) : gl_VertexID;
    vec4 p = vec4(positions[3 * v], positions[3 * v + 1], positions[3 * v + 2], 1);
    for (int target = 0; target < morph_weights.length(); ++target) {
        int at = target * positions.length() + 3 * v;
        p.xyz += morph_weights[target] * vec3(offsets[at], offsets[at + 1], offsets[at + 2]);
    }
    if (palette.length() > 0) {
        vec4 sum = vec4(0);
        for (int i = 8 * v; i < 8 * v + 8; ++i) {
            if (influences[i].y > 0) sum += influences[i].y * (palette[int(influences[i].x)] * p);
        }
        if (sum.w > 0) p = vec4(sum.xyz / sum.w, 1);
    }
    gl_Position = projection * (model_view * p);
    for (int i = 0; i < 4; ++i) gl_ClipDistance[i] = i < planes.length() ? dot(planes[i], model * p) : 1;
    triangle = gl_VertexID / 3;
    texcoord = texcoords.length() > 0 ? texture_transform * vec3(texcoords[v], 1) : vec2(0);
    vertex_alpha = alphas.length() > 0 ? alphas[v] : 1;
})";

constexpr const char* fragment_shader = R"(#version 450
uniform uint object;
uniform sampler2D map;
uniform float factor, cutoff;
flat in uint triangle;
in vec2 texcoord;
in float vertex_alpha;
out uvec2 id;

void main() {
    if (cutoff > 0 && factor * textureLod(map, texcoord, 0).r * vertex_alpha < cutoff) discard;
    id = uvec2(object, triangle);
})";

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
    attach(GL_DEPTH_ATTACHMENT, view.depth == DepthFormat::fixed24 ? GL_DEPTH_COMPONENT24 : GL_DEPTH_COMPONENT32F);
    glViewport(0, 0, width, height);

    const std::array<double, 2> ends = oracle::depth_values(view.camera.depth_range());
    const bool reversed = ends[0] > ends[1];
    // With its origin at the top, the framebuffer reads back in the cursor's order.
    glClipControl(GL_UPPER_LEFT, ends[0] + ends[1] == 0 ? GL_NEGATIVE_ONE_TO_ONE : GL_ZERO_TO_ONE);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(reversed ? GL_GREATER : GL_LESS);
    const std::array<GLuint, 4> background{};
    const float farthest = reversed ? 0 : 1;
    glClearBufferuiv(GL_COLOR, 0, background.data());
    glClearBufferfv(GL_DEPTH, 0, &farthest);
}

template <class T> void bind(GLuint binding, const std::vector<T>& elements) {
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

    bind(0, geometry.indices);
    bind(1, pose.positions.empty() ? geometry.positions : pose.positions);
    bind(2, offsets);
    bind(3, pose.morph_weights);
    bind(4, influences);
    bind(5, palette);
    bind(6, geometry.texcoords);
    bind(7, geometry.vertex_alpha);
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

    (object.desc.cull == pr::Cull::none ? glDisable : glEnable)(GL_CULL_FACE);
    glCullFace(object.desc.cull == pr::Cull::back ? GL_BACK : GL_FRONT);
    glFrontFace((model.determinant() < 0) == (view.handedness == pr::Handedness::left) ? GL_CCW : GL_CW);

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

} // namespace

IdBuffer draw(std::span<const oracle::Object> objects, const View& view, const pr::Filter& filter) {
    const auto width = static_cast<GLsizei>(view.camera.viewport().width);
    const auto height = static_cast<GLsizei>(view.camera.viewport().height);
    const Context context;
    const GLuint program = use_shaders();
    use_framebuffer(view, width, height);
    set_matrix(program, "projection", view.camera.projection());

    require(filter.clip_planes.size() <= 4 && !filter.accept_hit, "the filter cannot be drawn");
    std::vector<std::array<float, 4>> planes;
    for (const pr::Plane& plane : filter.clip_planes) {
        glEnable(GL_CLIP_DISTANCE0 + static_cast<GLenum>(planes.size()));
        planes.push_back(floats<4>({plane.normal.x, plane.normal.y, plane.normal.z, plane.offset}));
    }
    bind(8, planes);

    for (std::size_t i = 0; i < objects.size(); ++i) {
        const oracle::Geometry* geometry = objects[i].geometry();
        require(geometry != nullptr, "a shape cannot be drawn");
        if (geometry->topology != pr::Topology::triangles || !objects[i].seen_by(filter)) continue;
        glUniform1ui(glGetUniformLocation(program, "object"), static_cast<GLuint>(i + 1));
        draw_object(program, objects[i], view);
    }

    IdBuffer ids{static_cast<std::uint32_t>(width), static_cast<std::uint32_t>(height), {}, view.depth};
    ids.pixels.resize(std::size_t{ids.width} * ids.height);
    glReadPixels(0, 0, width, height, GL_RG_INTEGER, GL_UNSIGNED_INT, ids.pixels.data());
    const GLenum error = glGetError();
    require(error == GL_NO_ERROR, "OpenGL error " + std::to_string(error));
    return ids;
}

} // namespace raster
