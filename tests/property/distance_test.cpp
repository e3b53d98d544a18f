#include "oracle/distances.hpp"
#include "property/support.hpp"

#include <pickray/version.hpp>

#include <algorithm>
#include <cfenv>
#include <map>

namespace property {
namespace {

using oracle::Reach;

/// What the oracle says of each primitive that the filter sees. Its `accept_hit` goes by the primitive alone.
using Reaches = std::map<pr::ObjectId, std::vector<Reach>>;

Reaches reaches_in(const World& world, Point point, const pr::Filter& filter) {
    Reaches all;
    for (const oracle::Object& object : world.objects()) {
        if (!object.seen_by(filter) || object.desc.style.billboard || object.desc.style.pixel_sized) continue;
        std::vector<Reach>& reaches = all[object.id] = oracle::reaches_of(object, point, filter.clip_planes);
        for (std::uint32_t id = 0; filter.accept_hit && id < reaches.size(); ++id) {
            if (!filter.accept_hit({object.id, object.desc.user_data, id})) reaches[id] = {};
        }
    }
    return all;
}

Reach total(const std::vector<Reach>& reaches) {
    Reach sum;
    for (const Reach& reach : reaches) sum.add(reach);
    return sum;
}

Point point_near_things(const World& world, Random& random, const Site& site) {
    const Point target = oracle::random_target(world, random, site);
    return target + random.point() * (site.scale * random.one_of({0.0, 0.01, 0.3, 1.0, 3.0, 50.0}));
}

pr::Filter filter_without_caps(Random& random, const Site& site) {
    pr::Filter filter = oracle::random_filter(random, site);
    filter.caps = false;
    return filter;
}

/// Counts the answers that the oracle pins down to a ten-thousandth of the scene.
void check_closest(const World& world, const Site& site, Point point, double radius, const pr::Filter& filter,
                   oracle::Tally& tally) {
    SCOPED_TRACE(oracle::text(point));
    std::feclearexcept(FE_ALL_EXCEPT);
    const std::optional<pr::Hit> hit = world.scene().closest(point.vec3(), radius, filter);
    ASSERT_EQ(std::fetestexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW), 0);
    for (std::size_t other = 1; other < world.scene_count(); ++other) {
        ASSERT_TRUE(oracle::identical(hit, world.scene(other).closest(point.vec3(), radius, filter))) << other;
    }
    const Reaches reaches = reaches_in(world, point, filter);
    Reach all;
    for (const auto& [id, list] : reaches) all.add(total(list));
    ++tally.cases;
    if (!(all.sure.least - all.possible.least > 1e-4 * site.scale)) ++tally.clear;
    if (!hit) {
        ASSERT_TRUE(all.sure.least >= radius);
        return;
    }
    ++tally.hits;
    SCOPED_TRACE(oracle::text(*hit));
    ASSERT_LE(hit->distance, std::min(radius, all.sure.least));
    ASSERT_TRUE(reaches.contains(hit->object));
    ASSERT_GE(hit->distance, reaches.at(hit->object).at(hit->primitive).possible.least);

    // The position is that far away, on what is left of that primitive, and where its weights say.
    const oracle::Object& object = world.object(hit->object);
    const double blur = 4 * object.blur + 64 * oracle::double_step * norm(point);
    ASSERT_NEAR(norm(Point(hit->position) - point), hit->distance, blur);
    ASSERT_LE(oracle::reaches_of(object, hit->position, filter.clip_planes)[hit->primitive].possible.least, blur);
    if (!object.geometry()) return;
    Point mean;
    for (std::uint32_t k = 0; k < hit->vertex_count; ++k) {
        mean = mean + (object.corner(hit->primitive, k) - hit->position) * hit->barycentric[k];
    }
    ASSERT_LE(norm(mean), blur);
}

/// Whether something must be selected, and whether it may be.
struct Duty {
    bool must = false;
    bool may = false;
};

Duty duty_of(const Reach& reach, double radius, bool enclosed) {
    return {reach.sure.least <= radius && (!enclosed || reach.possible.most <= radius),
            reach.possible.least <= radius && (!enclosed || reach.sure.most <= radius)};
}

template <class Key> void check_list(const std::vector<Key>& given, const std::map<Key, Duty>& duties) {
    ASSERT_TRUE(std::is_sorted(given.begin(), given.end()));
    ASSERT_TRUE(std::adjacent_find(given.begin(), given.end()) == given.end());
    for (const Key& key : given) ASSERT_TRUE(duties.contains(key) && duties.at(key).may);
    for (const auto& [key, duty] : duties)
        ASSERT_TRUE(!duty.must || std::binary_search(given.begin(), given.end(), key));
}

void check_lists(const oracle::Object& object, const std::vector<Reach>& reaches, const pr::Selected& given,
                 const pr::Sphere& ball, bool enclosed, const pr::Filter& filter) {
    std::map<std::uint32_t, Duty> primitives;
    std::map<std::uint32_t, Duty> vertices;
    std::map<std::array<std::uint32_t, 2>, Duty> edges;
    const oracle::Geometry* geometry = object.geometry();
    for (std::uint32_t id = 0; id < reaches.size(); ++id) {
        primitives[id] = duty_of(reaches[id], ball.radius, enclosed);
        const Duty touched = duty_of(reaches[id], ball.radius, false);
        const auto note = [&](Duty& duty, const std::vector<Point>& corners) {
            const double blur = 2 * object.blur + 64 * oracle::double_step * oracle::norm(ball.center);
            const Duty own = duty_of(reach_of(corners, ball.center, filter.clip_planes, blur), ball.radius, enclosed);
            duty = {duty.must || (own.must && touched.must), duty.may || own.may};
        };
        for (std::uint32_t k = 0; touched.may && geometry && k < geometry->corner_count(); ++k) {
            const std::uint32_t next = (k + 1) % geometry->corner_count();
            const std::uint32_t a = geometry->vertex(id, k);
            const std::uint32_t b = geometry->vertex(id, next);
            note(vertices[a], {object.corner(id, k)});
            if (a != b) note(edges[{std::min(a, b), std::max(a, b)}], {object.corner(id, k), object.corner(id, next)});
        }
    }
    check_list(given.primitives, primitives);
    check_list(given.vertices, vertices);
    check_list(given.edges, edges);
}

/// Gives how many objects were selected.
std::size_t check_overlap(const World& world, const pr::Sphere& ball, bool enclosed, const pr::Filter& filter) {
    const pr::SelectOptions plain{.enclosed = enclosed, .visible_only = true};
    const pr::SelectOptions listing{.enclosed = enclosed, .primitives = true, .vertices = true, .edges = true};
    const std::vector<pr::Selected> whole = world.scene().overlap(ball, plain, filter);
    const std::vector<pr::Selected> listed = world.scene().overlap(ball, listing, filter);
    for (std::size_t other = 1; other < world.scene_count(); ++other) {
        EXPECT_TRUE(oracle::identical(whole, world.scene(other).overlap(ball, plain, filter))) << other;
        EXPECT_TRUE(oracle::identical(listed, world.scene(other).overlap(ball, listing, filter))) << other;
    }
    if (!enclosed) {
        EXPECT_EQ(whole.empty(), !world.scene().closest(ball.center, ball.radius, filter));
    }

    const Reaches reaches = reaches_in(world, ball.center, filter);
    for (const pr::Selected& entry : listed) EXPECT_TRUE(reaches.contains(entry.object));
    std::map<pr::ObjectId, Duty> objects;
    for (const auto& [id, list] : reaches) {
        objects[id] = duty_of(total(list), ball.radius, enclosed);
        const auto entry =
            std::find_if(listed.begin(), listed.end(), [id = id](const auto& e) { return e.object == id; });
        check_lists(world.object(id), list, entry == listed.end() ? pr::Selected{} : *entry, ball, enclosed, filter);
    }
    std::vector<pr::ObjectId> ids(whole.size());
    std::transform(whole.begin(), whole.end(), ids.begin(), [](const pr::Selected& entry) { return entry.object; });
    check_list(ids, objects);
    return whole.size();
}

constexpr oracle::Recipe mixed_things{
    .objects = 5, .lines = 0.15, .points = 0.15, .rigged = 0.3, .cutouts = 0.2, .flattened = 0.15, .detail = 6};

TEST(Distance, ClosestAgreesWithTheOracleHoweverMeshesAreBuilt) {
    oracle::Tally tally;
    std::size_t turn = 0;
    for_seeds(60, [&](Random& random) {
        World world(some_ways(turn++));
        const Site site = oracle::random_site(random);
        oracle::populate(world, random, site, mixed_things);
        for (int i = 0; i < 12 && !testing::Test::HasFailure(); ++i) {
            const Point point = point_near_things(world, random, site);
            const double radius = random.chance(0.7) ? oracle::infinity : site.scale * random.magnitude(0.01, 3);
            check_closest(world, site, point, radius, filter_without_caps(random, site), tally);
        }
    });
    expect_telling(tally, 0.8, 0.5);
}

TEST(Distance, ClosestIsExactOnDistortedShapesThatPlanesCut) {
    oracle::Tally tally;
    for_seeds(
        400,
        [&](Random& random) {
            World world;
            const oracle::Form form = oracle::random_shape(random);
            const pr::Box bounds = oracle::local_bounds(form);
            // Without a turn, planes run along a capsule's axis and points lie on planes of symmetry.
            const bool is_upright = random.chance(0.3);
            const pr::Capsule upright{{0, 0, 0}, {0, 0, random.one_of({0.0, 1.0})}, 0.5};
            const oracle::Affine stretch =
                oracle::scaled(random.one_of({1.0, 2.0}), random.one_of({0.0, 1.0, 3.0}), random.one_of({0.5, 1.0}));
            const oracle::Affine turn = random.chance(0.5) ? oracle::Affine{} : random.turn();
            world.add(is_upright ? upright : form,
                      {is_upright ? (turn * stretch).mat4() : oracle::random_transform(random, {}, bounds, 0.2)});
            const Point middle = world.scene().bounds().center();
            const auto some_way = [&] {
                const auto step = [&] { return random.one_of({-1.0, 0.0, 0.0, 0.25}); };
                return is_upright ? turn.direction({step(), step(), step()}) : random.point();
            };
            for (int i = 0; i < 4 && !testing::Test::HasFailure(); ++i) {
                pr::Filter filter;
                for (std::uint32_t count = random.below(4); count > 0; --count) {
                    const Point normal = some_way();
                    filter.clip_planes.push_back({normal.vec3(), random.between(-0.2, 0.4) - inner(normal, middle)});
                }
                const Point point = middle + some_way() * random.one_of({0.1, 1.0, 4.0});
                check_closest(world, {}, point, oracle::infinity, filter, tally);

                // A ball encloses it just when it reaches its farthest place.
                const Reach reach = oracle::reaches_of(world.objects()[0], point, filter.clip_planes)[0];
                if (reach.sure.most < 0) continue;
                const auto encloses = [&](double radius) {
                    return !world.scene().overlap({point.vec3(), radius}, {.enclosed = true}, filter).empty();
                };
                EXPECT_TRUE(encloses(reach.possible.most));
                EXPECT_FALSE(encloses(reach.sure.most));
            }
        },
        12);
    expect_telling(tally, 0.7, 0.5);
}

TEST(Distance, OverlapAgreesWithTheOracleHoweverMeshesAreBuilt) {
    std::size_t selected = 0;
    std::size_t turn = 0;
    for_seeds(40, [&](Random& random) {
        World world(some_ways(turn++));
        const Site site = oracle::random_site(random);
        oracle::populate(world, random, site, mixed_things);
        for (int i = 0; i < 8 && !testing::Test::HasFailure(); ++i) {
            const pr::Sphere ball{oracle::random_target(world, random, site).vec3(),
                                  site.scale * random.magnitude(0.1, 5)};
            selected += check_overlap(world, ball, i % 2 == 1, filter_without_caps(random, site));
        }
    });
    EXPECT_GT(selected, 2 * turn);
}

// Large enough to be scanned, or walked by its runs, before it has trees.
TEST(Distance, ALargeMeshAnswersAlikeColdAndPrepared) {
    for_seeds(
        4,
        [&](Random& random) {
            oracle::Geometry soup;
            const bool is_scattered = random.chance(0.5);
            for (int row = 0; row < 160; ++row) {
                for (int column = 0; column < 160; ++column) {
                    const Point center = is_scattered ? random.point() : Point{row / 80.0 - 1, column / 80.0 - 1, 0};
                    for (int k = 0; k < 3; ++k) soup.positions.push_back((center + random.point() * 0.01).floats());
                }
            }
            World world({Way{pr::instruction_set(), pr::Tuning::balanced, Built::cold},
                         Way{pr::instruction_set(), pr::Tuning::fast_queries, Built::fully}});
            world.add(oracle::share(soup), {oracle::random_transform(random, {}, soup.bounds(), 0.1)});
            oracle::Tally tally;
            for (int i = 0; i < 2; ++i) {
                const Point point = point_near_things(world, random, {});
                const pr::Filter filter = filter_without_caps(random, {});
                check_closest(world, {}, point, oracle::infinity, filter, tally);
                check_overlap(world, {point.vec3(), 0.3}, false, filter);
            }
        },
        2);
}

} // namespace
} // namespace property
