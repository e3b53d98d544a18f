// A new pose and one pick, as in each frame of an animation.
#include "support/embree.hpp"

#include <cstring>

namespace bench {
namespace {

constexpr std::size_t joint_count = 64;
constexpr double height = 16;

/// A globe drawn out into a limb, on a chain of joints. Each vertex has the four nearest.
struct Character {
    Character(std::size_t triangles, bool shuffle) : model(shuffle ? shuffled(globe(triangles)) : globe(triangles)) {
        for (Float3& p : model.positions) {
            // The globe's rows become rings of even height.
            const double along = std::acos(std::clamp(p[1] / length(pr::Vec3{p[0], p[1], p[2]}), -1.0, 1.0)) / 3.1416;
            p[1] = static_cast<float>(height * along);
            const double place = along * (joint_count - 3);
            const auto first = static_cast<std::uint8_t>(place);
            const auto t = static_cast<float>(place - first);
            const float s = 1 - t;
            joints.push_back({first, std::uint8_t(first + 1), std::uint8_t(first + 2), std::uint8_t(first + 3)});
            weights.push_back({s * s * s / 6, (4 - 6 * t * t + 3 * t * t * t) / 6, (4 - 6 * s * s + 3 * s * s * s) / 6,
                               t * t * t / 6});
        }
    }

    [[nodiscard]] pr::Mesh mesh() const {
        pr::MeshDesc desc = model.desc();
        desc.skin = {pr::strided(joints), pr::strided(weights)};
        return *pr::Mesh::create(desc);
    }

    /// Every joint bends by up to six degrees, in a wave that runs along the chain.
    static std::vector<pr::Mat4> palette(double time, pr::Vec3 place) {
        std::vector<pr::Mat4> matrices;
        pr::Mat4 chain = pr::translation(place);
        for (std::size_t joint = 0; joint < joint_count; ++joint) {
            const auto number = static_cast<double>(joint);
            const pr::Vec3 pivot{0, height * number / joint_count, 0};
            chain = chain * pr::translation(pivot) *
                    pr::rotation({std::sin(time), 0.3, 1}, 0.1 * std::sin(time + number / 5)) * pr::translation(-pivot);
            matrices.push_back(chain);
        }
        return matrices;
    }

    Model model;
    std::vector<std::array<std::uint8_t, 4>> joints;
    std::vector<std::array<float, 4>> weights;
};

/// The peer's skinning: four lanes at a time, with the compiler's vector types.
void skin(const Character& character, const std::vector<pr::Mat4>& palette, std::vector<Float3>& posed) {
    using Lanes = float __attribute__((vector_size(16)));
    std::array<std::array<Lanes, 4>, joint_count> matrices{};
    for (std::size_t joint = 0; joint < joint_count; ++joint) {
        for (std::size_t i = 0; i < 16; ++i)
            matrices[joint][i / 4][i % 4] = static_cast<float>(palette[joint].elements[i]);
    }
    for (std::size_t vertex = 0; vertex < posed.size(); ++vertex) {
        const Float3 p = character.model.positions[vertex];
        Lanes sum{};
        for (std::size_t k = 0; k < 4; ++k) {
            const std::array<Lanes, 4>& m = matrices[character.joints[vertex][k]];
            sum += (m[0] * p[0] + m[1] * p[1] + m[2] * p[2] + m[3]) * character.weights[vertex][k];
        }
        std::memcpy(&posed[vertex], &sum, sizeof(Float3));
    }
}

void animate(Report& report, const Character& character, std::size_t count, const std::string& work, double goal) {
    const pr::Mesh mesh = character.mesh();
    mesh.prepare();
    pr::Scene scene;
    Embree embree(Embree::Build::refit);
    std::vector<pr::ObjectId> ids;
    std::vector<std::vector<Float3>> posed(count);
    std::vector<RTCGeometry> geometries;
    for (std::vector<Float3>& positions : posed) {
        ids.push_back(*scene.add(mesh));
        positions.reserve(character.model.positions.size() + 1);
        positions.assign(character.model.positions.begin(), character.model.positions.end());
        geometries.push_back(embree.add(positions, character.model.indices));
        rtcCommitGeometry(geometries.back());
    }
    rtcCommitScene(embree.scene());

    struct Still {
        std::vector<std::vector<pr::Mat4>> palettes;
        pr::Ray ray;
    };
    std::vector<Still> frames(count == 1 ? 40 : 2);
    double time = 0;
    const auto plan = [&] {
        for (Still& frame : frames) {
            time += 0.13;
            frame.palettes.clear();
            for (std::size_t i = 0; i < count; ++i)
                frame.palettes.push_back(
                    Character::palette(time + static_cast<double>(i), {6 * (i % 20), 0, 6 * (i / 20)}));
            // At the limb, so that every pick has something to skin.
            const auto joint = static_cast<std::size_t>(32 + 24 * std::sin(3 * time));
            const pr::Vec3 target = pr::transform_point(frame.palettes[count / 2][joint],
                                                        {0.1, height * static_cast<double>(joint) / joint_count, 0});
            const pr::Vec3 eye = target + pr::Vec3{40, 25, 90};
            frame.ray = {eye, normalize(target - eye)};
        }
    };
    std::vector<Answer> ours;
    std::vector<Answer> peer;
    const auto our_frame = [&](const Still& frame) {
        for (std::size_t i = 0; i < count; ++i) *scene.set_pose(ids[i], frame.palettes[i]);
        ours.push_back(answer_of(scene.raycast(frame.ray)));
    };
    const auto peer_frame = [&](const Still& frame) {
        for (std::size_t i = 0; i < count; ++i) {
            skin(character, frame.palettes[i], posed[i]);
            rtcUpdateGeometryBuffer(geometries[i], RTC_BUFFER_TYPE_VERTEX, 0);
            rtcCommitGeometry(geometries[i]);
        }
        rtcCommitScene(embree.scene());
        peer.push_back(embree.cast(frame.ray));
    };
    const Times times = race(
        count == 1 ? 11 : 5,
        [&] {
            plan();
            return seconds_each(frames, our_frame);
        },
        [&] { return seconds_each(frames, peer_frame); });
    compare(report, work, ours, peer, height);
    report.faster(work, "SIMD skinning, Embree refit", times, goal);
}

void poses(Report& report) {
    for (const bool shuffle : {false, true}) {
        const Character character(100'000, shuffle);
        animate(report, character, 1, "New pose and pick, 64 joints, " + character.model.name, 30);
    }
    animate(report, Character(20'000, false), 200, "Pose 200 characters of 20k and pick", 0);
}

const Section poses_section(50, "poses", poses);

} // namespace
} // namespace bench
