pickray_find(json)
pickray_add_test(viewer_test
  SOURCES driver.cpp editing_test.cpp look_test.cpp marked_test.cpp models_test.cpp pointing_test.cpp saving_test.cpp
    selecting_test.cpp
  LIBRARIES pickray_viewer_core pickray_deps::json
  LABELS viewer)
target_compile_definitions(viewer_test PRIVATE PICKRAY_VIEWER_SCENE="${CMAKE_CURRENT_SOURCE_DIR}/targets.obj")

if(PICKRAY_BUILD_CLI AND UNIX)
  target_sources(viewer_test PRIVATE command_test.cpp)
  add_dependencies(viewer_test pickray_cli)
  target_compile_definitions(viewer_test PRIVATE PICKRAY_PROGRAM_FOLDER="$<TARGET_FILE_DIR:pickray_cli>")
endif()
