find_package(benchmark REQUIRED)

add_executable(reading_bench reading.cpp)
target_link_libraries(reading_bench PRIVATE tway tway_internal benchmark::benchmark_main)
