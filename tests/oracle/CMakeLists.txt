pickray_optimise_tests()

pickray_sources(sources .)
add_library(pickray_oracle STATIC ${sources})
pickray_configure(pickray_oracle)
target_include_directories(pickray_oracle PUBLIC ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(pickray_oracle PUBLIC pickray::pickray)
