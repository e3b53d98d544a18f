#include "c/call.hpp"

#include <algorithm>
#include <numeric>
#include <string>

using namespace pickray;
using namespace pickray::c;

namespace {

/// The transforms' numbers, in the Morton order of a coarse grid over their translations. The scene's tree takes
/// neighbours much quicker than scattered objects, since its path to each is then still in the cache.
std::vector<std::uint32_t> spatial_order(std::span<const pickray_mat4> transforms) {
    std::vector<std::uint32_t> order(transforms.size());
    std::iota(order.begin(), order.end(), 0U);
    if (transforms.size() < 4096) return order;

    constexpr unsigned bits = 5;
    constexpr double side = 1U << bits;
    std::vector<std::uint32_t> cells(transforms.size());
    for (std::size_t axis = 0; axis < 3; ++axis) {
        double least = transforms[0].elements[12 + axis];
        double most = least;
        for (const pickray_mat4& transform : transforms) {
            least = std::min(least, transform.elements[12 + axis]);
            most = std::max(most, transform.elements[12 + axis]);
        }
        for (std::size_t i = 0; i < transforms.size(); ++i) {
            const double place = (transforms[i].elements[12 + axis] - least) / (most - least) * side;
            const unsigned cell = place > 0 ? static_cast<unsigned>(std::min(place, side - 1)) : 0; // NaN too.
            for (unsigned bit = 0; bit < bits; ++bit) cells[i] |= (cell >> bit & 1) << (3 * bit + axis);
        }
    }
    std::vector<std::uint32_t> starts((1U << 3 * bits) + 1);
    for (const std::uint32_t cell : cells) ++starts[cell + 1];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    for (std::uint32_t i = 0; i < cells.size(); ++i) order[starts[cells[i]]++] = i;
    return order;
}

} // namespace

/// Adds an instance for each of `transforms`, with user data that counts up from that of `desc`; or on an error none.
extern "C" __attribute__((export_name("add_many"))) pickray_status add_many(pickray_scene scene, pickray_mesh mesh,
                                                                            const pickray_object_desc* desc,
                                                                            const pickray_mat4* transforms,
                                                                            size_t count, pickray_object_id* ids) {
    if (!desc) return run([&](Call& call) { call.need(desc, "desc"); });
    const std::vector<std::uint32_t> order = spatial_order({transforms, count});
    pickray_object_desc each = *desc;
    for (std::size_t done = 0; done < count; ++done) {
        const std::uint32_t i = order[done];
        each.transform = transforms[i];
        each.user_data = desc->user_data + i;
        if (const pickray_status status = pickray_scene_add_mesh(scene, mesh, &each, ids + i)) {
            const std::string cause = "instance " + std::to_string(i) + ": " + pickray_error_message();
            while (done > 0) pickray_scene_remove(scene, ids[order[--done]]);
            return run([&](Call& call) { call.fail(status, cause); });
        }
    }
    return PICKRAY_OK;
}
