# What each release promised. Add files for a new release; never edit those of an earlier one.
set(frozen ${CMAKE_CURRENT_SOURCE_DIR}/release_1_0)
set(frozen_1_1 ${CMAKE_CURRENT_SOURCE_DIR}/release_1_1)

# A plain program, which links `library` and is run with the remaining arguments.
function(pickray_add_compatibility_test name library)
  add_executable(${name} ${name}.cpp)
  pickray_configure(${name})
  target_link_libraries(${name} PRIVATE ${library})
  add_test(NAME ${name} COMMAND ${name} ${ARGN})
  set_tests_properties(${name} PROPERTIES LABELS compatibility)
endfunction()

if(PICKRAY_BUILD_IO AND NOT CMAKE_CROSSCOMPILING)
  pickray_add_compatibility_test(release_1_0 pickray::io ${frozen}/model.gltf)
  pickray_add_compatibility_test(release_1_1 pickray::io ${frozen_1_1})
endif()

pickray_add_c_test(release_1_1_c release_1_1.c)
set_property(TEST release_1_1_c APPEND PROPERTY LABELS compatibility core)
add_dependencies(core_tests release_1_1_c)

if(PICKRAY_BUILD_CLI AND NOT CMAKE_CROSSCOMPILING)
  add_test(NAME release_1_0_command_line COMMAND ${CMAKE_COMMAND}
    -DPROGRAM=$<TARGET_FILE:pickray_cli> -DSCRATCH=${CMAKE_CURRENT_BINARY_DIR}/scratch -P ${frozen}/command_line.cmake)
  add_test(NAME release_1_1_command_line COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:pickray_cli>
    -DSCRATCH=${CMAKE_CURRENT_BINARY_DIR}/command_line_1_1 -P ${frozen_1_1}/command_line.cmake)
  set_tests_properties(release_1_0_command_line release_1_1_command_line PROPERTIES LABELS compatibility)
endif()

include(release_1_1/viewer.cmake)

if(WIN32)
  pickray_add_compatibility_test(release_1_0_directx pickray::pickray)
  set_property(TEST release_1_0_directx APPEND PROPERTY LABELS core)
  add_dependencies(core_tests release_1_0_directx)
endif()
