tway_add_tests(generate)
add_dependencies(generate_test tway_cli)
