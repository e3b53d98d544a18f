#pragma once

#include "property/support.hpp"

#include <array>
#include <chrono>

namespace property {

inline constexpr std::chrono::duration<double> no_time{0};
inline constexpr std::array tunings{pr::Tuning::balanced, pr::Tuning::fast_queries};

inline pr::Mesh mesh_of(const oracle::Geometry& geometry, pr::Tuning tuning = pr::Tuning::balanced) {
    pr::MeshDesc desc = oracle::describe(geometry);
    desc.tuning = tuning;
    return *pr::Mesh::create(desc);
}

/// Rays at a world of one object, and the answers of that world's own scene.
struct Exam {
    std::vector<pr::Ray> rays;
    std::vector<std::vector<pr::Hit>> answers;

    Exam(const World& world, Random& random) {
        while (rays.size() < 60) {
            const pr::Ray ray = oracle::random_ray(world, random, {});
            std::vector<pr::Hit> hits = world.scene().raycast_all(ray);
            if (hits.empty()) continue;
            rays.push_back(ray);
            answers.push_back(std::move(hits));
        }
    }

    [[nodiscard]] bool passed_by(const pr::Scene& scene, std::size_t first = 0) const {
        for (std::size_t n = 0; n < rays.size(); ++n) {
            const std::size_t i = (first + n) % rays.size();
            const std::optional<pr::Hit> nearest = scene.raycast(rays[i]);
            if (!nearest || !oracle::identical(*nearest, answers[i].front())) return false;
            if (!oracle::identical(scene.raycast_all(rays[i]), answers[i]) || !scene.raycast_any(rays[i])) return false;
        }
        return true;
    }
};

} // namespace property
