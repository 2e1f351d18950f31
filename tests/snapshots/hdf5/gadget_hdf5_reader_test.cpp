#include <hdf5.h>

#include <map>
#include <numeric>

#include "tests/fixtures/directories.hpp"
#include "tests/snapshots/test_helpers.hpp"

namespace plumbline::test {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using ValuesByPath = std::map<std::string, std::vector<double>>;

/// By default, two bodies of type 1, whose mass is in the header, and one body of type 5.
struct FileContents {
  ValuesByPath numeric_attributes{{"Header/NumPart_ThisFile", {0, 2, 0, 0, 0, 1}},
                                  {"Header/NumPart_Total", {0, 2, 0, 0, 0, 1}},
                                  {"Header/MassTable", {0, 0.25, 0, 0, 0, 0}}};
  std::map<std::string, std::string> string_attributes;
  ValuesByPath scalar_datasets{{"PartType5/Masses", {2}}};
  ValuesByPath vector_datasets{{"PartType1/Coordinates", {1, 2, 3, 4, 5, 6}},
                               {"PartType5/Coordinates", {7, 8, 9}}};
  std::string unwritten_dataset;    ///< The path of a dataset that is created without data.
  std::string virtual_source_file;  ///< If set, all datasets are virtual and map to this file.
};

const Bodies expected_bodies{{.position = {1, 2, 3}, .mass = 0.25},
                             {.position = {4, 5, 6}, .mass = 0.25},
                             {.position = {7, 8, 9}, .mass = 2}};

class GadgetHdf5Reader : public testing::Test {
 protected:
  fs::path write_snapshot(const std::string& file_name = "snap.hdf5") {
    const fs::path path = directory_.path() / file_name;
    // With this property, closing the file also closes all of its objects.
    const hid_t access_properties = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_fclose_degree(access_properties, H5F_CLOSE_STRONG);
    file_ = H5Fcreate(path.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access_properties);
    for (const auto& [name, values] : contents.numeric_attributes) {
      write_attribute(name, H5T_NATIVE_DOUBLE, values.size(), values.data());
    }
    for (const auto& [name, text] : contents.string_attributes) {
      const hid_t type = H5Tcopy(H5T_C_S1);
      H5Tset_size(type, text.size());
      write_attribute(name, type, 1, text.data());
    }
    for (const auto& [name, values] : contents.scalar_datasets) write_dataset(name, {values.size()}, values);
    for (const auto& [name, values] : contents.vector_datasets)
      write_dataset(name, {values.size() / 3, 3}, values);
    H5Fclose(file_);
    return path;
  }

  FileContents contents;

 private:
  hid_t create_parent_groups(const fs::path& path) const {
    hid_t group = file_;
    for (const fs::path& name : path.parent_path()) {
      group = H5Lexists(group, name.c_str(), H5P_DEFAULT) > 0
                  ? H5Gopen2(group, name.c_str(), H5P_DEFAULT)
                  : H5Gcreate2(group, name.c_str(), H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    }
    return group;
  }

  void write_attribute(const fs::path& path, hid_t type, hsize_t value_count, const void* values) const {
    const hid_t dataspace = H5Screate_simple(1, &value_count, nullptr);
    const hid_t attribute = H5Acreate2(create_parent_groups(path), path.filename().c_str(), type, dataspace,
                                       H5P_DEFAULT, H5P_DEFAULT);
    H5Awrite(attribute, type, values);
  }

  void write_dataset(const fs::path& path, const std::vector<hsize_t>& shape,
                     const std::vector<double>& values) const {
    const int rank = static_cast<int>(shape.size());
    const hid_t dataspace = H5Screate_simple(rank, shape.data(), nullptr);
    const hid_t properties = H5Pcreate(H5P_DATASET_CREATE);
    const bool is_virtual = !contents.virtual_source_file.empty();
    if (is_virtual) {
      H5Pset_virtual(properties, dataspace, contents.virtual_source_file.c_str(), path.c_str(), dataspace);
    } else {
      H5Pset_chunk(properties, rank, std::vector<hsize_t>(rank, 1).data());
    }
    const hid_t dataset = H5Dcreate2(create_parent_groups(path), path.filename().c_str(), H5T_IEEE_F32BE,
                                     dataspace, H5P_DEFAULT, properties, H5P_DEFAULT);
    if (!is_virtual && path != contents.unwritten_dataset) {
      H5Dwrite(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data());
    }
  }

  TemporaryDirectory directory_;
  hid_t file_ = -1;
};

TEST_F(GadgetHdf5Reader, ReadsMassesFromHeaderOrDataset) {
  const Snapshot snapshot = read_snapshot(write_snapshot());

  EXPECT_EQ(snapshot.bodies, expected_bodies);
  EXPECT_THAT(snapshot.type, ElementsAre(1, 1, 5));
  EXPECT_FALSE(snapshot.g || snapshot.eps || snapshot.has_velocities);
}

TEST_F(GadgetHdf5Reader, ReadsSwiftParametersAndRejectsPeriodicRun) {
  contents.string_attributes = {{"Header/Code", "SWIFT"}, {"Parameters/InitialConditions:periodic", "0"}};
  contents.numeric_attributes.insert(
      {{"Header/BoxSize", {9, 9, 9}}, {"PhysicalConstants/InternalUnits/newton_G", {43}}});
  contents.scalar_datasets.insert({{"PartType1/Softenings", {0.5, 0.25}}, {"PartType5/Softenings", {1}}});

  const Snapshot snapshot = read_snapshot(write_snapshot());

  EXPECT_EQ(snapshot.format, "SWIFT HDF5");
  EXPECT_EQ(snapshot.g.value().value, 43);
  EXPECT_THAT(snapshot.softening, ElementsAre(0.5, 0.25, 1));
  contents.string_attributes["Parameters/InitialConditions:periodic"] = "1";
  expect_read_error(write_snapshot(), "periodic");
}

TEST_F(GadgetHdf5Reader, ReadsArepoSofteningPerTypeOrPerBody) {
  contents.numeric_attributes.insert({{"Parameters/SofteningTypeOfPartType0", {0}},
                                      {"Parameters/SofteningTypeOfPartType1", {2}},
                                      {"Parameters/SofteningComovingType2", {0.5}},
                                      {"Parameters/GravityConstantInternal", {3}}});
  contents.scalar_datasets["PartType5/Softenings"] = {7};

  const Snapshot snapshot = read_snapshot(write_snapshot());

  EXPECT_THAT(snapshot.softening, ElementsAre(0.5, 0.5, 2.5));
  EXPECT_EQ(snapshot.softening_law, SofteningLaw::spline);
  EXPECT_EQ(snapshot.g.value().value, 3);
}

TEST_F(GadgetHdf5Reader, RejectsComovingRunAtRedshiftZero) {
  contents.numeric_attributes["Parameters/ComovingIntegrationOn"] = {1};

  expect_read_error(write_snapshot(), "comoving");
  EXPECT_EQ(read_snapshot(write_snapshot(), {.isolated = true}).bodies, expected_bodies);
}

TEST_F(GadgetHdf5Reader, ClampsComovingSofteningToPhysicalMaximum) {
  contents.numeric_attributes.insert({{"Header/Time", {0.5}},
                                      {"Parameters/SofteningClassOfPartType0", {0}},
                                      {"Parameters/SofteningClassOfPartType1", {0}},
                                      {"Parameters/SofteningClassOfPartType5", {0}},
                                      {"Parameters/SofteningComovingClass0", {3}},
                                      {"Parameters/SofteningMaxPhysClass0", {1}}});
  EXPECT_EQ(read_snapshot(write_snapshot()).eps.value().value, 3);

  contents.numeric_attributes["Parameters/ComovingIntegrationOn"] = {1};
  EXPECT_EQ(read_snapshot(write_snapshot(), {.isolated = true}).eps.value().value, 2);
}

TEST_F(GadgetHdf5Reader, RescalesHalfPrecisionAccelerations) {
  contents.string_attributes["Config/OUTPUT_ACCELERATIONS_IN_HALF_PRECISION"] = " ";
  contents.numeric_attributes.insert(
      {{"Parameters/Hubble", {0.1}}, {"Parameters/UnitVelocity_in_cm_per_s", {1e5}}});
  contents.vector_datasets.insert(
      {{"PartType1/Acceleration", {0, 0, 0, 0, 0, 0}}, {"PartType5/Acceleration", {1, 2, 3}}});

  EXPECT_DOUBLE_EQ(read_results(write_snapshot()).acceleration.at(2).y, 200);
}

TEST_F(GadgetHdf5Reader, PreservesBodyOrderAcrossBatches) {
  constexpr std::size_t body_count = 600;
  contents.numeric_attributes["Header/NumPart_ThisFile"][1] =
      contents.numeric_attributes["Header/NumPart_Total"][1] = body_count;
  std::vector<double>& coordinates = contents.vector_datasets["PartType1/Coordinates"];
  coordinates.resize(3 * body_count);
  std::iota(coordinates.begin(), coordinates.end(), 0);

  const Bodies bodies = read_snapshot(write_snapshot()).bodies;

  for (std::size_t i = 0; i < body_count; ++i) ASSERT_EQ(bodies.at(i).position.z, 3 * i + 2);
}

TEST_F(GadgetHdf5Reader, ReadsAccelerationsOnlyIfEveryTypeHasThem) {
  contents.vector_datasets["PartType5/Acceleration"] = {1, 2, 3};
  EXPECT_TRUE(read_snapshot(write_snapshot(), {.stored_field = true}).stored_field.acceleration.empty());

  contents.vector_datasets["PartType1/Acceleration"] = {0, 0, 0, 0, 0, 0};
  EXPECT_EQ(read_results(write_snapshot()).acceleration.at(2), (Vec3{1, 2, 3}));
}

TEST_F(GadgetHdf5Reader, ReadsAllPartsOfMultiFileSnapshot) {
  contents.numeric_attributes["Header/NumPart_Total"] = {0, 4, 0, 0, 0, 2};
  expect_read_error(write_snapshot(), "total for type 1 is 4");
  contents.numeric_attributes["Header/NumFilesPerSnapshot"] = {2};
  expect_read_error(write_snapshot("snap.0.hdf5"), "snap.1.hdf5 is missing");
  contents.scalar_datasets["PartType5/Masses"] = {8};

  const Bodies bodies = read_snapshot(write_snapshot("snap.1.hdf5")).bodies;

  ASSERT_EQ(bodies.size(), 6);
  EXPECT_EQ(bodies[2].mass, 2);
  EXPECT_EQ(bodies[5].mass, 8);
}

TEST_F(GadgetHdf5Reader, VirtualFileRequiresCompleteSourceFiles) {
  const fs::path source_path = write_snapshot("snap.0.hdf5");
  contents.virtual_source_file = "snap.0.hdf5";

  EXPECT_EQ(read_snapshot(write_snapshot()).bodies, expected_bodies);
  contents.vector_datasets["PartType5/Velocities"] = {1, 1, 1};
  expect_read_error(write_snapshot(), "snap.0.hdf5, which contains part of PartType5/Velocities");
  contents.vector_datasets["PartType5/Coordinates"].resize(6);
  contents.numeric_attributes["Header/NumPart_ThisFile"][5] = 2;
  expect_read_error(write_snapshot(), "PartType5/Coordinates was not completely written");
  fs::remove(source_path);
  expect_read_error(write_snapshot(), "snap.0.hdf5, which contains part of PartType1/Coordinates");
}

TEST_F(GadgetHdf5Reader, RejectsCorruptFiles) {
  const fs::path path = write_snapshot("short.hdf5");
  fs::resize_file(path, fs::file_size(path) - 8);
  expect_read_error(path, "truncated");

  contents.unwritten_dataset = "PartType5/Masses";
  expect_read_error(write_snapshot(), "PartType5/Masses was not completely written");
  contents.scalar_datasets.clear();
  expect_read_error(write_snapshot(), "PartType5/Masses is missing");
  contents.numeric_attributes["Header/NumPart_ThisFile"][1] = 1e12;
  expect_read_error(write_snapshot(), "PartType1/Coordinates does not have");
  contents.numeric_attributes["Header/NumPart_ThisFile"][1] = 0;
  expect_read_error(write_snapshot(), "the header's 0 bodies");
  contents.numeric_attributes.clear();
  expect_read_error(write_snapshot(), "not a GADGET, AREPO or SWIFT snapshot");
}

TEST_F(GadgetHdf5Reader, ReadsThirdPartyGadget4File) {
  const auto path = find_shared_path("snapshots/gadget-hdf5/snap_000.hdf5");
  if (!path) GTEST_SKIP() << requires_shared_directory;

  const Snapshot snapshot = read_snapshot(*path, {.stored_field = true});

  EXPECT_EQ(std::ranges::count(snapshot.type, 1), 10000);
  EXPECT_EQ(std::ranges::count(snapshot.type, 5), 1);
  EXPECT_NEAR(snapshot.g.value().value, 43018.7, 0.05);
  EXPECT_EQ(snapshot.softening_law, SofteningLaw::spline);
  EXPECT_EQ(snapshot.softening.front(), 0.08);
  EXPECT_EQ(snapshot.softening.back(), 0.2);
  EXPECT_EQ(snapshot.stored_field.potential.size(), 10001);
}

}  // namespace
}  // namespace plumbline::test
