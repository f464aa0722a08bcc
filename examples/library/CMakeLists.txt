cmake_minimum_required(VERSION 3.25)
project(tway_example LANGUAGES CXX)

# An installed tway or, with -DTWAY_GIT_URL=..., one that is fetched and built with this project.
if(TWAY_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(tway GIT_REPOSITORY ${TWAY_GIT_URL} GIT_TAG main)
  FetchContent_MakeAvailable(tway)
else()
  find_package(tway 0.3 REQUIRED)
endif()

add_executable(example example.cpp)
target_link_libraries(example PRIVATE tway::tway)
