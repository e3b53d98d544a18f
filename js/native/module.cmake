# The target pickray_wasm: the core and its C interface as one WebAssembly module. The preset `wasm` includes this.
include(cmake/Targets.cmake)

# Building trees and casting rays are compiled for speed, and all else for size.
pickray_sources(all_sources src js/native)
set(hot_folders "/src/(bvh|dispatch|query/ray)/[^/]*$")
set(hot_sources ${all_sources})
set(cold_sources ${all_sources})
list(FILTER hot_sources INCLUDE REGEX "${hot_folders}")
list(FILTER cold_sources EXCLUDE REGEX "${hot_folders}")

add_library(pickray_wasm_hot OBJECT ${hot_sources})
add_executable(pickray_wasm ${cold_sources})
target_compile_options(pickray_wasm PRIVATE -Os)
target_link_libraries(pickray_wasm PRIVATE pickray_wasm_hot)
foreach(target pickray_wasm pickray_wasm_hot)
  pickray_configure(${target})
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON)
  target_include_directories(${target} PRIVATE include src)
  target_compile_options(${target} PRIVATE -flto -fno-math-errno "SHELL:-include ${CMAKE_CURRENT_LIST_DIR}/mutex.hpp")
  # With 32 bits, it objects to each unsigned offset from an iterator. The other builds check signs.
  target_compile_options(${target} PRIVATE -Wno-sign-conversion)
endforeach()

file(GLOB c_headers CONFIGURE_DEPENDS include/pickray/c/*.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${c_headers})
set(exports malloc free)
foreach(header IN LISTS c_headers)
  file(READ "${header}" text)
  string(REGEX MATCHALL "pickray_[a-z0-9_]+\\(" functions "${text}")
  string(REPLACE "(" "" functions "${functions}")
  list(APPEND exports ${functions})
endforeach()
list(TRANSFORM exports PREPEND "LINKER:--export=")

# The stack comes first, so that an overflow traps and overwrites nothing. src/runtime.ts makes the memory.
target_link_options(pickray_wasm PRIVATE -flto -mexec-model=reactor ${exports}
  "LINKER:--stack-first,-z,stack-size=2097152,--import-memory,--initial-memory=4194304,--strip-debug")
set_target_properties(pickray_wasm PROPERTIES OUTPUT_NAME pickray SUFFIX .wasm)
