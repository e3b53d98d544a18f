pickray_find(json)
pickray_add_test(viewer_test
  SOURCES driver.cpp look_test.cpp marked_test.cpp models_test.cpp pointing_test.cpp
  LIBRARIES pickray_viewer_core pickray_deps::json
  LABELS viewer)
target_compile_definitions(viewer_test PRIVATE PICKRAY_VIEWER_SCENE="${CMAKE_CURRENT_SOURCE_DIR}/targets.obj")
