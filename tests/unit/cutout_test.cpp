#include "unit/scene_support.hpp"

#include <memory>

namespace pickray::unit {
namespace {

constexpr std::array<std::array<float, 2>, 4> texcoords{{{0, 0}, {1, 0}, {1, 1}, {0, 1}}};
constexpr std::array<std::uint8_t, 2> clear_then_solid{0, 255};

// The square, whose texture coordinates are its x and y.
MeshDesc card(std::vector<Cutout> cutouts) {
    MeshDesc desc = square_desc();
    desc.texcoords = strided(texcoords);
    desc.cutouts = std::move(cutouts);
    return desc;
}

AlphaMap two_texels() { return *AlphaMap::create({strided(clear_then_solid), 2, 1}); }

// Eight samples across the square: # where it is there.
std::string row(const MeshDesc& desc, double y = 0.25) {
    const Scene scene = scene_of(desc);
    std::string marks;
    for (int i = 0; i < 8; ++i) marks += scene.raycast_any(down_at((i + 0.5) / 8, y)) ? '#' : '.';
    return marks;
}

TEST(Cutout, EachWrapModeContinuesTheTextureItsOwnWay) {
    const auto wrapped = [](Wrap wrap) {
        return row(card({{.map = two_texels(), .sampler = {Sampling::nearest, wrap, wrap, {4, 0, -2, 0, 1, 0}}}}));
    };
    EXPECT_EQ(wrapped(Wrap::repeat), ".#.#.#.#");
    EXPECT_EQ(wrapped(Wrap::mirror), ".##..##.");
    EXPECT_EQ(wrapped(Wrap::clamp), ".....###");
}

TEST(Cutout, LinearSamplingRampsBetweenTexelCentres) {
    Cutout cutout{.cutoff = 0.2, .map = two_texels(), .sampler = {.wrap_u = Wrap::clamp}};
    EXPECT_EQ(row(card({cutout})), "...#####");
    cutout.sampler.wrap_u = Wrap::repeat;
    EXPECT_EQ(row(card({cutout})), "#..#####");
}

TEST(Cutout, TexelsComeInAnyFormatWithPaddedRows) {
    // Only the second texel of the first row is solid. The last row has no padding.
    const std::vector<float> floats{0, 1, 1, 0, 0};
    const std::vector<std::uint16_t> shorts{200, 65535, 65535, 200, 200};
    const std::vector<std::array<std::uint8_t, 4>> rgba{
        {255, 255, 255, 0}, {0, 0, 0, 255}, {0, 0, 0, 255}, {255, 255, 255, 0}, {255, 255, 255, 0}};
    for (const Strided& texels : {strided(floats), strided(shorts), strided(rgba), strided(&rgba[0][3], 5, 4)}) {
        for (const Storage storage : {Storage::copy, Storage::borrow}) {
            const AlphaMap map = *AlphaMap::create({texels, 2, 2, 3, storage});
            const MeshDesc desc = card({{.map = map, .sampler = {Sampling::nearest}}});
            EXPECT_EQ(row(desc, 0.25), "....####");
            EXPECT_EQ(row(desc, 0.75), "........");
        }
    }
}

TEST(Cutout, AlphaIsTheProductOfEverySourceAndTheCutoffItselfIsKept) {
    const std::array<float, 1> half{0.5F};
    const std::vector<std::array<float, 4>> colors(4, {0, 0, 0, 0.5F});
    MeshDesc desc = card({{.cutoff = 1.0 / 16,
                           .factor = 0.5,
                           .map = *AlphaMap::create({strided(half), 1, 1}),
                           .callback = [](const AlphaSample&) { return 0.5; }}});
    desc.vertex_alpha = strided(colors);
    EXPECT_EQ(row(desc), "########");
    desc.cutouts[0].cutoff = 0.0626;
    EXPECT_EQ(row(desc), "........");
}

TEST(Cutout, ABlendedSurfaceIsThereIfItLeavesATrace) {
    const std::array<std::uint8_t, 2> faint{0, 1};
    const AlphaMap map = *AlphaMap::create({strided(faint), 2, 1});
    EXPECT_EQ(row(card({{.cutoff = blend_cutoff, .map = map, .sampler = {Sampling::nearest}}})), "....####");
}

// Barycentric weights need not sum to exactly one, which must not punch holes where alpha is just the cut-off.
TEST(Cutout, AnEvenAlphaAtTheCutoffHasNoHoles) {
    const std::array<std::uint8_t, 4> solid{255, 255, 255, 255};
    MeshDesc desc = card({{.cutoff = 1, .map = *AlphaMap::create({strided(solid), 2, 2})}});
    desc.vertex_alpha = strided(solid);
    const Scene scene = scene_of(desc);
    Dice dice(1);
    for (int i = 0; i < 1000; ++i) {
        const Vec3 from = dice.in_cube(1) + Vec3{0, 0, 3};
        ASSERT_TRUE(scene.raycast({from, Vec3{dice.between(0.1, 0.9), dice.between(0.1, 0.9), 0} - from})) << i;
    }
}

TEST(Cutout, TrianglesOutsideEveryRangeAreSolid) {
    const std::array<float, 4> nothing{};
    MeshDesc desc = card({{.first = 1}});
    desc.vertex_alpha = strided(nothing);
    EXPECT_EQ(row(desc), "..######");
    desc.cutouts = {{.count = 1}};
    EXPECT_EQ(row(desc), "##......");
}

TEST(Cutout, ACallbackSeesThePointBeforeTheSamplersTransform) {
    AlphaSample seen;
    const auto callback = [&seen](const AlphaSample& sample) {
        seen = sample;
        return 1.0;
    };
    const Scene scene = scene_of(card({{.sampler = {.transform = {2, 0, 5, 0, 2, 5}}, .callback = callback}}));
    EXPECT_EQ(scene.raycast(down_at(0.25, 0.75)).value().texcoord, Vec2(0.25, 0.75));
    EXPECT_EQ(seen.primitive, 1U);
    EXPECT_EQ(seen.texcoord, Vec2(0.25, 0.75));
    EXPECT_TRUE(is_close(seen.barycentric, {0.25, 0.25, 0.5}));
}

TEST(Cutout, HugeTextureCoordinatesStayInsideTheMap) {
    const std::array<std::uint8_t, 3> solid{255, 255, 255};
    const AlphaMap map = *AlphaMap::create({strided(solid), 3, 1});
    for (const Wrap wrap : {Wrap::repeat, Wrap::clamp, Wrap::mirror}) {
        for (const double scale : {1e10, -1e19, 1e300, -1e-300}) {
            const Sampler sampler{Sampling::linear, wrap, wrap, {scale, 0, 0, 0, scale, 0}};
            EXPECT_EQ(row(card({{.map = map, .sampler = sampler}})), "########") << scale;
        }
    }
}

TEST(AlphaMap, KeepsBorrowedTexelsAlive) {
    auto texels = std::make_shared<std::array<std::uint8_t, 2>>(clear_then_solid);
    const std::weak_ptr<const void> watch = texels;
    const Strided view = strided(*texels);
    Scene scene = scene_of(card({{.map = *AlphaMap::create({view, 2, 1, 0, Storage::borrow, std::move(texels)})}}));
    EXPECT_FALSE(watch.expired());
    EXPECT_TRUE(scene.raycast(down_at(0.75, 0.25)));
    scene = Scene();
    EXPECT_TRUE(watch.expired());
}

TEST(AlphaMap, RefusesTexelsThatDoNotFit) {
    const Strided two = strided(clear_then_solid);
    const std::array<std::array<std::uint8_t, 3>, 2> rgb{};
    EXPECT_TRUE(is_refused(AlphaMap::create({two, 0, 1}), ErrorCode::invalid_argument, "width"));
    EXPECT_TRUE(is_refused(AlphaMap::create({two, 2, 2}), ErrorCode::invalid_argument, "texels"));
    EXPECT_TRUE(is_refused(AlphaMap::create({two, 65536, 65536}), ErrorCode::invalid_argument, "texels"));
    EXPECT_TRUE(is_refused(AlphaMap::create({two, 2, 1, 1}), ErrorCode::invalid_argument, "row_length"));
    EXPECT_TRUE(is_refused(AlphaMap::create({strided(rgb), 2, 1}), ErrorCode::invalid_argument, "texels"));
}

TEST(Cutout, RefusalsNameTheCutout) {
    const auto second = [](const Cutout& cutout) { return Mesh::create(card({{.count = 1}, cutout})); };
    EXPECT_TRUE(second({.first = 1}));
    EXPECT_TRUE(is_refused(second({.first = 0}), ErrorCode::invalid_argument, "overlap"));
    EXPECT_TRUE(is_refused(second({.first = 3}), ErrorCode::out_of_range, "cutouts[1]"));
    EXPECT_TRUE(is_refused(second({.first = 1, .count = 0xffff'ffff}), ErrorCode::out_of_range, "cutouts[1]"));
    EXPECT_TRUE(is_refused(second({.first = 1, .cutoff = not_a_number}), ErrorCode::not_finite, "cutouts[1]"));
    EXPECT_TRUE(is_refused(second({.first = 1, .factor = endless}), ErrorCode::not_finite, "cutouts[1]"));
    EXPECT_TRUE(
        is_refused(second({.first = 1, .sampler = {.transform = {endless}}}), ErrorCode::not_finite, "cutouts[1]"));

    MeshDesc desc = card({{.map = two_texels()}});
    desc.texcoords = {};
    EXPECT_TRUE(is_refused(Mesh::create(desc), ErrorCode::invalid_argument, "texcoords"));
}

// Weights 1/4, 1/4 and 1/2 on vertices 0, 2 and 3.
Hit sample_hit() { return scene_of(square_desc()).raycast(down_at(0.25, 0.75)).value(); }

using Values = std::array<double, 4>;

TEST(Interpolate, WeighsTheVerticesOfTheHit) {
    const std::vector<float> scalars{4, 100, 8, 16};
    const std::vector<std::array<std::uint8_t, 4>> colors{{255, 0, 0, 255}, {}, {0, 255, 0, 255}, {0, 0, 255, 255}};
    const std::vector<std::array<std::int16_t, 2>> snorm(4, {-32768, 32767});
    EXPECT_EQ(*interpolate(sample_hit(), strided(scalars), 1), (Values{11, 0, 0, 0}));
    EXPECT_EQ(*interpolate(sample_hit(), strided(square_corners), 2), (Values{0.25, 0.75, 0, 0}));
    EXPECT_EQ(*interpolate(sample_hit(), strided(colors), 4), (Values{0.25, 0.25, 0.5, 1}));
    EXPECT_EQ(*interpolate(sample_hit(), strided(snorm), 2), (Values{-1, 1, 0, 0}));
}

TEST(Interpolate, RefusesWhatItCannotRead) {
    Scene scene;
    *scene.add(Sphere{{}, 1});
    const Strided corners = strided(square_corners);
    const Hit on_shape = scene.raycast(down_at(0, 0)).value();
    EXPECT_TRUE(is_refused(interpolate(on_shape, corners, 3), ErrorCode::invalid_argument, "shape"));
    EXPECT_TRUE(is_refused(interpolate(sample_hit(), corners, 0), ErrorCode::invalid_argument, "components"));
    EXPECT_TRUE(is_refused(interpolate(sample_hit(), corners, 5), ErrorCode::invalid_argument, "components"));
    EXPECT_TRUE(is_refused(interpolate(sample_hit(), corners, 4), ErrorCode::invalid_argument, "attribute"));
    const Strided three = strided(square_corners.data(), 3, 12);
    EXPECT_TRUE(is_refused(interpolate(sample_hit(), three, 3), ErrorCode::out_of_range, "attribute"));
}

} // namespace
} // namespace pickray::unit
