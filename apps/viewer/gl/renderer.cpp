#include "gl/renderer.hpp"

#include "core/geometry.hpp"
#include "core/gpu_cache.hpp"
#include "core/shading.hpp"

#include <GLFW/glfw3.h>

#include <algorithm>
#include <cstddef>
#include <stdexcept>
#include <string>
#include <utility>

namespace pickray::viewer::gl {

// Owns one OpenGL object.
class Handle {
public:
    using Delete = void (*)(GLsizei, const GLuint*);

    Handle(void (*generate)(GLsizei, GLuint*), Delete destroy) : destroy_(destroy) { generate(1, &name_); }
    Handle(GLuint name, Delete destroy) : name_(name), destroy_(destroy) {}
    Handle(Handle&& other) noexcept : name_(std::exchange(other.name_, 0)), destroy_(other.destroy_) {}
    ~Handle() { destroy_(1, &name_); }

    operator GLuint() const { return name_; }

private:
    GLuint name_ = 0;
    Delete destroy_;
};

struct Buffers {
    Handle vertices{glGenBuffers, glDeleteBuffers};
    Handle indices{glGenBuffers, glDeleteBuffers};
};

namespace {

const std::string prologue = std::string(R"(#version 330 core
#define float2 vec2
#define float3 vec3
#define float4 vec4
#define MATRIX mat4
#define mul(m, v) ((m) * (v))
#define lerp mix
#define saturate(x) clamp(x, 0.0, 1.0)
#define TOP_LEVEL textureLod(image, texcoord, 0.0)
#define FILTERED texture(image, texcoord)
#define MASK(where) texture(image, where)
#define FRONT_Z texelFetch(front_z, ivec2(gl_FragCoord.xy), 0).r
uniform sampler2D image;
uniform sampler2D front_z;
layout(std140, row_major) uniform Constants {)") +
                             shading::constants + "};\n";

std::string mesh_vertex_shader() {
    return std::string(R"(
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 texcoord;
layout(location = 3) in vec4 color;
layout(location = 4) in vec4 row0;
layout(location = 5) in vec4 row1;
layout(location = 6) in vec4 row2;
layout(location = 7) in vec4 tint;
out Varying { vec3 at; vec3 facing; vec2 texcoord; vec4 color; vec4 tint; } next;
invariant gl_Position;
void main() {)") +
           shading::place_vertex + R"(
    gl_Position = vec4(projected.xy, 2.0 * projected.z - projected.w, projected.w);
    next.at = at; next.facing = facing; next.texcoord = texcoord; next.color = color; next.tint = tint;
})";
}

constexpr const char* drop_absent = "if (kept < 0.0) discard;";

std::string mesh_fragment_shader(const char* body, const char* ending) {
    return std::string("in Varying { vec3 at; vec3 facing; vec2 texcoord; vec4 color; vec4 tint; };\n"
                       "out vec4 pixel;\nvoid main() {") +
           shading::keep_fragment + body + ending + "pixel = result; }";
}

constexpr const char* screen_vertex_shader = R"(
out vec2 texcoord;
void main() {
    texcoord = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
    gl_Position = vec4(texcoord * 2.0 - 1.0, 0.0, 1.0);
})";

Handle make_program(const std::string& vertex, const std::string& fragment) {
    Handle program(glCreateProgram(), [](GLsizei, const GLuint* name) { glDeleteProgram(*name); });
    std::array<char, 2048> log{};
    GLint ok = GL_FALSE;
    for (const GLenum stage : {GLenum{GL_VERTEX_SHADER}, GLenum{GL_FRAGMENT_SHADER}}) {
        const Handle shader(glCreateShader(stage), [](GLsizei, const GLuint* name) { glDeleteShader(*name); });
        const std::array sources{prologue.c_str(), (stage == GL_VERTEX_SHADER ? vertex : fragment).c_str()};
        glShaderSource(shader, 2, sources.data(), nullptr);
        glCompileShader(shader);
        glGetShaderiv(shader, GL_COMPILE_STATUS, &ok);
        glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
        if (!ok) throw std::runtime_error(std::string("OpenGL cannot compile a shader: ") + log.data());
        glAttachShader(program, shader);
    }
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &ok);
    glGetProgramInfoLog(program, log.size(), nullptr, log.data());
    if (!ok) throw std::runtime_error(std::string("OpenGL cannot link a shader: ") + log.data());
    return program;
}

template <class T> void fill(GLenum target, GLuint buffer, const T* items, std::size_t count, GLenum usage) {
    glBindBuffer(target, buffer);
    glBufferData(target, static_cast<GLsizeiptr>(count * sizeof(T)), items, usage);
}

Buffers upload_geometry(const Geometry& geometry) {
    Buffers buffers;
    fill(GL_ARRAY_BUFFER, buffers.vertices, geometry.vertices.data(), geometry.vertices.size(), GL_STATIC_DRAW);
    fill(GL_ELEMENT_ARRAY_BUFFER, buffers.indices, geometry.indices.data(), geometry.indices.size(), GL_STATIC_DRAW);
    return buffers;
}

Handle upload_image(const io::Image& whole) {
    GLint limit = 0;
    glGetIntegerv(GL_MAX_TEXTURE_SIZE, &limit);
    const io::Image image = shrink_to_fit(whole, static_cast<std::uint32_t>(limit));
    Handle texture(glGenTextures, glDeleteTextures);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_SRGB8_ALPHA8, static_cast<GLsizei>(image.width),
                 static_cast<GLsizei>(image.height), 0, GL_RGBA, GL_UNSIGNED_BYTE, image.rgba.data());
    glGenerateMipmap(GL_TEXTURE_2D);
    return texture;
}

GLint wrap_mode(Wrap wrap) {
    return wrap == Wrap::repeat ? GL_REPEAT : wrap == Wrap::clamp ? GL_CLAMP_TO_EDGE : GL_MIRRORED_REPEAT;
}

void set_sampling(const Sampler& sampler, GLint minification) {
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, minification);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER,
                    sampler.sampling == Sampling::linear ? GL_LINEAR : GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wrap_mode(sampler.wrap_u));
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wrap_mode(sampler.wrap_v));
}

/// Makes `texture` as large as the frame, and a part of the framebuffer that is bound.
void attach(GLuint texture, const Frame& frame, GLenum attachment, GLint format, GLenum channels) {
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, format, frame.width, frame.height, 0, channels, GL_FLOAT, nullptr);
    set_sampling({Sampling::linear, Wrap::clamp, Wrap::clamp}, GL_LINEAR);
    glFramebufferTexture2D(GL_FRAMEBUFFER, attachment, GL_TEXTURE_2D, texture, 0);
    glBindTexture(GL_TEXTURE_2D, 0);
}

void set_attribute(GLuint location, GLint floats, GLsizei stride, std::size_t offset) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes an offset into a buffer as a pointer.
    glVertexAttribPointer(location, floats, GL_FLOAT, GL_FALSE, stride, reinterpret_cast<const void*>(offset));
}

void enable(GLenum capability, bool on) { (on ? glEnable : glDisable)(capability); }

} // namespace

class Renderer::State {
public:
    State() {
        glBindVertexArray(mesh_layout_);
        for (GLuint location = 0; location < 8; ++location) {
            glEnableVertexAttribArray(location);
            glVertexAttribDivisor(location, location / 4);
        }
        glUseProgram(layer_);
        glUniform1i(glGetUniformLocation(layer_, "front_z"), 1);
    }

    void draw(const Frame& frame) {
        geometries_.sweep();
        textures_.sweep();
        glBindVertexArray(mesh_layout_);
        glBindBufferBase(GL_UNIFORM_BUFFER, 0, constants_);
        fill(GL_ARRAY_BUFFER, instances_, frame.instances.data(), frame.instances.size(), GL_STREAM_DRAW);
        glViewport(0, 0, frame.width, frame.height);
        glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
        draw_scene(frame);
        if (frame.marks.empty()) return;
        draw_marks(frame);
        draw_outline();
    }

private:
    void draw_scene(const Frame& frame) {
        glDepthMask(GL_TRUE);
        glClearColor(frame.background[0], frame.background[1], frame.background[2], 1);
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        glEnable(GL_DEPTH_TEST);
        draw_in_order(frame.batches);
        if (!frame.front.empty()) {
            find_front_layer(frame);
            draw_layers(frame);
        }
        draw_in_order(frame.overlays);
        glDisable(GL_DEPTH_TEST);
    }

    void draw_in_order(const std::vector<Batch>& batches) {
        for (const Batch& batch : batches) {
            glUseProgram(batch.drops() ? cut_ : solid_);
            enable(GL_BLEND, batch.blended());
            glDepthMask(batch.blended() ? GL_FALSE : GL_TRUE);
            draw_batch(batch);
        }
    }

    void find_front_layer(const Frame& frame) {
        glBindFramebuffer(GL_FRAMEBUFFER, front_target_);
        if (const std::pair size{frame.width, frame.height}; std::exchange(front_size_, size) != size) {
            attach(front_z_, frame, GL_COLOR_ATTACHMENT0, GL_R32F, GL_RED);
            attach(front_depth_, frame, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT);
        }
        glDisable(GL_BLEND);
        glDepthMask(GL_TRUE);
        glClearColor(0, 0, 0, 0);
        glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
        glUseProgram(depth_);
        for (const Batch& batch : frame.front) draw_batch(batch);
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
    }

    void draw_layers(const Frame& frame) {
        glActiveTexture(GL_TEXTURE1);
        glBindTexture(GL_TEXTURE_2D, front_z_);
        glActiveTexture(GL_TEXTURE0);
        glEnable(GL_BLEND);
        glDepthMask(GL_FALSE);
        glDepthFunc(GL_LEQUAL);
        glUseProgram(layer_);
        for (const Batch& batch : frame.behind) draw_batch(batch);
        for (const Batch& batch : frame.front) draw_batch(batch);
        glDepthFunc(GL_LESS);
    }

    void draw_marks(const Frame& frame) {
        glBindFramebuffer(GL_FRAMEBUFFER, mask_target_);
        if (const std::pair size{frame.width, frame.height}; std::exchange(mask_size_, size) != size) {
            attach(mask_, frame, GL_COLOR_ATTACHMENT0, GL_RGBA8, GL_RGBA);
        }
        glBindTexture(GL_TEXTURE_2D, 0);
        glClearColor(0, 0, 0, 0);
        glClear(GL_COLOR_BUFFER_BIT);
        glEnable(GL_BLEND);
        glBlendEquation(GL_MAX);
        glUseProgram(mark_);
        for (const Batch& batch : frame.marks) draw_batch(batch);
        glBlendEquation(GL_FUNC_ADD);
        glBindFramebuffer(GL_FRAMEBUFFER, 0);
    }

    void draw_outline() {
        glDisable(GL_CULL_FACE);
        glUseProgram(outline_);
        glBindTexture(GL_TEXTURE_2D, mask_);
        glBindVertexArray(no_layout_);
        glDrawArrays(GL_TRIANGLES, 0, 3);
    }

    void draw_batch(const Batch& batch) {
        fill(GL_UNIFORM_BUFFER, constants_, &batch.constants, 1, GL_STREAM_DRAW);
        enable(GL_CULL_FACE, batch.cull != Cull::none);
        glCullFace(batch.cull == Cull::front ? GL_FRONT : GL_BACK);
        if (batch.texture) {
            glBindTexture(GL_TEXTURE_2D, textures_.get(batch.texture, upload_image));
            set_sampling(batch.sampler, GL_LINEAR_MIPMAP_LINEAR);
        }

        const Buffers& buffers = geometries_.get(batch.geometry, upload_geometry);
        glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers.indices);
        glBindBuffer(GL_ARRAY_BUFFER, buffers.vertices);
        set_attribute(0, 3, sizeof(Vertex), offsetof(Vertex, position));
        set_attribute(1, 3, sizeof(Vertex), offsetof(Vertex, normal));
        set_attribute(2, 2, sizeof(Vertex), offsetof(Vertex, texcoord));
        set_attribute(3, 4, sizeof(Vertex), offsetof(Vertex, color));
        glBindBuffer(GL_ARRAY_BUFFER, instances_);
        for (GLuint row = 0; row < 4; ++row) {
            set_attribute(4 + row, 4, sizeof(Instance), batch.first * sizeof(Instance) + row * sizeof(Float4));
        }

        const Topology topology = batch.geometry->drawn_as;
        const GLenum mode = topology == Topology::triangles ? GL_TRIANGLES
                            : topology == Topology::lines   ? GL_LINES
                                                            : GL_POINTS;
        glDrawElementsInstanced(mode, static_cast<GLsizei>(batch.geometry->indices.size()), GL_UNSIGNED_INT, nullptr,
                                static_cast<GLsizei>(batch.count));
    }

    Handle solid_ = make_program(mesh_vertex_shader(), mesh_fragment_shader(shading::shade_fragment, ""));
    Handle cut_ = make_program(mesh_vertex_shader(), mesh_fragment_shader(shading::shade_fragment, drop_absent));
    Handle depth_ = make_program(mesh_vertex_shader(), mesh_fragment_shader(shading::depth_fragment, drop_absent));
    Handle layer_ =
        make_program(mesh_vertex_shader(), mesh_fragment_shader(shading::shade_fragment, shading::choose_layer));
    Handle mark_ = make_program(mesh_vertex_shader(), mesh_fragment_shader(shading::mark_fragment, ""));
    Handle outline_ =
        make_program(screen_vertex_shader, std::string("in vec2 texcoord; out vec4 pixel; void main() {") +
                                               shading::outline_fragment + "pixel = result; }");
    Handle mesh_layout_{glGenVertexArrays, glDeleteVertexArrays};
    Handle no_layout_{glGenVertexArrays, glDeleteVertexArrays};
    Handle constants_{glGenBuffers, glDeleteBuffers};
    Handle instances_{glGenBuffers, glDeleteBuffers};
    Handle mask_{glGenTextures, glDeleteTextures};
    Handle mask_target_{glGenFramebuffers, glDeleteFramebuffers};
    std::pair<int, int> mask_size_;
    Handle front_z_{glGenTextures, glDeleteTextures};
    Handle front_depth_{glGenTextures, glDeleteTextures};
    Handle front_target_{glGenFramebuffers, glDeleteFramebuffers};
    std::pair<int, int> front_size_;
    GpuCache<Geometry, Buffers> geometries_;
    GpuCache<io::Image, Handle> textures_;
};

Renderer::Renderer() : state_(std::make_unique<State>()) {}
Renderer::~Renderer() = default;

void Renderer::draw(const Frame& frame) { state_->draw(frame); }

} // namespace pickray::viewer::gl
