// Game engines run with invalid operations, division by zero and overflow trapping. A flag shows what would trap.
#include "property/support.hpp"

#include <pickray/pickray.hpp>

#include <cfenv>
#include <set>

namespace property {
namespace {

/// Collects the calls that raise a flag, and fails the test at its end.
class TrapWatch {
public:
    TrapWatch() = default;
    TrapWatch(const TrapWatch&) = delete;
    TrapWatch& operator=(const TrapWatch&) = delete;
    ~TrapWatch() { EXPECT_EQ(raised_, std::set<std::string>{}); }

    template <class Call> auto operator()(const std::string& name, Call&& call) {
        std::feclearexcept(FE_ALL_EXCEPT);
        auto result = call();
        const int flags = std::fetestexcept(FE_ALL_EXCEPT);
        if (flags & FE_INVALID) raised_.insert(name + " raises FE_INVALID");
        if (flags & FE_DIVBYZERO) raised_.insert(name + " raises FE_DIVBYZERO");
        if (flags & FE_OVERFLOW) raised_.insert(name + " raises FE_OVERFLOW");
        return result;
    }

    std::set<std::string> take() { return std::exchange(raised_, {}); }

private:
    std::set<std::string> raised_;
};

/// The world's objects in a scene of their own, so that the oracle's arithmetic is not watched.
pr::Scene watched_scene(TrapWatch& watch, const World& world, const oracle::MeshMaker& make) {
    pr::Scene scene;
    for (const oracle::Object& object : world.objects()) {
        const auto add = [&]<class Form>(const Form& form) {
            if constexpr (std::is_same_v<Form, oracle::SharedGeometry>) {
                const pr::MeshDesc desc = oracle::describe(*form);
                const pr::Mesh mesh = watch("Mesh::create", [&] { return *make(desc); });
                return watch("add", [&] { return *scene.add(mesh, object.desc); });
            } else {
                return watch("add", [&] { return *scene.add(form, object.desc); });
            }
        };
        const pr::ObjectId id = std::visit(add, object.form);
        const oracle::Pose& pose = object.pose;
        if (!pose.palette.empty()) *watch("set_pose", [&] { return scene.set_pose(id, pose.palette); });
        if (!pose.morph_weights.empty())
            *watch("set_morph_weights", [&] { return scene.set_morph_weights(id, pose.morph_weights); });
        if (!pose.positions.empty())
            *watch("set_positions", [&] { return scene.set_positions(id, pr::strided(pose.positions)); });
    }
    return scene;
}

void watch_rays(TrapWatch& watch, const pr::Scene& scene, const pr::Ray& ray, const pr::Filter& filter) {
    watch("raycast", [&] { return scene.raycast(ray, filter); });
    watch("raycast_all", [&] { return scene.raycast_all(ray, filter); });
    watch("raycast_any", [&] { return scene.raycast_any(ray, filter); });
}

void watch_queries(TrapWatch& watch, const pr::Scene& scene, Random& random, const pr::Camera& camera, pr::Vec2 cursor,
                   const pr::Filter& filter) {
    watch("pick", [&] { return scene.pick(camera, cursor, filter); });
    watch("pick_all", [&] { return scene.pick_all(camera, cursor, filter); });
    watch("pick_any", [&] { return scene.pick_any(camera, cursor, filter); });

    const pr::Tolerance tolerance{random.one_of({0.0, 2.0, 12.0})};
    const pr::SnapOptions snapping{tolerance.radius, 0, random.chance(0.5),
                                   random.chance(0.5) ? std::optional(0.3) : std::nullopt};
    watch("pick_within", [&] { return scene.pick_within(camera, cursor, tolerance, filter); });
    watch("pick_all_within", [&] { return scene.pick_all_within(camera, cursor, tolerance, filter); });
    watch("snap", [&] { return scene.snap(camera, cursor, snapping, filter); });

    const std::vector<pr::Vec2> outline{cursor - pr::Vec2{9, 7}, cursor + pr::Vec2{8, -7}, cursor + pr::Vec2{8, 6},
                                        cursor + pr::Vec2{0, 2}};
    const bool is_box = random.chance(0.5);
    const pr::Region region =
        *watch("Region", [&] { return is_box ? pr::Region::box(outline[0], outline[2]) : pr::Region::lasso(outline); });
    const pr::SelectOptions options{random.chance(0.3), random.chance(0.5), random.chance(0.5), 0, random.chance(0.3)};
    watch("select", [&] { return scene.select(camera, region, options, filter); });

    const std::vector<pr::ObjectId> ids = scene.objects();
    const pr::ObjectId id = ids[random.below(ids.size())];
    *watch("explain", [&] { return scene.explain(camera, cursor, id, filter); });
}

void watch_edits(TrapWatch& watch, pr::Scene& scene, const std::vector<pr::Mat4>& transforms) {
    const std::vector<pr::ObjectId> ids = scene.objects();
    std::vector<pr::Placement> placements(ids.size());
    for (std::size_t i = 0; i < ids.size(); ++i) {
        placements[i].transform = scene.describe(ids[i])->transform;
        *watch("set_style", [&] { return scene.set_style(ids[i], scene.describe(ids[i / 2])->style); });
        *watch("set_transform", [&] { return scene.set_transform(ids[i], transforms[i]); });
    }
    *watch("set_placements", [&] { return scene.set_placements(ids, placements); });
    *watch("set_transforms", [&] { return scene.set_transforms(ids, transforms); });
    watch("prepare", [&] { return scene.prepare(); });
    watch("memory_usage", [&] { return scene.memory_usage(); });
    for (const pr::Fit fit : {pr::Fit::quick, pr::Fit::tight}) {
        watch("bounds", [&] { return scene.bounds(fit); });
        for (const pr::ObjectId id : ids) *watch("bounds", [&] { return scene.bounds(id, fit); });
    }
    for (const pr::ObjectId id : ids) {
        *watch("reset_pose", [&] { return scene.reset_pose(id); });
        *watch("remove", [&] { return scene.remove(id); });
    }
    watch_rays(watch, scene, {{}, {0, 0, 1}}, {});
}

TEST(Traps, TheWatchSeesEachFlag) {
    TrapWatch watch;
    volatile double zero = 0;
    volatile double huge = 1e300;
    volatile double result = 0;
    const auto raise = [&] {
        result = zero / zero;
        result = 1 / zero;
        result = huge * huge;
        return 0;
    };
    watch("arithmetic", raise);
    EXPECT_EQ(watch.take().size(), 3U);
}

void watch_random_scenes(std::size_t seeds, double styled) {
    TrapWatch watch;
    const std::vector<oracle::MeshMaker> ways = every_way();
    for_seeds(seeds, [&](Random& random) {
        const Site site = oracle::random_site(random);
        World world;
        oracle::populate(world, random, site,
                         {.objects = random.one_of<std::size_t>({1, 6, 30}),
                          .lines = 0.1,
                          .points = 0.1,
                          .rigged = 0.3,
                          .cutouts = 0.2,
                          .flattened = 0.2,
                          .styled = styled,
                          .pixels = 30});
        pr::Scene scene = watched_scene(watch, world, ways[random.below(ways.size())]);
        for (int query = 0; query < 10; ++query) {
            const pr::Camera camera = oracle::random_camera(random, site, 96);
            const pr::Vec2 cursor = oracle::random_cursor(world, random, site, camera);
            const pr::Filter filter = (styled > 0 ? oracle::random_section : oracle::random_filter)(random, site);
            watch_queries(watch, scene, random, camera, cursor, filter);
            watch_rays(watch, scene, oracle::random_ray(world, random, site), filter);
        }
        std::vector<pr::Mat4> transforms;
        for (const oracle::Object& object : world.objects())
            transforms.push_back(oracle::random_transform(random, site, oracle::local_bounds(object.form), 0.2));
        watch_edits(watch, scene, transforms);
    });
}

TEST(Traps, NoneInRandomScenes) { watch_random_scenes(120, 0); }

TEST(Traps, NoneWithStylesOccludersAndCaps) { watch_random_scenes(30, 0.7); }

// Everything lines up with the axes and with the rays, so whatever can be exactly zero is.
TEST(Traps, NoneWithFlatEmptyAndAlignedObjects) {
    TrapWatch watch;
    const std::vector<oracle::MeshMaker> ways = every_way();
    for_seeds(200, [&](Random& random) {
        const auto grid_point = [&random] {
            const auto step = [&random] { return random.one_of({-1.0, 0.0, 0.0, 1.0}); };
            return pr::Vec3{step(), step(), step()};
        };
        oracle::Geometry collapsed = oracle::cube(2);
        oracle::transform(collapsed, oracle::Affine::from(pr::scaling(grid_point())));
        const double size = random.one_of({0.0, 1.0});
        const std::vector<oracle::Form> forms{oracle::share(oracle::cube(2)),
                                              oracle::share(collapsed),
                                              oracle::share({}),
                                              pr::Sphere{{}, size},
                                              pr::Box{{}, {1, size, 1}},
                                              pr::OrientedBox{{}, {size, size, 1}},
                                              pr::Capsule{{}, grid_point(), size}};
        World world;
        std::vector<pr::Mat4> transforms;
        for (const oracle::Form& form : forms) {
            world.add(form,
                      {pr::translation(grid_point()) * (random.chance(0.5) ? pr::scaling(grid_point()) : pr::Mat4{})});
            transforms.push_back(pr::scaling(grid_point()));
        }
        pr::Scene scene = watched_scene(watch, world, ways[random.below(ways.size())]);

        const auto depth = random.one_of({pr::DepthRange::zero_to_one, pr::DepthRange::one_to_zero});
        const pr::Mat4 lens = random.chance(0.5) ? *pr::perspective({.far_distance = HUGE_VAL}, depth)
                                                 : *pr::orthographic({.height = 4}, depth);
        const pr::Mat4 view = pr::translation({0, 0, -random.one_of({0.0, 1.0, 4.0})});
        const pr::Camera camera = *pr::Camera::create(view, lens, {0, 0, 17, 17}, depth);
        for (int query = 0; query < 4; ++query) {
            watch_queries(watch, scene, random, camera, {8.5, random.one_of({8.5, 4.25})}, {});
            pr::Vec3 direction;
            direction[random.below(3)] = random.sign();
            watch_rays(watch, scene, {grid_point() * random.one_of({1.0, 3.0, 1e30}), direction}, {});
        }
        watch_edits(watch, scene, transforms);
    });
}

TEST(Traps, NoneInCamerasAndDrags) {
    TrapWatch watch;
    for_seeds(300, [&](Random& random) {
        const Site site = oracle::random_site(random);
        const pr::Camera made = oracle::random_camera(random, site);
        const pr::Camera camera = *watch("Camera::create", [&] {
            return pr::Camera::create(made.view(), made.projection(), made.viewport(), made.depth_range(),
                                      made.options());
        });
        const pr::Vec2 cursor{random.between(-500, 2500), random.between(-500, 2500)};
        const pr::Vec3 point = site.center.vec3();
        const pr::Ray ray = watch("ray_at", [&] { return camera.ray_at(cursor); });
        watch("cursor_at", [&] { return camera.cursor_at(point); });
        const pr::Vec3 axis = random.one_of({ray.direction, pr::Vec3{0, 1, 0}, random.direction().vec3()});
        watch("Drag::on_plane", [&] { return pr::Drag::on_plane(camera, cursor, point, axis)->update(camera, {}); });
        watch("Drag::along_axis",
              [&] { return pr::Drag::along_axis(camera, cursor, point, axis)->update(camera, {}); });

        const pr::Box box{point, point + pr::Vec3{random.below(2), random.below(2), 0} * site.scale};
        const pr::Framing framing = *watch("frame", [&] { return pr::frame(box); });
        *watch("look_at", [&] { return pr::look_at(framing.eye, framing.target, {0, 1, 0}); });
        *watch("orthographic", [&] { return pr::orthographic(framing.orthographic, made.depth_range()); });
        *watch("perspective", [&] { return pr::perspective({.far_distance = HUGE_VAL}, made.depth_range()); });
        watch("inverse", [&] { return pr::inverse(pr::rotation(axis, 1) * pr::scaling(box.size())); });
    });
}

TEST(Traps, NoneInSingleShapes) {
    TrapWatch watch;
    for_seeds(1000, [&](Random& random) {
        const auto step = [&random] { return random.one_of({-1.0, 0.0, 0.0, 2.0}); };
        const auto point = [&step] { return pr::Vec3{step(), step(), step()}; };
        const pr::Ray ray{point(), point()};
        const auto cast = [&](const auto& shape) { watch("intersect", [&] { return pr::intersect(ray, shape); }); };
        const double size = random.one_of({0.0, 1.0});
        cast(pr::Sphere{point(), size});
        cast(pr::Box{{}, {1, size, 1}});
        cast(pr::OrientedBox{point(), {size, 1, 1}});
        cast(pr::Capsule{point(), point(), size});
        cast(pr::Plane{{0, 1, 0}, step()});
        cast(pr::Triangle{point(), point(), point()});
    });
}

} // namespace
} // namespace property
