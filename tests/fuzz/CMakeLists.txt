option(TWAY_FUZZ "Build the libFuzzer targets (needs clang)" OFF)
# Each fuzzer has its own entry point, and the readers come from several folders.
set(CMAKE_UNITY_BUILD OFF)
file(GLOB fuzzers CONFIGURE_DEPENDS *_fuzzer.cpp)
if(NOT TWAY_FUZZ)
  # Compiled all the same, so that they keep up with the readers and clang-tidy knows their flags.
  add_library(tway_fuzzer_objects OBJECT ${fuzzers})
  target_link_libraries(tway_fuzzer_objects PRIVATE tway_internal)
  return()
endif()
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang")
  message(FATAL_ERROR "TWAY_FUZZ needs clang: add -DCMAKE_CXX_COMPILER=clang++-19")
endif()

add_compile_options(-O1 -gline-tables-only -fsanitize=fuzzer-no-link,address,undefined
                    -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
add_link_options(-fsanitize=fuzzer,address,undefined)

# An instrumented copy of the readers alone, which builds far sooner than the library.
set(host ${PROJECT_SOURCE_DIR}/host)
file(GLOB readers CONFIGURE_DEPENDS ${host}/suite/*.cpp ${host}/model/*.cpp)
add_library(tway_readers STATIC ${readers} ${host}/engine/machine.cpp ${host}/engine/space.cpp)
find_package(nlohmann_json REQUIRED)
find_package(pegtl REQUIRED)
find_package(pugixml REQUIRED)
target_include_directories(tway_readers SYSTEM PRIVATE ${CADICAL_INCLUDE_DIR})
target_link_libraries(tway_readers PUBLIC tway_internal
                      PRIVATE nlohmann_json::nlohmann_json taocpp::pegtl pugixml::pugixml ${CADICAL_LIBRARY})

add_custom_target(fuzzers)
foreach(source IN LISTS fuzzers)
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE tway_readers)
  add_dependencies(fuzzers ${name})
endforeach()
