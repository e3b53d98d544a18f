#include "base/access.hpp"
#include "c/call.hpp"
#include "scene/scene_data.hpp"

#include <string>

using namespace pickray;
using namespace pickray::c;

/// Adds an instance for each of `transforms`, with user data that counts up from that of `desc`; or on an error none.
extern "C" __attribute__((export_name("add_many"))) pickray_status add_many(pickray_scene scene, pickray_mesh mesh,
                                                                            const pickray_object_desc* desc,
                                                                            const pickray_mat4* transforms,
                                                                            size_t count, pickray_object_id* ids) {
    if (!desc) return run([&](Call& call) { call.need(desc, "desc"); });
    // A trial object checks the arguments and converts the settings, once for all.
    pickray_object_desc settings = *desc;
    settings.transform = to_c(Mat4{});
    pickray_object_id trial = 0;
    if (const pickray_status status = pickray_scene_add_mesh(scene, mesh, &settings, &trial)) return status;

    return run([&](Call& call) {
        Scene& held = *call.write(scene, "scene");
        detail::SceneData& data = *detail::Access::data(held);
        const detail::SharedShape shape = data.find({trial})->shape;
        ObjectDesc each = *held.describe({trial});
        call.check(held.remove({trial}));

        std::size_t done = 0;
        data.add_in_bulk(count, [&] {
            for (; done < count; ++done, ++each.user_data) {
                each.transform = from_c(transforms[done]);
                const Result<ObjectId> added = data.add(shape, each);
                if (!added) {
                    const Error& error = added.error();
                    call.fail(to_c(error.code) + 1, "instance " + std::to_string(done) + ": ", error.message);
                    return;
                }
                ids[done] = added->value;
            }
        });
        while (!call && done > 0) call.check(held.remove({ids[--done]}));
    });
}
