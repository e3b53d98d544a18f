pickray_find(assimp draco meshoptimizer stb zlib)
pickray_sources(sources .)
pickray_add_test(io_tests SOURCES ${sources} LABELS io
  LIBRARIES pickray::io pickray_deps::assimp pickray_deps::draco pickray_deps::meshoptimizer pickray_deps::stb
    pickray_deps::zlib)
target_include_directories(io_tests PRIVATE ${PROJECT_SOURCE_DIR}/io)
target_link_libraries(io_tests PRIVATE pickray_test_models)
