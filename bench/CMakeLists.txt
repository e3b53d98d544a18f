find_package(benchmark REQUIRED)
find_package(embree 3 REQUIRED)
find_package(Threads REQUIRED)

pickray_sources(sources .)
add_executable(pickray_bench ${sources})
pickray_configure(pickray_bench)
target_include_directories(pickray_bench PRIVATE .)
target_link_libraries(pickray_bench PRIVATE pickray::io benchmark::benchmark embree Threads::Threads)
