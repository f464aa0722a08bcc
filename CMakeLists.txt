cmake_minimum_required(VERSION 3.25)
project(tway VERSION 0.3.0 DESCRIPTION "A SIMD and GPU engine for combinatorial testing" LANGUAGES CXX)

# A project that fetches tway wants the library, and pip wants the wheel.
if(PROJECT_IS_TOP_LEVEL AND NOT SKBUILD)
  set(everything ON)
endif()
option(TWAY_CUDA "Build the CUDA back end if a toolkit is found" ON)
option(TWAY_MPI "Build tway-mpi if MPI is found" ON)
option(TWAY_PYTHON "Offer the targets of the Python wheel (needs nanobind)" OFF)
option(TWAY_TESTS "Build the tests" ${everything})
option(TWAY_BENCH "Build the benchmarks" ${everything})
option(TWAY_INSTALL "Build what is installed and packaged" ${everything})
option(TWAY_STANDALONE "Link the C++ libraries into the program, which then starts sooner" ${everything})
option(TWAY_UNITY "Compile each folder as one unit, which is quicker from scratch" ON)
option(TWAY_ASSERTIONS "Check invariants and the bounds of containers" OFF)
option(TWAY_FUZZ "Build the libFuzzer targets (needs clang)" OFF)
set(TWAY_OPTIMIZED_FOLDERS "" CACHE STRING "In a build at -O0: a pattern of the folders to compile at -O1")
option(TWAY_WERROR "Treat warnings as errors" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_UNITY_BUILD ${TWAY_UNITY})
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

# Fused multiply-add would make displayed figures depend on the instruction set.
add_compile_options(
  "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wshadow;-ffp-contract=off>"
  "$<$<AND:$<COMPILE_LANGUAGE:CXX>,$<BOOL:${TWAY_WERROR}>>:-Werror>"
  # g++ 12 reports these inside correct standard library code (GCC bugs 105329 and 106199).
  "$<$<COMPILE_LANG_AND_ID:CXX,GNU>:-Wno-restrict;-Wno-stringop-overread>"
  # It takes the files of a unit for headers.
  "$<$<AND:$<COMPILE_LANG_AND_ID:CXX,GNU>,$<BOOL:${TWAY_UNITY}>>:-Wno-subobject-linkage>"
  # clang reports a deprecated call inside libstdc++ 12's std::stable_sort.
  "$<$<COMPILE_LANG_AND_ID:CXX,Clang>:-Wno-deprecated-declarations>")

if(TWAY_ASSERTIONS)
  add_compile_definitions(TWAY_ASSERTIONS _GLIBCXX_ASSERTIONS)
endif()

include(cmake/cuda.cmake)

add_library(tway STATIC)
add_library(tway::tway ALIAS tway)
set_target_properties(tway PROPERTIES POSITION_INDEPENDENT_CODE ON UNITY_BUILD_MODE GROUP)
target_compile_features(tway PUBLIC cxx_std_20)
target_include_directories(tway PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/host/include>)

# What the project's own code sees beyond the public headers.
add_library(tway_internal INTERFACE)
target_include_directories(tway_internal INTERFACE host/include host ${PROJECT_SOURCE_DIR})
target_compile_definitions(tway_internal INTERFACE TWAY_VERSION="${PROJECT_VERSION}")
target_link_libraries(tway PRIVATE tway_internal)

set(TWAY_COMMON_HEADERS <algorithm> <chrono> <filesystem> <functional> <map> <memory> <mutex> <numeric>
    <optional> <ranges> <set> <span> <string> <thread> <unordered_map> <vector> <fmt/format.h>)
target_precompile_headers(tway PRIVATE ${TWAY_COMMON_HEADERS})

if(TWAY_FUZZ)
  # Only the readers guide the search: tracing the engine too would slow every other test.
  target_compile_options(tway PRIVATE -fsanitize-coverage=inline-8bit-counters,pc-table,trace-cmp
                         -fsanitize-coverage-allowlist=${PROJECT_SOURCE_DIR}/tests/fuzz/readers.txt)
endif()

# Under sanitizers -O1 triples the time to compile, and pays only where the tests spend theirs.
if(TWAY_OPTIMIZED_FOLDERS)
  add_library(tway_optimized OBJECT)
  set_target_properties(tway_optimized PROPERTIES POSITION_INDEPENDENT_CODE ON UNITY_BUILD_MODE GROUP)
  target_compile_options(tway_optimized PRIVATE $<TARGET_PROPERTY:tway,COMPILE_OPTIONS> -O1)
  target_include_directories(tway_optimized PRIVATE $<TARGET_PROPERTY:tway,INCLUDE_DIRECTORIES>)
  target_link_libraries(tway_optimized PRIVATE tway_internal)
  target_precompile_headers(tway_optimized PRIVATE ${TWAY_COMMON_HEADERS})
  target_sources(tway PRIVATE $<TARGET_OBJECTS:tway_optimized>)
endif()

# Adds the sources in and below the calling folder to the library, but for the subfolders named.
function(tway_add_folder)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(GET folder FILENAME name)
    if(NOT name IN_LIST ARGN)
      cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
      string(MAKE_C_IDENTIFIER ${folder} unit)
      if(TWAY_OPTIMIZED_FOLDERS AND folder MATCHES "${TWAY_OPTIMIZED_FOLDERS}")
        target_sources(tway_optimized PRIVATE ${source})
      else()
        target_sources(tway PRIVATE ${source})
      endif()
      set_source_files_properties(${source} TARGET_DIRECTORY tway PROPERTIES UNITY_GROUP ${unit})
    endif()
  endforeach()
endfunction()

# Adds every folder below the calling one that has a CMakeLists.txt.
function(tway_add_subfolders)
  file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
  endforeach()
endfunction()

include(cmake/libraries.cmake)
include(cmake/layers.cmake)
add_subdirectory(host)
add_subdirectory(cpu_fallback)
add_subdirectory(kernels)
include(cmake/install.cmake)
if(TWAY_PYTHON)
  add_subdirectory(python)
endif()
if(TWAY_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(TWAY_BENCH)
  add_subdirectory(bench)
endif()
