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
  set_source_files_properties(math/ray_space.cpp mesh/mesh_shape.cpp shapes/convex.cpp query/ray/cast.cpp
    query/ray/raycast.cpp bvh/partition.cpp bvh/morton.cpp PROPERTIES COMPILE_OPTIONS -fno-tree-slp-vectorize)
endif()

option(PICKRAY_ASSERTIONS "Check the core's assertions even where NDEBUG is defined" OFF)
set(PICKRAY_ASSERT_HEADER "" CACHE FILEPATH "A header that defines PICKRAY_ASSERT(condition)")
# Public within the build, since tests include the core's own headers.
target_compile_definitions(pickray PUBLIC $<BUILD_INTERFACE:$<$<BOOL:${PICKRAY_ASSERTIONS}>:PICKRAY_ASSERTIONS>>)
if(PICKRAY_ASSERT_HEADER)
  target_compile_definitions(pickray PUBLIC $<BUILD_INTERFACE:PICKRAY_ASSERT_HEADER="${PICKRAY_ASSERT_HEADER}">)
endif()
