add_executable(tway_manual completion.cpp main.cpp manual_page.cpp)
set_target_properties(tway_manual PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_compile_options(tway_manual PRIVATE -O0)
target_link_libraries(tway_manual PRIVATE tway_commands)

set(outputs ${PROJECT_BINARY_DIR}/tway.1 ${PROJECT_BINARY_DIR}/tway.bash)
add_custom_command(OUTPUT ${outputs} COMMAND tway_manual ${outputs} DEPENDS tway_manual VERBATIM)
add_custom_target(tway_manual_files ALL DEPENDS ${outputs})
