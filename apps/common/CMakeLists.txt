# What pickray and pickray-view share. Its headers are included as "common/NAME.hpp".
pickray_find(cli11 fast_float json utf8cpp)

pickray_sources(sources .)
add_library(pickray_app_common STATIC ${sources})
pickray_configure(pickray_app_common)
target_include_directories(pickray_app_common PUBLIC ${PROJECT_SOURCE_DIR}/apps)
target_link_libraries(pickray_app_common
  PUBLIC pickray::io pickray::pickray
  PRIVATE pickray_deps::cli11 pickray_deps::fast_float pickray_deps::json pickray_deps::utf8cpp)
