tway_add_folder()
