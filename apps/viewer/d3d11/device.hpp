#pragma once

#include <d3d11.h>
#include <wrl/client.h>

#include <stdexcept>

namespace pickray::viewer::d3d11 {

using Microsoft::WRL::ComPtr;

/// The driver was reset or replaced, or the GPU is gone. All that was made with the device is of no more use.
struct DeviceLost : std::runtime_error {
    using std::runtime_error::runtime_error;
};

/// If `result` is a failure, throws `DeviceLost` or another `std::runtime_error`: that Direct3D cannot do `what`.
void check(HRESULT result, const char* what);

/// A device and its immediate context: the GPU's, or the software one where that will not start.
struct Device {
    Device();

    /// Waits until all that has been asked for is drawn.
    void finish() const;

    ComPtr<ID3D11Device> device;
    ComPtr<ID3D11DeviceContext> context;
    UINT samples = 1; ///< For each pixel of what is multisampled.
};

struct TextureDesc {
    int width = 0;
    int height = 0;
    DXGI_FORMAT format = DXGI_FORMAT_R8G8B8A8_UNORM;
    UINT bind = 0; ///< With none, the texture is one for the processor to read.
    UINT samples = 1;
};

/// A texture of one level, with the views that it is bound for.
struct Texture {
    Texture() = default;
    Texture(const Device& gpu, const TextureDesc& description);

    TextureDesc desc;
    ComPtr<ID3D11Texture2D> texture;
    ComPtr<ID3D11RenderTargetView> target;
    ComPtr<ID3D11DepthStencilView> depth;
    ComPtr<ID3D11ShaderResourceView> resource;
};

/// A window's back buffer and depth buffer, multisampled where the device can.
class SwapChain {
public:
    SwapChain(const Device& gpu, HWND window);
    /// Leaves the window free for another.
    ~SwapChain();
    SwapChain(const SwapChain&) = delete;
    SwapChain& operator=(const SwapChain&) = delete;

    /// Makes both buffers this size, if they are not.
    void resize(int width, int height);
    void present();

    [[nodiscard]] ID3D11RenderTargetView* target() const { return target_.Get(); }
    [[nodiscard]] ID3D11DepthStencilView* depth() const { return depth_.depth.Get(); }

private:
    Device gpu_;
    ComPtr<IDXGISwapChain> chain_;
    ComPtr<ID3D11RenderTargetView> target_;
    Texture depth_;
};

} // namespace pickray::viewer::d3d11
