# A user's project, which takes pickray from a git URL if PICKRAY_URL is set and from an install otherwise.
# It asks for no C++ standard: that must come with the target.
cmake_minimum_required(VERSION 3.21)
project(outside LANGUAGES CXX)

# Sets `variable` to the settings that pickray must leave alone, each as NAME=VALUE.
function(read_settings variable)
  get_cmake_property(names VARIABLES)
  list(FILTER names EXCLUDE REGEX "^(PICKRAY_|pickray_|ARG|variable$|before$|CMAKE_(CURRENT|PARENT|MATCH)_)")
  list(FILTER names EXCLUDE REGEX "^(__|FETCHCONTENT_|GIT_|FIND_PACKAGE_MESSAGE_)") # FetchContent's own.
  list(REMOVE_DUPLICATES names)
  set(settings "")
  foreach(name IN LISTS names)
    string(REPLACE ";" "," value "${${name}}")
    list(APPEND settings "${name}=${value}")
  endforeach()
  set(${variable} "${settings}" PARENT_SCOPE)
endfunction()

if(PICKRAY_URL)
  include(FetchContent)
  FetchContent_Declare(pickray GIT_REPOSITORY "${PICKRAY_URL}" GIT_TAG main)
  read_settings(before)
  FetchContent_MakeAvailable(pickray)
  read_settings(after)
  list(REMOVE_ITEM after ${before})
  if(after)
    message(FATAL_ERROR "pickray changed its parent's settings: ${after}")
  endif()
else()
  find_package(pickray ${FIND_ARGUMENTS} REQUIRED)
endif()

add_executable(pick pick.cpp)
target_link_libraries(pick PRIVATE pickray::pickray)

if(USE_IO)
  add_executable(load load.cpp)
  target_link_libraries(load PRIVATE pickray::io)
endif()
