find_package(HDF5 QUIET COMPONENTS C)
plumbline_add_tests(USES snapshots LINKS HDF5::HDF5 RUNS plumbline_hdf5)
