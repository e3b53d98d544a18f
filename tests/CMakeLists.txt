if(BUILD_SHARED_LIBS)
  message(FATAL_ERROR "The tests reach symbols that a shared library hides. Build them with BUILD_SHARED_LIBS=OFF.")
endif()

find_package(GTest REQUIRED)

# Most test code takes far longer to optimise than to run. The rest, which does the arithmetic, calls this.
function(pickray_optimise_tests)
  if(NOT MSVC)
    add_compile_options($<$<NOT:$<CONFIG:Debug>>:-O1>)
  endif()
endfunction()
if(NOT MSVC)
  add_compile_options(-O0)
endif()

# The tests labelled `core`, which need nothing but the core and so run on other platforms too.
add_custom_target(core_tests)

# One GoogleTest program, run as one CTest test.
function(pickray_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES;LABELS")
  add_executable(${name} ${arg_SOURCES})
  pickray_configure(${name})
  # Compiled as one file, each test file's constants would seem to be shadowed in the others.
  target_compile_options(${name} PRIVATE $<$<NOT:$<BOOL:${MSVC}>>:-Wno-shadow>)
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(${name} PRIVATE pickray::pickray GTest::gtest_main ${arg_LIBRARIES})
  add_test(NAME ${name} COMMAND ${name} --gtest_brief=1)
  set_tests_properties(${name} PROPERTIES LABELS "${arg_LABELS}" TIMEOUT 1200)
  if("core" IN_LIST arg_LABELS)
    add_dependencies(core_tests ${name})
  endif()
endfunction()

add_subdirectory(unit)
add_subdirectory(packaging)
add_subdirectory(portability)

add_subdirectory(oracle)
add_subdirectory(property)
add_subdirectory(memory)
if(PICKRAY_BUILD_IO AND NOT CMAKE_CROSSCOMPILING)
  add_subdirectory(io)
endif()
if(PICKRAY_BUILD_IO)
  add_subdirectory(raster)
endif()
if(PICKRAY_BUILD_CLI AND UNIX AND NOT CMAKE_CROSSCOMPILING)
  add_subdirectory(cli)
endif()
