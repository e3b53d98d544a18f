if(WIN32)
  # window_test runs it under Wine; on Windows it runs by itself.
  pickray_add_test(d3d11_ids_test
    SOURCES d3d11_ids_test.cpp
    LIBRARIES pickray_viewer_d3d11 pickray_raster_compare pickray_test_models
    LABELS window)
elseif(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  pickray_find(json)
  pickray_add_test(window_test SOURCES process.cpp screen.cpp window_test.cpp LIBRARIES pickray_deps::json LABELS window)
  add_dependencies(window_test pickray_view)
  target_compile_definitions(window_test PRIVATE
    PICKRAY_VIEW="$<TARGET_FILE:pickray_view>"
    PICKRAY_VIEWER_SCENE="${PROJECT_SOURCE_DIR}/tests/viewer/targets.obj")
endif()
