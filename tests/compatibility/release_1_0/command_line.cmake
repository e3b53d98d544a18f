# Uses every command, flag, exit status and JSON key of release 1.0. models.hpp describes the scene.
# cmake -DPROGRAM=pickray -DSCRATCH=FOLDER -P command_line.cmake
cmake_minimum_required(VERSION 3.21)

set(model "${CMAKE_CURRENT_LIST_DIR}/model.gltf")
set(camera "${CMAKE_CURRENT_LIST_DIR}/camera.json")
# The model through the saved camera, which has (x, y) under the cursor (50 + 10 x, 50 - 10 y).
set(saved "${model}" --camera "${camera}" --json)
file(REMOVE_RECURSE "${SCRATCH}")
file(WRITE "${SCRATCH}/cursors" "55,50\n\n1,1\n")

# Runs the program, which must exit with `status`, and sets `answer` to what it printed.
function(run status)
  execute_process(COMMAND "${PROGRAM}" ${ARGN} INPUT_FILE "${SCRATCH}/cursors"
    RESULT_VARIABLE result OUTPUT_VARIABLE output ERROR_VARIABLE errors)
  if(NOT result STREQUAL status OR (NOT status EQUAL 0 AND (NOT output STREQUAL "" OR errors STREQUAL "")))
    message(FATAL_ERROR "wanted status ${status}, found ${result}:\n${output}${errors}")
  endif()
  set(answer "${output}" PARENT_SCOPE)
endfunction()

# Checks `answer` against each KEY=VALUE under `root`, where slashes separate keys.
# A value is a text, LOW..HIGH for a number, #LENGTH for a list, or <TYPE>.
function(expect root)
  foreach(claim IN LISTS ARGN)
    string(REGEX MATCH "^([^=]+)=(.*)$" claim "${claim}")
    set(wanted "${CMAKE_MATCH_2}")
    string(REGEX MATCHALL "[^/]+" keys "${root}/${CMAKE_MATCH_1}")
    string(JSON found GET "${answer}" ${keys})
    if(wanted MATCHES "^#")
      string(JSON found LENGTH "${answer}" ${keys})
      set(found "#${found}")
    elseif(wanted MATCHES "^<")
      string(JSON found TYPE "${answer}" ${keys})
      set(found "<${found}>")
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

function(expect_text pattern)
  if(NOT answer MATCHES "${pattern}")
    message(FATAL_ERROR "wanted ${pattern} in:\n${answer}")
  endif()
endfunction()

run(0 --version)
expect_text("[0-9]+\\.[0-9]+\\.[0-9]+")
run(0 -h)
expect_text("explain")
foreach(command info pick snap select explain render)
  run(0 ${command} --help)
  expect_text("--camera")
endforeach()

# info

run(0 info --json)
expect(/ objects=0..1000000000)
run(0 info ${saved})
expect(/ objects=6 triangles=10 segments=1 points=1 bounds/min/0=-4.001..-3.999 bounds/max/2=0.999..1.001)
expect(animations/0 name=slide start=1 end=3)
run(0 info "${model}" ${saved})
expect(animations/1 model=1 "file=${model}")

# pick

run(0 pick ${saved} --at=45,50)
expect(/ cursor/0=45 cursor/1=50 "hits=#1")
expect(hits/0 object=front node=0 instance=0 part=0 primitive=1 face=1 kind=surface position/0=-0.501..-0.499
  normal/2=0.999..1.001 distance=3.999..4.001 pixel_distance=0 "vertices=#3" vertices/2=3)
run(0 pick ${saved} --at 55,20)
expect(hits/0 object=back node=1 instance=1)
run(0 pick "${model}" ${saved} --at 55,50 --all)
expect(/ "hits=#4" hits/1/model=1 "hits/1/file=${model}" hits/2/object=back)
foreach(cursors "--at;-" "--at;55,50;--at;1,1")
  run(0 pick ${saved} ${cursors})
  expect_text("^[^\n]*\"front\"[^\n]*\n[^\n]*\"hits\": *\\[\\][^\n]*\n$")
endforeach()
run(0 pick ${saved} --at 50,72 --radius 3 --bias 0.1)
expect(hits/0 object=wire kind=line pixel_distance=1.999..2.001 "vertices=#2")
run(0 pick ${saved} --at 50,81 --radius 3)
expect(hits/0 object=wire kind=point part=1)
run(0 pick ${saved} --at 15,50 --bounds)
expect(hits/0 object=leaf part=<NULL> primitive=<NULL> face=<NULL> "vertices=#0")

# snap

run(0 snap ${saved} --at 62,41 --radius 3 --bias 0.1)
expect(hits/0 kind=vertex vertices/0=2)
run(0 snap ${saved} --at 62,49 --radius 3 --midpoints)
expect(hits/0 kind=midpoint position/1=-0.001..0.001)
run(0 snap ${saved} --at 51,50 --radius 3)
expect(hits/0 kind=edge)
run(0 snap ${saved} --at 51,50 --radius 3 --crease 30)
expect(hits/0 kind=surface)

# select

run(0 select ${saved} --box 55,55,58,58)
expect(/ "objects=#2" objects/1/object=back objects/1/node=1 objects/1/instance=0)
run(0 select ${saved} --lasso 35,62,62,62,62,35 --enclosed --visible --primitives --bias 0.1)
expect(/ "objects=#1" objects/0/object=front objects/0/part=0 "objects/0/primitives=#1" objects/0/primitives/0=0)

# explain

run(0 explain ${saved} --at 55,50 --object back)
expect(/ cursor/0=55 object=back node=1 instance=0 part=0 reason=occluded message=<STRING> matches=2
  hit/distance=5.999..6.001 occluder/object=front)
run(0 explain ${saved} --at 55,50 --object back --node 1 --instance 1)
expect(/ reason=missed matches=1 pixel_distance=19.999..20.001)
run(0 explain ${saved} --at 15,50 --object leaf)
expect(/ reason=cut_out alpha=0)
run(0 explain ${saved} --at 50,70 --object wire)
expect(/ reason=needs_radius)

function(expect_reason reason)
  run(0 explain "${model}" --json --object front ${ARGN})
  expect(/ reason=${reason})
endfunction()
set(facing --target 0,0,0 --size 100x100 --at 51,50)
expect_reason(picked ${facing} --eye 0,0,5)
expect_reason(outside_viewport --at -1,50)
expect_reason(before_near_plane ${facing} --eye 0,0,5 --near 6)
expect_reason(past_far_plane ${facing} --eye 0,0,5 --far 4)
expect_reason(clipped ${facing} --eye 0,0,5 --clip 0,0,1,9 --clip -1,0,0,0)
expect_reason(back_face ${facing} --eye 0,0,-1 --cull material)
expect_reason(back_face ${facing} --eye 0,0,-1 --cull back)
expect_reason(picked ${facing} --eye 0,0,-1 --cull none)

# render

foreach(flag -o --output)
  run(0 render ${saved} ${flag} "${SCRATCH}/picture${flag}.png" --at 55,50)
  expect(hits/0 object=front)
  file(READ "${SCRATCH}/picture${flag}.png" answer LIMIT 24 HEX)
  expect_text("^89504e47.*000000c8000000c8$") # A PNG of 200 by 200.
endforeach()

# Flags of every command

foreach(lens "--fov;90" "--ortho;10")
  run(0 pick "${model}" --json --eye 0,0,5 --target 0,0,0 --up 1,0,0 --size 200x100 --at 100,45 ${lens})
  expect(hits/0 position/0=0.499..0.501 position/1=-0.001..0.001)
endforeach()
foreach(animation slide 0)
  run(0 pick ${saved} --at 75,50 --animation ${animation} --time 2)
  expect(hits/0 object=front)
endforeach()
foreach(limit node-depth instances image-pixels decompressed-bytes)
  run(0 info "${model}" --max-${limit} 100000)
  run(1 info "${model}" --max-${limit} 1)
endforeach()
run(1 info "${SCRATCH}/missing.obj")
run(2 pick "${model}")
run(2 info "${model}" --animation missing)

# Camera files without the optional keys. Each has its near plane at z = 4.

function(expect_depth depth slope offset)
  file(WRITE "${SCRATCH}/camera.json" "{\"view\": [1,0,0,0, 0,1,0,0, 0,0,1,0, 0,0,-5,1], \"viewport\": [0,0,100,100],
    \"projection\": [0.2,0,0,0, 0,0.2,0,0, 0,0,${slope},0, 0,0,${offset},1], \"depth\": \"${depth}\"}")
  run(0 pick "${model}" --camera "${SCRATCH}/camera.json" --json --at 55,20)
  expect(hits/0 object=back distance=5.999..6.001)
endfunction()
expect_depth(zero_to_one -0.1 -0.1)
expect_depth(minus_one_to_one -0.2 -1.2)
expect_depth(one_to_zero 0.1 1.1)
expect_depth(one_to_minus_one 0.2 1.2)
