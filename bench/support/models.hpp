#pragma once

#include <pickray/pickray.hpp>

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace bench {

namespace pr = pickray;

using Float3 = std::array<float, 3>;

inline Float3 narrow(pr::Vec3 v) { return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)}; }

/// Triangles in raw buffers, as an engine has them. `positions` has spare capacity, since Embree reads past the end.
struct Model {
    std::string name;
    std::vector<Float3> positions;
    std::vector<std::uint32_t> indices;

    [[nodiscard]] std::size_t triangles() const { return indices.size() / 3; }
    [[nodiscard]] pr::Box bounds() const;

    /// Over the borrowed buffers.
    [[nodiscard]] pr::MeshDesc desc(pr::Tuning tuning = pr::Tuning::balanced) const;
};

/// A closed, lumpy globe of about so many triangles, row by row. It is named for their number, such as "1M".
Model globe(std::size_t triangles);

/// Rods in all directions, each a triangle as long as a fifth of the model and a thousandth of that wide.
Model needles(std::size_t triangles);

/// The same triangles in a random order.
Model shuffled(Model model);

/// Each object of a file of a Debian package, as placed.
std::vector<Model> load_objects(const std::string& package, const std::string& file);

/// All of them as one.
Model merged(const std::string& name, const std::vector<Model>& objects);

/// The Stanford bunny, an engine of long thin triangles, and an elephant.
std::vector<Model> real_models();

/// 1920 x 1080, looking slantwise at all of `bounds`.
pr::Camera camera_for(const pr::Box& bounds);

/// A scene of one mesh.
pr::Scene scene_of(const pr::MeshDesc& desc);

/// Rays through random pixels of the rectangle that `bounds` covers.
std::vector<pr::Ray> scattered_rays(const pr::Box& bounds, std::size_t count);

/// Rays along a looping stroke across the middle of `bounds`, a few pixels apart.
std::vector<pr::Ray> mouse_path(const pr::Box& bounds, std::size_t count);

} // namespace bench
