pickray_sources(sources .)
add_library(pickray ${sources})
add_library(pickray::pickray ALIAS pickray)
pickray_configure(pickray)
target_include_directories(pickray
  PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
  PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(pickray PRIVATE PICKRAY_BUILDING_CORE)
if(NOT MSVC)
  target_compile_options(pickray PRIVATE -fno-math-errno)
endif()
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # A ray's set-up is short chains of doubles. Pairing them makes wide loads wait for the narrow stores before them.
  set_source_files_properties(math/ray_space.cpp query/cast.cpp query/hits.cpp query/rays.cpp bvh/partition.cpp
    bvh/curve_splitter.cpp PROPERTIES COMPILE_OPTIONS -fno-tree-slp-vectorize)
endif()
set_source_files_properties(bvh/kernels.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON) # It switches instruction sets.
