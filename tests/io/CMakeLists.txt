pickray_find(assimp draco meshoptimizer stb)
find_path(PICKRAY_ASSIMP_MODELS FBX/box.fbx PATHS /usr PATH_SUFFIXES share/assimp/models
  NO_CMAKE_FIND_ROOT_PATH REQUIRED
  DOC "assimp's test models (the package assimp-testmodels)")

pickray_sources(sources .)
pickray_add_test(io_tests SOURCES ${sources} LABELS io
  LIBRARIES pickray::io pickray_deps::assimp pickray_deps::draco pickray_deps::meshoptimizer pickray_deps::stb)
target_include_directories(io_tests PRIVATE ${PROJECT_SOURCE_DIR}/io)
target_compile_definitions(io_tests PRIVATE PICKRAY_ASSIMP_MODELS="${PICKRAY_ASSIMP_MODELS}")
