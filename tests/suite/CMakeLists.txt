tway_add_tests(suite)
