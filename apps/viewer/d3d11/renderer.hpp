#pragma once

#include "core/frame.hpp"
#include "core/gpu_cache.hpp"
#include "core/passes.hpp"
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

    struct RenderTarget {
        TargetDesc desc;
        Texture texture;
        Texture samples; ///< Drawn to in place of `texture`, if there is one.
        Texture depth;
    };

    void begin(const Frame& frame);
    const RenderTarget& target_for(Target target, const Frame& frame);
    void run(const Pass& pass, const Frame& frame, ID3D11RenderTargetView* color, ID3D11DepthStencilView* depth);
    void draw_call(const Draw& call, const Frame& frame);
    void draw_ids_of(const Batch& batch);
    void use(const Shaders::Pair& program, const Batch& batch, Cull cull);
    void bind(const Batch& batch, ID3D11Buffer* vertices);
    void bind_samplers(const Sampler& sampler);

    Device gpu_;
    Shaders shaders_;
    ComPtr<ID3D11Buffer> constants_;
    ComPtr<ID3D11Buffer> scenery_;
    ComPtr<ID3D11Buffer> instances_;
    std::map<Cull, ComPtr<ID3D11RasterizerState>> culling_;
    std::map<Blend, ComPtr<ID3D11BlendState>> blends_;
    std::array<ComPtr<ID3D11DepthStencilState>, depth_test_count> depth_tests_;
    ComPtr<ID3D11SamplerState> smooth_;
    std::map<std::tuple<Sampling, Wrap, Wrap>, std::array<ComPtr<ID3D11SamplerState>, 2>> samplers_;
    std::array<RenderTarget, target_count> targets_;
    PassPlanner planner_;
    GpuCache<Geometry, Buffers> geometries_;
    GpuCache<io::Image, ComPtr<ID3D11ShaderResourceView>> textures_;
};

} // namespace pickray::viewer::d3d11
