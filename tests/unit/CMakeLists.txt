# These also run under Wine and on emulated processors, so they need only the core and GoogleTest.
pickray_sources(sources .)
if(NOT WIN32)
  list(FILTER sources EXCLUDE REGEX "/directx_test\\.cpp$")
endif()

set(libraries)
if(CMAKE_CROSSCOMPILING)
  list(FILTER sources EXCLUDE REGEX "/glm_test\\.cpp$")
else()
  pickray_find(glm)
  set(libraries pickray_deps::glm)
endif()

pickray_add_test(unit_tests SOURCES ${sources} LIBRARIES ${libraries} LABELS core)
# For the tree that validates itself.
target_include_directories(unit_tests PRIVATE ${PROJECT_SOURCE_DIR}/src)
