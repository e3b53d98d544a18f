#include "cli/fixture.hpp"
#include "viewer/blended.hpp"

#include <stb_image.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>
#include <set>
#include <stdexcept>

namespace cli_test {
namespace {

using Pixel = std::array<int, 3>;

struct Png {
    int width = 0;
    int height = 0;
    std::unique_ptr<stbi_uc, void (*)(void*)> rgb{nullptr, stbi_image_free};

    explicit Png(const std::filesystem::path& file) {
        int channels = 0;
        rgb.reset(stbi_load(file.c_str(), &width, &height, &channels, 3));
        if (!rgb) throw std::runtime_error("not a picture: " + file.string());
    }

    [[nodiscard]] Pixel at(int x, int y) const {
        const stbi_uc* pixel = rgb.get() + 3 * (y * width + x);
        return {pixel[0], pixel[1], pixel[2]};
    }
};

int apart(const Pixel& a, const Pixel& b) {
    return std::abs(a[0] - b[0]) + std::abs(a[1] - b[1]) + std::abs(a[2] - b[2]);
}

/// The point (x, y) is at the pixel (60 + 20 x, 40 - 20 y).
const std::string flat_view = " --eye 0,0,0 --target 0,0,-1 --ortho 4 --size 120x80 -o out.png";

class Render : public Cli {
protected:
    void SetUp() override {
        Cli::SetUp();
        write_gltf("two.gltf", {{"upper left", {{-2, 0, -1, 1.5}, {-1, 0, 0, 1.5}}}, {"lower right", {{1, -1, 2, 0}}}});
    }

    [[nodiscard]] Png picture(const std::string& arguments) const {
        const Outcome outcome = run("render " + arguments);
        EXPECT_EQ(outcome.status, 0) << outcome.errors;
        return Png(folder() / "out.png");
    }
};

TEST_F(Render, WritesJpegByItsNameOrWhenAsked) {
    const std::string view = flat_view.substr(0, flat_view.find(" -o "));
    const Png png = picture("two.gltf" + flat_view);
    for (const std::string name : {"a.jpg", "b.JPEG", "c.bin --format jpeg"}) {
        ASSERT_EQ(run(std::string("render two.gltf").append(view).append(" -o ").append(name)).status, 0);
        const std::string file = name.substr(0, name.find(' '));
        EXPECT_TRUE(read(file).starts_with("\xff\xd8\xff")) << name;
        EXPECT_LT(apart(Png(folder() / file).at(40, 25), png.at(40, 25)), 12);
    }
    ASSERT_EQ(run("render two.gltf --format png -o d.jpg" + view).status, 0);
    EXPECT_EQ(read("d.jpg"), read("out.png"));
}

TEST_F(Render, WritesJustThePictureToStandardOutputUnlessThatIsATerminal) {
    const std::string command = "render two.gltf --at 40,25" + flat_view.substr(0, flat_view.find(" -o "));
    ASSERT_EQ(run(command + " -o out.png").status, 0);
    const Outcome outcome = run(command + " -o -");
    EXPECT_EQ(outcome.out, read("out.png"));
    EXPECT_TRUE(mentions(outcome.errors, "40,25: upper left"));
    EXPECT_FALSE(std::filesystem::exists(folder() / "-"));

    Launch to_terminal = launch(command + " -o -");
    to_terminal.out_on_terminal = true;
    EXPECT_TRUE(refuses(Process(to_terminal).finish(), 2, "terminal"));
}

TEST_F(Render, DrawsWidthsAndCapsWhenAsked) {
    write("wire.obj", "v -2 0 -5\nv 2 0 -5\nl 1 2\n");
    const Png wide = picture("wire.obj --line-width 10" + flat_view);
    EXPECT_EQ(wide.at(60, 43), wide.at(60, 40));
    EXPECT_NE(wide.at(60, 43), wide.at(0, 0));
    EXPECT_EQ(wide.at(60, 46), wide.at(0, 0));

    // With its back faces culled, the half of a pyramid that is left shows nothing but its cap.
    write("solid.obj", "v -2 -2 -7\nv 2 -2 -7\nv 0 2 -7\nv 0 0 -3\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n");
    const std::string cut = "solid.obj --cull back --clip 0,0,-1,-5" + flat_view;
    EXPECT_EQ(picture(cut).at(60, 44), wide.at(0, 0));
    EXPECT_GT(apart(picture(cut + " --caps").at(60, 44), wide.at(0, 0)), 60);
}

TEST_F(Render, EachObjectHasOneColourWhereItIsPicked) {
    const Png png = picture("two.gltf" + flat_view);
    ASSERT_EQ(png.width, 120);
    ASSERT_EQ(png.height, 80);
    const Pixel background = png.at(0, 0);
    const Pixel first = png.at(30, 20);
    const Pixel second = png.at(90, 50);
    EXPECT_GT(apart(first, background), 100);
    EXPECT_GT(apart(second, background), 100);
    EXPECT_GT(apart(first, second), 100);
    for (int y = 0; y < png.height; ++y) {
        for (int x = 0; x < png.width; ++x) {
            const bool in_first = x >= 20 && x < 60 && y >= 10 && y < 40;
            const bool in_second = x >= 80 && x < 100 && y >= 40 && y < 60;
            ASSERT_LE(apart(png.at(x, y), in_first ? first : in_second ? second : background), 3) << x << "," << y;
        }
    }
}

TEST_F(Render, ClipPlanesCutThePicture) {
    const Png png = picture("two.gltf --clip 1,0,0,1" + flat_view);
    EXPECT_EQ(png.at(30, 20), png.at(0, 0));
    EXPECT_NE(png.at(50, 20), png.at(0, 0));
}

TEST_F(Render, LinesAndPointsAreDrawnUnlessHidden) {
    write("thin.obj", "o wire\nv -3 -0.5 -6\nv 3 -0.5 -6\nl 1 2\no dot\nv 2 1 -6\np 3\n");
    const Png png = picture("two.gltf thin.obj" + flat_view);
    EXPECT_NE(png.at(30, 50), png.at(0, 0));
    EXPECT_EQ(png.at(30, 54), png.at(0, 0));
    EXPECT_NE(png.at(100, 20), png.at(0, 0));
    EXPECT_EQ(png.at(90, 50), png.at(90, 45));
}

TEST_F(Render, CursorsAreMarkedAndAnswered) {
    const Png plain = picture("two.gltf" + flat_view);
    EXPECT_TRUE(prints(run("render two.gltf --at 90.5,50.5 --at -1e30,1e30 --json" + flat_view),
                       R"([{"hits":[{"object":"lower right"}]},{"hits":[]}])"));
    const Png marked(folder() / "out.png");
    EXPECT_EQ(marked.at(90, 50), plain.at(90, 50));
    EXPECT_EQ(marked.at(30, 20), plain.at(30, 20));
    for (const int offset : {-10, 10}) {
        EXPECT_EQ(marked.at(90 + offset, 50), (Pixel{255, 255, 255}));
        EXPECT_EQ(marked.at(90, 50 + offset), (Pixel{255, 255, 255}));
    }
}

TEST_F(Render, AnEnginesCameraGivesItsFramebuffer) {
    write("camera.json", R"({"view":[1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1],"depth":"zero_to_one","pixel_scale":2,
        "projection":[0.5,0,0,0,0,0.5,0,0,0,0,-0.1,0,0,0,0,1],"viewport":[20,10,80,80]})");
    const Png png = picture("two.gltf --camera camera.json --at 20.25,35.25 -o out.png");
    ASSERT_EQ(png.width, 100);
    ASSERT_EQ(png.height, 90);
    EXPECT_NE(png.at(90, 60), png.at(0, 0));
    EXPECT_EQ(png.at(90, 40), png.at(0, 0));
    EXPECT_EQ(png.at(50, 70), (Pixel{255, 255, 255}));
}

TEST_F(Render, TheDemoIsShadedAndWhollyInView) {
    const Png png = picture("--size 160x90 -o out.png");
    std::set<Pixel> colours;
    for (int y = 0; y < png.height; ++y) {
        for (int x = 0; x < png.width; ++x) {
            colours.insert(png.at(x, y));
            const bool border = x == 0 || y == 0 || x == png.width - 1 || y == png.height - 1;
            ASSERT_TRUE(!border || png.at(x, y) == png.at(0, 0)) << x << "," << y;
        }
    }
    EXPECT_GT(colours.size(), 500U);
}

TEST_F(Render, WhatIsNotSelectableIsDrawnAndWhatIsHiddenIsNot) {
    std::filesystem::copy_file(PICKRAY_SCENES "/marked.gltf", folder() / "marked.gltf");
    const std::string view = "marked.gltf --eye 0,0,10 --target 0,0,0 --ortho 20 --size 200x200 -o out.png --time ";
    const Png early = picture(view + "0.5");
    const Png late = picture(view + "1.5");
    const Pixel wall = early.at(115, 100);
    EXPECT_GT(apart(late.at(100, 70), wall), 50) << "ghost";
    for (const auto& [x, y] : {std::pair(160, 70), std::pair(100, 130)}) {
        EXPECT_GT(apart(early.at(x, y), wall), 50) << x;
        EXPECT_LE(apart(late.at(x, y), wall), 3) << x;
    }
}

class Textured : public Render {
protected:
    void SetUp() override {
        Render::SetUp();
        std::filesystem::copy_file(PICKRAY_SCENES "/blended.gltf", folder() / "blended.gltf");
        for (const char* flag : blended::camera) scene.append(" ").append(flag);
    }

    std::string scene = "blended.gltf";
};

TEST_F(Textured, LayersShowInTheirOwnColoursWithThePickedOneInFront) {
    const Png png = picture(scene + " -o out.png");
    for (const blended::Stack& stack : blended::stacks) {
        SCOPED_TRACE(stack.object);
        const pickray::Vec2 pixel = blended::pixel_at(stack.place);
        const Pixel color = png.at(static_cast<int>(pixel.x), static_cast<int>(pixel.y));
        // Shadows darken the lower layers, so only which colours show, and which shows most, is known.
        for (std::size_t i = 0; i < 3; ++i) {
            if (stack.shares[i] >= 0.5) {
                EXPECT_GT(color[i], std::max(color[(i + 1) % 3], color[(i + 2) % 3]));
            }
            if (stack.shares[i] == 0 || stack.shares[i] >= 0.25) {
                EXPECT_EQ(color[i] > 50, stack.shares[i] > 0) << i << " is " << color[i];
            }
        }
        const std::string at = std::to_string(pixel.x) + "," + std::to_string(pixel.y);
        EXPECT_TRUE(prints(run("pick --json --at " + at + " " + scene), std::string(R"([{"hits":[{"object":")") +
                                                                            stack.object + R"(","material":")" +
                                                                            stack.material + R"("}]}])"));
    }
}

TEST_F(Textured, SelectListsBlendedObjectsInTheFilesOrder) {
    EXPECT_TRUE(prints(run("select --json --box 400,300,640,301 " + scene),
                       R"([{"objects":[{"node":0},{"node":3},{"node":4},{"node":5}]}])"));
}

TEST_F(Textured, AnOpaqueTexturePastALimitIsLeftOutWithAWarning) {
    std::string text = read("blended.gltf");
    for (std::size_t at = 0; (at = text.find("BLEND")) != std::string::npos;) text.replace(at, 5, "OPAQUE");
    write("opaque.gltf", text);
    const Outcome outcome = run("render opaque.gltf --max-image-pixels 2 --size 8x8 -o out.png");
    EXPECT_EQ(outcome.status, 0);
    EXPECT_PRED_FORMAT2(testing::IsSubstring, "warning: drawn without its textures", outcome.errors);
    EXPECT_TRUE(refuses(run("render blended.gltf --max-image-pixels 2 --size 8x8 -o out.png"), 1, "limit"));
}

TEST_F(Render, AFileThatCannotBeWrittenIsNamedAndAnInputIsSpared) {
    EXPECT_TRUE(refuses(run("render two.gltf --size 8x8 --at 1,1 -o gone/out.png"), 1, "gone/out.png.*no such"));
    EXPECT_TRUE(refuses(run("render two.gltf -o ./two.gltf"), 2, "overwrite"));
    EXPECT_EQ(run("info two.gltf").status, 0);
}

} // namespace
} // namespace cli_test
