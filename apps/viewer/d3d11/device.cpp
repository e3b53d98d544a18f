#include "d3d11/device.hpp"

#include <array>
#include <cstdio>
#include <stdexcept>
#include <string>

namespace pickray::viewer::d3d11 {

void check(HRESULT result, const char* what) {
    if (SUCCEEDED(result)) return;
    std::array<char, 16> code{};
    std::snprintf(code.data(), code.size(), "0x%08lX", static_cast<unsigned long>(result));
    const std::string message = std::string("Direct3D 11 cannot ") + what + " (error " + code.data() + ")";
    if (result == DXGI_ERROR_DEVICE_REMOVED || result == DXGI_ERROR_DEVICE_RESET || result == DXGI_ERROR_DEVICE_HUNG) {
        throw DeviceLost(message);
    }
    throw std::runtime_error(message);
}

Device::Device() {
    const std::array levels{D3D_FEATURE_LEVEL_11_0, D3D_FEATURE_LEVEL_10_1, D3D_FEATURE_LEVEL_10_0};
    const auto create = [&](D3D_DRIVER_TYPE driver) {
        return D3D11CreateDevice(nullptr, driver, nullptr, 0, levels.data(), static_cast<UINT>(levels.size()),
                                 D3D11_SDK_VERSION, &device, nullptr, &context);
    };
    if (FAILED(create(D3D_DRIVER_TYPE_HARDWARE))) check(create(D3D_DRIVER_TYPE_WARP), "create a device");
    UINT qualities = 0;
    device->CheckMultisampleQualityLevels(DXGI_FORMAT_R8G8B8A8_UNORM, 4, &qualities);
    if (qualities > 0) samples = 4;
}

void Device::finish() const {
    const D3D11_QUERY_DESC desc{D3D11_QUERY_EVENT, 0};
    ComPtr<ID3D11Query> fence;
    check(device->CreateQuery(&desc, &fence), "create a query");
    context->End(fence.Get());
    while (context->GetData(fence.Get(), nullptr, 0, 0) == S_FALSE) Sleep(1);
}

Texture::Texture(const Device& gpu, const TextureDesc& description) : desc(description) {
    D3D11_TEXTURE2D_DESC layout{};
    layout.Width = static_cast<UINT>(desc.width);
    layout.Height = static_cast<UINT>(desc.height);
    layout.MipLevels = 1;
    layout.ArraySize = 1;
    layout.Format = desc.format;
    layout.SampleDesc.Count = desc.samples;
    layout.BindFlags = desc.bind;
    if (desc.bind == 0) {
        layout.Usage = D3D11_USAGE_STAGING;
        layout.CPUAccessFlags = D3D11_CPU_ACCESS_READ;
    }
    check(gpu.device->CreateTexture2D(&layout, nullptr, &texture), "create a texture");
    if (desc.bind & D3D11_BIND_RENDER_TARGET) {
        check(gpu.device->CreateRenderTargetView(texture.Get(), nullptr, &target), "draw to a texture");
    }
    if (desc.bind & D3D11_BIND_DEPTH_STENCIL) {
        check(gpu.device->CreateDepthStencilView(texture.Get(), nullptr, &depth), "create a depth buffer");
    }
    if (desc.bind & D3D11_BIND_SHADER_RESOURCE) {
        check(gpu.device->CreateShaderResourceView(texture.Get(), nullptr, &resource), "sample a texture");
    }
}

SwapChain::SwapChain(const Device& gpu, HWND window) : gpu_(gpu) {
    ComPtr<IDXGIDevice> dxgi;
    ComPtr<IDXGIAdapter> adapter;
    ComPtr<IDXGIFactory> factory;
    check(gpu.device.As(&dxgi), "reach DXGI");
    check(dxgi->GetAdapter(&adapter), "find its adapter");
    check(adapter->GetParent(IID_PPV_ARGS(factory.GetAddressOf())), "find its factory");

    DXGI_SWAP_CHAIN_DESC desc{};
    desc.BufferDesc.Format = DXGI_FORMAT_R8G8B8A8_UNORM;
    desc.SampleDesc.Count = gpu.samples;
    desc.BufferUsage = DXGI_USAGE_RENDER_TARGET_OUTPUT;
    desc.BufferCount = 1;
    desc.OutputWindow = window;
    desc.Windowed = TRUE;
    check(factory->CreateSwapChain(gpu.device.Get(), &desc, &chain_), "create a swap chain");
    factory->MakeWindowAssociation(window, DXGI_MWA_NO_ALT_ENTER);
}

// Direct3D destroys nothing that is bound, and the rest only at a flush.
SwapChain::~SwapChain() {
    gpu_.context->ClearState();
    target_.Reset();
    chain_.Reset();
    gpu_.context->Flush();
}

void SwapChain::resize(int width, int height) {
    if (width == depth_.desc.width && height == depth_.desc.height) return;
    gpu_.context->OMSetRenderTargets(0, nullptr, nullptr);
    target_.Reset();
    check(chain_->ResizeBuffers(0, static_cast<UINT>(width), static_cast<UINT>(height), DXGI_FORMAT_UNKNOWN, 0),
          "resize the window's buffers");
    ComPtr<ID3D11Texture2D> buffer;
    check(chain_->GetBuffer(0, IID_PPV_ARGS(buffer.GetAddressOf())), "reach the back buffer");
    check(gpu_.device->CreateRenderTargetView(buffer.Get(), nullptr, &target_), "draw to the back buffer");
    depth_ = Texture(gpu_, {width, height, DXGI_FORMAT_D32_FLOAT, D3D11_BIND_DEPTH_STENCIL, gpu_.samples});
}

void SwapChain::present() { check(chain_->Present(1, 0), "show a frame"); }

} // namespace pickray::viewer::d3d11
