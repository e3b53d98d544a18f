# The scene files that release 1.1's viewer saved, and that viewer's flags, keys and events.
if(PICKRAY_BUILD_CLI AND NOT CMAKE_CROSSCOMPILING)
  add_test(NAME release_1_1_scene_files COMMAND ${CMAKE_COMMAND}
    -DPROGRAM=$<TARGET_FILE:pickray_cli> -P ${CMAKE_CURRENT_LIST_DIR}/viewer/scene_files.cmake)
  set_tests_properties(release_1_1_scene_files PROPERTIES LABELS compatibility)
endif()

if(PICKRAY_BUILD_VIEWER AND CMAKE_SYSTEM_NAME STREQUAL "Linux" AND NOT CMAKE_CROSSCOMPILING)
  add_test(NAME release_1_1_viewer COMMAND python3 ${CMAKE_CURRENT_LIST_DIR}/viewer/window.py $<TARGET_FILE:pickray_view>)
  set_tests_properties(release_1_1_viewer PROPERTIES LABELS "compatibility;window" TIMEOUT 600)
endif()
