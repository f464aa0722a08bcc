tway_add_tests(locate)
