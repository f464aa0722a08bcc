tway_add_tests(model)
