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
