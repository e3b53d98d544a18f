# Uses every command, flag and JSON key that release 1.1 added to `pickray`. models.hpp describes the models.
# cmake -DPROGRAM=pickray -DSCRATCH=FOLDER -P command_line.cmake
cmake_minimum_required(VERSION 3.21)

# Sees from z = 4 to z = -6, with (x, y) under the cursor (50 + 10 x, 50 - 10 y).
set(camera --eye 0,0,5 --target 0,0,0 --ortho 10 --near 1 --far 11 --size 100x100 --right-handed)
set(house "${CMAKE_CURRENT_LIST_DIR}/house.obj" --encoding CP1251 ${camera} --json)
set(figure "${CMAKE_CURRENT_LIST_DIR}/figure.gltf" ${camera} --json)
file(REMOVE_RECURSE "${SCRATCH}")
file(WRITE "${SCRATCH}/points" "0.5,0,3\n")

# Runs the program, which must exit with `status`, and sets `answer` to what it printed.
function(run status)
  execute_process(COMMAND "${PROGRAM}" ${ARGN} INPUT_FILE "${SCRATCH}/points"
    RESULT_VARIABLE result OUTPUT_VARIABLE output ERROR_VARIABLE errors)
  if(NOT result STREQUAL status)
    message(FATAL_ERROR "wanted status ${status}, found ${result}:\n${output}${errors}")
  endif()
  set(answer "${output}" PARENT_SCOPE)
endfunction()

# Checks `answer` against each KEY=VALUE under `root`, where slashes separate keys.
# A value is a text, LOW..HIGH for a number, or #LENGTH for a list.
function(expect root)
  foreach(claim IN LISTS ARGN)
    string(REGEX MATCH "^([^=]+)=(.*)$" claim "${claim}")
    set(wanted "${CMAKE_MATCH_2}")
    string(REGEX MATCHALL "[^/]+" keys "${root}/${CMAKE_MATCH_1}")
    string(JSON found GET "${answer}" ${keys})
    if(wanted MATCHES "^#")
      string(JSON found LENGTH "${answer}" ${keys})
      set(found "#${found}")
    elseif(wanted MATCHES "^([-0-9.]+)\\.\\.([-0-9.]+)$")
      if(found GREATER CMAKE_MATCH_1 AND found LESS CMAKE_MATCH_2)
        continue()
      endif()
    endif()
    if(NOT found STREQUAL wanted AND NOT found EQUAL wanted)
      message(FATAL_ERROR "wanted ${root}/${claim}, found ${found} in:\n${answer}")
    endif()
  endforeach()
endfunction()

function(expect_signature name wanted)
  file(READ "${SCRATCH}/${name}" found LIMIT 3 HEX)
  if(NOT found STREQUAL wanted)
    message(FATAL_ERROR "wanted ${name} to begin with ${wanted}, found ${found}")
  endif()
endfunction()

# Names

run(0 info ${figure})
expect(names "objects=#4" objects/1=glass materials/0=paint joints/0=pole morphs/0=lift)
run(0 info ${house})
expect(names objects/0=Дом)
run(2 info "${CMAKE_CURRENT_LIST_DIR}/house.obj" --encoding no-such-page)
run(0 pick ${figure} --at 85,50 --morph lift=0.5)
expect(hits/0 object=flag joint=pole position/2=0.999..1.001)
run(2 pick ${figure} --at 85,50 --morph no-such-morph=1)

# What a query sees

run(0 pick "${CMAKE_CURRENT_LIST_DIR}/figure.gltf" --eye 0,0,5 --target 0,0,0 --ortho 10 --size 100x100 --left-handed
  --cull none --at 15,50 --json)
expect(hits/0 object=flag position/0=3.499..3.501)
run(0 pick ${figure} --at 55,50)
expect(hits/0 object=wall material=paint)
run(0 explain ${figure} --at 55,50 --object glass)
expect(/ reason=not_selectable)
run(0 explain ${figure} --at 55,50 --object wall --occlude-unselectable)
expect(/ reason=blocked occluder/object=glass)
run(0 pick ${figure} --at 55,50 --occluder wall --occluder tile)
expect(/ "hits=#0")

run(0 pick ${house} --at 55,50 --clip 0,0,-1,0.5 --caps)
expect(hits/0 kind=cap position/2=0.499..0.501 normal/2=0.999..1.001 face=0 "vertices=#0")
run(0 explain "${CMAKE_CURRENT_LIST_DIR}/figure.gltf" ${house} --at 55,50 --clip 0,0,-1,0.5 --caps --object wall)
expect(/ reason=capped occluder/kind=cap)

run(0 pick ${house} --at 19,50 --point-width 6)
expect(hits/0 object=dots kind=point primitive=0)
run(0 pick ${house} --at 80,48 --line-width 6)
expect(hits/0 object=wires kind=line pixel_distance=1.999..2.001)
foreach(command pick snap)
  run(0 ${command} ${house} --at 20,50 --radius 4 --prefer kind)
  expect(hits/0 object=dots primitive=0)
  run(0 ${command} ${house} --at 20,50 --radius 4 --prefer front)
  expect(hits/0 object=dots primitive=1)
endforeach()

# snap

run(0 snap ${house} --radius 3 --at 59,42 --no-vertices --polygons)
expect(hits/0 kind=edge position/0=0.999..1.001 position/1=0.799..0.801)
run(0 snap ${house} --radius 3 --at 59,42 --no-vertices --no-edges)
expect(hits/0 kind=surface)
run(0 snap ${house} --radius 3 --at 51,50 --no-surfaces --polygons)
expect(/ "hits=#0")
run(0 snap ${house} --radius 3 --at 89,48 --intersections)
expect(hits/0 kind=intersection position/0=3.999..4.001 position/1=-0.001..0.001)
run(0 snap ${house} --radius 3 --at 76,49 --crease 30 --corners)
expect(hits/0 kind=edge position/0=2.599..2.601)

# select

run(0 select ${figure} --circle 90,40,3 --vertices --edges --faces)
expect(objects/0 object=flag part=0 "vertices=#1" vertices/0=2 "edges=#3" edges/0/0=0 edges/0/1=2 "faces=#2" faces/1=1)
run(0 select ${house} --circle 22,50,5 --visible)
expect(/ "objects=#1" objects/0/object=dots)
run(0 select ${house} --circle 22,50,5 --pixels-only)
expect(/ "objects=#0")

# render

run(0 render ${figure} -o "${SCRATCH}/named.jpg")
expect_signature(named.jpg ffd8ff)
run(0 render ${figure} -o "${SCRATCH}/told.jpg" --format png)
expect_signature(told.jpg 89504e)
execute_process(COMMAND "${PROGRAM}" render ${figure} -o - --format jpeg OUTPUT_FILE "${SCRATCH}/piped"
  COMMAND_ERROR_IS_FATAL ANY)
expect_signature(piped ffd8ff)

# closest and overlap

run(0 closest ${house} --point -)
expect(/ point/2=3 "hits=#1" hits/0/face=1 hits/0/distance=1.999..2.001 hits/0/front_face=ON)
run(0 closest ${house} --point 0.5,0,3 --max-distance 1.5)
expect(/ "hits=#0")
run(0 overlap ${house} --sphere 0,0,1,1.5 --enclosed --primitives --vertices --edges --faces)
expect(objects/0 part=0 "primitives=#2" "vertices=#4" "edges=#4" "faces=#1" faces/0=1)
run(0 overlap ${house} --sphere 0,0,0,0.5)
expect(/ "objects=#0")
