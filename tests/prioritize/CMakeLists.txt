tway_add_tests(prioritize)
