set(libraries ${pickray_io_libraries})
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
