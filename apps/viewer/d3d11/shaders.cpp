#include "d3d11/shaders.hpp"

#include "core/frame.hpp"
#include "core/shading.hpp"

#include <d3dcompiler.h>

#include <cstddef>
#include <stdexcept>
#include <string>

namespace pickray::viewer::d3d11 {
namespace {

std::string prologue() {
    return std::string(R"(
#define MATRIX row_major float4x4
#define TOP_LEVEL image.Sample(top_level, texcoord)
#define FILTERED image.Sample(filtered, texcoord)
#define MASK(where) image.Sample(top_level, where)
#define FRONT_Z front_z.Load(int3(given.projected.x, given.projected.y, 0)).r
Texture2D image : register(t0);
Texture2D front_z : register(t1);
SamplerState top_level : register(s0);
SamplerState filtered : register(s1);
struct Varying {
    float4 projected : SV_Position;
    float3 at : AT;
    float3 facing : FACING;
    float2 texcoord : TEXCOORD;
    float4 color : COLOR;
    float4 tint : TINT;
    nointerpolation uint2 ids : IDS;
};
cbuffer Constants : register(b0) {)") +
           shading::constants + "};\n";
}

std::string mesh_vertex_shader() {
    return std::string(R"(
void main(float3 position : POSITION, float3 normal : NORMAL, float2 texcoord : TEXCOORD, float4 color : COLOR,
          float4 row0 : ROW0, float4 row1 : ROW1, float4 row2 : ROW2, float4 tint : TINT, uint id : ID,
          uint corner : SV_VertexID, out Varying next) {)") +
           shading::place_vertex + R"(
    next.projected = projected; next.at = at; next.facing = facing; next.texcoord = texcoord; next.color = color;
    next.tint = tint; next.ids = uint2(id, corner / 3);
})";
}

enum class Fragments { all_kept, some_dropped };

// Wine's compiler has no `discard`. The far depth fails a strict depth test, which does as well.
std::string mesh_pixel_shader(const std::string& result_type, const std::string& body, Fragments fragments) {
    const bool drops = fragments == Fragments::some_dropped;
    return "void main(Varying given, out " + result_type + " pixel : SV_Target" +
           (drops ? ", out float depth : SV_Depth" : "") + R"() {
    float3 at = given.at; float3 facing = given.facing; float2 texcoord = given.texcoord;
    float4 color = given.color; float4 tint = given.tint;)" +
           shading::keep_fragment + body +
           (drops ? "depth = given.projected.z; if (kept < 0.0) { depth = 1.0; }" : "") + "pixel = result; }";
}

constexpr const char* screen_vertex_shader = R"(
void main(uint corner : SV_VertexID, out float4 projected : SV_Position, out float2 texcoord : TEXCOORD) {
    uint row = corner / 2;
    float2 place = float2(corner - row * 2, row) * 2.0;
    texcoord = place;
    projected = float4(place.x * 2.0 - 1.0, 1.0 - place.y * 2.0, 0.0, 1.0);
})";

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
    const ComPtr<ID3DBlob> mesh_code = compile(mesh_vertex_shader(), "vs_4_0");
    mesh = vertex_shader(gpu, mesh_code);
    mesh_layout = input_layout(gpu, mesh_code);
    solid = pixel_shader(gpu, mesh_pixel_shader("float4", shading::shade_fragment, Fragments::all_kept));
    cut = pixel_shader(gpu, mesh_pixel_shader("float4", shading::shade_fragment, Fragments::some_dropped));
    depth = pixel_shader(gpu, mesh_pixel_shader("float4", shading::depth_fragment, Fragments::some_dropped));
    layer = pixel_shader(gpu, mesh_pixel_shader("float4", std::string(shading::shade_fragment) + shading::choose_layer,
                                                Fragments::some_dropped));
    mark = pixel_shader(gpu, mesh_pixel_shader("float4", shading::mark_fragment, Fragments::all_kept));
    ids = pixel_shader(gpu, mesh_pixel_shader("uint2", "uint2 result = given.ids;", Fragments::some_dropped));
    screen = vertex_shader(gpu, compile(screen_vertex_shader, "vs_4_0"));
    outline = pixel_shader(
        gpu, std::string("float4 main(float4 projected : SV_Position, float2 texcoord : TEXCOORD) : SV_Target {") +
                 shading::outline_fragment + "return result; }");
}

} // namespace pickray::viewer::d3d11
