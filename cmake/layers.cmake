# Fails the build on an include against the order of the layers, or on a cycle among folders.
# The build includes this file, and then runs it as a script: cmake -DROOT=TREE -P layers.cmake

# A layer may include only itself and those before it.
set(layers host/include host/base host/engine cpu_fallback kernels host/suite host/model host/formats
    host/measure host/prioritize host/locate host/generate host/run host/report host/simulate
    host/throughput host/api host/cli python)
# These may include only the public headers, host/base and their own.
set(front_ends host/cli python)
# Only host/api knows these.
set(back_ends cpu_fallback kernels)

function(tway_list_sources root result)
  foreach(folder host cpu_fallback kernels python)
    foreach(extension cpp hpp h cu cuh)
      list(APPEND patterns ${root}/${folder}/*.${extension})
    endforeach()
  endforeach()
  file(GLOB_RECURSE sources ${ARGN} ${patterns})
  set(${result} ${sources} PARENT_SCOPE)
endfunction()

if(NOT CMAKE_SCRIPT_MODE_FILE)
  tway_list_sources(${PROJECT_SOURCE_DIR} layered_sources CONFIGURE_DEPENDS)
  add_custom_command(OUTPUT layers.checked
    COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} -P ${CMAKE_CURRENT_LIST_FILE}
    COMMAND ${CMAKE_COMMAND} -E touch layers.checked
    DEPENDS ${layered_sources} ${CMAKE_CURRENT_LIST_FILE} COMMENT "Checking the layers" VERBATIM)
  add_custom_target(tway_layers DEPENDS layers.checked)
  add_dependencies(tway tway_layers)
  return()
endif()

cmake_minimum_required(VERSION 3.25)

function(layer_of path result)
  string(REGEX MATCH "^(host/)?[^/]+" layer ${path})
  if(NOT layer IN_LIST layers)
    message(FATAL_ERROR "${path} is in no layer: add its folder to cmake/layers.cmake")
  endif()
  set(${result} ${layer} PARENT_SCOPE)
endfunction()

function(check_include source header)
  layer_of(${source} from)
  layer_of(${header} to)
  list(FIND layers ${from} from_rank)
  list(FIND layers ${to} to_rank)
  if(to STREQUAL from OR to STREQUAL host/include)
  elseif(to_rank GREATER from_rank)
    message(SEND_ERROR "${source} includes ${header}, but ${to} is a later layer than ${from}")
  elseif(from IN_LIST front_ends AND NOT to STREQUAL host/base)
    message(SEND_ERROR "${source} includes ${header}, but a front end has only the public headers and host/base")
  elseif(to IN_LIST back_ends AND NOT from STREQUAL host/api)
    message(SEND_ERROR "${source} includes ${header}, but only host/api knows the back ends")
  endif()
endfunction()

file(REAL_PATH ${ROOT} ROOT)
tway_list_sources(${ROOT} sources RELATIVE ${ROOT})
foreach(source IN LISTS sources)
  cmake_path(GET source PARENT_PATH folder)
  list(APPEND folders ${folder})
  file(STRINGS ${ROOT}/${source} lines REGEX "^ *# *include")
  list(TRANSFORM lines REPLACE "^[^\"<]*[\"<]([^\">]+).*" "\\1")
  foreach(name IN LISTS lines)
    foreach(header ${folder}/${name} host/include/${name} host/${name} ${name})
      if(EXISTS ${ROOT}/${header} AND NOT IS_DIRECTORY ${ROOT}/${header})
        cmake_path(NORMAL_PATH header)
        check_include(${source} ${header})
        cmake_path(GET header PARENT_PATH used)
        if(NOT used STREQUAL folder)
          list(APPEND uses_${folder} ${used})
          list(APPEND users_${used} ${folder})
        endif()
        break()
      endif()
    endforeach()
  endforeach()
endforeach()

# Takes away each folder that uses none of the rest, or that none of them uses. Cycles remain.
list(REMOVE_DUPLICATES folders)
while(NOT folders STREQUAL before)
  set(before "${folders}")
  foreach(folder IN LISTS before)
    if(NOT uses_${folder} OR NOT users_${folder})
      list(REMOVE_ITEM folders ${folder})
      foreach(other IN LISTS folders)
        list(REMOVE_ITEM uses_${other} ${folder})
        list(REMOVE_ITEM users_${other} ${folder})
      endforeach()
    endif()
  endforeach()
endwhile()
if(folders)
  list(JOIN folders ", " folders)
  message(SEND_ERROR "these folders include each other in a cycle: ${folders}")
endif()
