option(PICKRAY_PRECOMPILE_HEADERS "Precompile the standard library's and GoogleTest's headers" OFF)

# The settings that every target of this project shares. None of them reaches a user's targets.
function(pickray_configure target)
  target_compile_features(${target} PUBLIC cxx_std_20)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF CXX_SCAN_FOR_MODULES OFF UNITY_BUILD_MODE GROUP)

  # With CMAKE_UNITY_BUILD, as in CI, each folder is compiled as one file. That halves a full build, and it
  # asks that the files of a folder give their private things different names.
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME group)
    set_source_files_properties("${source}" PROPERTIES UNITY_GROUP "${group}")
  endforeach()

  # Without it, much of a build goes on the same headers. None of them is ours, so an edit rebuilds no more for this.
  list(LENGTH sources count)
  if(PICKRAY_PRECOMPILE_HEADERS AND count GREATER 3)
    set(headers algorithm array chrono cmath functional map memory optional span string unordered_map vector)
    if(target MATCHES "_tests$")
      list(APPEND headers gtest/gtest.h random)
    endif()
    if(NOT target STREQUAL "pickray")
      list(APPEND headers filesystem fstream sstream)
    endif()
    list(TRANSFORM headers REPLACE "(.+)" "$<$<COMPILE_LANGUAGE:CXX>:<\\1$<ANGLE-R>>")
    target_precompile_headers(${target} PRIVATE ${headers})
  endif()

  if(MSVC)
    target_compile_options(${target} PRIVATE /utf-8 /fp:precise /bigobj $<$<BOOL:${PICKRAY_STRICT}>:/W4>)
    target_compile_definitions(${target} PRIVATE _CRT_SECURE_NO_WARNINGS)
  else()
    # Fused multiply-add would break the symmetry that the watertight triangle test rests on.
    target_compile_options(${target} PRIVATE -ffp-contract=off -fno-fast-math)
    if(PICKRAY_STRICT)
      # Option structs are meant to be filled in part, so a left-out member is no fault.
      target_compile_options(${target} PRIVATE
        -Wall -Wextra -Wconversion -Wshadow -Werror -Wno-missing-field-initializers)
      if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION MATCHES "^12")
        # It warns of overlap inside std::string where there is none.
        target_compile_options(${target} PRIVATE -Wno-restrict)
        if(NOT CMAKE_UNITY_BUILD) # In small files at -O3, the same false alarm goes by these names too.
          target_compile_options(${target} PRIVATE "$<$<CONFIG:Release>:-Wno-stringop-overflow;-Wno-array-bounds>")
        endif()
      endif()
    endif()
  endif()
endfunction()

# What the two published libraries have besides: a version, and no visible symbol but the public ones.
function(pickray_configure_library target)
  set_target_properties(${target} PROPERTIES
    CXX_VISIBILITY_PRESET hidden
    VISIBILITY_INLINES_HIDDEN ON
    POSITION_INDEPENDENT_CODE ON # A static one may end up in a user's plug-in.
    VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR})
  get_target_property(type ${target} TYPE)
  if(type STREQUAL "SHARED_LIBRARY")
    target_compile_definitions(${target} PUBLIC PICKRAY_SHARED)
    if(CMAKE_EXECUTABLE_FORMAT STREQUAL "ELF")
      set(exports "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/exports.map")
      target_link_options(${target} PRIVATE "LINKER:--version-script=${exports}")
      set_target_properties(${target} PROPERTIES LINK_DEPENDS "${exports}")
    endif()
  endif()
endfunction()

# Sets `variable` to every .cpp file in or under the given folders.
function(pickray_sources variable)
  list(TRANSFORM ARGN APPEND "/*.cpp" OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
  set(${variable} ${sources} PARENT_SCOPE)
endfunction()
