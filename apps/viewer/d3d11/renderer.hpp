#pragma once

#include "core/frame.hpp"
#include "core/gpu_cache.hpp"
#include "d3d11/device.hpp"
#include "d3d11/shaders.hpp"

#include <map>
#include <tuple>

namespace pickray::viewer::d3d11 {

/// What is drawn at the centre of each pixel, row by row from the top.
struct IdBuffer {
    struct Pixel {
        std::uint32_t id = 0; ///< `Instance::id`; 0 where nothing is drawn.
        std::uint32_t triangle = 0;
    };

    std::vector<Pixel> pixels;
};

/// Draws frames with Direct3D 11. Every call throws `std::runtime_error` if the device refuses something.
class Renderer {
public:
    explicit Renderer(const Device& gpu);

    /// Leaves `target` bound, for the panel to be drawn over the frame.
    void draw(const Frame& frame, ID3D11RenderTargetView* target, ID3D11DepthStencilView* depth);

    /// Draws the frame's surfaces as `draw` does, but writes their ids.
    IdBuffer draw_ids(const Frame& frame);

private:
    struct Buffers {
        ComPtr<ID3D11Buffer> vertices;
        ComPtr<ID3D11Buffer> indices;
    };

    void begin(const Frame& frame);
    void draw_in_order(const Frame& frame, const std::vector<Batch>& batches);
    void find_front_layer(const Frame& frame);
    void draw_layers(const Frame& frame);
    void draw_ids_of(const Batch& batch);
    void draw_marks(const Frame& frame);
    void draw_outline(ID3D11RenderTargetView* target);
    void draw_batch(const Batch& batch);
    void bind(const Batch& batch, ID3D11Buffer* vertices);
    void bind_samplers(const Sampler& sampler);

    Device gpu_;
    Shaders shaders_;
    ComPtr<ID3D11Buffer> constants_;
    ComPtr<ID3D11Buffer> instances_;
    std::map<Cull, ComPtr<ID3D11RasterizerState>> culling_;
    ComPtr<ID3D11BlendState> blend_over_;
    ComPtr<ID3D11BlendState> blend_greatest_;
    ComPtr<ID3D11DepthStencilState> depth_read_only_;
    ComPtr<ID3D11DepthStencilState> depth_or_equal_; ///< Read-only too.
    std::map<std::tuple<Sampling, Wrap, Wrap>, std::array<ComPtr<ID3D11SamplerState>, 2>> samplers_;
    Texture mask_;
    Texture front_z_;
    Texture front_depth_;
    GpuCache<Geometry, Buffers> geometries_;
    GpuCache<io::Image, ComPtr<ID3D11ShaderResourceView>> textures_;
};

} // namespace pickray::viewer::d3d11
