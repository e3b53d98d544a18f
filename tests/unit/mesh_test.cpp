#include "unit/scene_support.hpp"

#include <pickray/pickray.hpp>

#include <cstring>
#include <memory>

namespace pr = pickray;

namespace pickray::unit {
namespace {

constexpr float float_nan = std::numeric_limits<float>::quiet_NaN();

struct Vertex {
    std::uint32_t color;
    float position[3];
};

struct Binding {
    std::uint8_t joints[4];
    float weights[4];
};

// Programs outside this project are written against these very calls.
TEST(FixedNames, CompileAndWorkAsPublished) {
    const std::vector<Vertex> vertices{{0, {-1, -1, 0}}, {0, {3, -1, 0}}, {0, {-1, 3, 0}}};
    const std::vector<std::uint16_t> indices{0, 1, 2};
    const std::vector<Binding> bindings(3, Binding{{1, 0, 0, 0}, {1, 0, 0, 0}});
    const float world[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -5, 1};
    const double view[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1};
    const float projection[16] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1, -1, 0, 0, -1, 0};
    const std::uint64_t entity = 0xfedcba9876543210;
    const int x = 639;
    const int y = 359;

    pr::MeshDesc desc;
    desc.positions = pr::strided(vertices, &Vertex::position);
    desc.indices = pr::strided(indices);
    desc.storage = pr::Storage::borrow;
    desc.tuning = pr::Tuning::fast_queries;
    desc.skin.joints = pr::strided(bindings, &Binding::joints);
    desc.skin.weights = pr::strided(bindings, &Binding::weights);
    pr::Result<pr::Mesh> mesh = pr::Mesh::create(desc);
    ASSERT_TRUE(mesh) << mesh.error().message;

    pr::Scene scene;
    pr::ObjectDesc object;
    object.transform = pr::Mat4::from(world);
    object.user_data = entity;
    pr::ObjectId id = *scene.add(*mesh, object);
    pr::Result<> moved = scene.set_transform(id, pr::Mat4::from(world));
    ASSERT_TRUE(moved);
    scene.prepare();

    auto camera = pr::Camera::create(pr::Mat4::from(view), pr::Mat4::from(projection), pr::Viewport{0, 0, 1280, 720},
                                     pr::DepthRange::zero_to_one);
    std::optional<pr::Hit> hit = scene.pick(*camera, pr::Vec2{x + 0.5, y + 0.5});
    ASSERT_TRUE(hit);
    EXPECT_TRUE(is_close(hit->position, {-5.0 / 1280, 5.0 / 720, -5}));

    hit = scene.raycast(pr::Ray{{0, 0, 0}, {0, 0, -1}});
    ASSERT_TRUE(hit);
    EXPECT_EQ(hit->object, id);
    EXPECT_EQ(hit->user_data, entity);
    EXPECT_EQ(hit->primitive, 0U);
    EXPECT_EQ(hit->distance, 5);
    EXPECT_TRUE(is_close(hit->normal, {0, 0, 1}));
    EXPECT_TRUE(is_close(hit->barycentric, {0.5, 0.25, 0.25}));

    const std::vector<pr::Mat4> palette{pr::Mat4{}, pr::translation({0, 0, -2})};
    pr::Result<> posed = scene.set_pose(id, palette);
    ASSERT_TRUE(posed);
    EXPECT_EQ(scene.raycast(pr::Ray{{0, 0, 0}, {0, 0, -1}}).value().distance, 7);
}

TEST(ResultDeathTest, MisuseAbortsWithTheMessage) {
    const Error error{ErrorCode::out_of_range, "index 7 of triangle 2"};
    EXPECT_DEATH((void)*Result<int>(error), "index 7 of triangle 2");
    EXPECT_DEATH(*Result<>(error), "index 7 of triangle 2");
    EXPECT_DEATH((void)Result<int>(3).error(), "successful");
}

TEST(Result, HoldsAValueThatCanOnlyBeMoved) {
    Result<std::unique_ptr<int>> result = std::make_unique<int>(4);
    ASSERT_TRUE(result);
    EXPECT_EQ(**std::move(result), 4);
}

template <class T>
concept Viewable = requires(T&& range) {
    strided(std::forward<T>(range));
};
static_assert(Viewable<std::vector<float>&> && Viewable<std::span<const float>> && Viewable<float (&)[3]>);
static_assert(!Viewable<std::vector<float>>, "a temporary would be gone before its view is used");

testing::AssertionResult is_the_square(MeshDesc desc) {
    for (const Storage storage : {Storage::copy, Storage::borrow}) {
        desc.storage = storage;
        const Result<Mesh> mesh = Mesh::create(desc);
        if (!mesh) return testing::AssertionFailure() << mesh.error().message;
        Scene scene;
        *scene.add(*mesh);
        const std::optional<Hit> first = scene.raycast(down_at(0.75, 0.25));
        const std::optional<Hit> second = scene.raycast(down_at(0.25, 0.75));
        if (mesh->bounds() != Box{{0, 0, 0}, {1, 1, 0}} || !first || first->primitive != 0 || !second ||
            second->primitive != 1 || scene.raycast(down_at(1.25, 0.5))) {
            return testing::AssertionFailure() << "it is something else";
        }
    }
    return testing::AssertionSuccess();
}

TEST(Strided, PositionsComeInAnyLayoutOfThreeFloats) {
    struct Xyz {
        float x, y, z;
    };
    struct Padded {
        Xyz position;
        double other;
    };
    const std::vector<float> flat{0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0};
    const Xyz structs[4] = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}};
    const std::vector<Padded> padded{{structs[0], 9}, {structs[1], 9}, {structs[2], 9}, {structs[3], 9}};
    for (const Strided& positions :
         {strided(flat), strided(std::span(flat)), strided(structs), strided(padded, &Padded::position),
          strided(flat.data(), 4, 12), strided(static_cast<const void*>(flat.data()), 4, 12),
          strided(&padded[0].position, 4, sizeof(Padded)), strided(&padded[0].position.x, 4, sizeof(Padded))}) {
        EXPECT_TRUE(is_the_square({.positions = positions, .indices = strided(square_indices)}));
    }
}

TEST(Strided, IndicesComeInAnyWidthOrNotAtAll) {
    struct Face {
        std::uint32_t corners[3];
        std::uint32_t material;
    };
    const std::array<std::uint8_t, 6> bytes{0, 1, 2, 0, 2, 3};
    const std::vector<int> ints{0, 1, 2, 0, 2, 3};
    const std::vector<std::array<std::uint32_t, 3>> triples{{0, 1, 2}, {0, 2, 3}};
    const std::vector<Face> faces{{{0, 1, 2}, 77}, {{0, 2, 3}, 77}};
    const std::vector<std::uint16_t> spaced{0, 99, 1, 99, 2, 99, 0, 99, 2, 99, 3};
    for (const Strided& indices : {strided(bytes), strided(ints), strided(triples), strided(faces, &Face::corners),
                                   strided(spaced.data(), 6, 4)}) {
        EXPECT_TRUE(is_the_square({.positions = strided(square_corners), .indices = indices}));
    }
    std::vector<Float3> soup;
    soup.reserve(square_indices.size());
    for (const std::uint16_t index : square_indices) soup.push_back(square_corners.at(index));
    EXPECT_TRUE(is_the_square({.positions = strided(soup)}));
}

// Each buffer ends with its last element, so that AddressSanitizer sees any read past it.
TEST(Strided, WideIndicesBehindBytesAreNotCutShort) {
    std::vector<Float3> positions(259);
    positions[257] = {1, 0, 0};
    positions[258] = {0, 1, 0};
    const std::array<std::uint16_t, 3> indices{256, 257, 258};
    std::array<unsigned char, sizeof indices> bytes{};
    std::memcpy(bytes.data(), indices.data(), bytes.size());
    MeshDesc desc{.positions = strided(positions), .indices = strided(bytes.data(), 3, 2)};
    EXPECT_TRUE(scene_of(desc).raycast(down_at(0.25, 0.25)));
    desc.indices = strided(std::as_bytes(std::span(indices)));
    EXPECT_TRUE(is_refused(Mesh::create(desc), ErrorCode::invalid_argument, "raw bytes"));
}

TEST(Strided, NeedsNoAlignmentAndNoPadding) {
    for (const std::uint32_t triangles : {1U, 2U, 3U, 5U, 11U, 43U, 20'001U}) {
        for (const std::size_t stride : {12U, 13U, 16U, 31U}) {
            const std::uint32_t count = 3 * triangles;
            std::vector<char> positions(1 + (count - 1) * stride + 12, '\xff');
            std::vector<char> indices(1 + count * 2);
            for (std::uint32_t i = 0; i < count; ++i) {
                const std::uint32_t triangle = i / 3;
                const Float3 position{static_cast<float>(triangle + (i % 3 == 1 ? 1 : 0)), i % 3 == 2 ? 1.0F : 0, 0};
                const auto index = static_cast<std::uint16_t>(i);
                std::memcpy(&positions[1 + i * stride], &position, 12);
                std::memcpy(&indices[1 + i * 2], &index, 2);
            }
            for (const Strided& index_view : {Strided{&indices[1], count, 2, Scalar::uint16}, Strided{}}) {
                const Scene scene = scene_of({.positions = strided(&positions[1], count, stride),
                                              .indices = index_view,
                                              .storage = Storage::borrow,
                                              .tuning = stride == 13 ? Tuning::fast_queries : Tuning::balanced});
                EXPECT_EQ(scene.bounds(Fit::tight), (Box{{0, 0, 0}, {triangles, 1, 0}}));
                EXPECT_EQ(scene.raycast(down_at(triangles - 0.75, 0.25)).value().primitive, triangles - 1);
                scene.prepare();
                EXPECT_EQ(scene.raycast(down_at(triangles - 0.75, 0.25)).value().primitive, triangles - 1);
            }
        }
    }
}

TEST(Mesh, TellsWhatItHolds) {
    const std::vector<Binding> bindings(4, Binding{{2, 200, 0, 0}, {1, 0, 0, 0}});
    MeshDesc desc = square_desc();
    desc.skin = {strided(bindings, &Binding::joints), strided(bindings, &Binding::weights)};
    desc.morph_targets = {strided(square_corners), strided(square_corners)};
    const Mesh mesh = *Mesh::create(desc);
    EXPECT_EQ(mesh.topology(), Topology::triangles);
    EXPECT_EQ(mesh.vertex_count(), 4U);
    EXPECT_EQ(mesh.primitive_count(), 2U);
    EXPECT_EQ(mesh.joint_count(), 3U) << "joint 200 has no weight";
    EXPECT_EQ(mesh.morph_target_count(), 2U);
    EXPECT_EQ(square().joint_count(), 0U);
}

TEST(Mesh, LinesAndPointsAreNotHitWithoutARadius) {
    for (const Topology topology : {Topology::lines, Topology::points}) {
        MeshDesc desc = square_desc();
        desc.topology = topology;
        EXPECT_EQ(Mesh::create(desc)->primitive_count(), topology == Topology::lines ? 3U : 6U);
        EXPECT_FALSE(scene_of(desc).raycast(down_at(0, 0)));
        EXPECT_FALSE(scene_of(desc).raycast_any(down_at(0.75, 0.25)));
    }
}

TEST(Mesh, CopiesItsBuffersByDefault) {
    auto corners = square_corners;
    auto indices = square_indices;
    const Scene scene = scene_of({.positions = strided(corners), .indices = strided(indices)});
    corners.fill({9, 9, 9});
    indices.fill(0);
    EXPECT_TRUE(scene.raycast(down_at(0.75, 0.25)));
}

TEST(Mesh, KeepsBorrowedBuffersAliveForAsLongAsASceneHasIt) {
    auto corners = std::make_shared<std::array<Float3, 4>>(square_corners);
    const std::weak_ptr<const void> watch = corners;
    const Strided positions = strided(*corners);
    Scene scene = scene_of({.positions = positions,
                            .indices = strided(square_indices),
                            .storage = Storage::borrow,
                            .keep_alive = std::move(corners)});
    EXPECT_FALSE(watch.expired());
    EXPECT_TRUE(scene.raycast(down_at(0.75, 0.25)));
    *scene.remove(scene.objects().at(0));
    EXPECT_TRUE(watch.expired());
}

TEST(Mesh, DoesNotKeepCopiedBuffersAlive) {
    const auto owner = std::make_shared<int>();
    const Result<Mesh> mesh =
        Mesh::create({.positions = strided(square_corners), .indices = strided(square_indices), .keep_alive = owner});
    ASSERT_TRUE(mesh);
    EXPECT_EQ(owner.use_count(), 1);
}

TEST(Mesh, TrianglesWithoutAreaAreNeverHit) {
    const std::vector<Float3> positions{{0, 0, 0}, {1, 1, 0}, {2, 2, 0}, {0, 0, -1}, {4, 0, -1}, {0, 4, -1}};
    const std::vector<std::uint32_t> indices{0, 1, 2, 1, 1, 1, 0, 2, 2, 3, 4, 5};
    const Scene scene = scene_of({.positions = strided(positions), .indices = strided(indices)});
    for (const Ray& ray :
         {down_at(1, 1), Ray{{0.7, 0.9, 1}, {0.3, 0.1, -1}}, Ray{{0.2, 0.4, 3}, {0.1, 1.0 / 30, -1}}}) {
        const std::vector<Hit> hits = scene.raycast_all(ray);
        ASSERT_EQ(hits.size(), 1U);
        EXPECT_EQ(hits[0].primitive, 3U);
    }
}

TEST(Mesh, WorksAtTheEndsOfItsRange) {
    for (const float size : {1e30F, 1e-30F, 1e-42F}) {
        const std::vector<Float3> positions{{-size, -size, 0}, {size, -size, 0}, {0, size, 0}};
        for (const Tuning tuning : {Tuning::balanced, Tuning::fast_queries}) {
            const Scene scene = scene_of({.positions = strided(positions), .tuning = tuning});
            const std::optional<Hit> hit = scene.raycast({{0, 0, size}, {0, 0, -1}});
            ASSERT_TRUE(hit) << size;
            EXPECT_DOUBLE_EQ(hit->distance, size);
            EXPECT_TRUE(is_close(hit->barycentric, {0.25, 0.25, 0.5}));
            EXPECT_FALSE(scene.raycast({{0.9 * size, 0.9 * size, size}, {0, 0, -1}}));
        }
    }
}

TEST(Mesh, AFarOffVertexChangesNoHitElsewhere) {
    for (const float far_off : {1e6F, 1e12F, 1e20F, 1e30F}) {
        const std::vector<Float3> positions{{0, 0, 0}, {0x1p-10F, 0, 0}, {0, 0x1p-10F, 0}, {far_off, 0, 0}};
        const Scene scene = scene_of({strided(positions), strided(square_indices.data(), 3, 2)});
        const std::optional<Hit> hit = scene.raycast(down_at(0x1p-12, 0x1p-12));
        ASSERT_TRUE(hit) << far_off;
        EXPECT_TRUE(is_close(hit->barycentric, {0.5, 0.25, 0.25})) << far_off;
        EXPECT_FALSE(scene.raycast(down_at(-0x1p-12, 0x1p-12))) << far_off;
    }
}

TEST(Mesh, GarbageGeometryHidesNothingAndGivesSoundHits) {
    Dice dice(1);
    for (const std::uint32_t triangles : {7U, 300U, 20'000U}) {
        std::vector<Float3> positions{{-1, -1, 0}, {1, -1, 0}, {0, 1, 0}};
        std::vector<std::uint32_t> indices{0, 1, 2};
        const auto wild = [&] { return static_cast<float>(dice.power_of_ten(-45, 30) * (dice.below(3) - 1.0)); };
        while (positions.size() < triangles) positions.push_back({wild(), wild(), wild()});
        while (indices.size() < 3 * triangles) indices.push_back(3 + dice.below(triangles - 3));
        const Scene scene = scene_of({.positions = strided(positions), .indices = strided(indices)});
        for (int i = 0; i < 12; ++i) {
            const Vec3 direction = dice.direction();
            const std::vector<Hit> hits = scene.raycast_all({direction * -0.5, direction});
            ASSERT_TRUE(std::any_of(hits.begin(), hits.end(), [](const Hit& hit) { return hit.primitive == 0; }));
            for (const Hit& hit : hits) {
                ASSERT_TRUE(hit.distance >= 0 && std::isfinite(hit.distance + length(hit.barycentric)));
                ASSERT_NEAR(length(hit.normal), 1, 1e-9);
            }
            if (i == 6) scene.prepare();
        }
    }
}

testing::AssertionResult refuses(const MeshDesc& desc, ErrorCode code, const char* words) {
    return is_refused(Mesh::create(desc), code, words);
}

TEST(MeshRefusal, NamesAnEnumerationOutOfRange) {
    const float positions[][3] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
    const auto refuses_after = [&](const char* words, const auto& change) {
        MeshDesc desc{.positions = strided(positions), .cutouts = {Cutout{}}};
        change(desc);
        return refuses(desc, ErrorCode::invalid_argument, words);
    };
    EXPECT_TRUE(refuses_after("topology is 5", [](MeshDesc& desc) { desc.topology = Topology{5}; }));
    EXPECT_TRUE(refuses_after("storage is -1", [](MeshDesc& desc) { desc.storage = Storage{-1}; }));
    EXPECT_TRUE(refuses_after("tuning is 2", [](MeshDesc& desc) { desc.tuning = Tuning{2}; }));
    EXPECT_TRUE(refuses_after("scalar of positions is 11", [](MeshDesc& desc) { desc.positions.scalar = Scalar{11}; }));
    EXPECT_TRUE(refuses_after("wrap_u is 3", [](MeshDesc& desc) { desc.cutouts[0].sampler.wrap_u = Wrap{3}; }));
    EXPECT_TRUE(refuses_after("wrap_v is 4", [](MeshDesc& desc) { desc.cutouts[0].sampler.wrap_v = Wrap{4}; }));
    EXPECT_TRUE(refuses_after("sampling is 2", [](MeshDesc& desc) { desc.cutouts[0].sampler.sampling = Sampling{2}; }));
}

TEST(MeshRefusal, NamesAnIndexPastTheVertices) {
    const std::vector<std::uint16_t> indices{0, 1, 2, 0, 2, 3, 1, 7, 3};
    const std::vector<int> negative{0, 1, -1};
    const Strided positions = strided(square_corners);
    EXPECT_TRUE(refuses({positions, strided(indices)}, ErrorCode::out_of_range, "index 7 of triangle 2"));
    EXPECT_TRUE(refuses({positions, strided(negative)}, ErrorCode::out_of_range, "triangle 0"));
}

// Checks run several elements at a time, so a fault must be found at every place in a group and in the tail.
TEST(MeshRefusal, FindsOneFaultAnywhere) {
    for (std::uint32_t at = 0; at < 75; ++at) {
        std::vector<Float3> positions(75, Float3{1, 2, 3});
        std::vector<std::uint32_t> indices(75, 74);
        indices[at] = at % 2 == 0 ? 75 : 0x8000'0000;
        const std::string triangle = "triangle " + std::to_string(at / 3);
        EXPECT_TRUE(refuses({strided(positions), strided(indices)}, ErrorCode::out_of_range, triangle.c_str()));

        const std::string vertex = "vertex " + std::to_string(at);
        for (const float bad : {float_nan, -std::numeric_limits<float>::infinity()}) {
            positions[at][at / 3 % 3] = bad;
            EXPECT_TRUE(refuses({strided(positions)}, ErrorCode::not_finite, vertex.c_str()));
        }
        positions[at][at / 3 % 3] = -2e30F;
        EXPECT_TRUE(refuses({strided(positions)}, ErrorCode::limit_exceeded, vertex.c_str()));
    }
}

TEST(MeshRefusal, NamesABufferThatCannotBeRead) {
    const std::vector<std::array<double, 3>> doubles(3);
    const std::vector<std::array<float, 2>> pairs(3);
    const std::vector<float> ten(10);
    const std::vector<std::uint64_t> wide{0, 1, 2};
    const std::vector<std::uint16_t> four{0, 1, 2, 3};
    const float* const null = nullptr;
    for (const Strided& positions : {strided(doubles), strided(pairs), strided(ten), strided(ten.data(), 3, 8),
                                     strided(null, 3, 12), strided(square_corners), Strided{}}) {
        EXPECT_TRUE(refuses({positions}, ErrorCode::invalid_argument, "positions"));
    }
    for (const Strided& indices : {strided(wide), strided(four), strided(ten.data(), 3, 4),
                                   Strided{nullptr, 3, 2, Scalar::uint16}, strided(four.data(), 3, 1)}) {
        EXPECT_TRUE(refuses({strided(square_corners), indices}, ErrorCode::invalid_argument, "indices"));
    }
}

TEST(MeshRefusal, NamesAFaultOfTheSkin) {
    std::vector<Binding> bindings(4, Binding{{0, 1, 0, 0}, {0.5F, 0.5F, 0, 0}});
    const Strided joints = strided(bindings, &Binding::joints);
    const Strided weights = strided(bindings, &Binding::weights);
    const auto with = [](const SkinDesc& skin) {
        MeshDesc desc = square_desc();
        desc.skin = skin;
        return desc;
    };
    const Strided three_weights = strided(bindings[0].weights, 3, sizeof(Binding));
    EXPECT_TRUE(refuses(with({joints}), ErrorCode::invalid_argument, "weights"));
    EXPECT_TRUE(refuses(with({{}, weights}), ErrorCode::invalid_argument, "joints"));
    EXPECT_TRUE(refuses(with({weights, weights}), ErrorCode::invalid_argument, "joints"));
    EXPECT_TRUE(refuses(with({joints, three_weights}), ErrorCode::invalid_argument, "weights"));
    EXPECT_TRUE(refuses(with({joints, weights, joints}), ErrorCode::invalid_argument, "extra_weights"));
    EXPECT_TRUE(refuses(with({{}, {}, joints, weights}), ErrorCode::invalid_argument, "joints"));
    bindings[2].weights[3] = -0.1F;
    EXPECT_TRUE(refuses(with({joints, weights}), ErrorCode::invalid_argument, "vertex 2"));
    bindings[2].weights[3] = float_nan;
    EXPECT_TRUE(refuses(with({joints, weights}), ErrorCode::not_finite, "vertex 2"));
}

TEST(MeshRefusal, NamesAFaultOfAnAttribute) {
    std::vector<Float3> offsets(3);
    MeshDesc desc = square_desc();
    desc.morph_targets = {strided(square_corners), strided(offsets)};
    EXPECT_TRUE(refuses(desc, ErrorCode::invalid_argument, "morph_targets[1]"));
    offsets.push_back({0, float_nan, 0});
    desc.morph_targets[1] = strided(offsets);
    EXPECT_TRUE(refuses(desc, ErrorCode::not_finite, "vertex 3"));

    std::vector<float> values(6);
    desc = square_desc();
    desc.texcoords = strided(values);
    EXPECT_TRUE(refuses(desc, ErrorCode::invalid_argument, "texcoords"));
    values.insert(values.end(), {0, float_nan});
    desc.texcoords = strided(values);
    EXPECT_TRUE(refuses(desc, ErrorCode::not_finite, "texcoords"));

    desc = square_desc();
    desc.vertex_alpha = strided(values.data(), 3, 4);
    EXPECT_TRUE(refuses(desc, ErrorCode::invalid_argument, "vertex_alpha"));
    desc.vertex_alpha = strided(&values[4], 4, 4);
    EXPECT_TRUE(refuses(desc, ErrorCode::not_finite, "vertex_alpha"));
}

TEST(Mesh, RefusesAnIndexPointerWithTheStrideOfATriangle) {
    const std::vector<std::uint32_t> indices{0, 1, 2, 0, 2, 3, 1, 2, 3};
    MeshDesc desc = square_desc();
    desc.indices = strided(indices.data(), 3, 12);
    EXPECT_TRUE(refuses(desc, ErrorCode::invalid_argument, "single indices"));
}

} // namespace
} // namespace pickray::unit
