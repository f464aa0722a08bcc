tway_add_tests(cpu)
