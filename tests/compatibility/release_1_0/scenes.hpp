#pragma once

#include "check.hpp"

#include <unordered_set>
#include <utility>

namespace release_1_0 {

/// A square at z = 0 before one at z = -2.
struct TwoSquares {
    pr::Camera camera = front_camera();
    pr::Mesh mesh = *pr::Mesh::create(square());
    pr::Scene scene;
    pr::ObjectId front = *scene.add(mesh, {.user_data = 7});
    pr::ObjectId back = *scene.add(mesh, {.transform = pr::translation({0, 0, -2}), .user_data = 8, .layers = 2});
};

inline void objects() {
    pr::Scene first;
    const pr::ObjectDesc desc{.transform = {}, .user_data = 1, .layers = 2, .cull = pr::Cull::none, .visible = true};
    const std::vector<pr::ObjectId> ids{*first.add(pr::Sphere{{}, 1}, desc), *first.add(pr::Box{{}, {2, 1, 1}}),
                                        *first.add(pr::OrientedBox{{}, {1, 3, 1}}),
                                        *first.add(pr::Capsule{{}, {0, 0, 3}, 1})};
    pr::Scene second(std::move(first));
    pr::Scene scene;
    scene = std::move(second);
    CHECK(scene.size() == 4 && scene.objects() == ids && scene.memory_usage() > 0 && scene.prepare().done);
    CHECK(about(scene.bounds(pr::Fit::tight).upper, {2, 3, 4}) && scene.bounds().upper.z >= 4);

    const pr::ObjectId id = ids[0];
    CHECK(id && !pr::ObjectId{} && pr::ObjectId{.value = id.value} == id && id < ids[1]);
    CHECK(std::unordered_set<pr::ObjectId>(ids.begin(), ids.end()).size() == 4);
    CHECK(scene.set_transforms(ids, std::vector<pr::Mat4>(4, pr::scaling({2, 2, 2}))));
    CHECK(about(scene.bounds(id, pr::Fit::tight)->upper, {2, 2, 2}) && scene.bounds(id, pr::Fit::quick)->upper.x >= 2);

    const pr::Mat4 move = pr::translation({1, 0, 0});
    CHECK(scene.set_transform(id, move) && scene.set_user_data(id, 5) && scene.set_layers(id, 6));
    CHECK(scene.set_cull(id, pr::Cull::back) && scene.set_visible(id, false));
    const pr::ObjectDesc now = *scene.describe(id);
    CHECK(now.transform == move && now.user_data == 5 && now.layers == 6 && now.cull == pr::Cull::back && !now.visible);
    CHECK(scene.contains(id) && scene.remove(id) && !scene.contains(id));
    CHECK(refused(scene.bounds(id), pr::ErrorCode::unknown_object));
}

inline void rays() {
    const TwoSquares s;
    const pr::Hit hit = s.scene.pick(s.camera, {55, 50}).value();
    CHECK(hit.object == s.front && hit.user_data == 7 && hit.primitive == 0 && hit.kind == pr::HitKind::surface);
    CHECK(about(hit.distance, 4) && hit.pixel_distance == 0 && about(hit.position, {0.5, 0, 0}));
    CHECK(about(hit.normal, {0, 0, 1}) && hit.front_face && about(hit.texcoord, {0.75, 0.5}));
    CHECK(hit.vertex_count == 3 && hit.vertices[2] == 2 && about(hit.barycentric, {0.25, 0.25, 0.5}));
    const std::array<double, 4> mixed = *pr::interpolate(hit, pr::strided(corner_texcoords), 2);
    CHECK(about(mixed[0], 0.75) && about(mixed[1], 0.5) && mixed[2] == 0);

    const pr::Ray ray = down_at(0.5, 0);
    CHECK(s.scene.pick_all(s.camera, {55, 50}).size() == 2 && s.scene.raycast_all(ray).size() == 2);
    CHECK(s.scene.pick_any(s.camera, {55, 50}) && !s.scene.pick_any(s.camera, {65, 50}));
    for (const pr::Filter& filter :
         {pr::Filter{.layers = 2}, pr::Filter{.clip_planes = {pr::Plane{{0, 0, -1}, -1}}},
          pr::Filter{.accept_object = [](pr::ObjectId, std::uint64_t user_data) { return user_data == 8; }},
          pr::Filter{.accept_hit = [](const pr::Hit& offered) { return offered.position.z < -1; }}}) {
        CHECK(s.scene.pick(s.camera, {55, 50}, filter).value().object == s.back);
        CHECK(about(s.scene.raycast(ray, filter).value().distance, 7));
        CHECK(s.scene.pick_all(s.camera, {55, 50}, filter).size() == 1 && s.scene.raycast_all(ray, filter).size() == 1);
        CHECK(s.scene.pick_any(s.camera, {55, 50}, filter) && s.scene.raycast_any(ray, filter));
        CHECK(s.scene.pick_within(s.camera, {62, 50}, {3}, filter).value().object == s.back);
        CHECK(s.scene.pick_all_within(s.camera, {62, 50}, {3}, filter).size() == 1);
        CHECK(s.scene.snap(s.camera, {62, 50}, {}, filter).value().object == s.back);
        CHECK(s.scene.select(s.camera, *pr::Region::box({0, 0}, {100, 100}), {}, filter).size() == 1);
    }
}

inline void nearby() {
    TwoSquares s;
    const auto snap = [&](pr::Vec2 cursor, const pr::SnapOptions& options) {
        return s.scene.snap(s.camera, cursor, options).value();
    };
    CHECK(s.scene.snap(s.camera, {62, 41}).value().kind == pr::HitKind::vertex);
    const pr::Hit edge = snap({62, 49}, {.radius = 3, .bias = 0});
    CHECK(edge.kind == pr::HitKind::edge && about(edge.position, {1, 0.1, 0}) && about(edge.pixel_distance, 2));
    CHECK(snap({62, 49}, {.radius = 3, .midpoints = true}).kind == pr::HitKind::midpoint);
    CHECK(snap({51, 50}, {.radius = 3}).kind == pr::HitKind::edge);
    CHECK(snap({51, 50}, {.radius = 3, .crease_angle = 0.5}).kind == pr::HitKind::surface);

    const auto add_behind = [&](pr::Topology topology) {
        const float ends[2][3] = {{0, 0, -1}, {0, 0.5F, -1}};
        return s.scene.add(*pr::Mesh::create({.positions = pr::strided(ends), .topology = topology}));
    };
    const pr::Tolerance through{.radius = 3, .bias = 1.5};
    CHECK(add_behind(pr::Topology::lines));
    CHECK(s.scene.pick_within(s.camera, {52, 50}, {.radius = 3}).value().kind == pr::HitKind::surface);
    CHECK(s.scene.pick_within(s.camera, {52, 50}, through).value().kind == pr::HitKind::line);
    CHECK(add_behind(pr::Topology::points));
    CHECK(s.scene.pick_within(s.camera, {52, 50}, through).value().kind == pr::HitKind::point);
    CHECK(s.scene.pick_all_within(s.camera, {52, 50}, {.radius = 3}).size() == 4);
}

inline void regions() {
    const TwoSquares s;
    const pr::Region box = *pr::Region::box({58, 58}, {55, 55});
    CHECK(s.scene.select(s.camera, box).size() == 2 && s.scene.select(s.camera, box, {.enclosed = true}).empty());
    CHECK(s.scene.select(s.camera, box, {.visible_only = true}).size() == 1);

    const pr::Region lasso = *pr::Region::lasso(std::vector<pr::Vec2>{{30, 65}, {65, 65}, {65, 30}});
    CHECK(lasso.outline().size() == 3 && lasso.outline()[1] == pr::Vec2(65, 65));
    const pr::SelectOptions options{.enclosed = true, .visible_only = true, .primitives = true, .bias = 0.5};
    const std::vector<pr::Selected> found = s.scene.select(s.camera, lasso, options);
    CHECK(found.size() == 1 && found[0].object == s.front && found[0].user_data == 7);
    CHECK(found[0].primitives == std::vector<std::uint32_t>{0});
    CHECK(refused(pr::Region::box({}, {std::nan(""), 0}), pr::ErrorCode::not_finite));
}

inline void explanations() {
    using Reason = pr::Reason;
    TwoSquares s;
    const auto why = [&](const pr::MeshDesc& mesh, const pr::ObjectDesc& desc, const pr::Filter& filter = {}) {
        pr::Scene scene;
        const pr::ObjectId id = *scene.add(*pr::Mesh::create(mesh), desc);
        return scene.explain(s.camera, {55, 50}, id, filter)->reason;
    };
    CHECK(why(square(), {}) == Reason::picked && why(square(), {.visible = false}) == Reason::hidden);
    CHECK(why(square(), {}, {.layers = 2}) == Reason::wrong_layer);
    CHECK(why(square(), {}, {.accept_object = [](auto, auto) { return false; }}) == Reason::object_rejected);
    CHECK(why(square(), {}, {.accept_hit = [](const auto&) { return false; }}) == Reason::hit_rejected);
    CHECK(why(square(), {}, {.clip_planes = {pr::Plane{{-1, 0, 0}, 0}}}) == Reason::clipped);
    CHECK(why(square(), {.transform = pr::translation({0, 0, 4.5})}) == Reason::before_near_plane);
    CHECK(why(square(), {.transform = pr::translation({0, 0, -7})}) == Reason::past_far_plane);
    CHECK(why(square(), {.transform = pr::scaling({-1, 1, -1}), .cull = pr::Cull::back}) == Reason::back_face);
    CHECK(why(square(), {.cull = pr::Cull::front}) == Reason::front_face);
    CHECK(why({.positions = pr::strided(corners), .topology = pr::Topology::lines}, {}) == Reason::needs_radius);
    CHECK(s.scene.explain(s.camera, {-1, 50}, s.front)->reason == Reason::outside_viewport);
    CHECK(std::string(pr::to_string(Reason::wrong_layer)) == "wrong_layer");

    pr::Explanation told = *s.scene.explain(s.camera, {55, 50}, s.back);
    CHECK(told.reason == Reason::occluded && !told.message.empty());
    CHECK(told.hit.value().object == s.back && told.occluder.value().object == s.front);
    told = *s.scene.explain(s.camera, {70, 50}, s.front);
    CHECK(told.reason == Reason::missed && about(told.pixel_distance.value(), 10));

    pr::MeshDesc faint = square();
    faint.cutouts = {pr::Cutout{.factor = 0.25}};
    told = *s.scene.explain(s.camera, {55, 50}, *s.scene.add(*pr::Mesh::create(faint)));
    CHECK(told.reason == Reason::cut_out && about(told.alpha.value(), 0.25));
}

} // namespace release_1_0
