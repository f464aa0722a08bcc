tway_add_tests(engine)
