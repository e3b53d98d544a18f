#include "handles.hpp"

NB_MODULE(_core, module) { // NOLINT(performance-unnecessary-value-param)
    using namespace pickray::python;

    // What a daemon thread holds at exit is never freed.
    nb::set_leak_warnings(false);

    module.def("version", pickray::version);
    module.def("instruction_set", pickray::instruction_set);
    module.def("forget_other_threads", Call::forget_other_threads);

    // No class has a constructor, so none can be initialised again while it is in use.
    bind_meshes(module);
    bind_views(module);
    nb::class_<SceneHandle> scene(module, "Scene", nb::is_final());
    module.def("create_scene", [] { return SceneHandle{}; });
    bind_edits(scene);
    bind_queries(scene);
    bind_batches(scene);
    bind_pointers(module);
    bind_gizmos(module);
    bind_models(module);
}
