# The target pickray_wasm: the core and its C interface as one WebAssembly module. The preset `wasm` includes this.
include(cmake/Targets.cmake)

add_executable(pickray_wasm)
pickray_sources(remaining src js/native)

# Compiles the remaining sources that match. Of an inline function that several parts have, the first counts.
function(pickray_wasm_part part optimisation pattern)
  set(sources ${remaining})
  list(FILTER sources INCLUDE REGEX "/(${pattern})\\.cpp$")
  list(REMOVE_ITEM remaining ${sources})
  set(remaining ${remaining} PARENT_SCOPE)
  set(target pickray_wasm_${part})
  add_library(${target} OBJECT ${sources})
  pickray_configure(${target})
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON)
  target_include_directories(${target} PRIVATE include src)
  # With 32 bits, each unsigned offset from an iterator is a sign conversion. The other builds check those.
  target_compile_options(${target} PRIVATE ${optimisation} -flto -fno-math-errno -Wno-sign-conversion
    "SHELL:-include ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/library.hpp")
  target_link_libraries(pickray_wasm PRIVATE ${target})
endfunction()

pickray_wasm_part(quick -O2 "src/(bvh|dispatch)/[^/]*")
pickray_wasm_part(small -Os "src/(math|query/ray|query/filter)/[^/]*|src/scene/(scene_data|object_tree)|\
src/mesh/(attribute|buffers|deformed|mesh_data|mesh_shape|palette|pose|rest_bvh|rig)|js/native/add_many")
pickray_wasm_part(smallest -Oz ".*")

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
# With -O0, Clang does not run wasm-opt by itself, and named.wasm keeps the functions' names for a profiler.
target_link_options(pickray_wasm PRIVATE -O0 -flto -mexec-model=reactor ${exports}
  "LINKER:--lto-O2,--stack-first,-z,stack-size=2097152,--import-memory,--initial-memory=4194304")
set_target_properties(pickray_wasm PROPERTIES OUTPUT_NAME named SUFFIX .wasm)
find_program(PICKRAY_WASM_OPT wasm-opt REQUIRED)
add_custom_command(TARGET pickray_wasm POST_BUILD BYPRODUCTS pickray.wasm
  COMMAND ${PICKRAY_WASM_OPT} -Oz --strip-debug --strip-producers $<TARGET_FILE:pickray_wasm>
    -o pickray.wasm)
