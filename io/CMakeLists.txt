set(libraries assimp draco fast_float json meshoptimizer pugixml stb utf8cpp webp zlib)
if(NOT WIN32)
  list(APPEND libraries iconv) # Windows has its own code pages.
endif()
pickray_find(${libraries})

pickray_sources(sources .)
add_library(pickray_io ${sources})
add_library(pickray::io ALIAS pickray_io)
pickray_configure(pickray_io)
# It includes windows.h, whose macros must not reach the rest of its folder.
set_source_files_properties(common/code_page.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(pickray_io PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(pickray_io PRIVATE PICKRAY_BUILDING_IO)
list(TRANSFORM libraries PREPEND pickray_deps::)
target_link_libraries(pickray_io PUBLIC pickray::pickray PRIVATE ${libraries})
