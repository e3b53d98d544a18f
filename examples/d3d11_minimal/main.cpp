// The classic way to pick in Direct3D 11: a left click that Dear ImGui has not taken becomes a ray, the ray is tested
// against every model's bounding box, and the nearest model is selected. `pick` is all of it; the rest draws cubes.
#include <windows.h>

#include <d3d11.h>
#include <d3dcompiler.h>
#include <imgui.h>
#include <imgui_impl_dx11.h>
#include <imgui_impl_win32.h>
#include <pickray/directx.hpp>
#include <pickray/projection.hpp>
#include <windowsx.h>
#include <wrl/client.h>

#include <array>
#include <cfloat>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <string_view>
#include <vector>

extern IMGUI_IMPL_API LRESULT ImGui_ImplWin32_WndProcHandler(HWND, UINT, WPARAM, LPARAM);

namespace {

namespace pr = pickray;
using DirectX::XMFLOAT3;
using Microsoft::WRL::ComPtr;
using pr::directx::PickingRay;

constexpr int width = 960;
constexpr int height = 600;

struct Model {
    const char* name;
    XMFLOAT3 lower; // The corners of its bounding box, in world space.
    XMFLOAT3 upper;
    XMFLOAT3 color;
};

const std::array<Model, 4> models{{
    {"blue", {-2.6F, -1, 2.5F}, {0.2F, 1.8F, 5.3F}, {0.30F, 0.52F, 0.90F}},
    {"green", {-1, -1, -1}, {1, 1, 1}, {0.35F, 0.75F, 0.48F}},
    {"red", {2.2F, -1, 0.4F}, {3.8F, 0.6F, 2}, {0.88F, 0.36F, 0.36F}},
    {"violet", {-3.6F, -1, -1.8F}, {-2.4F, 0.2F, -0.6F}, {0.62F, 0.46F, 0.88F}},
}};

// Your own camera class will do: these two may return XMMATRIX or XMFLOAT4X4 just as well.
struct Camera {
    pr::Mat4 GetViewMatrixXM() const { return *pr::look_at({4, 4, -9}, {0, 0, 0}, {0, 1, 0}, pr::Handedness::left); }
    pr::Mat4 GetProjMatrixXM() const {
        return *pr::perspective({.aspect = double{width} / height}, pr::DepthRange::zero_to_one, pr::Handedness::left);
    }
};

const Model* pick(const Camera& camera, POINT pixel) {
    const PickingRay ray = PickingRay::ScreenPointToRay(camera, pixel.x + 0.5, pixel.y + 0.5, width, height);
    const Model* nearest = nullptr;
    float nearest_t = FLT_MAX;
    for (const Model& model : models) {
        float t = 0;
        if (ray.HitAABB(model.lower, model.upper, t) && t < nearest_t) {
            nearest = &model;
            nearest_t = t;
        }
    }
    return nearest;
}

// Drawing

constexpr std::string_view shader = R"(
cbuffer Constants { float4x4 to_clip; float4 color; };
void vertex(float3 position : POSITION, float light : LIGHT, out float4 clip : SV_Position, out float4 shade : COLOR) {
    clip = mul(to_clip, float4(position, 1));
    shade = color * light;
}
float4 pixel(float4 clip : SV_Position, float4 shade : COLOR) : SV_Target { return shade; })";

struct Constants {
    std::array<float, 16> to_clip;
    XMFLOAT3 color;
    float alpha = 1;
};

void check(HRESULT result) {
    if (SUCCEEDED(result)) return;
    std::fprintf(stderr, "Direct3D 11 failed with error 0x%08lX\n", static_cast<unsigned long>(result));
    std::exit(1);
}

// A cube from (0, 0, 0) to (1, 1, 1). Each vertex is a position and how well lit its side is.
std::vector<std::array<float, 4>> cube_vertices() {
    std::vector<std::array<float, 4>> vertices;
    for (unsigned side = 0; side < 6; ++side) {
        const unsigned axis = side % 3;
        for (const unsigned corner : {0U, 1U, 3U, 0U, 3U, 2U}) {
            std::array<float, 4> vertex{0, 0, 0, std::array{0.6F, 1.0F, 0.8F}[axis]};
            vertex[axis] = side < 3 ? 1.0F : 0.0F;
            vertex[(axis + (side < 3 ? 1 : 2)) % 3] = static_cast<float>(corner % 2);
            vertex[(axis + (side < 3 ? 2 : 1)) % 3] = corner < 2 ? 0.0F : 1.0F;
            vertices.push_back(vertex);
        }
    }
    return vertices;
}

struct Renderer {
    ComPtr<ID3D11Device> device;
    ComPtr<ID3D11DeviceContext> context;
    ComPtr<IDXGISwapChain> chain;
    ComPtr<ID3D11RenderTargetView> target;
    ComPtr<ID3D11DepthStencilView> depth;
    ComPtr<ID3D11Buffer> constants;

    explicit Renderer(HWND window) {
        const DXGI_SWAP_CHAIN_DESC swap{
            {width, height, {}, DXGI_FORMAT_R8G8B8A8_UNORM}, {4, 0}, DXGI_USAGE_RENDER_TARGET_OUTPUT, 1, window, TRUE};
        const auto create = [&](D3D_DRIVER_TYPE driver) {
            return D3D11CreateDeviceAndSwapChain(nullptr, driver, nullptr, 0, nullptr, 0, D3D11_SDK_VERSION, &swap,
                                                 &chain, &device, nullptr, &context);
        };
        if (FAILED(create(D3D_DRIVER_TYPE_HARDWARE))) check(create(D3D_DRIVER_TYPE_WARP)); // WARP needs no GPU.

        // Alt+Enter would stretch the picture over the screen, and the cursor would no longer be in its pixels.
        ComPtr<IDXGIFactory> factory;
        check(chain->GetParent(IID_PPV_ARGS(factory.GetAddressOf())));
        check(factory->MakeWindowAssociation(window, DXGI_MWA_NO_ALT_ENTER));

        ComPtr<ID3D11Texture2D> texture;
        check(chain->GetBuffer(0, IID_PPV_ARGS(texture.GetAddressOf())));
        check(device->CreateRenderTargetView(texture.Get(), nullptr, &target));
        const D3D11_TEXTURE2D_DESC depth_desc{
            width, height, 1, 1, DXGI_FORMAT_D32_FLOAT, {4, 0}, D3D11_USAGE_DEFAULT, D3D11_BIND_DEPTH_STENCIL};
        check(device->CreateTexture2D(&depth_desc, nullptr, texture.ReleaseAndGetAddressOf()));
        check(device->CreateDepthStencilView(texture.Get(), nullptr, &depth));
        const D3D11_VIEWPORT viewport{0, 0, width, height, 0, 1};
        context->RSSetViewports(1, &viewport);
        bind_shaders();
        bind_buffers();
    }

    void bind_shaders() {
        const auto compile = [](const char* entry, const char* profile) {
            ComPtr<ID3DBlob> code;
            check(D3DCompile(shader.data(), shader.size(), "cube", nullptr, nullptr, entry, profile, 0, 0, &code,
                             nullptr));
            return code;
        };
        const ComPtr<ID3DBlob> vs = compile("vertex", "vs_4_0");
        const ComPtr<ID3DBlob> ps = compile("pixel", "ps_4_0");
        const std::array<D3D11_INPUT_ELEMENT_DESC, 2> elements{
            {{"POSITION", 0, DXGI_FORMAT_R32G32B32_FLOAT, 0, 0}, {"LIGHT", 0, DXGI_FORMAT_R32_FLOAT, 0, 12}}};
        ComPtr<ID3D11VertexShader> vertex_shader;
        ComPtr<ID3D11PixelShader> pixel_shader;
        ComPtr<ID3D11InputLayout> layout;
        check(device->CreateVertexShader(vs->GetBufferPointer(), vs->GetBufferSize(), nullptr, &vertex_shader));
        check(device->CreatePixelShader(ps->GetBufferPointer(), ps->GetBufferSize(), nullptr, &pixel_shader));
        check(device->CreateInputLayout(elements.data(), 2, vs->GetBufferPointer(), vs->GetBufferSize(), &layout));
        context->VSSetShader(vertex_shader.Get(), nullptr, 0);
        context->PSSetShader(pixel_shader.Get(), nullptr, 0);
        context->IASetInputLayout(layout.Get());
    }

    void bind_buffers() {
        const auto vertices = cube_vertices();
        const UINT stride = sizeof(vertices[0]);
        const UINT offset = 0;
        const D3D11_BUFFER_DESC cube_desc{36 * stride, D3D11_USAGE_IMMUTABLE, D3D11_BIND_VERTEX_BUFFER};
        const D3D11_BUFFER_DESC constants_desc{sizeof(Constants), D3D11_USAGE_DEFAULT, D3D11_BIND_CONSTANT_BUFFER};
        const D3D11_SUBRESOURCE_DATA data{vertices.data()};
        ComPtr<ID3D11Buffer> cube;
        check(device->CreateBuffer(&cube_desc, &data, &cube));
        check(device->CreateBuffer(&constants_desc, nullptr, &constants));
        context->IASetVertexBuffers(0, 1, cube.GetAddressOf(), &stride, &offset);
        context->IASetPrimitiveTopology(D3D11_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
        context->VSSetConstantBuffers(0, 1, constants.GetAddressOf());
    }

    void draw(const Camera& camera, const Model* selected) {
        const std::array background{0.165F, 0.18F, 0.22F, 1.0F};
        context->OMSetRenderTargets(1, target.GetAddressOf(), depth.Get());
        context->ClearRenderTargetView(target.Get(), background.data());
        context->ClearDepthStencilView(depth.Get(), D3D11_CLEAR_DEPTH, 1, 0);
        for (const Model& model : models) {
            const pr::Vec3 lower = pr::Vec3::from(model.lower);
            const pr::Mat4 world = pr::translation(lower) * pr::scaling(pr::Vec3::from(model.upper) - lower);
            const pr::Mat4 to_clip = camera.GetProjMatrixXM() * camera.GetViewMatrixXM() * world;
            Constants values{{}, &model == selected ? XMFLOAT3{1, 0.8F, 0.15F} : model.color};
            for (std::size_t i = 0; i < 16; ++i) values.to_clip[i] = static_cast<float>(to_clip.elements[i]);
            context->UpdateSubresource(constants.Get(), 0, nullptr, &values, 0, 0);
            context->Draw(36, 0);
        }
    }
};

void draw_panel(const Model*& selected) {
    ImGui::SetNextWindowPos({10, 10}, ImGuiCond_Once);
    ImGui::Begin("Picking", nullptr, ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoSavedSettings);
    ImGui::TextUnformatted("Click a cube. It turns yellow.\nClicks on this panel pick nothing.");
    ImGui::Separator();
    ImGui::Text("Selected: %s", selected ? selected->name : "nothing");
    if (ImGui::Button("Clear")) selected = nullptr;
    ImGui::End();
}

// The window

LRESULT CALLBACK procedure(HWND window, UINT message, WPARAM w, LPARAM l) {
    if (ImGui_ImplWin32_WndProcHandler(window, message, w, l)) return 1;
    if (message != WM_CLOSE) return DefWindowProcA(window, message, w, l);
    PostQuitMessage(0);
    return 0;
}

HWND open_window() {
    const WNDCLASSA kind{.lpfnWndProc = procedure,
                         .hInstance = GetModuleHandleA(nullptr),
                         .hCursor = LoadCursor(nullptr, IDC_ARROW),
                         .lpszClassName = "minimal"};
    RegisterClassA(&kind);
    const DWORD style = WS_CAPTION | WS_SYSMENU | WS_MINIMIZEBOX | WS_VISIBLE;
    RECT frame{0, 0, width, height};
    AdjustWindowRect(&frame, style, FALSE);
    return CreateWindowA(kind.lpszClassName, "pickray: the classic loop", style, CW_USEDEFAULT, CW_USEDEFAULT,
                         frame.right - frame.left, frame.bottom - frame.top, nullptr, nullptr, kind.hInstance, nullptr);
}

} // namespace

int main() {
    std::setvbuf(stdout, nullptr, _IONBF, 0);
    HWND window = open_window();
    Renderer renderer(window);
    ImGui::CreateContext();
    ImGui_ImplWin32_Init(window);
    ImGui_ImplDX11_Init(renderer.device.Get(), renderer.context.Get());

    const Camera camera;
    const Model* selected = nullptr;
    for (MSG message{}; message.message != WM_QUIT;) {
        // A button ends the frame's input: before 1.87, Dear ImGui misses a press and release that share a frame.
        std::optional<POINT> press;
        while (PeekMessageA(&message, nullptr, 0, 0, PM_REMOVE)) {
            DispatchMessageA(&message);
            if (message.message == WM_LBUTTONDOWN) press = {GET_X_LPARAM(message.lParam), GET_Y_LPARAM(message.lParam)};
            if (press || message.message == WM_LBUTTONUP || message.message == WM_QUIT) break;
        }
        ImGui_ImplDX11_NewFrame();
        ImGui_ImplWin32_NewFrame();
        ImGui::NewFrame();

        // Ask after NewFrame. In the window procedure, the answer is stale if the mouse moved and clicked at once.
        if (press && !ImGui::GetIO().WantCaptureMouse) {
            selected = pick(camera, *press);
            std::printf("Selected: %s\n", selected ? selected->name : "nothing");
        } else if (press) {
            std::puts("The panel took the click");
        }

        draw_panel(selected);
        ImGui::Render();
        renderer.draw(camera, selected);
        ImGui_ImplDX11_RenderDrawData(ImGui::GetDrawData());
        check(renderer.chain->Present(1, 0));
        if (ImGui::GetFrameCount() == 3) std::puts("Click a cube"); // The panel has found its size by now.
        MsgWaitForMultipleObjectsEx(0, nullptr, 100, QS_ALLINPUT, MWMO_INPUTAVAILABLE);
    }

    ImGui_ImplDX11_Shutdown();
    ImGui_ImplWin32_Shutdown();
    ImGui::DestroyContext();
}
