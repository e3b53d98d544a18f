#include "gl/renderer.hpp"

#include "core/geometry.hpp"
#include "core/gpu_cache.hpp"
#include "core/passes.hpp"

#include <GLFW/glfw3.h>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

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

struct RenderTarget {
    explicit RenderTarget(const TargetDesc& description);

    TargetDesc desc;
    Handle texture{glGenTextures, glDeleteTextures};
    Handle resolved{glGenFramebuffers, glDeleteFramebuffers}; ///< Of `texture`; drawn to unless `desc.multisampled`.
    Handle sampled{glGenFramebuffers, glDeleteFramebuffers};
    Handle samples{glGenRenderbuffers, glDeleteRenderbuffers};
    Handle depth{glGenRenderbuffers, glDeleteRenderbuffers};
};

namespace {

std::string prologue() {
    std::string code = R"(#version 330 core
#define float2 vec2
#define float3 vec3
#define float4 vec4
#define MATRIX mat4
#define mul(m, v) ((m) * (v))
#define lerp mix
#define saturate(x) clamp(x, 0.0, 1.0)
#define TOP_LEVEL textureLod(image, texcoord, 0.0)
#define FILTERED texture(image, texcoord)
#define FETCH(map, p) texelFetch(map, ivec2(p), 0)
#define SMOOTH(map, uv) textureLod(map, uv, 0.0)
#define PIXEL gl_FragCoord.xy
#define FLIP 1.0
)";
    for (const char* name : shading::textures) code += std::string("uniform sampler2D ") + name + ";\n";
    return code + "layout(std140, row_major) uniform Constants {" + shading::constants +
           "};\nlayout(std140) uniform Scenery {" + shading::scenery + "};\n";
}

const std::string varying = "Varying { vec3 at; vec3 facing; vec2 texcoord; vec4 color; vec4 tint; }";

std::string vertex_shader(shading::Stage stage) {
    const std::string body =
        shading::vertex_body(stage) + "gl_Position = vec4(projected.xy, 2.0 * projected.z - projected.w, projected.w);";
    if (stage == shading::Stage::screen) {
        return "void main() { vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);" + body + "}";
    }
    return R"(
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 texcoord;
layout(location = 3) in vec4 color;
layout(location = 4) in vec4 row0;
layout(location = 5) in vec4 row1;
layout(location = 6) in vec4 row2;
layout(location = 7) in vec4 tint;
invariant gl_Position;
out )" + varying +
           " next; void main() {" + body +
           "next.at = at; next.facing = facing; next.texcoord = texcoord; next.color = color; next.tint = tint; }";
}

std::string fragment_shader(const shading::Source& source) {
    return (source.stage == shading::Stage::screen ? "" : "in " + varying + ";") + "out vec4 pixel; void main() {" +
           source.fragment + (source.drops ? "if (kept < 0.0) discard;" : "") + "pixel = result; }";
}

Handle make_program(const shading::Source& source) {
    Handle program(glCreateProgram(), [](GLsizei, const GLuint* name) { glDeleteProgram(*name); });
    std::array<char, 2048> log{};
    GLint ok = GL_FALSE;
    for (const GLenum stage : {GLenum{GL_VERTEX_SHADER}, GLenum{GL_FRAGMENT_SHADER}}) {
        const Handle shader(glCreateShader(stage), [](GLsizei, const GLuint* name) { glDeleteShader(*name); });
        const std::string code =
            prologue() + (stage == GL_VERTEX_SHADER ? vertex_shader(source.stage) : fragment_shader(source));
        const char* characters = code.c_str();
        glShaderSource(shader, 1, &characters, nullptr);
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

    glUseProgram(program);
    GLint slot = 0;
    for (const char* name : shading::textures) glUniform1i(glGetUniformLocation(program, name), slot++);
    const GLuint scenery = glGetUniformBlockIndex(program, "Scenery");
    if (scenery != GL_INVALID_INDEX) glUniformBlockBinding(program, scenery, 1);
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

GLenum internal_format(Format format) {
    constexpr std::array<GLenum, 4> formats{GL_RGBA8, GL_R32F, GL_RG32F, GL_RGBA32F};
    return formats[static_cast<std::size_t>(format)];
}

void attach(GLuint buffer, const TargetDesc& desc, GLenum attachment, GLenum format) {
    glBindRenderbuffer(GL_RENDERBUFFER, buffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, desc.multisampled ? 4 : 0, format, desc.width, desc.height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);
}

void set_attribute(GLuint location, GLint floats, GLsizei stride, std::size_t offset) {
    // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes an offset into a buffer as a pointer.
    glVertexAttribPointer(location, floats, GL_FLOAT, GL_FALSE, stride, reinterpret_cast<const void*>(offset));
}

void enable(GLenum capability, bool on) { (on ? glEnable : glDisable)(capability); }

} // namespace

RenderTarget::RenderTarget(const TargetDesc& description) : desc(description) {
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, static_cast<GLint>(internal_format(desc.format)), desc.width, desc.height, 0,
                 GL_RGBA, GL_FLOAT, nullptr);
    set_sampling({Sampling::linear, Wrap::clamp, Wrap::clamp}, GL_LINEAR);
    glBindFramebuffer(GL_FRAMEBUFFER, resolved);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    if (desc.multisampled) {
        glBindFramebuffer(GL_FRAMEBUFFER, sampled);
        attach(samples, desc, GL_COLOR_ATTACHMENT0, internal_format(desc.format));
    }
    if (desc.depth) attach(depth, desc, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT32F);
}

class Renderer::State {
public:
    State() {
        for (std::size_t i = 0; i < program_count; ++i) {
            programs_.push_back(make_program(shading::source_of(static_cast<Program>(i))));
        }
        glBindVertexArray(mesh_layout_);
        for (GLuint location = 0; location < 8; ++location) {
            glEnableVertexAttribArray(location);
            glVertexAttribDivisor(location, location / 4);
        }
    }

    void draw(const Frame& frame) {
        geometries_.sweep();
        textures_.sweep();
        glBindBufferBase(GL_UNIFORM_BUFFER, 0, constants_);
        glBindBufferBase(GL_UNIFORM_BUFFER, 1, scenery_);
        fill(GL_UNIFORM_BUFFER, scenery_, &frame.scenery, 1, GL_STREAM_DRAW);
        fill(GL_ARRAY_BUFFER, instances_, frame.instances.data(), frame.instances.size(), GL_STREAM_DRAW);
        for (const Pass& pass : planner_.plan(frame)) run(pass, frame);
    }

private:
    void run(const Pass& pass, const Frame& frame) {
        const auto slot = static_cast<std::size_t>(pass.target);
        std::optional<RenderTarget>& target = targets_[slot];
        if (pass.target == Target::window) {
            glBindFramebuffer(GL_FRAMEBUFFER, 0);
            glViewport(0, 0, frame.width, frame.height);
        } else {
            const TargetDesc desc = describe(pass.target, frame);
            if (!target || target->desc != desc) target.emplace(desc);
            glBindFramebuffer(GL_FRAMEBUFFER, desc.multisampled ? target->sampled : target->resolved);
            glViewport(0, 0, desc.width, desc.height);
        }
        for (std::size_t i = target_count; i-- > 0;) {
            const std::optional<RenderTarget>& other = targets_[i];
            glActiveTexture(GL_TEXTURE0 + static_cast<GLenum>(i));
            glBindTexture(GL_TEXTURE_2D, other && i != slot ? GLuint{other->texture} : 0);
        }
        if (pass.clear) {
            glDepthMask(GL_TRUE);
            glClearBufferfv(GL_COLOR, 0, pass.clear->data());
            glClear(GL_DEPTH_BUFFER_BIT);
        }
        for (const Draw& call : pass.draws) draw(call);
        if (!target || !target->desc.multisampled) return;
        const TargetDesc& desc = target->desc;
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, target->resolved);
        glBlitFramebuffer(0, 0, desc.width, desc.height, 0, 0, desc.width, desc.height, GL_COLOR_BUFFER_BIT,
                          GL_NEAREST);
    }

    void set_state(const Draw& call) const {
        glUseProgram(programs_[static_cast<std::size_t>(call.program)]);
        enable(GL_BLEND, call.blend != Blend::replace);
        const bool over = call.blend == Blend::over;
        glBlendFuncSeparate(over ? GL_SRC_ALPHA : GL_ZERO, over ? GL_ONE_MINUS_SRC_ALPHA : GL_ONE, GL_ZERO, GL_ONE);
        enable(GL_DEPTH_TEST, call.depth != DepthTest::none);
        glDepthMask(writes(call.depth) ? GL_TRUE : GL_FALSE);
        glDepthFunc(call.depth == DepthTest::always_written  ? GL_ALWAYS
                    : call.depth == DepthTest::or_equal_only ? GL_LEQUAL
                                                             : GL_LESS);
        enable(GL_CULL_FACE, call.cull != Cull::none);
        glCullFace(call.cull == Cull::front ? GL_FRONT : GL_BACK);
    }

    void draw(const Draw& call) {
        const Batch& batch = *call.batch;
        set_state(call);
        fill(GL_UNIFORM_BUFFER, constants_, &batch.constants, 1, GL_STREAM_DRAW);
        glBindVertexArray(batch.geometry ? mesh_layout_ : no_layout_);
        if (!batch.geometry) return glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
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

    std::vector<Handle> programs_;
    Handle mesh_layout_{glGenVertexArrays, glDeleteVertexArrays};
    Handle no_layout_{glGenVertexArrays, glDeleteVertexArrays};
    Handle constants_{glGenBuffers, glDeleteBuffers};
    Handle instances_{glGenBuffers, glDeleteBuffers};
    Handle scenery_{glGenBuffers, glDeleteBuffers};
    std::array<std::optional<RenderTarget>, target_count> targets_;
    PassPlanner planner_;
    GpuCache<Geometry, Buffers> geometries_;
    GpuCache<io::Image, Handle> textures_;
};

Renderer::Renderer() : state_(std::make_unique<State>()) {}
Renderer::~Renderer() = default;

void Renderer::draw(const Frame& frame) { state_->draw(frame); }

} // namespace pickray::viewer::gl
