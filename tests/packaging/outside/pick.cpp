// Succeeds if a ray meets a triangle five units away.
#include <pickray/pickray.hpp>

#include <array>
#include <cmath>

int main() {
    const std::array<std::array<float, 3>, 3> corners{{{-1, -1, -5}, {1, -1, -5}, {0, 1, -5}}};
    pickray::MeshDesc desc;
    desc.positions = pickray::strided(corners);

    pickray::Scene scene;
    if (!scene.add(*pickray::Mesh::create(desc))) return 1;
    const auto hit = scene.raycast(pickray::Ray{{0, 0, 0}, {0, 0, -1}});
    return hit && std::abs(hit->distance - 5) < 1e-9 ? 0 : 1;
}
