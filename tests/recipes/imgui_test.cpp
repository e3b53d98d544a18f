// The Dear ImGui recipes of docs/engines.md, run without a window on fed input.
#include <pickray/pickray.hpp>

#include <gtest/gtest.h>
#include <imgui.h>

#include <numbers>
#include <string>

namespace pickray {
namespace {

ImVec2 to_imgui(Vec2 v) { return {static_cast<float>(v.x), static_cast<float>(v.y)}; }

constexpr Vec2 panel_corner{100, 50};

/// A panel with an image of 200 by 200 units. Its texture of 400 by 400 pixels shows a ball up and to the right.
class ImGuiRecipe : public testing::Test {
protected:
    ImGuiRecipe() {
        ImGui::CreateContext();
        ImGuiIO& io = ImGui::GetIO();
        io.IniFilename = nullptr;
        io.DisplaySize = {800, 600};
#if IMGUI_VERSION_NUM >= 19200
        io.BackendFlags |= ImGuiBackendFlags_RendererHasTextures;
#else
        io.Fonts->Build();
#endif
        *scene_.add(Sphere{{2.5, 2.5, -5}, 0.25});
    }
    ~ImGuiRecipe() override { ImGui::DestroyContext(); }

    /// Shows the panel until it has found its size.
    void open(ImGuiWindowFlags flags) {
        flags_ = flags | ImGuiWindowFlags_AlwaysAutoResize;
        for (int i = 0; i < 3; ++i) frame({0, 0}, false);
    }

    /// At 90 degrees, the ball's centre is half way from the middle of the image to its top right corner.
    [[nodiscard]] Vec2 ball() const { return image_corner + Vec2{150, 50}; }

    /// Presses on the ball, and releases `offset` from there.
    void drag_ball(Vec2 offset) {
        const Vec2 start = ball();
        frame(start, false);
        frame(start, true);
        frame(start + offset, true);
        frame(start + offset, false);
    }

    static void feed(Vec2 mouse, bool down) {
        ImGuiIO& io = ImGui::GetIO();
#if IMGUI_VERSION_NUM >= 18700
        io.AddMousePosEvent(to_imgui(mouse).x, to_imgui(mouse).y);
        io.AddMouseButtonEvent(0, down);
#else
        io.MousePos = to_imgui(mouse);
        io.MouseDown[0] = down;
#endif
    }

    void frame(Vec2 mouse, bool down) {
        feed(mouse, down);
        ImGui::NewFrame();
        captured = ImGui::GetIO().WantCaptureMouse;
        ImGui::SetNextWindowPos(to_imgui(panel_corner), ImGuiCond_Once);
        ImGui::Begin("Scene", nullptr, flags_);
        ImGui::Image(ImTextureID{}, {200, 200});
        follow_recipe();
        image_corner = Vec2::from(ImGui::GetItemRectMin());
        panel_shift = Vec2::from(ImGui::GetWindowPos()) - panel_corner;
        ImGui::End();
        ImGui::EndFrame();
    }

    Vec2 image_corner;
    Vec2 panel_shift;
    Vec2 dragged;
    bool captured = false;
    std::string events; ///< With a star on those that are the ball's.

private:
    void follow_recipe() {
        constexpr double texture_size = 400;
        constexpr DepthRange depth = DepthRange::zero_to_one;
        const Mat4 projection = *perspective({.fov_y = std::numbers::pi / 2}, depth);
        const Camera camera = *Camera::create(Mat4{}, projection, {0, 0, texture_size, texture_size}, depth,
                                              {.pixel_scale = texture_size / ImGui::GetItemRectSize().x});
        const Vec2 cursor = Vec2::from(ImGui::GetMousePos()) - Vec2::from(ImGui::GetItemRectMin());
        const PointerInput input{cursor, ImGui::GetTime(), scene_.pick(camera, cursor), !ImGui::IsItemHovered()};
        const auto left = PointerButton::left;
        for (const PointerEvent& event : ImGui::IsMouseClicked(0)    ? tracker_.press(left, input)
                                         : ImGui::IsMouseReleased(0) ? tracker_.release(left, input)
                                                                     : tracker_.move(input)) {
            events += to_string(event.kind);
            events += event.object ? "* " : " ";
            if (event.kind == PointerEventKind::drag) dragged = dragged + event.delta;
        }
    }

    Scene scene_;
    PointerTracker tracker_;
    ImGuiWindowFlags flags_ = 0;
};

TEST_F(ImGuiRecipe, WantCaptureMouseIsRightOnlyAfterNewFrame) {
    open(0);
    feed(ball(), false);
    EXPECT_FALSE(ImGui::GetIO().WantCaptureMouse);
    frame(ball(), false);
    EXPECT_TRUE(captured);
    frame({700, 500}, false);
    EXPECT_FALSE(captured);
}

TEST_F(ImGuiRecipe, AClickOnTheImageReachesWhatItsTextureShows) {
    ImGui::GetIO().ConfigWindowsMoveFromTitleBarOnly = true;
    open(0);
    drag_ball({0, 0});
    EXPECT_EQ(events, "enter* press* release* click* ");
}

TEST_F(ImGuiRecipe, APressOnTheTitleBarIsNotTheScenes) {
    open(0);
    for (const bool down : {false, true, false}) frame(panel_corner + Vec2{100, 5}, down);
    EXPECT_EQ(events, "");
}

TEST_F(ImGuiRecipe, WithoutTheSettingADragMovesTheWindow) {
    open(0);
    drag_ball({300, 20});
    EXPECT_EQ(panel_shift, (Vec2{300, 20}));
    EXPECT_EQ(dragged, Vec2{});
}

TEST_F(ImGuiRecipe, WithTheSettingADragGoesOnOutsideTheImage) {
    ImGui::GetIO().ConfigWindowsMoveFromTitleBarOnly = true;
    open(0);
    drag_ball({300, 20});
    EXPECT_EQ(panel_shift, Vec2{});
    EXPECT_EQ(dragged, (Vec2{300, 20}));
    EXPECT_EQ(events, "enter* press* leave* drag_start* drag* release* drag_end* ");
}

TEST_F(ImGuiRecipe, NoMoveServesAWindowWithoutATitleBar) {
    open(ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoMove);
    drag_ball({300, 20});
    EXPECT_EQ(panel_shift, Vec2{});
    EXPECT_EQ(dragged, (Vec2{300, 20}));
}

} // namespace
} // namespace pickray
