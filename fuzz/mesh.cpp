#include "checks.hpp"

#include <pickray/pickray.hpp>

#include <fuzzer/FuzzedDataProvider.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <deque>
#include <vector>

namespace {

using namespace pickray;
using fuzz::require;

/// Makes arguments, sound and unsound, from an input. Its choices come from the input's end and its data from the
/// start.
class Arguments {
public:
    Arguments(const std::uint8_t* data, std::size_t size) : input_(data, size) {}

    MeshDesc mesh() {
        MeshDesc desc;
        vertices_ = choose(48);
        desc.topology = static_cast<Topology>(choose(4));
        desc.storage = static_cast<Storage>(choose(1));
        desc.tuning = static_cast<Tuning>(choose(1));
        desc.positions = points(vertices_);
        if (flag()) desc.indices = buffer(choose(240), 1, Scalar::uint16, vertices_);
        if (flag()) desc.skin = {buffer(vertices_, 4, Scalar::uint8, joints), buffer(vertices_, 4, Scalar::uint8)};
        if (flag()) {
            desc.skin.extra_joints = buffer(vertices_, 4, Scalar::uint16, joints);
            desc.skin.extra_weights = buffer(vertices_, 4, Scalar::float32);
        }
        for (std::size_t i = choose(2); i > 0; --i) desc.morph_targets.push_back(points(vertices_));
        if (flag()) desc.texcoords = buffer(vertices_, 2, Scalar::float32);
        if (flag()) desc.vertex_alpha = buffer(vertices_, 4, Scalar::uint8);
        for (std::size_t i = choose(2); i > 0; --i) desc.cutouts.push_back(cutout());
        if (flag()) {
            desc.range =
                rarely() ? DrawRange{input_.ConsumeIntegral<std::uint32_t>(), input_.ConsumeIntegral<std::uint32_t>(),
                                     input_.ConsumeIntegral<std::int32_t>()}
                         : DrawRange{number(60), number(20), static_cast<std::int32_t>(choose(8)) - 2};
        }
        const std::size_t listed = desc.range ? desc.range->index_count % 256 : desc.indices.count;
        if (flag()) desc.faces = buffer(listed / (1 + choose(2)), 1, Scalar::uint8, 8);
        return desc;
    }

    Strided points(std::size_t count) {
        constexpr std::array scalars{Scalar::float32, Scalar::float32, Scalar::float16, Scalar::int8};
        return buffer(count, 3, scalars[choose(3)], 8);
    }

    Strided palette() { return buffer(joints, flag() ? 16 : 12, Scalar::float32); }
    std::uint32_t number(std::size_t most) { return static_cast<std::uint32_t>(choose(most)); }

    /// Mostly on a coarse grid, so that rays meet edges and vertices; sometimes any bits at all.
    template <class Real> Real real() {
        const std::size_t step = choose(255);
        if (step < 250) return static_cast<Real>(static_cast<int>(step % 17) - 8) / 4;
        Real value = 0;
        input_.ConsumeData(&value, sizeof value);
        return value;
    }

    Vec3 point() { return {real<double>(), real<double>(), real<double>()}; }
    bool flag() { return input_.ConsumeBool(); }

    static constexpr std::size_t joints = 4;

private:
    std::size_t choose(std::size_t most) { return input_.ConsumeIntegralInRange<std::size_t>(0, most); }
    bool rarely() { return choose(15) == 15; }

    // Each buffer is an allocation that ends with its last element, so that the sanitizer sees any read past it.
    Strided buffer(std::size_t count, std::size_t components, Scalar scalar, std::size_t bound = 256) {
        constexpr std::array<std::size_t, 11> sizes{4, 4, 8, 1, 2, 4, 1, 2, 4, 8, 2}; // In the order of `Scalar`.
        if (rarely()) scalar = static_cast<Scalar>(choose(sizes.size() - 1));
        if (rarely()) count = choose(48);
        if (rarely()) components = 1 + choose(4);
        const std::size_t size = sizes[static_cast<std::size_t>(scalar)];
        const std::size_t stride = rarely() ? choose(64) : components * size;
        std::vector<std::byte>& bytes =
            buffers_.emplace_back(count == 0 ? 0 : (count - 1) * stride + components * size);
        const bool unsound = rarely();
        for (std::size_t i = 0; i < count * components; ++i) {
            std::byte* place = &bytes[i / components * stride + i % components * size];
            if (unsound) {
                input_.ConsumeData(place, size);
            } else if (scalar == Scalar::float32 || scalar == Scalar::unknown) {
                const auto value = real<float>();
                std::memcpy(place, &value, sizeof value);
            } else if (bound > 0) {
                *place = static_cast<std::byte>(choose(bound - 1));
                if (size == 2 && rarely()) std::memset(place, 0xFF, size); // A strip's restart.
            }
        }
        if (rarely()) return strided(bytes).as(scalar);
        return {bytes.data(), count, stride, scalar, components * size};
    }

    Cutout cutout() {
        Cutout result;
        result.first = rarely() ? input_.ConsumeIntegral<std::uint32_t>() : static_cast<std::uint32_t>(choose(8));
        if (flag())
            result.count = rarely() ? input_.ConsumeIntegral<std::uint32_t>() : static_cast<std::uint32_t>(choose(8));
        if (rarely()) result.cutoff = real<double>();
        if (rarely()) result.factor = real<double>();
        result.sampler = {static_cast<Sampling>(choose(1)), static_cast<Wrap>(choose(2)), static_cast<Wrap>(choose(2))};
        if (flag()) result.sampler.transform[choose(5)] = real<double>();
        if (!flag()) return result;
        AlphaMapDesc map;
        for (std::uint32_t* size : {&map.width, &map.height, &map.row_length})
            *size = static_cast<std::uint32_t>(choose(4));
        map.texels = buffer(std::size_t{std::max(map.width, map.row_length)} * map.height, 1, Scalar::uint8);
        map.storage = static_cast<Storage>(choose(1));
        if (const Result<AlphaMap> made = AlphaMap::create(map)) result.map = *made;
        return result;
    }

    FuzzedDataProvider input_;
    std::size_t vertices_ = 0;
    std::deque<std::vector<std::byte>> buffers_;
};

void pose(Scene& scene, ObjectId id, const Mesh& mesh, Arguments& arguments) {
    std::vector<Mat4> palette(std::min(mesh.joint_count(), Arguments::joints));
    for (Mat4& joint : palette) joint = translation(arguments.point());
    std::vector<float> weights(mesh.morph_target_count());
    for (float& weight : weights) weight = arguments.real<float>();
    const Strided uploaded = arguments.palette();
    const auto layout = static_cast<MatrixLayout>(arguments.number(4));
    for (const Result<>& outcome :
         {scene.set_pose(id, palette), scene.set_pose(id, uploaded, layout), scene.set_morph_weights(id, weights)}) {
        require(outcome || !outcome.error().message.empty(), "a refusal says why");
    }
}

void sculpt(Scene& scene, ObjectId id, const Mesh& mesh, Arguments& arguments) {
    std::vector<std::uint32_t> vertices(arguments.number(8));
    for (std::uint32_t& vertex : vertices) vertex = arguments.number(mesh.vertex_count());
    const Box before = scene.bounds(Fit::tight);
    const Result<> moved = scene.move_vertices(id, vertices, arguments.points(vertices.size()));
    require(moved || scene.bounds(Fit::tight) == before, "a move that is refused changes nothing");
}

void cast(const Scene& scene, const Mesh& mesh, const Ray& ray) {
    const std::optional<Hit> nearest = scene.raycast(ray);
    const std::vector<Hit> all = scene.raycast_all(ray);
    require(nearest.has_value() == scene.raycast_any(ray) && nearest.has_value() != all.empty(),
            "the queries agree on a hit");
    if (!nearest) return;
    require(nearest->distance == all[0].distance, "the nearest hit is the first of all");
    for (const Hit& hit : all) {
        require(hit.primitive < mesh.primitive_count(), "a hit's primitive exists");
        require(hit.vertices[0] < mesh.vertex_count(), "a hit's vertex exists");
        require(std::isfinite(hit.position.x + hit.position.y + hit.position.z) && hit.distance >= 0,
                "a hit is somewhere");
    }
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    Arguments arguments(data, size);
    const Result<Mesh> mesh = Mesh::create(arguments.mesh());
    if (!mesh) {
        require(!mesh.error().message.empty(), "a refusal says why");
        return 0;
    }
    Scene scene;
    const ObjectId id = *scene.add(*mesh);
    if (arguments.flag()) pose(scene, id, *mesh, arguments);
    if (arguments.flag()) require(mesh->prepare().done, "preparing without a budget finishes");
    for (int i = 0; i < 4; ++i) {
        if (arguments.flag()) sculpt(scene, id, *mesh, arguments);
        const Vec3 target = arguments.point();
        const Vec3 origin = arguments.point() * 4 + Vec3{8, 8, 9};
        cast(scene, *mesh, {origin, target - origin});
    }
    return 0;
}
