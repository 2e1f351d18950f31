plumbline_add_library()
