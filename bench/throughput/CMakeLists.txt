find_package(benchmark REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(tway_bench ${sources})
target_link_libraries(tway_bench PRIVATE tway tway_internal benchmark::benchmark)
