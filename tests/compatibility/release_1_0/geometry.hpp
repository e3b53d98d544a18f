#pragma once

#include "check.hpp"

namespace release_1_0 {

inline void vectors() {
    struct Own {
        float x, y, z;
    };
    const pr::Vec2 a{3, 4.0F};
    CHECK(a.x == 3 && a.y == 4 && pr::Vec2{} == pr::Vec2(0, 0) && pr::Vec2::from(Own{3, 4, 0}) == a);
    CHECK(a + a == pr::Vec2(6, 8) && a - a == pr::Vec2{} && -a == pr::Vec2(-3, -4) && a != -a);
    CHECK(a * 2 == a + a && 2 * a == a + a && a / 2 == pr::Vec2(1.5, 2));
    CHECK(pr::dot(a, a) == 25 && about(pr::length(a), 5));

    pr::Vec3 b{2, 3U, 0.0};
    b[2] = 6;
    const pr::Vec3 c = pr::Vec3::from(Own{2, 3, 6});
    CHECK(b.x == 2 && b.y == 3 && b.z == 6 && b == c && c[1] == 3 && pr::Vec3{} == pr::Vec3(0, 0, 0));
    CHECK(b + b == pr::Vec3(4, 6, 12) && b - b == pr::Vec3{} && -b == pr::Vec3(-2, -3, -6));
    CHECK(b * 2 == b + b && 2 * b == b + b && b / 2 == pr::Vec3(1, 1.5, 3));
    CHECK(pr::dot(b, b) == 49 && about(pr::length(b), 7) && about(pr::normalize(b), b / 7));
    CHECK(pr::cross({1, 0, 0}, {0, 1, 0}) == pr::Vec3(0, 0, 1));
}

inline void matrices() {
    struct Flat {
        float numbers[16];
    };
    struct LikeXmFloat4x4 {
        float m[4][4];
    };
    struct LikeXmMatrix {
        std::array<float, 4> r[4];
    };
    const Flat flat{{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1, 2, 3, 1}};
    const pr::Mat4 move = pr::translation({1, 2, 3});
    CHECK(move.elements[13] == 2 && move(2, 3) == 3);
    CHECK(pr::Mat4::from(flat) == move && pr::Mat4::from(flat.numbers) == move);
    CHECK(pr::Mat4::from(move.elements.data()) == move);

    const pr::Mat4 stored = LikeXmFloat4x4{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {1, 2, 3, 1}}};
    const pr::Mat4 loaded = LikeXmMatrix{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {1, 2, 3, 1}}};
    const pr::Mat4 indexed =
        std::array<std::array<double, 4>, 4>{{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {1, 2, 3, 1}}};
    CHECK(stored == move && loaded == move && indexed == move);

    pr::Mat4 stretch;
    stretch(0, 0) = 2;
    CHECK(stretch == pr::scaling({2, 1, 1}));
    CHECK(about(pr::transform_point(move * stretch, {1, 1, 1}), {3, 3, 4}));
    CHECK(about(pr::transform_direction(move * pr::rotation({0, 0, 1}, quarter_turn), {1, 0, 0}), {0, 1, 0}));
    CHECK(about(pr::transform_point(pr::inverse(move).value(), {1, 2, 3}), {0, 0, 0}));
    CHECK(!pr::inverse(pr::scaling({1, 0, 1})));
}

inline void results() {
    using Code = pr::ErrorCode;
    CHECK(distinct({Code::invalid_argument, Code::not_finite, Code::out_of_range, Code::unknown_object,
                    Code::unreadable_file, Code::malformed_file, Code::unsupported, Code::limit_exceeded,
                    Code::out_of_memory, Code::cancelled}));
    const pr::Error error{.code = Code::cancelled, .message = "stopped"};
    const pr::Result<> success;
    *success;
    CHECK(success && refused(pr::Result<>(error), Code::cancelled) && refused(pr::Result<int>(error), Code::cancelled));

    pr::Result<pr::Vec2> changing = pr::Vec2{1, 2};
    changing->x = 3;
    (*changing).y = 4;
    const pr::Result<pr::Vec2> fixed = changing;
    CHECK(fixed && fixed->x == 3 && (*fixed).y == 4 && *pr::Result<int>(5) == 5);
}

inline void solids() {
    const pr::Ray ray{.origin = {0, 0, 5}, .direction = {0, 0, -2}, .max_distance = 9};
    const pr::Box box{.lower = {-1, -2, -1}, .upper = {3, 2, 1}};
    const pr::OrientedBox turned{.center = {}, .half_size = {1, 2, 3}, .axes = {{{0, 0, 1}, {1, 0, 0}, {0, 1, 0}}}};
    for (const std::optional<pr::SolidHit>& hit :
         {pr::intersect(ray, pr::Sphere{.center = {}, .radius = 1}), pr::intersect(ray, box),
          pr::intersect(ray, turned), pr::intersect(ray, pr::Capsule{.a = {-2, 0, 0}, .b = {2, 0, 0}, .radius = 1})}) {
        CHECK(hit && about(hit->distance, 4) && about(hit->entry, 4) && about(hit->exit, 6));
        CHECK(about(hit->position, {0, 0, 1}) && about(hit->normal, {0, 0, 1}));
    }
    CHECK(!pr::intersect(ray, pr::Sphere{{0, 0, -6}, 1}));
    CHECK(pr::Box{}.empty() && !box.empty() && about(box.center(), {1, 0, 0}) && about(box.size(), {4, 4, 2}));
    CHECK(pr::merge(box, {{0, 0, 0}, {5, 0, 0}}) == pr::Box{{-1, -2, -1}, {5, 2, 1}});
}

inline void flats() {
    std::optional<pr::FlatHit> hit = pr::intersect(down_at(1, 2), pr::Plane{.normal = {0, 0, 1}, .offset = -2});
    CHECK(hit && about(hit->distance, 3) && about(hit->position, {1, 2, 2}) && about(hit->normal, {0, 0, 1}));
    hit = pr::intersect(down_at(1, 2), pr::Triangle{.a = {0, 0, 0}, .b = {4, 0, 0}, .c = {0, 4, 0}});
    CHECK(hit && about(hit->distance, 5) && about(hit->barycentric, {0.25, 0.25, 0.5}));
}

} // namespace release_1_0
