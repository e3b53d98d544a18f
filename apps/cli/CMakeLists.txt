find_package(Threads REQUIRED)
pickray_find(json stb)

pickray_sources(sources .)
add_executable(pickray_cli ${sources})
set_target_properties(pickray_cli PROPERTIES OUTPUT_NAME pickray)
pickray_configure(pickray_cli)
target_link_libraries(pickray_cli PRIVATE pickray_app_common pickray_deps::json pickray_deps::stb Threads::Threads)
