#include "oracle/scenes.hpp"
#include "raster/models.hpp"
#include "raster/opengl.hpp"

#include <pickray/io/load.hpp>

#include <gtest/gtest.h>

#include <iostream>

namespace raster {
namespace {

using oracle::Random;
using Objects = std::span<const oracle::Object>;

enum class Lens { ordinary, reversed, orthographic };
constexpr std::array lenses{Lens::ordinary, Lens::reversed, Lens::orthographic};

// Each lens has its own side of the scene, depth range and depth buffer.
View view_of(const pr::Box& bounds, Lens lens, const pr::Viewport& viewport = {0, 0, 640, 480}) {
    constexpr std::array<pr::Vec3, 3> directions{{{-0.4, -0.35, -1}, {1, -0.5, 0.3}, {0.3, -0.6, 1}}};
    pr::Framing framing = *pr::frame(bounds, {.direction = directions.at(static_cast<std::size_t>(lens)),
                                              .aspect = viewport.width / viewport.height,
                                              .margin = 1});
    // Nearer than framing has it, so that the scene fills the picture and runs over its sides.
    const pr::Vec3 eye = framing.target + (framing.eye - framing.target) * 0.75;
    const double distance = pr::length(eye - framing.target);
    framing.perspective.near_distance = framing.orthographic.near_distance = distance / 4;
    framing.perspective.far_distance = framing.orthographic.far_distance = distance * 3;
    framing.orthographic.height *= 0.75;

    const pr::Handedness hand = lens == Lens::orthographic ? pr::Handedness::left : pr::Handedness::right;
    const pr::Mat4 view = *pr::look_at(eye, framing.target, {0, 1, 0}, hand);
    if (lens == Lens::orthographic) {
        const pr::DepthRange range = pr::DepthRange::zero_to_one;
        return {*pr::Camera::create(view, *pr::orthographic(framing.orthographic, range, hand), viewport, range), hand};
    }
    const bool reversed = lens == Lens::reversed;
    if (reversed) framing.perspective.far_distance = oracle::infinity;
    const pr::DepthRange range = reversed ? pr::DepthRange::one_to_zero : pr::DepthRange::minus_one_to_one;
    return {*pr::Camera::create(view, *pr::perspective(framing.perspective, range), viewport, range), hand,
            reversed ? DepthFormat::float32 : DepthFormat::fixed24};
}

Report through_every_lens(Objects objects, const pr::Scene& scene, const pr::Filter& filter = {}) {
    Report total;
    for (const Lens lens : lenses) {
        const View view = view_of(scene.bounds(pr::Fit::tight), lens);
        const Report report = compare(draw(objects, view, filter), objects, scene, view.camera, filter);
        EXPECT_GT(report.covered, 5000U) << "through lens " << static_cast<int>(lens);
        total += report;
    }
    return total;
}

/// The least shares of the covered pixels that agree on the object and on the triangle.
struct Agreement {
    double object;
    double triangle;
};

/// Every pixel that differs must have its account, whatever the shares.
void expect_as_drawn(const Report& report, const std::optional<Agreement>& least = {}) {
    std::cout << testing::UnitTest::GetInstance()->current_test_info()->name() << ": " << report.summary() << '\n';
    EXPECT_GT(report.covered, 0U);
    EXPECT_EQ(report.unexplained, 0U);
    const auto share = [&](std::size_t count) {
        return static_cast<double>(count) / static_cast<double>(report.covered);
    };
    EXPECT_TRUE(least ? share(report.same_object) >= least->object && share(report.same_triangle) >= least->triangle
                      : report.agrees());
}

Report of_model(const pr::io::Model& model, const pr::io::AddOptions& options = {}, const pr::Filter& filter = {}) {
    const Staged staged = stage(model, options);
    return through_every_lens(staged.objects, staged.scene, filter);
}

pr::io::Model load(const char* file) {
    const pr::Result<pr::io::Model> model = pr::io::load(file);
    if (!model) throw std::runtime_error(model.error().message);
    return *model;
}

// A third of the way through the model's first animation.
pr::io::AddOptions in_motion(const pr::io::Model& model) {
    if (model.animations().empty()) throw std::runtime_error("the model has no animation");
    const pr::io::Animation& animation = model.animations().front();
    return {.moment = {0, (2 * animation.start + animation.end) / 3}};
}

pr::Filter section_of(const pr::Box& bounds) {
    const pr::Vec3 across{0.3, -1, 0.2};
    const pr::Vec3 along{1, 0.1, -0.4};
    return {.clip_planes = {{across, -pr::dot(across, bounds.center() + bounds.size() * 0.15)},
                            {along, -pr::dot(along, bounds.center() - bounds.size() * 0.25)}}};
}

constexpr const char* bunny = GLMARK2_MODELS "/bunny.obj";
constexpr const char* horse = GLMARK2_MODELS "/horse.3ds";
constexpr const char* engine = ASSIMP_MODELS "/glTF2/2CylinderEngine-glTF-Binary/2CylinderEngine.glb";

TEST(Drawn, Bunny) { expect_as_drawn(of_model(load(bunny))); }

TEST(Drawn, HorseFromInside) { expect_as_drawn(of_model(load(horse), {.cull = pr::Cull::front})); }

TEST(Drawn, EngineOfInstancedParts) { expect_as_drawn(of_model(load(engine))); }

// The section lays bare faces at which parts touch. They tie in depth, so about 0.1% of the pixels differ in the
// object.
TEST(Drawn, EngineInSection) {
    const Staged staged = stage(load(engine), {.cull = pr::Cull::none});
    expect_as_drawn(through_every_lens(staged.objects, staged.scene, section_of(staged.scene.bounds())),
                    Agreement{0.998, 0.998});
}

TEST(Drawn, BunnyInSection) {
    const Staged staged = stage(load(bunny));
    expect_as_drawn(through_every_lens(staged.objects, staged.scene, section_of(staged.scene.bounds())));
}

TEST(Drawn, SkinnedModelsInMotion) {
    Report report;
    for (const char* file : {ASSIMP_MODELS "/X/Testwuson.X", ASSIMP_MODELS "/FBX/animation_with_skeleton.fbx"}) {
        const pr::io::Model model = load(file);
        ASSERT_GT(model.objects().front().mesh.joint_count(), 1U) << file;
        report += of_model(model, in_motion(model));
    }
    expect_as_drawn(report);
}

TEST(Drawn, MorphingModel) {
    const pr::io::Model model =
        load(ASSIMP_MODELS "/glTF2/glTF-Sample-Models/AnimatedMorphCube-glTF/AnimatedMorphCube.gltf");
    ASSERT_GT(model.objects().front().mesh.morph_target_count(), 0U);
    expect_as_drawn(of_model(model, in_motion(model)));
}

TEST(Drawn, DemoScene) {
    const pr::io::Model model = pr::io::demo_model();
    expect_as_drawn(of_model(model, in_motion(model)));
}

void add_drawable_cutouts(Random& random, oracle::Geometry& geometry) {
    oracle::add_cutouts(random, geometry);
    for (oracle::Mask& mask : geometry.masks) mask.callback = nullptr;
}

oracle::SharedGeometry rigged(Random& random, const char* file, std::uint32_t influences) {
    oracle::Geometry geometry = *stage(load(file)).objects.front().geometry();
    oracle::add_skin(random, geometry, 40, influences);
    oracle::add_morph_targets(random, geometry, 2);
    return oracle::share(std::move(geometry));
}

TEST(Drawn, BunnyMorphedAndSkinnedWithEightInfluences) {
    Random random(1);
    const oracle::SharedGeometry geometry = rigged(random, bunny, 8);
    oracle::World world;
    const pr::ObjectId id = world.add(geometry);
    world.set_pose(id, oracle::random_palette(random, *geometry));
    world.set_morph_weights(id, {0.5F, -0.3F});
    expect_as_drawn(through_every_lens(world.objects(), world.scene()));
}

/// Two with poses of their own, one of them mirrored, and one with positions of its own.
Report of_three_posed(Random random, const char* file, std::uint32_t influences) {
    const oracle::SharedGeometry shared = rigged(random, file, influences);
    const oracle::Geometry& geometry = *shared;
    oracle::World world;
    for (const double x : {-1.0, 1.0}) {
        const pr::ObjectId id = world.add(shared, {(oracle::shifted({x, 0, 0}) * oracle::scaled(x, 1, 1)).mat4()});
        world.set_pose(id, oracle::random_palette(random, geometry));
        world.set_morph_weights(id, {static_cast<float>(0.5 * x), -0.3F});
    }
    world.set_positions(world.add(shared), oracle::random_positions(random, geometry));
    return through_every_lens(world.objects(), world.scene());
}

TEST(Drawn, HorsesWithPosesOfTheirOwn) { expect_as_drawn(of_three_posed(Random(5), horse, 4)); }

// Their triangles are smaller than a pixel, so the snapping of vertices alone puts 0.2% of the pixels on a neighbour.
TEST(Drawn, BunniesWithPosesOfTheirOwn) {
    expect_as_drawn(of_three_posed(Random(1), bunny, 8), Agreement{0.9998, 0.997});
}

TEST(Drawn, CutoutsOfEveryWrapAndFilter) {
    Random random(2);
    oracle::World world;
    for (const pr::Sampling sampling : {pr::Sampling::linear, pr::Sampling::nearest}) {
        for (int wraps = 0; wraps < 9; ++wraps) {
            oracle::Geometry card = oracle::terrain(random, 3, 0.1);
            add_drawable_cutouts(random, card);
            for (oracle::Mask& mask : card.masks) {
                mask.sampler = {sampling, static_cast<pr::Wrap>(wraps / 3), static_cast<pr::Wrap>(wraps % 3),
                                mask.sampler.transform};
                mask.cutoff = 0.4;
            }
            const pr::Mat4 transform = oracle::random_transform(random, {}, card.bounds());
            world.add(oracle::share(std::move(card)), {transform});
        }
    }
    world.add(oracle::share(oracle::cube()), {.transform = oracle::scaled(3).mat4(), .cull = pr::Cull::front});
    const Report report = through_every_lens(world.objects(), world.scene());
    expect_as_drawn(report);
    EXPECT_GT(report.alpha_edges, 0U);
}

TEST(Drawn, InstancesMirroredShearedCulledAndHidden) {
    Random random(3);
    const oracle::SharedGeometry rock = oracle::share(oracle::ball(random, 6, 0.3));
    oracle::World world;
    for (int i = 0; i < 150; ++i) {
        const pr::Mat4 transform = oracle::random_transform(random, {random.point() * 2, 1}, rock->bounds());
        world.add(rock, {transform, 0, random.one_of<std::uint64_t>({1, 1, 2}),
                         random.one_of({pr::Cull::none, pr::Cull::back, pr::Cull::front}), random.chance(0.9)});
    }
    expect_as_drawn(through_every_lens(world.objects(), world.scene(), {.layers = 1}));
}

/// Through every lens, the second at two pixels for each cursor unit.
Report of_styled(const oracle::World& world, const pr::Filter& filter = {}) {
    Report total;
    for (const Lens lens : lenses) {
        View view = view_of({{-2.2, -2.2, -2.2}, {2.2, 2.2, 2.2}}, lens, {0, 0, 400, 300});
        const pr::Camera& camera = view.camera;
        view.camera = *pr::Camera::create(camera.view(), camera.projection(), camera.viewport(), camera.depth_range(),
                                          {.pixel_scale = lens == Lens::reversed ? 2.0 : 1.0});
        const Report report =
            compare(draw(world.objects(), view, filter), world.objects(), world.scene(), camera, filter);
        EXPECT_GT(report.covered, 5000U) << "through lens " << static_cast<int>(lens);
        total += report;
    }
    return total;
}

/// Turned, and perhaps stretched, sheared or mirrored, with its origin somewhere in view.
pr::Mat4 somewhere(Random& random, double size) {
    oracle::Affine transform =
        oracle::Affine::from(oracle::random_transform(random, {{}, size}, {{-1, -1, -1}, {1, 1, 1}}));
    transform.origin = random.point() * 2;
    return transform.mat4();
}

pr::Cull any_cull(Random& random) { return random.one_of({pr::Cull::none, pr::Cull::back, pr::Cull::front}); }

TEST(Styled, BillboardsAndPixelSizedObjects) {
    Random random(6);
    const oracle::SharedGeometry rock = oracle::share(oracle::ball(random, 3, 0.3));
    oracle::Geometry card = oracle::terrain(random, 2, 0.1);
    oracle::add_skin(random, card, 3, 4);
    const oracle::SharedGeometry posed = oracle::share(card);
    oracle::World world;
    for (int i = 0; i < 80; ++i) {
        const pr::DrawStyle style{.billboard = i % 2 == 0, .pixel_sized = i % 4 < 2};
        const pr::ObjectId id = world.add(
            i % 3 == 0 ? rock : posed,
            {.transform = somewhere(random, style.pixel_sized ? 20 : 0.7), .cull = any_cull(random), .style = style});
        if (i % 3 == 1) world.set_pose(id, oracle::random_palette(random, card));
    }
    expect_as_drawn(of_styled(world));
}

TEST(Styled, OverlaysBiasesAndOccluders) {
    Random random(7);
    const oracle::SharedGeometry rock = oracle::share(oracle::ball(random, 3, 0.3));
    oracle::World world;
    for (int i = 0; i < 60; ++i) {
        const pr::DrawStyle style{.overlay = random.one_of({0, 0, 0, 1, 7, -1}),
                                  .depth_bias = random.between(-0.8, 0.8)};
        world.add(rock, {.transform = somewhere(random, 1),
                         .layers = random.one_of<std::uint64_t>({1, 1, 2, 4}),
                         .cull = any_cull(random),
                         .style = style});
    }
    expect_as_drawn(of_styled(world, {.layers = 1, .occluder_layers = 2}));
}

TEST(Styled, DecalsOnTheirWalls) {
    oracle::World world;
    const oracle::SharedGeometry cube = oracle::share(oracle::cube());
    world.add(cube, {oracle::scaled(1.5).mat4()});
    for (const oracle::Affine& size :
         {oracle::scaled(1.5, 1, 0.5), oracle::scaled(0.5, 1.5, 1), oracle::scaled(1, 0.5, 1.5)})
        world.add(cube, {.transform = size.mat4(), .style = {.depth_bias = 0.002}});
    const Report report = of_styled(world);
    expect_as_drawn(report);
    EXPECT_EQ(report.depth_ties, 0U);
}

// Where two discs or strokes are as far away to within their own size, either may be drawn: so at each joint of a line.
TEST(Styled, WidePointsAndLines) {
    Random random(8);
    oracle::World world;
    world.add(oracle::share(oracle::ball(random, 5, 0.2)), {oracle::scaled(1.3).mat4()});
    for (int i = 0; i < 12; ++i) {
        const pr::DrawStyle style{.overlay = i == 5 ? 1 : 0,
                                  .depth_bias = i % 3 == 0 ? 0.5 : 0,
                                  .width = random.between(1, 9),
                                  .billboard = i % 4 == 3,
                                  .pixel_sized = i > 9};
        const oracle::Geometry geometry = i % 2 == 0   ? oracle::soup(random, 150, 0.3, pr::Topology::points)
                                          : i % 4 == 1 ? oracle::soup(random, 15, 0.8, pr::Topology::lines)
                                                       : oracle::polyline(random, 8);
        world.add(oracle::share(geometry),
                  {.transform = somewhere(random, style.pixel_sized ? 50 : 2), .style = style});
    }
    expect_as_drawn(of_styled(world, section_of({{-6, -6, -6}, {6, 6, 6}})), Agreement{0.998, 0.98});
}

std::size_t cap_pixels(const oracle::World& world, const pr::Filter& filter) {
    const IdBuffer ids = draw(world.objects(), view_of({{-2, -2, -2}, {2, 2, 2}}, Lens::ordinary), filter);
    return static_cast<std::size_t>(
        std::count_if(ids.pixels.begin(), ids.pixels.end(), [](Id id) { return id.triangle == Id::cap; }));
}

// The solids lie apart, since the caps of those that overlap tie. One is hollow.
TEST(Styled, StencilCapsOfSolids) {
    Random random(9);
    oracle::Geometry hollow = oracle::cube(2);
    oracle::Geometry cavity = oracle::ball(random, 4);
    oracle::transform(cavity, oracle::scaled(-0.7, 0.7, 0.7));
    oracle::append(hollow, cavity);
    oracle::Geometry holed = oracle::ball(random, 6, 0.3);
    add_drawable_cutouts(random, holed);
    const std::array forms{oracle::share(hollow), oracle::share(holed), oracle::share(oracle::ball(random, 8, 0.4))};
    oracle::World world;
    for (std::uint32_t i = 0; i < 27; ++i) {
        const oracle::Point place =
            oracle::Point(pr::Vec3{i % 3, i / 3 % 3, i / 9}) * 1.7 - oracle::Point{1.7, 1.7, 1.7};
        const double size = i % 2 == 0 ? 0.48 : 0.8;
        const oracle::Affine transform =
            oracle::shifted(place) * random.turn() * oracle::scaled(size * random.sign(), size, size);
        world.add(forms.at(i % 2 == 0 ? 0 : 1 + i / 2 % 2),
                  {.transform = transform.mat4(),
                   .layers = i % 7 == 3 ? 2U : 1U,
                   .cull = any_cull(random),
                   .style = {.overlay = i == 13 ? 1 : 0, .billboard = i % 5 == 0}});
    }
    const pr::Filter filter{.layers = 1,
                            .clip_planes = {{{0.05, -1, 0.02}, 0.1}, {{1, 0.1, -0.05}, 1.6}},
                            .occluder_layers = 2,
                            .caps = true};
    EXPECT_GT(cap_pixels(world, filter), 5000U);
    expect_as_drawn(of_styled(world, filter));
}

TEST(Styled, StencilCapsOfTheBunny) {
    oracle::World world;
    world.add(stage(load(bunny)).objects.front().form, {oracle::scaled(2.2).mat4()});
    const pr::Filter filter{.clip_planes = {{{0.3, -1, 0.2}, -0.3}}, .caps = true};
    EXPECT_GT(cap_pixels(world, filter), 3000U);
    expect_as_drawn(of_styled(world, filter), Agreement{0.9998, 0.997});
}

// The picker is given something slightly other than what was drawn.
class Mismatch : public testing::Test {
protected:
    Mismatch() {
        oracle::Geometry geometry = oracle::ball(random, 12, 0.1);
        oracle::add_skin(random, geometry, 4, 4);
        geometry.vertex_alpha.resize(geometry.positions.size());
        for (float& alpha : geometry.vertex_alpha) alpha = static_cast<float>(random.between(0.3, 1));
        geometry.masks.push_back({0, geometry.primitive_count()});
        id = world.add(oracle::share(geometry));
        world.set_pose(id, palette);
        objects = world.objects();
    }

    [[nodiscard]] Report report(const pr::Filter& drawn_with = {}) const {
        return compare(draw(objects, view, drawn_with), objects, world.scene(), view.camera, drawn_with);
    }

    static void expect_caught(const Report& report) {
        EXPECT_FALSE(report.accounted_for());
        EXPECT_GT(report.unexplained, 100U) << report.summary();
    }

    Random random{4};
    oracle::World world;
    pr::ObjectId id;
    std::vector<pr::Mat4> palette{4};
    std::vector<oracle::Object> objects; ///< What is drawn.
    View view = view_of({{-1, -1, -1}, {1, 1, 1}}, Lens::ordinary);
};

TEST_F(Mismatch, NoneIsFoundWhereThereIsNone) { EXPECT_TRUE(report().accounted_for()); }

TEST_F(Mismatch, OneJointATenthOfADegreeOffIsCaught) {
    palette[2] = oracle::turned({0, 1, 0}, 0.00175).mat4();
    world.set_pose(id, palette);
    expect_caught(report());
}

TEST_F(Mismatch, AWrongCutoffIsCaught) {
    oracle::Geometry geometry = *objects[0].geometry();
    geometry.masks[0].cutoff += 0.02;
    objects[0].form = oracle::share(geometry);
    expect_caught(report());
}

TEST_F(Mismatch, WrongCullingIsCaught) {
    world.set_cull(id, pr::Cull::back);
    expect_caught(report());
}

TEST_F(Mismatch, AWrongSizeInPixelsIsCaught) {
    objects[0].desc = {.transform = oracle::scaled(150).mat4(), .style = {.pixel_sized = true}};
    world.set_style(id, objects[0].desc.style);
    world.set_transform(id, oracle::scaled(150.2).mat4());
    expect_caught(report());
}

TEST_F(Mismatch, MissingCapsAreCaught) {
    view = view_of({{-1, -1, -1}, {1, 1, 1}}, Lens::ordinary, {0, 0, 100, 75});
    const pr::Filter open{.clip_planes = {{{0, 0, -1}, 0.8}}, .occluder_layers = 2};
    const IdBuffer drawn = draw(objects, view, {.clip_planes = open.clip_planes, .caps = true});
    expect_caught(compare(drawn, objects, world.scene(), view.camera, open));
}

TEST_F(Mismatch, AMovedClipPlaneIsCaught) {
    const IdBuffer drawn = draw(objects, view, {.clip_planes = {{{1, 0, 0}, 0}}});
    expect_caught(compare(drawn, objects, world.scene(), view.camera, {.clip_planes = {{{1, 0, 0}, 0.005}}}));
}

TEST_F(Mismatch, ATwentiethOfAPixelIsCaught) {
    pr::Viewport viewport = view.camera.viewport();
    viewport.x += 0.05;
    const pr::Camera shifted =
        *pr::Camera::create(view.camera.view(), view.camera.projection(), viewport, view.camera.depth_range());
    expect_caught(compare(draw(objects, view), objects, world.scene(), shifted));
}

} // namespace
} // namespace raster
