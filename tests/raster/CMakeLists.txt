pickray_optimise_tests()

add_library(pickray_raster_compare STATIC compare.cpp models.cpp)
pickray_configure(pickray_raster_compare)
target_link_libraries(pickray_raster_compare PUBLIC pickray_oracle pickray::io)

if(CMAKE_CROSSCOMPILING OR NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  message(STATUS "The comparison with OpenGL needs Mesa's surfaceless EGL, so it is built on Linux only")
  return()
endif()

find_package(OpenGL REQUIRED COMPONENTS OpenGL EGL)

pickray_add_test(raster_tests
  SOURCES opengl.cpp raster_test.cpp
  LIBRARIES pickray_raster_compare OpenGL::OpenGL OpenGL::EGL pickray_test_models
  LABELS raster)
# The longest test starts first, so that the others run beside it.
set_tests_properties(raster_tests PROPERTIES COST 1)
