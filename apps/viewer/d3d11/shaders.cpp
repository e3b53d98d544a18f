#include "d3d11/shaders.hpp"

#include "core/frame.hpp"
#include "core/shading.hpp"

#include <d3dcompiler.h>

#include <cstddef>
#include <map>
#include <stdexcept>
#include <string>

namespace pickray::viewer::d3d11 {
namespace {

std::string prologue() {
    std::string code = R"(
#define MATRIX row_major float4x4
#define TOP_LEVEL image.Sample(top_level, texcoord)
#define FILTERED image.Sample(filtered, texcoord)
#define FETCH(map, p) map.Load(int3((p).x, (p).y, 0))
#define SMOOTH(map, uv) map.Sample(smooth, uv)
#define PIXEL fragment_place.xy
#define FLIP (-1.0)
SamplerState top_level : register(s0);
SamplerState filtered : register(s1);
SamplerState smooth : register(s2);
struct Varying {
    float4 projected : SV_Position;
    float3 at : AT;
    float3 facing : FACING;
    float2 texcoord : TEXCOORD;
    float4 color : COLOR;
    float4 tint : TINT;
    nointerpolation uint2 ids : IDS;
};
)";
    int slot = 0;
    for (const char* name : shading::textures) {
        code += std::string("Texture2D ") + name + " : register(t" + std::to_string(slot++) + ");\n";
    }
    return code + "cbuffer Constants : register(b0) {" + shading::constants + "};\ncbuffer Scenery : register(b1) {" +
           shading::scenery + "};\n";
}

std::string vertex_source(shading::Stage stage) {
    if (stage == shading::Stage::screen) {
        return R"(
void main(uint number : SV_VertexID, out float4 place : SV_Position) {
    uint row = number / 2;
    float2 corner = float2(number - row * 2, row);)" +
               shading::vertex_body(stage) + "place = projected; }";
    }
    return R"(
void main(float3 position : POSITION, float3 normal : NORMAL, float2 texcoord : TEXCOORD, float4 color : COLOR,
          float4 row0 : ROW0, float4 row1 : ROW1, float4 row2 : ROW2, float4 tint : TINT, uint id : ID,
          uint corner : SV_VertexID, out Varying next) {)" +
           shading::vertex_body(stage) + R"(
    next.projected = projected; next.at = at; next.facing = facing; next.texcoord = texcoord; next.color = color;
    next.tint = tint; next.ids = uint2(id, corner / 3);
})";
}

// Wine's compiler has no `discard`. The far depth fails a strict depth test, which does as well.
std::string pixel_source(const shading::Source& source, const std::string& result_type = "float4") {
    if (source.stage == shading::Stage::screen) {
        return "void main(float4 fragment_place : SV_Position, out float4 pixel : SV_Target) {" + source.fragment +
               "pixel = result; }";
    }
    return "void main(Varying given, out " + result_type + " pixel : SV_Target" +
           (source.drops ? ", out float depth : SV_Depth" : "") + R"() {
    float4 fragment_place = given.projected; float3 at = given.at; float3 facing = given.facing;
    float2 texcoord = given.texcoord; float4 color = given.color; float4 tint = given.tint;)" +
           source.fragment + (source.drops ? "depth = given.projected.z; if (kept < 0.0) { depth = 1.0; }" : "") +
           "pixel = result; }";
}

ComPtr<ID3DBlob> compile(const std::string& body, const char* profile) {
    const std::string source = prologue() + body;
    ComPtr<ID3DBlob> code;
    ComPtr<ID3DBlob> log;
    const HRESULT result =
        D3DCompile(source.data(), source.size(), "viewer", nullptr, nullptr, "main", profile, 0, 0, &code, &log);
    if (FAILED(result) && log) {
        throw std::runtime_error("Direct3D 11 cannot compile a shader: " +
                                 std::string(static_cast<const char*>(log->GetBufferPointer()), log->GetBufferSize()));
    }
    check(result, "compile a shader");
    return code;
}

ComPtr<ID3D11VertexShader> vertex_shader(const Device& gpu, const ComPtr<ID3DBlob>& code) {
    ComPtr<ID3D11VertexShader> shader;
    check(gpu.device->CreateVertexShader(code->GetBufferPointer(), code->GetBufferSize(), nullptr, &shader),
          "create a vertex shader");
    return shader;
}

ComPtr<ID3D11PixelShader> pixel_shader(const Device& gpu, const std::string& body) {
    const ComPtr<ID3DBlob> code = compile(body, "ps_4_0");
    ComPtr<ID3D11PixelShader> shader;
    check(gpu.device->CreatePixelShader(code->GetBufferPointer(), code->GetBufferSize(), nullptr, &shader),
          "create a pixel shader");
    return shader;
}

ComPtr<ID3D11InputLayout> input_layout(const Device& gpu, const ComPtr<ID3DBlob>& code) {
    constexpr auto vertex = D3D11_INPUT_PER_VERTEX_DATA;
    constexpr auto instance = D3D11_INPUT_PER_INSTANCE_DATA;
    constexpr auto four = DXGI_FORMAT_R32G32B32A32_FLOAT;
    const std::array<D3D11_INPUT_ELEMENT_DESC, 9> elements{{
        {"POSITION", 0, DXGI_FORMAT_R32G32B32_FLOAT, 0, offsetof(Vertex, position), vertex, 0},
        {"NORMAL", 0, DXGI_FORMAT_R32G32B32_FLOAT, 0, offsetof(Vertex, normal), vertex, 0},
        {"TEXCOORD", 0, DXGI_FORMAT_R32G32_FLOAT, 0, offsetof(Vertex, texcoord), vertex, 0},
        {"COLOR", 0, four, 0, offsetof(Vertex, color), vertex, 0},
        {"ROW", 0, four, 1, 0, instance, 1},
        {"ROW", 1, four, 1, sizeof(Float4), instance, 1},
        {"ROW", 2, four, 1, 2 * sizeof(Float4), instance, 1},
        {"TINT", 0, four, 1, offsetof(Instance, tint), instance, 1},
        {"ID", 0, DXGI_FORMAT_R32_UINT, 1, offsetof(Instance, id), instance, 1},
    }};
    ComPtr<ID3D11InputLayout> layout;
    check(gpu.device->CreateInputLayout(elements.data(), static_cast<UINT>(elements.size()), code->GetBufferPointer(),
                                        code->GetBufferSize(), &layout),
          "create an input layout");
    return layout;
}

} // namespace

Shaders::Shaders(const Device& gpu) {
    std::map<shading::Stage, ComPtr<ID3D11VertexShader>> stages;
    for (const shading::Stage stage : {shading::Stage::mesh, shading::Stage::overhead, shading::Stage::screen}) {
        const ComPtr<ID3DBlob> code = compile(vertex_source(stage), "vs_4_0");
        stages[stage] = vertex_shader(gpu, code);
        if (stage == shading::Stage::mesh) mesh_layout = input_layout(gpu, code);
    }
    for (std::size_t i = 0; i < program_count; ++i) {
        const shading::Source source = shading::source_of(static_cast<Program>(i));
        programs[i] = {stages[source.stage], pixel_shader(gpu, pixel_source(source))};
    }
    const shading::Source id{shading::Stage::mesh, shading::keep_fragment + std::string("uint2 result = given.ids;"),
                             true};
    ids = {stages[id.stage], pixel_shader(gpu, pixel_source(id, "uint2"))};
}

} // namespace pickray::viewer::d3d11
