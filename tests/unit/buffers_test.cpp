#include "unit/scene_support.hpp"

#include <pickray/pickray.hpp>

#include <cmath>
#include <cstring>
#include <limits>
#include <numeric>
#include <span>
#include <vector>

namespace pickray::unit {

/// As a library's half type declares itself.
struct LibraryHalf {
    std::uint16_t bits;
};

} // namespace pickray::unit

template <> struct std::numeric_limits<pickray::unit::LibraryHalf> {
    static constexpr int digits = 11;
    static constexpr bool is_integer = false;
};

namespace pickray::unit {
namespace {

using Numbers = std::vector<std::uint32_t>;
using Triple = std::array<std::uint32_t, 3>;

constexpr Float3 no_point{std::numeric_limits<float>::quiet_NaN(), 0, 0};
constexpr std::uint16_t half_one = 0x3C00;
constexpr std::uint16_t half_of_one = 0x3800;
constexpr std::uint16_t half_infinity = 0x7C00;

/// The unit square is vertices 2, 3, 5 and 6.
constexpr std::array<Float3, 8> merged_vertices{
    {no_point, no_point, {0, 0, 0}, {1, 0, 0}, no_point, {1, 1, 0}, {0, 1, 0}, no_point}};
constexpr std::array<std::uint16_t, 12> merged_indices{900, 900, 900, 0, 1, 3, 0, 3, 4, 2, 1, 0};

MeshDesc merged_desc(DrawRange range = {6, 3, 2}) {
    return {.positions = strided(merged_vertices), .indices = strided(merged_indices), .range = range};
}

/// Two rows of vertices, at y = 1 and y = 0 in turn, so that a strip over them faces +z.
std::vector<Float3> ladder(int rungs) {
    std::vector<Float3> points;
    for (int x = 0; x < rungs; ++x)
        points.insert(points.end(), {{static_cast<float>(x), 1, 0}, {static_cast<float>(x), 0, 0}});
    return points;
}

double height_at(const Scene& scene, double x, double y) { return scene.raycast(down_at(x, y)).value().position.z; }

TEST(DrawRange, CountsPrimitivesFromItsStartAndKeepsTheBuffersVertexNumbers) {
    const Mesh mesh = *Mesh::create(merged_desc());
    EXPECT_EQ(mesh.primitive_count(), 2U);
    EXPECT_EQ(mesh.vertex_count(), 8U);
    EXPECT_EQ(mesh.bounds(), (Box{{0, 0, 0}, {1, 1, 0}}));
    const Hit hit = scene_of(merged_desc()).raycast(down_at(0.25, 0.75)).value();
    EXPECT_EQ(hit.primitive, 1U);
    EXPECT_EQ(hit.face, 1U);
    EXPECT_EQ(hit.vertices, (Triple{2, 5, 6}));
    EXPECT_NEAR(interpolate(hit, strided(merged_vertices), 3)->at(1), 0.75, 1e-12);
}

TEST(DrawRange, MayStartWithinAnElementOfThreeIndices) {
    const std::vector<Triple> indices{{9, 0, 1}, {2, 9, 9}};
    for (const Storage storage : {Storage::copy, Storage::borrow}) {
        const Scene scene = scene_of({.positions = strided(square_corners),
                                      .indices = strided(indices),
                                      .storage = storage,
                                      .range = DrawRange{3, 1, 0}});
        EXPECT_EQ(scene.raycast(down_at(0.75, 0.25)).value().vertices, (Triple{0, 1, 2}));
    }
}

TEST(DrawRange, MayBeEmpty) {
    Scene scene = scene_of(merged_desc({0, 12, 0}));
    EXPECT_FALSE(scene.raycast(down_at(0.5, 0.5)));
    EXPECT_TRUE(scene.bounds().empty());
    EXPECT_TRUE(scene.set_positions(scene.objects()[0], strided(merged_vertices)));
    EXPECT_TRUE(scene.move_vertices(scene.objects()[0], Numbers{0, 1, 2, 3}, strided(square_corners)));
}

TEST(DrawRange, IsRefusedByTheBuffersOwnNumbers) {
    constexpr ErrorCode outside = ErrorCode::out_of_range;
    EXPECT_TRUE(is_refused(Mesh::create(merged_desc({6, 9, 2})), outside, "first_index of 9"));
    EXPECT_TRUE(is_refused(Mesh::create(merged_desc({6, 0xFFFF'FFFE, 2})), outside, "range"));
    EXPECT_TRUE(is_refused(Mesh::create(merged_desc({4, 3, 2})), ErrorCode::invalid_argument, "index_count"));
    EXPECT_TRUE(is_refused(Mesh::create(merged_desc({6, 3, 4})), outside, "index 4 of triangle 1"));
    EXPECT_TRUE(is_refused(Mesh::create(merged_desc({6, 3, -1})), outside, "base_vertex of -1"));
    EXPECT_TRUE(is_refused(Mesh::create(merged_desc({9, 3, 2})), ErrorCode::not_finite, "vertex 4 of positions"));
    for (const DrawRange range : {DrawRange{3, 6, 0}, DrawRange{3, 1, -2}, DrawRange{3, 4, 2}}) {
        EXPECT_TRUE(
            is_refused(Mesh::create({.positions = strided(merged_vertices), .range = range}), outside, "range"));
    }
    const std::vector<int> negative{-1, 0, 1};
    EXPECT_TRUE(is_refused(
        Mesh::create({.positions = strided(square_corners), .indices = strided(negative), .range = DrawRange{3, 0, 1}}),
        outside, "index -1"));

    std::vector<std::array<float, 4>> weights(8, {1, 0, 0, 0});
    const std::vector<std::array<std::uint8_t, 4>> joints(8);
    weights[5][1] = -1;
    MeshDesc desc = merged_desc();
    desc.skin = {strided(joints), strided(weights)};
    EXPECT_TRUE(is_refused(Mesh::create(desc), ErrorCode::invalid_argument, "vertex 5"));
}

TEST(Strips, AreNumberedAsDrawnAndKeepTheirWinding) {
    const std::vector<Float3> points = ladder(6);
    const std::vector<std::uint8_t> bytes{0, 1, 2, 3, 255, 255, 4, 5, 6, 7, 7, 8, 8, 9, 10, 11};
    const std::vector<int> ints{0, 1, 2, 3, -1, 0x7FFF'FFFF, 4, 5, 6, 7, 7, 8, 8, 9, 10, 11};
    for (const Strided& indices : {strided(bytes), strided(ints)}) {
        const MeshDesc desc{strided(points), indices, Topology::triangle_strip};
        EXPECT_EQ(Mesh::create(desc)->topology(), Topology::triangle_strip);
        EXPECT_EQ(Mesh::create(desc)->primitive_count(), 10U);
        const Scene scene = scene_of(desc);
        for (const auto& [x, primitive] :
             {std::pair{0.25, 0U}, {0.75, 1U}, {2.25, 2U}, {2.75, 3U}, {4.25, 8U}, {4.75, 9U}}) {
            const Hit hit = scene.raycast(down_at(x, 0.5)).value();
            EXPECT_EQ(hit.primitive, primitive);
            EXPECT_EQ(hit.normal, (Vec3{0, 0, 1}));
        }
        EXPECT_FALSE(scene.raycast(down_at(1.5, 0.5)));
        EXPECT_FALSE(scene.raycast(down_at(3.5, 0.5)));
    }
}

TEST(Strips, NeedNoIndicesAndMayBeTooShortToDraw) {
    const std::vector<Float3> points = ladder(3);
    MeshDesc desc{.positions = strided(points), .topology = Topology::line_strip};
    EXPECT_EQ(Mesh::create(desc)->primitive_count(), 5U);
    desc.topology = Topology::triangle_strip;
    desc.range = DrawRange{4, 2, 0};
    EXPECT_EQ(scene_of(desc).raycast(down_at(1.75, 0.5)).value().vertices, (Triple{3, 5, 4}));
    EXPECT_FALSE(scene_of(desc).raycast(down_at(0.75, 0.5)));
    desc = {.positions = strided(points.data(), 2, sizeof(Float3)), .topology = Topology::triangle_strip};
    EXPECT_EQ(Mesh::create(desc)->primitive_count(), 0U);
    EXPECT_TRUE(scene_of(desc).prepare().done);
    EXPECT_FALSE(scene_of(desc).raycast(down_at(0, 0.5)));
}

TEST(Strips, RestartOnlyAtTheLargestValueOfTheirOwnType) {
    const Numbers indices{0, 1, 2, 0xFFFF, 1, 2, 3};
    EXPECT_TRUE(is_refused(Mesh::create({strided(square_corners), strided(indices), Topology::triangle_strip}),
                           ErrorCode::out_of_range, "index 65535 of triangle 1"));
}

TEST(Faces, AreThoseOfTheRangeOrOfTheWholeBuffer) {
    const std::vector<std::uint8_t> own{7, 9};
    const std::vector<int> all{-1, 7, 9, -1};
    MeshDesc desc = merged_desc();
    for (const Strided& faces : {strided(own), strided(all)}) {
        desc.faces = faces;
        EXPECT_EQ(scene_of(desc).raycast(down_at(0.25, 0.75)).value().face, 9U);
    }
    desc.faces = strided(all.data(), 3, sizeof(int));
    EXPECT_TRUE(is_refused(Mesh::create(desc), ErrorCode::invalid_argument, "faces has 3 elements"));
    desc.faces = strided(&all[2], 2, sizeof(int));
    EXPECT_TRUE(is_refused(Mesh::create(desc), ErrorCode::out_of_range, "faces gives primitive 1"));
}

TEST(Halves, AreEachReadExactly) {
    std::vector<std::uint16_t> all(0x10000);
    std::iota(all.begin(), all.end(), std::uint16_t{0});
    for (std::uint32_t bits = 0; bits < all.size(); ++bits) {
        const int exponent = static_cast<int>(bits / 1024 % 32);
        if (exponent == 31) continue;
        const double size = std::ldexp(bits % 1024 + (exponent > 0 ? 1024 : 0), std::max(exponent, 1) - 25);
        const Hit hit{.vertices = {bits}, .vertex_count = 1, .barycentric = {1, 0, 0}};
        ASSERT_EQ(interpolate(hit, strided(all).as(Scalar::float16), 1)->at(0), bits < 0x8000 ? size : -size);
    }
}

TEST(Halves, ComeAsSizedElementsRawBytesOrATypeThatSaysSo) {
    struct Uv {
        LibraryHalf x, y;
    };
    const std::array<Uv, 4> typed{{{{0}, {0}}, {{half_one}, {0}}, {{half_one}, {half_of_one}}, {{0}, {half_of_one}}}};
    std::array<std::uint32_t, 4> packed{};
    std::memcpy(packed.data(), typed.data(), sizeof packed);
    const std::span<const std::byte> bytes = std::as_bytes(std::span(packed));
    MeshDesc desc = square_desc();
    for (const Strided& texcoords :
         {strided(typed), strided(packed).as(Scalar::float16), strided(bytes).as(Scalar::float16),
          strided(bytes.data(), 4, 4).as(Scalar::float16)}) {
        desc.texcoords = texcoords;
        EXPECT_EQ(scene_of(desc).raycast(down_at(0.75, 0.5)).value().texcoord, (Vec2{0.75, 0.25}));
    }
    desc.texcoords = strided(bytes.first(15)).as(Scalar::float16);
    EXPECT_TRUE(is_refused(Mesh::create(desc), ErrorCode::invalid_argument, "texcoords has 15 bytes"));
    packed[2] = half_infinity;
    desc.texcoords = strided(packed).as(Scalar::float16);
    EXPECT_TRUE(is_refused(Mesh::create(desc), ErrorCode::not_finite, "vertex 2 of texcoords"));
    desc = square_desc();
    desc.indices = desc.indices.as(Scalar::float16);
    EXPECT_TRUE(is_refused(Mesh::create(desc), ErrorCode::invalid_argument, "indices holds halves"));
}

#if defined(__FLT16_MAX__) && defined(__x86_64__)
static_assert(detail::scalar_of<_Float16[2]>() == Scalar::float16);
#endif

TEST(Halves, OfAlphaMayBeAboveOne) {
    const std::vector<std::uint16_t> fours(4, 0x4400);
    MeshDesc desc = square_desc();
    desc.vertex_alpha = strided(fours).as(Scalar::float16);
    desc.cutouts = {Cutout{.factor = 0.25}};
    desc.cutouts[0].map = *AlphaMap::create({strided(&half_of_one, 1, 2).as(Scalar::float16), 1, 1});
    desc.texcoords = strided(square_corners);
    const auto depth = DepthRange::zero_to_one;
    const Camera camera =
        *Camera::create(translation({-0.5, -0.5, -2}), *perspective({}, depth), {0, 0, 32, 32}, depth);
    desc.cutouts[0].cutoff = 0.49;
    EXPECT_TRUE(scene_of(desc).snap(camera, {16, 16}));
    desc.cutouts[0].cutoff = 0.51;
    EXPECT_FALSE(scene_of(desc).snap(camera, {16, 16}));
}

TEST(Positions, MayBeWholeNumbersButABareBytePointerMeansFloats) {
    const std::vector<std::array<std::uint8_t, 4>> bytes{{0, 0, 1, 9}, {200, 0, 1, 9}, {0, 200, 1, 9}};
    const std::vector<std::int16_t> shorts{0, 0, 1, 200, 0, 1, 0, 200, 1};
    const std::vector<Float3> floats{{0, 0, 1}, {200, 0, 1}, {0, 200, 1}};
    for (const Strided& positions : {strided(bytes), strided(bytes[0].data(), 3, 4).as(Scalar::uint8), strided(shorts),
                                     strided(reinterpret_cast<const std::uint8_t*>(floats.data()), 3, 12)}) {
        EXPECT_EQ(Mesh::create({positions})->bounds(), (Box{{0, 0, 1}, {200, 200, 1}}));
    }
    const std::vector<int> ints(9);
    EXPECT_TRUE(is_refused(Mesh::create({strided(ints)}), ErrorCode::invalid_argument, "positions holds 32-bit"));
}

TEST(SparseMorphs, AddUpWithDenseOnesAndAreChecked) {
    const std::vector<Float3> dense(4, {0, 0, 1});
    std::vector<Float3> sparse(4);
    const std::vector<Float3> none(4);
    sparse[2] = {0, 0, 4};
    MeshDesc desc = square_desc();
    desc.morph_targets = {strided(sparse), strided(dense), strided(none), strided(sparse)};
    Scene scene = scene_of(desc);
    *scene.set_morph_weights(scene.objects()[0], std::vector<float>{1, 2, 5, -0.5});
    EXPECT_DOUBLE_EQ(height_at(scene, 0.75, 0.25), 2.5);
    sparse[2][0] = 2e30F;
    EXPECT_TRUE(is_refused(Mesh::create(desc), ErrorCode::limit_exceeded, "vertex 2 of morph_targets[0]"));
}

/// The unit square, which follows one joint.
struct SkinnedSquare : testing::Test {
    SkinnedSquare() {
        const std::vector<std::array<std::uint8_t, 4>> joints(4, {1, 0, 0, 0});
        MeshDesc desc = square_desc();
        desc.skin = {strided(joints), strided(joints)};
        const Mesh mesh = *Mesh::create(desc);
        id = *scene.add(mesh);
        *scene.add(mesh, {translation({5, 0, 0})});
    }

    Result<> lift(std::uint32_t vertex, float z) {
        const Float3 point{square_corners.at(vertex)[0], square_corners.at(vertex)[1], z};
        return scene.move_vertices(id, {&vertex, 1}, strided(point));
    }
    Result<> pose_at(double z) { return scene.set_pose(id, std::vector<Mat4>(2, translation({0, 0, z}))); }
    [[nodiscard]] double middle() const { return height_at(scene, 0.5, 0.5); }

    Scene scene;
    ObjectId id;
};

TEST_F(SkinnedSquare, KeepsItsPoseWhenVerticesMoveAndThemWhenItIsPosed) {
    *pose_at(1);
    *lift(0, 4);
    EXPECT_DOUBLE_EQ(middle(), 3);
    EXPECT_EQ(height_at(scene, 5.5, 0.5), 0) << "the other instance";
    *pose_at(2);
    EXPECT_DOUBLE_EQ(middle(), 4);
    *lift(2, 2);
    EXPECT_DOUBLE_EQ(middle(), 5);
    *scene.reset_pose(id);
    EXPECT_EQ(middle(), 0);
}

TEST_F(SkinnedSquare, MovesItsFinishedPositionsToo) {
    *lift(0, 4);
    const std::vector<Float3> finished{{0, 0, -2}, {1, 0, -2}, {1, 1, -2}, {0, 1, -2}};
    *scene.set_positions(id, strided(finished));
    EXPECT_DOUBLE_EQ(middle(), -2);
    *lift(2, 8);
    EXPECT_DOUBLE_EQ(middle(), 3);
    *pose_at(0);
    EXPECT_DOUBLE_EQ(middle(), 6);
}

TEST_F(SkinnedSquare, HasBoundsThatShrinkAgain) {
    *lift(0, 100);
    *lift(0, 1);
    EXPECT_EQ(*scene.bounds(id), (Box{{0, 0, 0}, {1, 1, 1}}));
}

TEST_F(SkinnedSquare, IsUnchangedByAMoveThatIsRefused) {
    *lift(0, 2);
    *scene.set_pose(id, std::vector<Mat4>(2, scaling({1, 1, 4})));
    const std::vector<Float3> good(2, {0, 0, 7});
    const std::vector<Float3> bad{{0, 0, 7}, no_point};
    EXPECT_TRUE(
        is_refused(scene.move_vertices(id, Numbers{0, 4}, strided(good)), ErrorCode::out_of_range, "vertices[1] is 4"));
    EXPECT_TRUE(
        is_refused(scene.move_vertices(id, Numbers{0, 2}, strided(bad)), ErrorCode::not_finite, "positions[1]"));
    EXPECT_TRUE(
        is_refused(scene.move_vertices(id, Numbers{0}, strided(good)), ErrorCode::invalid_argument, "positions has 2"));
    EXPECT_TRUE(is_refused(lift(2, 9e29F), ErrorCode::limit_exceeded, "pose"));
    EXPECT_TRUE(is_refused(scene.move_vertices({}, {}, {}), ErrorCode::unknown_object, "id"));
    EXPECT_TRUE(is_refused(scene.move_vertices(*scene.add(Sphere{{9, 9, 9}, 1}), {}, {}), ErrorCode::invalid_argument,
                           "shape"));
    EXPECT_DOUBLE_EQ(middle(), 4);

    *scene.reset_pose(id);
    *lift(0, 2);
    *scene.set_transform(id, scaling({1, 1, 1e80}));
    EXPECT_TRUE(is_refused(lift(2, 1e29F), ErrorCode::limit_exceeded, "beyond"));
    *scene.set_transform(id, {});
    EXPECT_DOUBLE_EQ(middle(), 1);
    *pose_at(1);
    EXPECT_LT(scene.bounds(id)->upper.z, 3.001);
}

TEST_F(SkinnedSquare, TakesAPaletteInAnyLayout) {
    // z becomes 3 + 2 x.
    const auto twice = [](std::vector<float> numbers) {
        numbers.resize(2 * numbers.size());
        std::copy_n(numbers.begin(), numbers.size() / 2, numbers.begin() + std::ssize(numbers) / 2);
        return numbers;
    };
    const std::vector<float> columns = twice({1, 0, 2, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 3, 1});
    const std::vector<float> rows = twice({1, 0, 0, 0, 0, 1, 0, 0, 2, 0, 1, 3, 0, 0, 0, 1});
    const std::vector<float> three_rows = twice({1, 0, 0, 0, 0, 1, 0, 0, 2, 0, 1, 3});
    const std::vector<float> short_columns = twice({1, 0, 2, 0, 1, 0, 0, 0, 1, 0, 0, 3});
    const std::vector<double> doubles(three_rows.begin(), three_rows.end());
    const Strided whole_rows{rows.data(), 2, 64, Scalar::unknown, 64};
    for (const auto& [palette, layout] :
         {std::pair{strided(columns), MatrixLayout::columns_4x4},
          {whole_rows, MatrixLayout::rows_4x4},
          {whole_rows, MatrixLayout::rows_3x4},
          {strided(three_rows.data(), 2, 48), MatrixLayout::rows_3x4},
          {{three_rows.data(), 6, 16, Scalar::float32, 16}, MatrixLayout::rows_3x4},
          {{doubles.data(), 2, 96, Scalar::unknown, 96}, MatrixLayout::rows_3x4},
          {strided(std::as_bytes(std::span(short_columns))).as(Scalar::float32), MatrixLayout::columns_4x3}}) {
        *scene.reset_pose(id);
        ASSERT_TRUE(scene.set_pose(id, palette, layout));
        EXPECT_DOUBLE_EQ(middle(), 4);
    }
    constexpr ErrorCode invalid = ErrorCode::invalid_argument;
    EXPECT_TRUE(is_refused(scene.set_pose(id, strided(rows), MatrixLayout::columns_4x4), invalid, "palette[0]"));
    EXPECT_TRUE(is_refused(scene.set_pose(id, strided(three_rows), MatrixLayout::rows_4x4), invalid, "multiple of 16"));
    EXPECT_TRUE(is_refused(scene.set_pose(id, whole_rows, MatrixLayout::columns_4x3), invalid, "16 numbers"));
    EXPECT_TRUE(is_refused(scene.set_pose(id, strided(square_indices), MatrixLayout::rows_3x4), invalid, "integers"));
    EXPECT_TRUE(is_refused(scene.set_pose(id, whole_rows, MatrixLayout{4}), invalid, "layout is 4"));
    EXPECT_DOUBLE_EQ(middle(), 4);
}

TEST(MovedVertices, GoByTheBuffersNumbersAndPassOverThoseOfOtherRanges) {
    Scene scene = scene_of(merged_desc());
    const std::vector<Float3> positions{{1, 1, 9}, {7, 7, 7}, {1, 1, 2}};
    *scene.move_vertices(scene.objects()[0], Numbers{5, 4, 5}, strided(positions));
    EXPECT_DOUBLE_EQ(height_at(scene, 0.5, 0.5), 1);
    EXPECT_EQ(scene.bounds(), (Box{{0, 0, 0}, {1, 1, 2}}));
}

} // namespace
} // namespace pickray::unit
