tway_add_tests(measure)
