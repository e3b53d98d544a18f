#include "support/models.hpp"

#include <benchmark/benchmark.h>
#include <pickray/io.hpp>

#include <algorithm>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <numbers>
#include <random>
#include <stdexcept>

namespace bench {
namespace {

Model finished(Model model) {
    model.positions.reserve(model.positions.size() + 1);
    return model;
}

std::string count_text(std::size_t count) {
    return count >= 1'000'000 ? std::to_string(count / 1'000'000) + "M" : std::to_string(count / 1000) + "k";
}

std::string output_of(const std::string& command) {
    const std::unique_ptr<FILE, int (*)(FILE*)> pipe(popen(command.c_str(), "r"), pclose);
    std::string output;
    std::array<char, 65536> block{};
    while (const std::size_t size = pipe ? std::fread(block.data(), 1, block.size(), pipe.get()) : 0) {
        output.append(block.data(), size);
    }
    return output;
}

std::string packaged(const std::string& package, const std::string& file) {
    std::string path = output_of("dpkg -L " + package + " | grep -m1 '/" + file + "$'");
    if (path.empty()) throw std::runtime_error("the package " + package + " with " + file + " is not installed");
    path.pop_back();
    return path;
}

std::vector<Model> objects_of(const std::filesystem::path& file) {
    const pr::Result<pr::io::Model> loaded = pr::io::load(file);
    if (!loaded) throw std::runtime_error(loaded.error().message);
    const std::vector<pr::Placement> placements = *loaded->placements();
    std::vector<Model> objects;
    for (const pr::io::Object& object : loaded->objects()) {
        Model model{object.name, {}, object.geometry->indices};
        for (const Float3& p : object.geometry->positions) {
            model.positions.push_back(
                narrow(pr::transform_point(placements[objects.size()].transform, {p[0], p[1], p[2]})));
            if (object.geometry->indices.empty())
                model.indices.push_back(static_cast<std::uint32_t>(model.indices.size()));
        }
        objects.push_back(finished(std::move(model)));
    }
    return objects;
}

/// CGAL's models come in one archive.
Model elephant() {
    const std::string archive = packaged("libcgal-demo", "data.tar.gz");
    std::string folder = (std::filesystem::temp_directory_path() / "pickray-bench-XXXXXX").string();
    if (!mkdtemp(folder.data())) throw std::runtime_error("cannot make a temporary folder");
    const std::string file = folder + "/elephant.off";
    output_of("tar -xzOf '" + archive + "' --wildcards '*/refined_elephant.off' > '" + file + "'");
    Model model = merged("elephant 89k", objects_of(file));
    std::filesystem::remove_all(folder);
    return model;
}

/// The cursors that `bounds` covers, as a box in x and y.
pr::Box footprint(const pr::Camera& camera, const pr::Box& bounds) {
    pr::Box covered;
    for (unsigned corner = 0; corner < 8; ++corner) {
        const auto side = [&](unsigned axis) { return (corner >> axis & 1 ? bounds.upper : bounds.lower)[axis]; };
        const pr::Vec2 cursor = camera.cursor_at({side(0), side(1), side(2)}).value();
        covered = merge(covered, {{cursor.x, cursor.y, 0}, {cursor.x, cursor.y, 0}});
    }
    return covered;
}

} // namespace

pr::Box Model::bounds() const {
    pr::Box box;
    for (const Float3& p : positions) box = merge(box, {{p[0], p[1], p[2]}, {p[0], p[1], p[2]}});
    return box;
}

pr::MeshDesc Model::desc(pr::Tuning tuning) const {
    return {.positions = pr::strided(positions),
            .indices = pr::strided(indices),
            .storage = pr::Storage::borrow,
            .tuning = tuning};
}

Model globe(std::size_t triangles) {
    const auto rows = static_cast<std::uint32_t>(std::sqrt(static_cast<double>(triangles) / 4));
    const std::uint32_t columns = 2 * rows;
    Model model{count_text(triangles), {}, {}};
    model.positions.reserve(std::size_t{rows + 1} * columns + 1);
    model.indices.reserve(std::size_t{6} * rows * columns);
    for (std::uint32_t row = 0; row <= rows; ++row) {
        for (std::uint32_t column = 0; column < columns; ++column) {
            const double down = std::numbers::pi * row / rows;
            const double around = 2 * std::numbers::pi * column / columns;
            const pr::Vec3 p{std::sin(down) * std::cos(around), std::cos(down), std::sin(down) * std::sin(around)};
            const double lumps = 0.08 * std::sin(7 * p.x) * std::sin(6 * p.y + 1) * std::sin(5 * p.z + 2);
            model.positions.push_back(
                narrow(p * (1 + lumps + 0.004 * std::sin(90 * p.x + 70 * p.y) * std::sin(80 * p.z))));
            if (row == rows) continue;
            const std::uint32_t here = row * columns + column;
            const std::uint32_t next = row * columns + (column + 1) % columns;
            model.indices.insert(model.indices.end(),
                                 {here, next, here + columns, next, next + columns, here + columns});
        }
    }
    return model;
}

Model needles(std::size_t triangles) {
    std::mt19937 random(1);
    std::uniform_real_distribution<double> spread(-1, 1);
    const auto any = [&] { return pr::Vec3{spread(random), spread(random), spread(random)}; };
    Model model{"needles " + count_text(triangles), {}, {}};
    for (std::size_t i = 0; i < triangles; ++i) {
        const pr::Vec3 base = any();
        for (const pr::Vec3 corner : {base, base + normalize(any()) * 0.4, base + normalize(any()) * 0.0004}) {
            model.indices.push_back(static_cast<std::uint32_t>(model.positions.size()));
            model.positions.push_back(narrow(corner));
        }
    }
    return finished(std::move(model));
}

Model shuffled(Model model) {
    std::mt19937_64 random(2);
    for (std::size_t i = model.triangles(); i > 1; --i) {
        std::swap_ranges(&model.indices[3 * (i - 1)], &model.indices[3 * (i - 1)] + 3,
                         &model.indices[3 * (random() % i)]);
    }
    model.name += " shuffled";
    return finished(std::move(model));
}

std::vector<Model> load_objects(const std::string& package, const std::string& file) {
    return objects_of(packaged(package, file));
}

Model merged(const std::string& name, const std::vector<Model>& objects) {
    Model all{name, {}, {}};
    for (const Model& object : objects) {
        for (const std::uint32_t index : object.indices)
            all.indices.push_back(index + static_cast<std::uint32_t>(all.positions.size()));
        all.positions.insert(all.positions.end(), object.positions.begin(), object.positions.end());
    }
    return finished(std::move(all));
}

std::vector<Model> real_models() {
    std::vector<Model> models;
    models.push_back(merged("bunny 70k", load_objects("glmark2-data", "bunny.obj")));
    models.push_back(merged("engine 121k", load_objects("assimp-testmodels", "2CylinderEngine.glb")));
    models.push_back(elephant());
    return models;
}

pr::Camera camera_for(const pr::Box& bounds) {
    const pr::Framing framing =
        *pr::frame(bounds, {.direction = {-0.5, -0.35, -0.8}, .aspect = 1920.0 / 1080, .margin = 1});
    constexpr pr::DepthRange depth = pr::DepthRange::zero_to_one;
    return *pr::Camera::create(*pr::look_at(framing.eye, framing.target, {0, 1, 0}),
                               *pr::perspective(framing.perspective, depth), {0, 0, 1920, 1080}, depth);
}

pr::Scene scene_of(const pr::MeshDesc& desc) {
    pr::Scene scene;
    benchmark::DoNotOptimize(*scene.add(*pr::Mesh::create(desc)));
    return scene;
}

std::vector<pr::Ray> scattered_rays(const pr::Box& bounds, std::size_t count) {
    const pr::Camera camera = camera_for(bounds);
    const pr::Box covered = footprint(camera, bounds);
    std::mt19937 random(3);
    // The corners of the rectangle are empty, and misses are cheap for everyone.
    std::uniform_real_distribution<double> spread(-0.35, 0.35);
    std::vector<pr::Ray> rays(count);
    for (pr::Ray& ray : rays) {
        ray = camera.ray_at({covered.center().x + spread(random) * covered.size().x,
                             covered.center().y + spread(random) * covered.size().y});
    }
    return rays;
}

std::vector<pr::Ray> mouse_path(const pr::Box& bounds, std::size_t count) {
    const pr::Camera camera = camera_for(bounds);
    const pr::Box covered = footprint(camera, bounds);
    std::vector<pr::Ray> rays;
    for (std::size_t i = 0; i < count; ++i) {
        const double turn = 2 * std::numbers::pi * static_cast<double>(i) / 200;
        rays.push_back(camera.ray_at({covered.center().x + 0.25 * covered.size().x * std::sin(turn + 0.1),
                                      covered.center().y + 0.18 * covered.size().y * std::sin(2 * turn + 0.3)}));
    }
    return rays;
}

} // namespace bench
