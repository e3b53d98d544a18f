pickray_optimise_tests()

find_package(Threads REQUIRED)

pickray_sources(sources .)
pickray_add_test(property_tests SOURCES ${sources} LIBRARIES pickray_oracle Threads::Threads LABELS core)
# For choosing the instruction set.
target_include_directories(property_tests PRIVATE ${PROJECT_SOURCE_DIR}/src)
