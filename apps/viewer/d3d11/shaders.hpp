#pragma once

#include "d3d11/device.hpp"

namespace pickray::viewer::d3d11 {

/// The shared shader bodies, compiled as HLSL.
struct Shaders {
    explicit Shaders(const Device& gpu);

    ComPtr<ID3D11VertexShader> mesh;
    ComPtr<ID3D11InputLayout> mesh_layout; ///< `Vertex` in slot 0 and `Instance` in slot 1.
    ComPtr<ID3D11PixelShader> solid;
    ComPtr<ID3D11PixelShader> cut;   ///< Like `solid`, but drops absent fragments.
    ComPtr<ID3D11PixelShader> depth; ///< Writes z in view space.
    ComPtr<ID3D11PixelShader> layer; ///< Like `cut`, for one side of the front layer, whose z is the second texture.
    ComPtr<ID3D11PixelShader> mark;
    ComPtr<ID3D11PixelShader> ids; ///< Writes the instance's id and, in a draw without indices, the triangle.

    ComPtr<ID3D11VertexShader> screen; ///< Three vertices with no buffer cover the target.
    ComPtr<ID3D11PixelShader> outline;
};

} // namespace pickray::viewer::d3d11
