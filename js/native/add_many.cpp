#include "base/inline.hpp"
#include "c/call.hpp"
#include "math/numbers.hpp"

#include <algorithm>
#include <numeric>
#include <string>

using namespace pickray;
using namespace pickray::c;
using namespace pickray::detail;

namespace {

// An engine optimises a function between its calls, never in its loop, so the work of these long loops is in calls.

constexpr unsigned grid_bits = 5;

Vec3 translation_of(const pickray_mat4& m) { return {m.elements[12], m.elements[13], m.elements[14]}; }

PICKRAY_NEVER_INLINE void include_translation(Box& bounds, const pickray_mat4& transform) {
    bounds = merge(bounds, Box{translation_of(transform), translation_of(transform)});
}

/// The Morton code of its cell, in a coarse grid over `bounds`.
PICKRAY_NEVER_INLINE std::uint32_t cell_of(const pickray_mat4& transform, const Box& bounds) {
    constexpr double side = 1U << grid_bits;
    const Vec3 place = (translation_of(transform) - bounds.lower) * (side / max_component(bounds.size()));
    const auto spread = [](double coordinate) {
        const unsigned n = coordinate > 0 ? static_cast<unsigned>(std::min(coordinate, side - 1)) : 0; // NaN too.
        return (n & 1) | (n & 2) << 2 | (n & 4) << 4 | (n & 8) << 6 | (n & 16) << 8;
    };
    return spread(place.x) | spread(place.y) << 1 | spread(place.z) << 2;
}

/// The scene's tree takes neighbours much quicker than scattered objects, as its path to each is still in the cache.
std::vector<std::uint32_t> spatial_order(std::span<const pickray_mat4> transforms) {
    std::vector<std::uint32_t> order(transforms.size());
    std::iota(order.begin(), order.end(), 0U);
    if (transforms.size() < 4096) return order;

    Box bounds;
    for (const pickray_mat4& transform : transforms) include_translation(bounds, transform);
    std::vector<std::uint32_t> cells(transforms.size());
    std::vector<std::uint32_t> starts((1U << 3 * grid_bits) + 1);
    for (std::size_t i = 0; i < cells.size(); ++i) ++starts[(cells[i] = cell_of(transforms[i], bounds)) + 1];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    for (std::uint32_t i = 0; i < cells.size(); ++i) order[starts[cells[i]]++] = i;
    return order;
}

/// WebAssembly cannot prefetch, but loads that follow one another closely wait for memory together.
PICKRAY_NEVER_INLINE void gather(const pickray_mat4* transforms, std::span<const std::uint32_t> numbers, Mat4* to) {
    for (const std::uint32_t i : numbers) *to++ = from_c(transforms[i]);
}

} // namespace

/// Adds an instance for each of `transforms`, with user data that counts up from that of `desc`; or on an error none.
extern "C" __attribute__((export_name("add_many"))) pickray_status add_many(pickray_scene scene, pickray_mesh mesh,
                                                                            const pickray_object_desc* desc,
                                                                            const pickray_mat4* transforms,
                                                                            size_t count, pickray_object_id* ids) {
    if (!desc) return run([&](Call& call) { call.need(desc, "desc"); });
    if (count == 0) return PICKRAY_OK;
    // A trial object checks the arguments and converts the settings, once for all.
    pickray_object_desc settings = *desc;
    settings.transform = to_c(Mat4{});
    pickray_object_id trial = 0;
    if (const pickray_status status = pickray_scene_add_mesh(scene, mesh, &settings, &trial)) return status;

    return run([&](Call& call) {
        Scene& held = *call.write(scene, "scene");
        const Mesh& shape = *call.read(mesh, "mesh");
        ObjectDesc each = *held.describe({trial});
        call.check(held.remove({trial}));
        const std::vector<std::uint32_t> order = spatial_order({transforms, count});
        std::array<Mat4, 32> batch;
        for (std::size_t done = 0; done < count; ++done) {
            if (done % batch.size() == 0)
                gather(transforms, std::span(order).subspan(done, std::min(batch.size(), count - done)), batch.data());
            const std::uint32_t i = order[done];
            each.transform = batch[done % batch.size()];
            each.user_data = desc->user_data + i;
            const Result<ObjectId> added = held.add(shape, each);
            if (!added) {
                call.fail(to_c(added.error().code) + 1, "instance " + std::to_string(i) + ": ", added.error().message);
                while (done > 0) call.check(held.remove({ids[order[--done]]}));
                return;
            }
            ids[i] = added->value;
        }
    });
}
