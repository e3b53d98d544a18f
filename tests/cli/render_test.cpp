#include "cli/fixture.hpp"

#include <stb_image.h>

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

TEST_F(Render, AFileThatCannotBeWrittenIsNamedAndAnInputIsSpared) {
    EXPECT_TRUE(refuses(run("render two.gltf --size 8x8 --at 1,1 -o gone/out.png"), 1, "gone/out.png.*no such"));
    EXPECT_TRUE(refuses(run("render two.gltf -o ./two.gltf"), 2, "overwrite"));
    EXPECT_EQ(run("info two.gltf").status, 0);
}

} // namespace
} // namespace cli_test
