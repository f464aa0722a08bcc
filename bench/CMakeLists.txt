tway_add_subfolders()
