# Turns the CUDA language on where a toolkit is found.
if(NOT TWAY_CUDA)
  return()
endif()

if(NOT CMAKE_CUDA_COMPILER AND NOT DEFINED ENV{CUDACXX})
  find_program(TWAY_NVCC nvcc PATHS /usr/local/cuda/bin)
  if(NOT TWAY_NVCC)
    message(STATUS "No nvcc found: building without the CUDA back end")
    return()
  endif()
  execute_process(COMMAND ${TWAY_NVCC} --version OUTPUT_VARIABLE nvcc_version)
  if(NOT nvcc_version MATCHES "release ([0-9]+)" OR CMAKE_MATCH_1 LESS 12)
    message(STATUS "${TWAY_NVCC} is older than CUDA 12: building without the CUDA back end")
    return()
  endif()
  set(CMAKE_CUDA_COMPILER ${TWAY_NVCC} CACHE FILEPATH "The CUDA compiler")
endif()

# Code for sm_80 also runs on sm_86 and sm_89. Cards after sm_90 compile its PTX.
if(NOT DEFINED ENV{CUDAARCHS})
  set(CMAKE_CUDA_ARCHITECTURES "75-real;80-real;90" CACHE STRING "The GPUs to compile for")
endif()
set(CMAKE_CUDA_RUNTIME_LIBRARY Static)
enable_language(CUDA)

# CMake 3.25.1 does not know that nvcc has C++20.
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA_STANDARD 20)
set(TWAY_WITH_CUDA ON)
