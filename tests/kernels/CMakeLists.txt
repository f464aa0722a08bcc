set(discovery DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 120 PROPERTIES TIMEOUT 900)
file(GLOB stand_in_sources CONFIGURE_DEPENDS stand_in/*.cpp)
# The back end looks these up by name.
set(driver_calls LINKER:--export-dynamic-symbol=cuCtx*)
# These run once: on the PTX runner, or else on the fiber runner.
set(stand_in_cases auto_test.cpp driver_test.cpp info_check_test.cpp)

if(TWAY_WITH_CUDA)
  # The cases that hold for the CUDA back end wherever it runs.
  add_library(cuda_cases OBJECT jobs.cpp backend_test.cpp)
  target_link_libraries(cuda_cases PUBLIC tway_test_support GTest::gmock_main)
  add_executable(gpu_test)
  target_link_libraries(gpu_test PRIVATE cuda_cases)
  gtest_discover_tests(gpu_test TEST_PREFIX gpu. ${discovery})
endif()

set(with_ptx ${CMAKE_CUDA_ARCHITECTURES})
list(FILTER with_ptx EXCLUDE REGEX "-real$|^native$")
if(TWAY_WITH_CUDA AND with_ptx)
  # The linker takes the runtime's calls from these objects, and so nothing from libcudart.
  file(GLOB ptx_sources CONFIGURE_DEPENDS ptx/*.cpp)
  add_library(ptx_runner OBJECT ${ptx_sources} ${stand_in_sources})
  target_include_directories(ptx_runner PUBLIC ..)
  target_include_directories(ptx_runner SYSTEM PUBLIC ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
  target_compile_options(ptx_runner PRIVATE -O2)
  target_link_libraries(ptx_runner PUBLIC tway_internal)
  target_link_options(ptx_runner PUBLIC ${driver_calls})

  add_executable(tway-ptx ptx_variables.cpp ${PROJECT_SOURCE_DIR}/host/cli/main.cpp)
  set_target_properties(tway-ptx PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
  target_link_libraries(tway-ptx PRIVATE ptx_runner tway_commands)
  add_test(NAME ptx.Program COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/ptx_program $<TARGET_FILE:tway-ptx>)

  add_executable(ptx_test ptx_test.cpp ${stand_in_cases})
  target_link_libraries(ptx_test PRIVATE ptx_runner cuda_cases)
  gtest_discover_tests(ptx_test TEST_PREFIX ptx. ${discovery})
  set(stand_in_cases)
else()
  add_test(NAME ptx.Program COMMAND ${CMAKE_COMMAND} -E echo "The PTX runner needs a build with PTX")
  set_tests_properties(ptx.Program PROPERTIES SKIP_REGULAR_EXPRESSION "needs")
endif()

add_test(NAME kernels.KitScript COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/kit/check)

find_package(Boost QUIET COMPONENTS context)
find_path(TWAY_THRUST_INCLUDE thrust/remove.h
          HINTS ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES} PATHS /usr/local/cuda/include
          PATH_SUFFIXES cccl)
if(NOT TARGET Boost::context OR NOT TWAY_THRUST_INCLUDE)
  set(why "The fiber runner needs libboost-context-dev, and libthrust-dev or a CUDA toolkit")
  message(STATUS "${why}: its tests will be skipped")
  add_test(NAME kernels.FiberRunner COMMAND ${CMAKE_COMMAND} -E echo "${why}")
  set_tests_properties(kernels.FiberRunner PROPERTIES SKIP_REGULAR_EXPRESSION "needs")
  return()
endif()

# The whole back end once more, against fibers/cuda_runtime.h. The linker takes these objects, and
# so never looks for the real ones in the library.
file(GLOB_RECURSE fiber_sources CONFIGURE_DEPENDS fibers/*.cpp ${PROJECT_SOURCE_DIR}/kernels/*.cpp)
add_library(cuda_on_fibers OBJECT ${fiber_sources} ${stand_in_sources})
set_source_files_properties(fibers/thrust_on_host.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(cuda_on_fibers PUBLIC fibers ..)
target_include_directories(cuda_on_fibers SYSTEM PRIVATE ${TWAY_THRUST_INCLUDE})
target_compile_definitions(cuda_on_fibers PRIVATE THRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_CPP)
target_compile_options(cuda_on_fibers PUBLIC -Wno-unknown-pragmas
                       PRIVATE -Og $<$<CXX_COMPILER_ID:Clang>:-Wno-pass-failed>)
target_link_libraries(cuda_on_fibers PUBLIC tway_internal Boost::context ${CMAKE_DL_LIBS})
target_link_options(cuda_on_fibers PUBLIC ${driver_calls})

add_executable(kernels_test jobs.cpp fibers_test.cpp tables_test.cpp ${stand_in_cases})
target_link_libraries(kernels_test PRIVATE cuda_on_fibers tway_test_support GTest::gmock_main)
gtest_discover_tests(kernels_test TEST_PREFIX kernels. ${discovery})
