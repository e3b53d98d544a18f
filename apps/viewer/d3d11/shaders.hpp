#pragma once

#include "core/shading.hpp"
#include "d3d11/device.hpp"

#include <array>

namespace pickray::viewer::d3d11 {

/// The shared shader bodies, compiled as HLSL.
struct Shaders {
    explicit Shaders(const Device& gpu);

    struct Pair {
        ComPtr<ID3D11VertexShader> vertex;
        ComPtr<ID3D11PixelShader> pixel;
    };

    std::array<Pair, program_count> programs;
    Pair ids;                              ///< Writes the instance's id and, in a draw without indices, the triangle.
    ComPtr<ID3D11InputLayout> mesh_layout; ///< `Vertex` in slot 0 and `Instance` in slot 1.
};

} // namespace pickray::viewer::d3d11
