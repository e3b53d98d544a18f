# Between them, edited.pickray and isolated.pickray have every member of the scene file's version 1.
# cmake -DPROGRAM=pickray -P scene_files.cmake
#
# Each object is a square of side 2 in the plane z = 0. In room.gltf their middles are:
#
#        x = -3   0      3       6
#   y =  3  crumb cup    face    lid     The cup is the table's child, and the morph "lift" raises the face by 1.
#        0  door  table          wall    The second animation that is named "slide" raises the door by 4 in a second.
#       -3  leg   leg    tiles   tiles   The tiles are two instances of one node.
cmake_minimum_required(VERSION 3.21)

# A pick at `cursor`, with the remaining flags, must warn of nothing and give `object` at `z`. An empty name is a miss.
function(expect scene cursor object z)
  execute_process(COMMAND "${PROGRAM}" pick "${CMAKE_CURRENT_LIST_DIR}/${scene}.pickray" --at ${cursor} --json ${ARGN}
    RESULT_VARIABLE status OUTPUT_VARIABLE answer ERROR_VARIABLE errors ENCODING UTF-8)
  if(NOT status EQUAL 0 OR NOT errors STREQUAL "")
    message(FATAL_ERROR "${scene}: status ${status}:\n${errors}")
  endif()
  string(JSON count LENGTH "${answer}" hits)
  if(count EQUAL 0 AND object STREQUAL "")
    return()
  elseif(count EQUAL 1)
    string(JSON name GET "${answer}" hits 0 object)
    string(JSON found GET "${answer}" hits 0 position 2)
    string(REPLACE ".." ";" z "${z}")
    list(POP_FRONT z low high)
    if(name STREQUAL object AND found GREATER low AND found LESS high)
      return()
    endif()
  endif()
  message(FATAL_ERROR "${scene}: wanted '${object}' at ${cursor}, found:\n${answer}")
endfunction()

# The saved camera has (x, y, z) at the cursor (400, 300) + 300 (x, -y) / (10 - z).
expect(edited 432,300 table 0.99..1.01)
expect(edited 434,300 "" "")

# These flags have (x, y) at the cursor (100 + 10 x, 100 - 10 y).
set(plan --ortho 20 --size 200x200)
expect(edited 104,70 cup 0.99..1.01 ${plan}) # It follows the table, at half its size.
expect(edited 107,70 "" "" ${plan})
expect(edited 107,40 cup 0.99..1.01 ${plan}) # Its copy has the file's size.
expect(edited 70,148 leg -0.01..0.01 ${plan}) # Stretched along x, then turned by a right angle.
expect(edited 77,130 "" "" ${plan})
expect(edited 113,121 leg -0.01..0.01 ${plan}) # Sheared.
expect(edited 108,139 "" "" ${plan})
expect(edited 130,130 tiles -0.01..0.01 ${plan})
expect(edited 160,130 tiles 1.99..2.01 ${plan})
expect(edited 130,70 face 0.49..0.51 ${plan})
expect(edited 70,100 door 1.99..2.01 ${plan})
expect(edited 160,70 "" "" ${plan}) # Hidden.
expect(edited 70,70 "" "" ${plan}) # Deleted.
expect(edited 175,100 "знак" -1.01..-0.99 ${plan})
expect(edited 160,100 "" "" ${plan}) # The locked wall hides the sign.

# This one looks along +z with x up, left-handed: (x, y) is at the cursor (400 - 30 y, 300 - 30 x).
expect(isolated 310,210 face -0.01..0.01 --cull none)
expect(isolated 400,300 "" "" --cull none)
