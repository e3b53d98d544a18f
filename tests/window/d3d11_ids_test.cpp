// Compares what the Direct3D 11 front end draws with what the viewer's scene picks, at every pixel.
#include "core/actions.hpp"
#include "core/frame_builder.hpp"
#include "d3d11/renderer.hpp"
#include "raster/compare.hpp"
#include "raster/models.hpp"

#include <gtest/gtest.h>

#include <iostream>
#include <map>

namespace pickray::viewer {
namespace {

// The demo scene has a skinned and morphed robot, a tree of instanced cut-out leaves, and a mirrored horn.
class Ids : public testing::Test {
protected:
    Ids() {
        session.surface = {640, 480};
        open({});
    }

    void open(std::vector<std::filesystem::path> models) {
        session.document = Document(*load({.models = std::move(models), .camera = {.size = {640, 480}}}));
    }

    void look_at_all(const std::string& name) {
        const World& world = session.document.world;
        Box box;
        for (ItemId item = 0; item < world.tree().items().size(); ++item) {
            if (world.name(item) == name) box = merge(box, world.tree().bounds(item, Fit::tight));
        }
        session.document.navigator.frame(box, {640.0 / 480});
    }

    /// Gives how many pixels each name covers.
    std::map<std::string, int> expect_drawn_as_picked() {
        static auto& renderer = *new d3d11::Renderer(d3d11::Device()); // Direct3D is gone before statics are.
        const World& world = session.document.world;
        FrameBuilder frames;
        raster::IdBuffer drawn{640, 480, {}, raster::DepthFormat::float32};
        std::map<std::string, int> covered;
        const d3d11::IdBuffer ids = renderer.draw_ids(frames.build(session));
        for (const d3d11::IdBuffer::Pixel pixel : ids.pixels) {
            drawn.pixels.push_back({pixel.id, pixel.triangle});
            if (pixel.id > 0) ++covered[world.name(world.item_of(pixel.id - 1))];
        }

        const app::StagedModel& staged = world.stage().models[0];
        raster::Staged described = raster::stage(staged.model, {.moment = staged.moment});
        for (std::size_t i = 0; i < world.pieces().size(); ++i) described.objects[i].id = world.pieces()[i].id;
        const raster::Report report =
            raster::compare(drawn, described.objects, world.scene(), session.camera().value(), session.filter());
        std::cout << report.summary() << '\n';
        EXPECT_TRUE(report.accounted_for());
        EXPECT_TRUE(report.agrees());
        return covered;
    }

    Session session{{}, {}};
};

TEST_F(Ids, Still) { EXPECT_GT(expect_drawn_as_picked()["mirrored horn"], 100); }

TEST_F(Ids, Posed) {
    *session.document.playback.seek(session.document.world, 0.4);
    look_at_all("robot");
    EXPECT_GT(expect_drawn_as_picked()["robot"], 10'000);
}

TEST_F(Ids, CutOutAndInstanced) {
    look_at_all("leaf");
    EXPECT_GT(expect_drawn_as_picked()["leaf"], 10'000);
}

TEST_F(Ids, Clipped) {
    const int whole = expect_drawn_as_picked()["ground"];
    session.document.clip_planes = {{{-2, -1, 0}, 6}, {{0.1, 0.3, -1}, 1.5}};
    EXPECT_LT(expect_drawn_as_picked()["ground"], 0.8 * whole);
}

TEST_F(Ids, Orthographic) {
    set_orthographic(session, true);
    EXPECT_GT(expect_drawn_as_picked()["ring"], 1000);
}

TEST_F(Ids, Bunny) {
    open({GLMARK2_MODELS "/bunny.obj"});
    EXPECT_GT(expect_drawn_as_picked()["bunny"], 10'000);
}

TEST_F(Ids, EngineOfInstancedParts) {
    open({ASSIMP_MODELS "/glTF2/2CylinderEngine-glTF-Binary/2CylinderEngine.glb"});
    EXPECT_GT(expect_drawn_as_picked().size(), 5U);
}

TEST_F(Ids, SkinnedModelInMotion) {
    open({ASSIMP_MODELS "/X/Testwuson.X"});
    *session.document.playback.seek(session.document.world, 0.4);
    EXPECT_FALSE(expect_drawn_as_picked().empty());
}

} // namespace
} // namespace pickray::viewer
