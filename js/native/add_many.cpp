#include "c/call.hpp"

#include <string>

using namespace pickray;
using namespace pickray::c;

/// `pickray_scene_add_mesh` for each of `transforms`, with user data that counts up; or on an error for none. Calls
/// from JavaScript cost more than those from C, and are slow until they have been compiled.
extern "C" __attribute__((export_name("add_many"))) pickray_status add_many(pickray_scene scene, pickray_mesh mesh,
                                                                            const pickray_object_desc* desc,
                                                                            const pickray_mat4* transforms,
                                                                            size_t count, pickray_object_id* ids) {
    if (!desc) return run([&](Call& call) { call.need(desc, "desc"); });
    pickray_object_desc each = *desc;
    for (size_t i = 0; i < count; ++i, ++each.user_data) {
        each.transform = transforms[i];
        if (const pickray_status status = pickray_scene_add_mesh(scene, mesh, &each, ids + i)) {
            const std::string cause = "instance " + std::to_string(i) + ": " + pickray_error_message();
            while (i > 0) pickray_scene_remove(scene, ids[--i]);
            return run([&](Call& call) { call.fail(status, cause); });
        }
    }
    return PICKRAY_OK;
}
