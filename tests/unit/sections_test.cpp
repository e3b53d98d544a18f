#include "unit/nearby_support.hpp"

namespace pickray::unit {
namespace {

/// Three boxes in a row down -z, of which the middle one is locked.
class Occluders : public testing::Test {
protected:
    ObjectId add_box(double z, std::uint64_t layers) {
        return *scene.add(Box{{-1, -1, z - 1}, {1, 1, z}}, {.layers = layers, .cull = Cull::back});
    }
    [[nodiscard]] std::size_t count() const { return scene.pick_all(flat_camera(), {420, 410}, filter).size(); }

    Scene scene;
    ObjectId back = add_box(-9, 1);
    ObjectId locked = add_box(-6, 2);
    ObjectId front = add_box(-3, 1);
    Filter filter{.layers = 1, .occluder_layers = 2};
};

TEST_F(Occluders, EndAListAndAreNeverGiven) {
    EXPECT_EQ(count(), 1U);
    EXPECT_EQ(scene.raycast_all(down_at(0, 0), filter).size(), 1U);
    *scene.remove(front);
    EXPECT_FALSE(scene.pick(flat_camera(), {420, 410}, filter) || scene.pick_any(flat_camera(), {420, 410}, filter));
    EXPECT_FALSE(scene.raycast(down_at(0, 0), filter) || scene.raycast_any(down_at(0, 0), filter));
    *scene.set_style(back, {.overlay = 1});
    EXPECT_EQ(count(), 1U);
}

TEST_F(Occluders, AreOnlyWhatTheFilterLeavesOut) {
    filter.layers = 3;
    EXPECT_EQ(count(), 3U);
    filter.accept_object = [this](ObjectId id, std::uint64_t) { return id == back; };
    EXPECT_EQ(count(), 0U);
    filter.occluder_layers = 4;
    EXPECT_EQ(count(), 1U);
}

TEST_F(Occluders, HideOnlyWhereTheyAreDrawn) {
    filter.accept_hit = [this](const Hit& hit) { return hit.object != locked; };
    EXPECT_EQ(count(), 2U);
    filter.accept_hit = nullptr;
    filter.clip_planes = {{{0, 0, -1}, -6.5}};
    EXPECT_EQ(count(), 1U);
    filter.caps = true;
    EXPECT_EQ(count(), 0U);
    *scene.set_visible(locked, false);
    EXPECT_EQ(count(), 1U);
}

/// Keeps what is below `z`.
Filter capped_at(double z) { return {.clip_planes = {{{0, 0, -2}, 2 * z}}, .caps = true}; }

/// One triangle over the origin for each height, facing up if it is paired with true.
Mesh stacked(std::initializer_list<std::pair<float, bool>> floors) {
    std::vector<Float3> corners;
    for (const auto& [z, up] : floors)
        corners.insert(corners.end(), {{up ? -1.0F : 1.0F, -1, z}, {up ? 1.0F : -1.0F, -1, z}, {0, 1, z}});
    return soup_of(corners);
}

TEST(Caps, CloseACutSolidWhateverItCulls) {
    for (const Cull cull : {Cull::none, Cull::back, Cull::front}) {
        Scene scene;
        *scene.add(stacked({{1, true}, {-1, false}}), {.transform = scaling({-1, 1, 1}), .user_data = 5, .cull = cull});
        const Hit hit = scene.raycast(down_at(0.1, 0), capped_at(0.25)).value();
        EXPECT_TRUE(hit.kind == HitKind::cap && hit.front_face && hit.user_data == 5 && hit.vertex_count == 0);
        EXPECT_TRUE(hit.primitive == 1 && hit.face == 1);
        EXPECT_EQ(hit.position, Vec3(0.1, 0, 0.25));
        EXPECT_EQ(hit.normal, Vec3(0, 0, 1));
        EXPECT_EQ(hit.distance, 9.75);
        EXPECT_EQ(scene.raycast_all(down_at(0.1, 0), capped_at(0.25)).size(), cull == Cull::back ? 1U : 2U);
    }
}

TEST(Caps, LeaveCavitiesOpenAndSeeThroughSheetsAndInnerWalls) {
    const auto kind_at = [](const Mesh& mesh, double z) {
        Scene scene;
        *scene.add(mesh);
        return scene.raycast(down_at(0.1, 0), capped_at(z)).value().kind;
    };
    const Mesh hollow = stacked({{3, true}, {2, false}, {-2, true}, {-3, false}});
    EXPECT_EQ(kind_at(hollow, 2.5), HitKind::cap);
    EXPECT_EQ(kind_at(hollow, 0), HitKind::surface);
    EXPECT_EQ(kind_at(hollow, 4), HitKind::surface);
    EXPECT_EQ(kind_at(hollow, 3), HitKind::surface) << "a plane that only touches cuts nothing";
    EXPECT_EQ(kind_at(hollow, 2), HitKind::surface);
    EXPECT_EQ(kind_at(stacked({{0, false}, {0, true}}), 1), HitKind::surface);
    EXPECT_EQ(kind_at(stacked({{2, true}, {0, true}, {0, false}, {-2, false}}), 1), HitKind::cap);
}

TEST(Caps, NeedNoBackFaceInReachButMustBeInReachThemselves) {
    Scene scene;
    *scene.add(Sphere{{}, 3});
    EXPECT_EQ(scene.raycast({{0, 0, 10}, {0, 0, -1}, 9}, capped_at(1)).value().kind, HitKind::cap);
    EXPECT_FALSE(scene.raycast_any({{0, 0, 10}, {0, 0, -1}, 8.9}, capped_at(1)));
    EXPECT_EQ(scene.raycast({{0, 0, 0.5}, {0, 0, -1}}, capped_at(1)).value().kind, HitKind::surface);
    EXPECT_EQ(scene.raycast_all({{0, 0, -10}, {0, 0, 1}}, capped_at(1)).size(), 1U) << "a cap has no back";
    Filter slab = capped_at(1);
    slab.clip_planes.push_back({{0, 0, 1}, -0.5});
    EXPECT_EQ(scene.raycast_all(down_at(0, 0), slab).size(), 1U);
    slab.clip_planes.push_back({{1, 0, 0}, -0.5});
    EXPECT_FALSE(scene.raycast_any(down_at(0, 0), slab));
    slab.clip_planes.back().offset = not_a_number;
    EXPECT_FALSE(scene.raycast_any(down_at(0, 0), slab));
}

TEST(Caps, HideWhatIsInsideUnlessTheCallbackRejectsThem) {
    Scene scene;
    const ObjectId seed = *scene.add(Sphere{{0, 0, -1}, 1});
    const ObjectId fruit = *scene.add(Sphere{{}, 3});
    Filter filter = capped_at(1);
    EXPECT_EQ(scene.raycast(down_at(0, 0), filter).value().object, fruit);
    filter.accept_hit = [](const Hit& hit) { return hit.kind != HitKind::cap; };
    EXPECT_EQ(scene.raycast(down_at(0, 0), filter).value().object, seed);
}

TEST(Caps, LeaveNoGapAlongTheOutline) {
    Scene scene;
    *scene.add(Box{{-1, -1, -1}, {1, 1, 1}}, {.cull = Cull::back});
    const Filter filter{.clip_planes = {{{-0.3, -0.1, -1}, 0.2}}, .caps = true};
    Dice dice(1);
    for (int i = 0; i < 2000; ++i) {
        const double y = dice.between(-0.9, 0.9);
        const Vec3 on_outline{1, y, -0.1 - 0.1 * y};
        const Vec3 eye{dice.between(5, 6), y, dice.between(3, 4)};
        ASSERT_NEAR(scene.raycast({eye, on_outline - eye}, filter).value().distance, length(on_outline - eye), 1e-12);
    }
}

/// A ball at z = -5 with user data 7, and something else with user data 8.
class ExplainStyles : public testing::Test {
protected:
    void add_other(double z, ObjectDesc desc) {
        desc.user_data = 8;
        other = *scene.add(Box{{-2, -2, z - 1}, {2, 2, z}}, desc);
    }

    Explanation why(Reason reason, const char* words, Vec2 cursor = {400, 400}, const Tolerance& tolerance = {}) const {
        Explanation result = *scene.explain_within(flat_camera(), cursor, id, tolerance, filter);
        EXPECT_STREQ(to_string(result.reason), to_string(reason)) << result.message;
        EXPECT_NE(result.message.find(words), std::string::npos) << result.message;
        return result;
    }

    /// Under the cursor, and within a radius.
    void expect_covered(Reason reason, const char* words) const {
        EXPECT_EQ(why(reason, words).occluder.value().object, other);
        EXPECT_EQ(why(reason, words, {400, 400}, {8}).occluder.value().object, other);
        EXPECT_EQ(why(reason, "within the radius", {453, 400}, {8}).occluder.value().object, other);
    }

    Scene scene;
    ObjectId id = *scene.add(Sphere{{0, 0, -5}, 0.5}, {.user_data = 7});
    ObjectId other;
    Filter filter;
};

TEST_F(ExplainStyles, NamesAHigherOverlay) {
    add_other(-8, {.style = {.overlay = 2}});
    expect_covered(Reason::under_overlay,
                   "in overlay 0, and the object with user data 8 is drawn over it in overlay 2");
}

TEST_F(ExplainStyles, NamesABiasOnlyWhereItDecides) {
    add_other(-6, {.style = {.depth_bias = 2}});
    expect_covered(Reason::depth_biased, "1.5 farther away: that has a depth bias of 2, and this object one of 0");
    *scene.set_transform(other, translation({0, 0, 3}));
    expect_covered(Reason::occluded, "1.5 behind the object with user data 8");
}

TEST_F(ExplainStyles, NamesAnOccluderFromBothSides) {
    add_other(-2, {.layers = 2});
    filter = {.layers = 1, .occluder_layers = 2};
    expect_covered(Reason::blocked, "2.5 behind the object with user data 8");
    id = other;
    why(Reason::wrong_layer, "still hides things");
}

TEST_F(ExplainStyles, NamesACap) {
    add_other(-2, {});
    filter = capped_at(-2.5);
    expect_covered(Reason::capped, "2 behind the cap of the object with user data 8");
    id = other;
    why(Reason::picked, "its cap at (0, 0, -2.5)");
}

TEST_F(ExplainStyles, MeasuresAMissFromWhatIsDrawn) {
    *scene.set_mesh(id, soup_of({{0, 0, -5}}, Topology::points));
    why(Reason::needs_radius, "unless they have a width");
    *scene.set_style(id, {.width = 10});
    why(Reason::picked, "point 0", {403, 400});
    EXPECT_NEAR(why(Reason::missed, "by 7 pixels at a width of 10 pixels", {412, 400}).pixel_distance.value(), 7, 1e-9);
    filter = capped_at(-6);
    why(Reason::clipped, "3 pixels from point 0", {403, 400});

    filter = {};
    *scene.set_mesh(id, square());
    *scene.set_transform(id, translation({0, 0, -5}) * scaling({20, 20, 1}));
    *scene.set_style(id, {.billboard = true, .pixel_sized = true});
    why(Reason::missed, "by 6 pixels", {426, 390});
}

TEST_F(ExplainStyles, SaysWhichRuleOutranksIt) {
    other = *scene.add(soup_of({{0.55F, 0, -8}}, Topology::points), {.style = {.overlay = 1}});
    why(Reason::under_overlay, "overlay 1 comes before overlay 0", {449, 400}, {8});
    *scene.set_style(other, {.depth_bias = 4});
    why(Reason::depth_biased, "outranked", {449, 400}, {8, 0, Prefer::front});
    *scene.set_style(other, {});
    why(Reason::picked, "its surface", {449, 400}, {8, 0, Prefer::front});
    id = other;
    why(Reason::occluded, "since it is nearer the camera", {449, 400}, {8, 0, Prefer::front});
    why(Reason::bad_tolerance, "prefer is 5", {449, 400}, {8, 0, static_cast<Prefer>(5)});
}

/// A cube of side 2 around (0, 0, -5), with a face for each side. Face 1 is the far one.
Mesh faced_cube() {
    const std::vector<Float3> corners{{-1, -1, -6}, {1, -1, -6}, {1, 1, -6}, {-1, 1, -6},
                                      {-1, -1, -4}, {1, -1, -4}, {1, 1, -4}, {-1, 1, -4}};
    const std::vector<std::uint8_t> indices{4, 5, 6, 4, 6, 7, 1, 0, 3, 1, 3, 2, 5, 1, 2, 5, 2, 6,
                                            0, 4, 7, 0, 7, 3, 7, 6, 2, 7, 2, 3, 0, 1, 5, 0, 5, 4};
    const std::vector<std::uint8_t> faces{0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5};
    return *Mesh::create({.positions = strided(corners), .indices = strided(indices), .faces = strided(faces)});
}

TEST(Caps, HaveNoHoleOverAVertexWhereTheSurfaceFolds) {
    // Five triangles around a hub. Their rim runs back on itself, so that one faces the eye and every ray near the hub
    // leaves the solid first.
    const Float3 hub{0, 0, -6};
    const std::array<Float3, 5> rim{{{1, 0, -6}, {-1, -2, -6}, {-1, 2, -6}, {2, 1, -7}, {1, 2, -8}}};
    std::vector<Float3> corners;
    for (std::size_t i = 0; i < rim.size(); ++i) corners.insert(corners.end(), {hub, rim[i], rim[(i + 1) % 5]});
    Scene scene;
    *scene.add(soup_of(corners));
    for (const Camera& camera : {flat_camera(), eye_camera()}) {
        EXPECT_TRUE(is_hit(scene.pick(camera, {400, 400}, capped_at(-5)), HitKind::cap, {0, 0, -5}));
        EXPECT_TRUE(is_hit(scene.snap(camera, {400, 400}, {}, capped_at(-5)), HitKind::cap, {0, 0, -5}));
        const Region brush = *Region::circle({400, 400}, 3);
        EXPECT_TRUE(scene.select(camera, brush, {.visible_only = true, .vertices = true}, capped_at(-5)).empty());
    }
}

TEST(Caps, HaveCornersThatAttractThoughNoWallIsDrawn) {
    Scene meshed;
    Scene boxed;
    *meshed.add(faced_cube(), {.cull = Cull::back});
    *boxed.add(Box{{-1, -1, -6}, {1, 1, -4}}, {.cull = Cull::back});
    const SnapOptions options{.intersections = true};
    for (const Scene* scene : {&meshed, &boxed}) {
        for (const Camera& camera : {flat_camera(), eye_camera()}) {
            const auto snap = [&](Vec3 place, const Filter& filter) {
                return scene->snap(camera, camera.cursor_at(place).value(), options, filter);
            };
            EXPECT_TRUE(is_hit(snap({0.97, 1.02, -5}, capped_at(-5)), HitKind::intersection, {1, 1, -5}));
            // The diagonal of a wall is no edge.
            EXPECT_TRUE(is_hit(snap({0.97, 0.02, -5}, capped_at(-5)), HitKind::edge, {1, 0.02, -5}));
            EXPECT_FALSE(snap({0.97, 1.02, -5}, {.clip_planes = capped_at(-5).clip_planes}));
        }
    }
}

TEST(Caps, ArePartOfTheFacesBehindThemInABall) {
    using Ids = std::vector<std::uint32_t>;
    Scene scene;
    *scene.add(faced_cube());
    const auto brush = [&](Vec3 center, const SelectOptions& options) {
        return scene.overlap({center, 0.2}, options, capped_at(-5));
    };
    // The far side's diagonal runs from (1, -1) to (-1, 1).
    EXPECT_EQ(brush({0.5, 0.5, -4.9}, {.primitives = true}).at(0).primitives, Ids{3});
    EXPECT_EQ(brush({0.1, 0.1, -4.9}, {.primitives = true}).at(0).primitives, (Ids{2, 3}));
    EXPECT_EQ(brush({0.13, 0.13, -4.9}, {.primitives = true}).at(0).primitives, Ids{3});
    EXPECT_EQ(brush({0.5, 0.5, -4.9}, {.faces = true}).at(0).faces, Ids{1});
    EXPECT_TRUE(brush({0.5, 0.5, -4.7}, {.faces = true}).empty());
    EXPECT_TRUE(brush({0.5, 0.5, -4.9}, {.enclosed = true, .faces = true}).empty());
    EXPECT_TRUE(brush({0.5, 0.5, -4.9}, {.vertices = true, .edges = true}).empty());
}

TEST(Caps, OfASheetFarBehindThePlaneAreFoundBesideTheCursor) {
    Scene scene;
    *scene.add(stacked({{-9, false}}), {.cull = Cull::back});
    // The sheet's lower side is at y = -1.
    const Hit hit = scene.pick_within(flat_camera(), {400, 504}, {8}, capped_at(-5)).value();
    EXPECT_TRUE(is_hit(hit, HitKind::cap, {0, -1, -5}, 1e-3));
}

} // namespace
} // namespace pickray::unit
