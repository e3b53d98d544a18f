#include "demo/figures.hpp"
#include "demo/modelling.hpp"

#include <algorithm>
#include <cmath>

// The robot is modelled facing +z, with its feet on the origin and its arms straight out.
namespace pickray::io::detail::demo {
namespace {

enum Joint : std::uint16_t { root, chest, head, left_shoulder, left_elbow, right_shoulder, right_elbow };

constexpr double shoulder_x = 0.42;
constexpr double elbow_x = 0.85;
constexpr double hand_x = 1.3;
constexpr double arm_y = 1.42;
constexpr double eye_y = 2.14;
constexpr double period = 2.4;

/// Every joint but the root turns about z, by `angle + swing * sin(beats * phase)`.
struct Bone {
    const char* name = "";
    Joint parent = root;
    Vec3 position;
    double angle = 0;
    double swing = 0;
    double beats = 1;
};

constexpr std::array<Bone, 7> bones{{
    {"robot root", root, {}},
    {"robot chest", root, {0, 0.8, 0}, 0, 0.09},
    {"robot head", chest, {0, 1.68, 0}, -0.08, -0.16},
    {"robot left shoulder", chest, {shoulder_x, arm_y, 0}, -0.85, 0.15},
    {"robot left elbow", left_shoulder, {elbow_x, arm_y, 0}, -0.55, 0.1},
    {"robot right shoulder", chest, {-shoulder_x, arm_y, 0}, -0.25, 0.2, 2},
    {"robot right elbow", right_shoulder, {-elbow_x, arm_y, 0}, -0.85, 0.55, 2},
}};

/// Binds each vertex to `second` as far as `share` of its position says, and for the rest to `first`.
Part bound(Part part, Joint first, Joint second, const std::function<double(Vec3)>& share) {
    for (const auto& p : part.positions) {
        const double t = std::clamp(share({p[0], p[1], p[2]}), 0.0, 1.0);
        const auto weight = static_cast<float>(t * t * (3 - 2 * t));
        part.joints.push_back({first, second, 0, 0});
        part.weights.push_back({1 - weight, weight, 0, 0});
    }
    return part;
}

Part bound(Part part, Joint joint) {
    return bound(std::move(part), joint, root, [](Vec3) { return 0.0; });
}

Part shell() {
    Part part = bound(moved(block({0.96, 1.02, 0.76}, 0.34, 0.26), Vec3{0, 0.62, 0}), root, chest,
                      [](Vec3 p) { return (p.y - 0.6) / 0.6; });
    append(part, bound(moved(block({1.2, 0.84, 0.9}, 0.3, 0.24), Vec3{0, 1.7, 0}), head));
    for (const double side : {1.0, -1.0}) {
        append(part, bound(moved(ball({0.21, 0.15, 0.3}), Vec3{side * 0.25, 0.12, 0.07}), root));
        append(part, bound(moved(ball({0.17, 0.16, 0.13}), Vec3{side * hand_x, arm_y, 0}),
                           side > 0 ? left_elbow : right_elbow));
    }
    return painted(part, palette::teal);
}

Part limbs() {
    Part part = bound(rod({0, 1.5, 0}, {0, 2.8, 0}, 0.03), head);
    append(part, bound(rod({0, 1.55, 0}, {0, 1.8, 0}, 0.16), chest));
    for (const double side : {1.0, -1.0}) {
        append(part, bound(rod({side * 0.24, 0.2, 0}, {side * 0.21, 0.75, 0}, 0.1), root));
        append(part, bound(rod({side * shoulder_x, arm_y, 0}, {side * (hand_x - 0.05), arm_y, 0}, 0.085),
                           side > 0 ? left_shoulder : right_shoulder, side > 0 ? left_elbow : right_elbow,
                           [](Vec3 p) { return (std::abs(p.x) - elbow_x) / 0.4 + 0.5; }));
    }
    return painted(part, palette::slate);
}

Part visor() {
    const Mat4 place = translation({0, 2.11, 0.29}) * rotation({1, 0, 0}, pi / 2);
    return painted(bound(moved(block({0.86, 0.2, 0.5}, 0.2, 0.07), place), head), palette::navy);
}

Part lamps() {
    Part part = bound(moved(ball({0.1, 0.1, 0.1}), Vec3{0, 2.85, 0}), head);
    append(part, bound(moved(ball({0.15, 0.15, 0.05}), Vec3{0, 1.22, 0.38}), chest));
    return painted(part, palette::gold);
}

Part eyes() {
    Part part;
    for (const double side : {1.0, -1.0}) {
        append(part, bound(moved(ball({0.075, 0.11, 0.04}), Vec3{side * 0.19, eye_y, 0.49}), head));
    }
    return painted(part, palette::ivory);
}

/// The one morph target shuts the eyes; all the parts of a node must have it.
Part with_blink(Part part, double squeeze) {
    auto& offsets = part.morph_targets.emplace_back();
    for (const auto& p : part.positions) offsets.push_back({0, static_cast<float>((eye_y - p[1]) * squeeze), 0});
    return part;
}

Channel swing(const Bone& bone, std::uint32_t node) {
    constexpr int keys = 48;
    Channel channel{.node = node, .path = Channel::Path::rotation};
    for (int key = 0; key <= keys; ++key) {
        const auto turn = quaternion({0, 0, 1}, bone.angle + bone.swing * std::sin(bone.beats * 2 * pi * key / keys));
        channel.times.push_back(period * key / keys);
        channel.values.insert(channel.values.end(), turn.begin(), turn.end());
    }
    return channel;
}

} // namespace

void add_robot(Document& document, const Trs& place) {
    const std::uint32_t robot =
        add_node(document, "robot",
                 {add_part(document, with_blink(shell(), 0)), add_part(document, with_blink(limbs(), 0)),
                  add_part(document, with_blink(visor(), 0)), add_part(document, with_blink(lamps(), 0)),
                  add_part(document, with_blink(eyes(), 0.85))});
    document.nodes[robot].skin = static_cast<std::uint32_t>(document.skins.size());
    document.nodes[robot].morph_weights = {0};

    Clip wave{.name = "wave"};
    wave.channels.push_back({.node = robot,
                             .path = Channel::Path::morph_weights,
                             .times = {0, 1.4, 1.5, 1.7, period},
                             .values = {0, 0, 1, 0, 0}});

    Skin skin{{add_node(document, bones[root].name, {}, place)}, {Mat4{}}};
    for (std::size_t i = 1; i < bones.size(); ++i) {
        const Bone& bone = bones[i];
        const Trs trs{bone.position - bones[bone.parent].position, quaternion({0, 0, 1}, bone.angle)};
        const std::uint32_t node = add_node(document, bone.name, {}, trs);
        document.nodes[node].parent = skin.joints[bone.parent];
        skin.joints.push_back(node);
        skin.inverse_binds.push_back(translation(-bone.position));
        wave.channels.push_back(swing(bone, node));
    }
    document.skins.push_back(std::move(skin));
    document.clips.push_back(std::move(wave));
}

} // namespace pickray::io::detail::demo
