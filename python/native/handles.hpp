#pragma once

#include "call.hpp"
#include "values.hpp"

#include <cstddef>
#include <cstdint>
#include <unordered_map>

namespace pickray::python {

/// A mesh whose floats count from `origin`, so that far-off doubles keep their digits. Python never sees that space.
struct MeshHandle {
    Mesh mesh;
    Vec3 origin{};
    bool calls_python = false;
    // The copies that it borrows, which pickray does not count.
    const void* borrowed = nullptr;
    std::size_t borrowed_bytes = 0;
};

/// A scene, and what is needed to hide its meshes' origins.
struct SceneHandle {
    struct Instance {
        MeshHandle handle;
        Vec3 translation; ///< Of the transform as Python gave it.
    };

    /// Notes the object's mesh, in place of any that it had.
    void remember(ObjectId id, const MeshHandle& mesh, const Mat4& transform);
    void forget(ObjectId id);
    [[nodiscard]] Vec3 origin_of(ObjectId id) const;

    Scene scene;
    std::unordered_map<ObjectId, Instance> instances;
    std::size_t primitive_count = 0; ///< Of all instances.
    std::size_t callback_count = 0;  ///< Of the instances whose mesh calls Python.
};

/// Builds all that can be built, or as much as `budget` seconds allow. `on_progress` may be None.
template <class Preparable>
nb::object prepare_for(Call& call, const Preparable& what, std::optional<double> budget, nb::handle on_progress) {
    PrepareOptions options;
    if (budget) options.budget = std::chrono::duration<double>(*budget);
    options.on_progress = [&, is_watched = !on_progress.is_none()](double fraction) {
        if (is_watched && call.ask(on_progress, [&] { return nb::make_tuple(fraction); }) == 0) return false;
        return !call.should_stop();
    };
    const Progress progress = call.run_without_gil([&] { return what.prepare(options); });
    return nb::make_tuple(progress.fraction, progress.done);
}

void bind_meshes(nb::module_& module);
void bind_views(nb::module_& module);
void bind_edits(nb::class_<SceneHandle>& scene);
void bind_queries(nb::class_<SceneHandle>& scene);
void bind_batches(nb::class_<SceneHandle>& scene);
void bind_pointers(nb::module_& module);
void bind_gizmos(nb::module_& module);
void bind_models(nb::module_& module);

/// For an argument that may be None.
inline auto maybe(const char* name) { return nb::arg(name).none(); }

} // namespace pickray::python
