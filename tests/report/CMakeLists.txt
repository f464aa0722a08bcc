tway_add_tests(report)
