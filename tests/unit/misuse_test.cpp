#include "base/assert.hpp"
#include "unit/nearby_support.hpp"

namespace pickray::unit {
namespace {

template <class Handle> Handle moved_from(Handle handle) {
    const Handle taken = std::move(handle);
    return handle; // NOLINT(bugprone-use-after-move)
}

TEST(Misuse, AMovedFromHandleIsRefusedWhereAnErrorCanBeReturned) {
    EXPECT_TRUE(is_refused(Scene().add(moved_from(square())), ErrorCode::invalid_argument, "moved from"));
    const std::array<std::uint8_t, 1> texel{255};
    MeshDesc desc = square_desc();
    desc.cutouts = {{.map = moved_from(*AlphaMap::create({strided(texel), 1, 1}))}};
    EXPECT_TRUE(is_refused(Mesh::create(desc), ErrorCode::invalid_argument, "moved from"));
}

TEST(Misuse, ACallbackMayQueryAndTheSceneMayChangeAfterwards) {
    Scene scene = scene_of(square_desc());
    const Filter nested{.accept_hit = [&](const Hit&) { return scene.raycast_any(down_at(0.2, 0.7)); }};
    const ObjectId id = scene.raycast(down_at(0.7, 0.2), nested).value().object;
    const Filter throwing{.accept_hit = [](const Hit&) -> bool { throw std::runtime_error("no"); }};
    EXPECT_THROW(static_cast<void>(scene.raycast(down_at(0.7, 0.2), throwing)), std::runtime_error);
    EXPECT_TRUE(scene.remove(id));
}

TEST(Misuse, AProgressCallbackMayRemoveWhatIsBeingPrepared) {
    Scene scene = scene_of(square_desc());
    *scene.add(square());
    const auto remove_all = [&](double) {
        for (const ObjectId id : scene.objects()) *scene.remove(id);
        return true;
    };
    EXPECT_TRUE(scene.prepare({.on_progress = remove_all}).done);
    EXPECT_EQ(scene.size(), 0U);
}

#if defined(PICKRAY_ASSERTIONS)

TEST(MisuseDeathTest, AMovedFromMeshIsNamed) {
    EXPECT_DEATH(static_cast<void>(moved_from(square()).vertex_count()), "Mesh was moved from");
    EXPECT_DEATH(moved_from(square()).prepare(), "Mesh was moved from");
}

TEST(MisuseDeathTest, AnEditFromACallbackIsNamed) {
    Scene scene;
    const ObjectId id = *scene.add(square(), {translation({0, 0, -5})});
    const auto doing = [](const std::function<void()>& edit) {
        return Filter{.accept_object = [edit](ObjectId, std::uint64_t) {
            edit();
            return true;
        }};
    };
    const Camera camera = flat_camera();
    const Vec2 cursor{480, 380};
    const Region box = *Region::box({0, 0}, {800, 800});
    const Mat4 identity;
    const char* const words = "changed during a query";
    EXPECT_DEATH(static_cast<void>(scene.pick(camera, cursor, doing([&] { *scene.remove(id); }))), words);
    EXPECT_DEATH(static_cast<void>(scene.snap(camera, cursor, {}, doing([&] { *scene.add(Sphere{}); }))), words);
    EXPECT_DEATH(static_cast<void>(scene.select(camera, box, {}, doing([&] { scene = Scene(); }))), words);
    const Filter moving = doing([&] { *scene.set_transforms({&id, 1}, {&identity, 1}); });
    EXPECT_DEATH(static_cast<void>(scene.explain(camera, cursor, id, moving)), words);
}

#else

TEST(Misuse, WithoutAssertionsAMovedFromMeshIsEmpty) {
    const Mesh mesh = moved_from(square());
    EXPECT_EQ(mesh.vertex_count() + mesh.primitive_count() + mesh.joint_count() + mesh.morph_target_count(), 0U);
    EXPECT_TRUE(mesh.bounds().empty());
    EXPECT_TRUE(mesh.prepare().done);
    EXPECT_FALSE(mesh.strongest_joint({.vertex_count = 3}));
}

#endif

} // namespace
} // namespace pickray::unit
