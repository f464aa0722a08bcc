tway_add_tests(run)
add_dependencies(run_test tway_cli)
target_link_libraries(run_test PRIVATE nlohmann_json::nlohmann_json)
