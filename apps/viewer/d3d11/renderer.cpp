#include "d3d11/renderer.hpp"

#include "core/geometry.hpp"

#include <algorithm>
#include <cstring>
#include <limits>

namespace pickray::viewer::d3d11 {
namespace {

template <class T> ComPtr<ID3D11Buffer> make_buffer(const Device& gpu, const std::vector<T>& items, UINT bind) {
    if (items.empty()) return {};
    const std::size_t bytes = items.size() * sizeof(T);
    if (bytes > std::numeric_limits<UINT>::max()) check(E_OUTOFMEMORY, "hold a mesh of over 4 GB");
    const D3D11_BUFFER_DESC desc{static_cast<UINT>(bytes), D3D11_USAGE_DEFAULT, bind};
    const D3D11_SUBRESOURCE_DATA data{items.data()};
    ComPtr<ID3D11Buffer> buffer;
    check(gpu.device->CreateBuffer(&desc, &data, &buffer), "create a buffer");
    return buffer;
}

ComPtr<ID3D11ShaderResourceView> make_texture(const Device& gpu, const io::Image& whole) {
    const bool level_11 = gpu.device->GetFeatureLevel() >= D3D_FEATURE_LEVEL_11_0;
    const io::Image image = shrink_to_fit(whole, level_11 ? D3D11_REQ_TEXTURE2D_U_OR_V_DIMENSION : 8192);
    D3D11_TEXTURE2D_DESC desc{image.width, image.height, 0, 1, DXGI_FORMAT_R8G8B8A8_UNORM_SRGB, {1, 0}};
    desc.BindFlags = D3D11_BIND_SHADER_RESOURCE | D3D11_BIND_RENDER_TARGET;
    desc.MiscFlags = D3D11_RESOURCE_MISC_GENERATE_MIPS;
    ComPtr<ID3D11Texture2D> texture;
    ComPtr<ID3D11ShaderResourceView> view;
    check(gpu.device->CreateTexture2D(&desc, nullptr, &texture), "create a texture");
    check(gpu.device->CreateShaderResourceView(texture.Get(), nullptr, &view), "sample a texture");
    gpu.context->UpdateSubresource(texture.Get(), 0, nullptr, image.rgba.data(), 4 * image.width, 0);
    gpu.context->GenerateMips(view.Get());
    return view;
}

ComPtr<ID3D11RasterizerState> make_culling(const Device& gpu, D3D11_CULL_MODE mode) {
    D3D11_RASTERIZER_DESC desc{D3D11_FILL_SOLID, mode};
    desc.FrontCounterClockwise = TRUE;
    desc.DepthClipEnable = TRUE;
    desc.MultisampleEnable = TRUE;
    ComPtr<ID3D11RasterizerState> state;
    check(gpu.device->CreateRasterizerState(&desc, &state), "create a rasteriser state");
    return state;
}

ComPtr<ID3D11BlendState> make_blend(const Device& gpu, D3D11_BLEND source, D3D11_BLEND target) {
    D3D11_BLEND_DESC desc{};
    desc.RenderTarget[0] = {TRUE,
                            source,
                            target,
                            D3D11_BLEND_OP_ADD,
                            D3D11_BLEND_ZERO,
                            D3D11_BLEND_ONE,
                            D3D11_BLEND_OP_ADD,
                            D3D11_COLOR_WRITE_ENABLE_ALL};
    ComPtr<ID3D11BlendState> state;
    check(gpu.device->CreateBlendState(&desc, &state), "create a blend state");
    return state;
}

ComPtr<ID3D11DepthStencilState> make_depth_test(const Device& gpu, DepthTest test) {
    const D3D11_DEPTH_STENCIL_DESC desc{test != DepthTest::none,
                                        writes(test) ? D3D11_DEPTH_WRITE_MASK_ALL : D3D11_DEPTH_WRITE_MASK_ZERO,
                                        test == DepthTest::always_written  ? D3D11_COMPARISON_ALWAYS
                                        : test == DepthTest::or_equal_only ? D3D11_COMPARISON_LESS_EQUAL
                                                                           : D3D11_COMPARISON_LESS};
    ComPtr<ID3D11DepthStencilState> state;
    check(gpu.device->CreateDepthStencilState(&desc, &state), "create a depth state");
    return state;
}

ComPtr<ID3D11SamplerState> make_sampler(const Device& gpu, const Sampler& sampler, D3D11_FILTER filter,
                                        float max_level) {
    const auto address = [](Wrap wrap) {
        return wrap == Wrap::repeat  ? D3D11_TEXTURE_ADDRESS_WRAP
               : wrap == Wrap::clamp ? D3D11_TEXTURE_ADDRESS_CLAMP
                                     : D3D11_TEXTURE_ADDRESS_MIRROR;
    };
    D3D11_SAMPLER_DESC desc{filter, address(sampler.wrap_u), address(sampler.wrap_v), D3D11_TEXTURE_ADDRESS_CLAMP};
    desc.ComparisonFunc = D3D11_COMPARISON_NEVER;
    desc.MaxLOD = max_level;
    ComPtr<ID3D11SamplerState> state;
    check(gpu.device->CreateSamplerState(&desc, &state), "create a sampler");
    return state;
}

D3D11_PRIMITIVE_TOPOLOGY primitive_topology(Topology topology) {
    return topology == Topology::triangles ? D3D11_PRIMITIVE_TOPOLOGY_TRIANGLELIST
           : topology == Topology::lines   ? D3D11_PRIMITIVE_TOPOLOGY_LINELIST
                                           : D3D11_PRIMITIVE_TOPOLOGY_POINTLIST;
}

IdBuffer read_back(const Device& gpu, const Texture& drawn) {
    const Texture copy(gpu, {drawn.desc.width, drawn.desc.height, drawn.desc.format});
    gpu.context->CopyResource(copy.texture.Get(), drawn.texture.Get());
    D3D11_MAPPED_SUBRESOURCE mapped{};
    check(gpu.context->Map(copy.texture.Get(), 0, D3D11_MAP_READ, 0, &mapped), "read the id buffer");
    const auto width = static_cast<std::size_t>(drawn.desc.width);
    const auto height = static_cast<std::size_t>(drawn.desc.height);
    IdBuffer ids{std::vector<IdBuffer::Pixel>(width * height)};
    for (std::size_t row = 0; row < height; ++row) {
        std::memcpy(&ids.pixels[row * width], static_cast<const char*>(mapped.pData) + row * mapped.RowPitch,
                    width * sizeof(IdBuffer::Pixel));
    }
    gpu.context->Unmap(copy.texture.Get(), 0);
    return ids;
}

DXGI_FORMAT dxgi_format(Format format) {
    constexpr std::array formats{DXGI_FORMAT_R8G8B8A8_UNORM, DXGI_FORMAT_R32_FLOAT, DXGI_FORMAT_R32G32_FLOAT,
                                 DXGI_FORMAT_R32G32B32A32_FLOAT};
    return formats[static_cast<std::size_t>(format)];
}

void set_viewport(ID3D11DeviceContext& context, int width, int height) {
    const D3D11_VIEWPORT viewport{0, 0, static_cast<float>(width), static_cast<float>(height), 0, 1};
    context.RSSetViewports(1, &viewport);
}

constexpr Float4 nothing{};
constexpr UINT all_samples = ~0U;

} // namespace

Renderer::Renderer(const Device& gpu)
    : gpu_(gpu), shaders_(gpu), constants_(make_buffer(gpu, std::vector<Constants>(1), D3D11_BIND_CONSTANT_BUFFER)),
      scenery_(make_buffer(gpu, std::vector<Scenery>(1), D3D11_BIND_CONSTANT_BUFFER)),
      culling_{{Cull::none, make_culling(gpu, D3D11_CULL_NONE)},
               {Cull::back, make_culling(gpu, D3D11_CULL_BACK)},
               {Cull::front, make_culling(gpu, D3D11_CULL_FRONT)}},
      blends_{{Blend::replace, nullptr},
              {Blend::over, make_blend(gpu, D3D11_BLEND_SRC_ALPHA, D3D11_BLEND_INV_SRC_ALPHA)},
              {Blend::keep, make_blend(gpu, D3D11_BLEND_ZERO, D3D11_BLEND_ONE)}},
      smooth_(
          make_sampler(gpu, {Sampling::linear, Wrap::clamp, Wrap::clamp}, D3D11_FILTER_MIN_MAG_LINEAR_MIP_POINT, 0)) {
    for (std::size_t i = 0; i < depth_test_count; ++i)
        depth_tests_[i] = make_depth_test(gpu, static_cast<DepthTest>(i));
}

void Renderer::draw(const Frame& frame, ID3D11RenderTargetView* target, ID3D11DepthStencilView* depth) {
    ID3D11DeviceContext& context = *gpu_.context.Get();
    begin(frame);
    for (const Pass& pass : planner_.plan(frame)) {
        if (pass.target == Target::window) {
            set_viewport(context, frame.width, frame.height);
            run(pass, frame, target, depth);
            continue;
        }
        const RenderTarget& own = target_for(pass.target, frame);
        const Texture& drawn = own.samples.texture ? own.samples : own.texture;
        set_viewport(context, own.desc.width, own.desc.height);
        run(pass, frame, drawn.target.Get(), own.depth.depth.Get());
        if (own.samples.texture) {
            context.ResolveSubresource(own.texture.texture.Get(), 0, drawn.texture.Get(), 0, drawn.desc.format);
        }
    }
}

IdBuffer Renderer::draw_ids(const Frame& frame) {
    ID3D11DeviceContext& context = *gpu_.context.Get();
    const Texture ids(gpu_, {frame.width, frame.height, DXGI_FORMAT_R32G32_UINT, D3D11_BIND_RENDER_TARGET});
    const Texture depth(gpu_, {frame.width, frame.height, DXGI_FORMAT_D32_FLOAT, D3D11_BIND_DEPTH_STENCIL});
    begin(frame);
    context.ClearRenderTargetView(ids.target.Get(), nothing.data());
    context.ClearDepthStencilView(depth.depth.Get(), D3D11_CLEAR_DEPTH, 1, 0);
    context.OMSetRenderTargets(1, ids.target.GetAddressOf(), depth.depth.Get());
    set_viewport(context, frame.width, frame.height);
    // Of equal depths the first stays, and a blended surface lies over all before it.
    std::for_each(frame.front.rbegin(), frame.front.rend(), [this](const Batch& batch) { draw_ids_of(batch); });
    for (const Batch& batch : frame.batches) draw_ids_of(batch);
    return read_back(gpu_, ids);
}

void Renderer::draw_ids_of(const Batch& batch) {
    const Geometry& geometry = *batch.geometry;
    if (geometry.sprites || geometry.drawn_as != Topology::triangles) return;
    // Wine's compiler has no SV_PrimitiveID. Without indices, a vertex's number gives its triangle's.
    std::vector<Vertex> corners;
    corners.reserve(geometry.indices.size());
    for (const std::uint32_t index : geometry.indices) corners.push_back(geometry.vertices[index]);
    use(shaders_.ids, batch, batch.cull);
    bind(batch, make_buffer(gpu_, corners, D3D11_BIND_VERTEX_BUFFER).Get());
    gpu_.context->DrawInstanced(static_cast<UINT>(corners.size()), batch.count, 0, 0);
}

void Renderer::begin(const Frame& frame) {
    ID3D11DeviceContext& context = *gpu_.context.Get();
    geometries_.sweep();
    textures_.sweep();
    instances_ = make_buffer(gpu_, frame.instances, D3D11_BIND_VERTEX_BUFFER);
    context.ClearState();
    context.UpdateSubresource(scenery_.Get(), 0, nullptr, &frame.scenery, 0, 0);
    const std::array buffers{constants_.Get(), scenery_.Get()};
    context.VSSetConstantBuffers(0, 2, buffers.data());
    context.PSSetConstantBuffers(0, 2, buffers.data());
    context.PSSetSamplers(2, 1, smooth_.GetAddressOf());
}

const Renderer::RenderTarget& Renderer::target_for(Target target, const Frame& frame) {
    RenderTarget& held = targets_[static_cast<std::size_t>(target)];
    const TargetDesc desc = describe(target, frame);
    if (held.desc == desc) return held;
    const UINT samples = desc.multisampled ? gpu_.samples : 1;
    const DXGI_FORMAT format = dxgi_format(desc.format);
    held = {desc, {gpu_, {desc.width, desc.height, format, D3D11_BIND_RENDER_TARGET | D3D11_BIND_SHADER_RESOURCE}}};
    if (samples > 1) held.samples = {gpu_, {desc.width, desc.height, format, D3D11_BIND_RENDER_TARGET, samples}};
    if (desc.depth)
        held.depth = {gpu_, {desc.width, desc.height, DXGI_FORMAT_D32_FLOAT, D3D11_BIND_DEPTH_STENCIL, samples}};
    return held;
}

void Renderer::run(const Pass& pass, const Frame& frame, ID3D11RenderTargetView* color, ID3D11DepthStencilView* depth) {
    ID3D11DeviceContext& context = *gpu_.context.Get();
    std::array<ID3D11ShaderResourceView*, target_count> views{};
    for (std::size_t i = 0; i < target_count; ++i) {
        if (static_cast<Target>(i) != pass.target) views[i] = targets_[i].texture.resource.Get();
    }
    // No texture may be bound for reading and for drawing at once.
    context.OMSetRenderTargets(0, nullptr, nullptr);
    context.PSSetShaderResources(0, static_cast<UINT>(views.size()), views.data());
    context.OMSetRenderTargets(1, &color, depth);
    if (pass.clear) context.ClearRenderTargetView(color, pass.clear->data());
    if (pass.clear && depth) context.ClearDepthStencilView(depth, D3D11_CLEAR_DEPTH, 1, 0);
    for (const Draw& call : pass.draws) draw_call(call, frame);
}

void Renderer::use(const Shaders::Pair& program, const Batch& batch, Cull cull) {
    ID3D11DeviceContext& context = *gpu_.context.Get();
    context.IASetInputLayout(batch.geometry ? shaders_.mesh_layout.Get() : nullptr);
    context.VSSetShader(program.vertex.Get(), nullptr, 0);
    context.PSSetShader(program.pixel.Get(), nullptr, 0);
    context.UpdateSubresource(constants_.Get(), 0, nullptr, &batch.constants, 0, 0);
    context.RSSetState(culling_[cull].Get());
}

void Renderer::draw_call(const Draw& call, const Frame& frame) {
    ID3D11DeviceContext& context = *gpu_.context.Get();
    const Batch& batch = *call.batch;
    // A shader that drops fragments gives all of a pixel's samples one depth. What a blended layer may coincide with
    // must do the same, or half of the samples would differ.
    const Program program = call.program == Program::solid && !frame.front.empty() ? Program::cut : call.program;
    use(shaders_.programs[static_cast<std::size_t>(program)], batch, call.cull);
    context.OMSetBlendState(blends_[call.blend].Get(), nullptr, all_samples);
    context.OMSetDepthStencilState(depth_tests_[static_cast<std::size_t>(call.depth)].Get(), 0);
    if (!batch.geometry) {
        context.IASetPrimitiveTopology(D3D11_PRIMITIVE_TOPOLOGY_TRIANGLESTRIP);
        context.Draw(4, 0);
        return;
    }
    const Buffers& buffers = geometries_.get(batch.geometry, [&](const Geometry& geometry) {
        return Buffers{make_buffer(gpu_, geometry.vertices, D3D11_BIND_VERTEX_BUFFER),
                       make_buffer(gpu_, geometry.indices, D3D11_BIND_INDEX_BUFFER)};
    });
    bind(batch, buffers.vertices.Get());
    context.IASetIndexBuffer(buffers.indices.Get(), DXGI_FORMAT_R32_UINT, 0);
    context.DrawIndexedInstanced(static_cast<UINT>(batch.geometry->indices.size()), batch.count, 0, 0, 0);
}

void Renderer::bind(const Batch& batch, ID3D11Buffer* vertices) {
    ID3D11DeviceContext& context = *gpu_.context.Get();
    const std::array buffers{vertices, instances_.Get()};
    const std::array<UINT, 2> strides{sizeof(Vertex), sizeof(Instance)};
    const std::array<UINT, 2> offsets{0, batch.first * strides[1]};
    context.IASetVertexBuffers(0, 2, buffers.data(), strides.data(), offsets.data());
    context.IASetPrimitiveTopology(primitive_topology(batch.geometry->drawn_as));
    if (!batch.texture) return;
    const auto& view = textures_.get(batch.texture, [&](const io::Image& image) { return make_texture(gpu_, image); });
    context.PSSetShaderResources(0, 1, view.GetAddressOf());
    bind_samplers(batch.sampler);
}

void Renderer::bind_samplers(const Sampler& sampler) {
    auto& [top_level, filtered] = samplers_[{sampler.sampling, sampler.wrap_u, sampler.wrap_v}];
    if (!top_level) {
        const bool linear = sampler.sampling == Sampling::linear;
        top_level = make_sampler(gpu_, sampler,
                                 linear ? D3D11_FILTER_MIN_MAG_LINEAR_MIP_POINT : D3D11_FILTER_MIN_MAG_MIP_POINT, 0);
        filtered = make_sampler(gpu_, sampler,
                                linear ? D3D11_FILTER_MIN_MAG_MIP_LINEAR : D3D11_FILTER_MIN_LINEAR_MAG_POINT_MIP_LINEAR,
                                D3D11_FLOAT32_MAX);
    }
    const std::array states{top_level.Get(), filtered.Get()};
    gpu_.context->PSSetSamplers(0, 2, states.data());
}

} // namespace pickray::viewer::d3d11
