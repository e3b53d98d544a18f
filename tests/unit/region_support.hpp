#pragma once

#include "unit/support.hpp"

#include <pickray/pickray.hpp>

#include <vector>

namespace pickray::unit::regions {

using Numbers = std::vector<std::uint64_t>;
using Ids = std::vector<std::uint32_t>;
using Points = std::vector<std::array<float, 3>>;

inline constexpr SelectOptions enclosed{.enclosed = true};
inline constexpr SelectOptions visible{.visible_only = true};

inline Region box(double left, double top, double right, double bottom) {
    return *Region::box({left, top}, {right, bottom});
}
inline Region circle(double x, double y, double radius) { return *Region::circle({x, y}, radius); }
inline Region lasso(const std::vector<Vec2>& points) { return *Region::lasso(points); }

/// World x and y are the cursor's in a window of 100 by 100, and z runs from the near plane at 0 to the far one at 100.
inline Camera flat_camera(const CameraOptions& options = {}) {
    const Mat4 projection = translation({-1, 1, 0}) * scaling({0.02, -0.02, 0.01});
    const double size = 100 * options.pixel_scale;
    return *Camera::create({}, projection, {0, 0, size, size}, DepthRange::zero_to_one, options);
}

/// Objects are numbered from 0 in their user data.
class Regions : public testing::Test {
protected:
    template <class Thing> ObjectId add(const Thing& thing, ObjectDesc desc = {}) {
        desc.user_data = scene.size();
        return *scene.add(thing, desc);
    }

    ObjectId add_mesh(const Points& points, Topology topology = Topology::triangles, const ObjectDesc& object = {}) {
        MeshDesc desc;
        desc.positions = strided(points);
        desc.topology = topology;
        return add(*Mesh::create(desc), object);
    }

    /// Its front faces away from the flat camera.
    ObjectId add_square(float left, float top, float size, float z, const ObjectDesc& object = {}) {
        const float right = left + size;
        const float bottom = top + size;
        return add_mesh({{left, top, z},
                         {right, top, z},
                         {right, bottom, z},
                         {left, top, z},
                         {right, bottom, z},
                         {left, bottom, z}},
                        Topology::triangles, object);
    }

    [[nodiscard]] Numbers objects(const Region& region, const SelectOptions& options = {}) const {
        Numbers numbers;
        for (const Selected& selected : scene.select(camera, region, options, filter))
            numbers.push_back(selected.user_data);
        return numbers;
    }

    /// Of all the selected objects, one after another.
    [[nodiscard]] Ids primitives(const Region& region, SelectOptions options = {}) const {
        options.primitives = true;
        Ids ids;
        for (const Selected& selected : scene.select(camera, region, options, filter)) {
            ids.insert(ids.end(), selected.primitives.begin(), selected.primitives.end());
        }
        return ids;
    }

    /// The lists of the one object that is selected, or empty ones if none is.
    [[nodiscard]] Selected lists(const Region& region, const SelectOptions& options) const {
        const std::vector<Selected> all = scene.select(camera, region, options, filter);
        EXPECT_LE(all.size(), 1U);
        return all.empty() ? Selected{} : all.front();
    }

    Scene scene;
    Camera camera = flat_camera();
    Filter filter;
};

} // namespace pickray::unit::regions
