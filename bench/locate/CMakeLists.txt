add_executable(locate_study study.cpp)
target_link_libraries(locate_study PRIVATE tway tway_internal)
