pickray_find(json)
pickray_sources(sources .)
pickray_add_test(common_tests SOURCES ${sources} LIBRARIES pickray_app_common pickray_deps::json LABELS cli)
target_compile_definitions(common_tests PRIVATE PICKRAY_SAVED="${CMAKE_CURRENT_SOURCE_DIR}/version_1")
