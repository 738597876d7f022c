#include <itkImageIOFactory.h>

#include "core/io/image_io.h"
#include "core/io/itk_factory.h"
#include "tests/io/support/rasters.h"
#include "tests/io/support/volumes.h"

namespace diptych::test {
namespace {

Affine upright() { return Affine::translation({1, 2, 3}) * Affine::scaling({0.5, 2, 4}); }

class ItkFormat : public testing::TestWithParam<std::string> {
 protected:
  /// Where ITK's own numbers put the cells, in LPS millimetres.
  static Affine truePlace() {
    if (GetParam() == "mrc") return Affine::scaling({1e-7, 1e-7, 1e-7}) * upright();
    return GetParam() == "mnc" ? Affine::scaling({-1, -1, 1}) * upright() : upright();
  }

  TemporaryFolder folder;
  std::filesystem::path path = folder / ("a." + GetParam());
};

INSTANTIATE_TEST_SUITE_P(, ItkFormat, testing::Values("hdr", "mgh", "mgz", "mnc", "vtk", "mrc", "gipl"),
                         [](const auto& each) { return each.param; });

TEST_P(ItkFormat, IsReadInPlaceAndRefusedWhenShort) {
  writeVolume(path, {{16, 15, 14}, 1, "short", upright(), counting(3360)});
  const Dataset dataset = openDataset(path);
  EXPECT_EQ(valuesOf(dataset), counting(3360));
  EXPECT_LT(largestDifference(truePlace().inverse() * dataset.description.grid.indexToWorld, Affine{}), 1e-5);
  EXPECT_THAT(dataset.warnings, IsEmpty());

  const std::filesystem::path values = GetParam() == "hdr" ? folder / "a.img" : path;
  const std::string bytes = readFile(values);
  for (const std::size_t count : {bytes.size() - 60, bytes.size() / 2, std::size_t{50}}) {
    std::filesystem::remove(values);  // HDF5 would share the file that is still open.
    writeFile(values, bytes.substr(0, count));
    EXPECT_THAT(errorReading(path), HasSubstr("cut short")) << count;
  }
}

TEST(ItkFormats, MrcAndVtkAreWrittenAsItkReadsThem) {
  const TemporaryFolder folder;
  Description data{.kind = Kind::volume, .grid = {{4, 3, 2}, upright(), Space::patient}};
  for (const auto& [name, unit] : {std::pair("a.vtk", 1.0), std::pair("a.mrc", 1e-7)}) {
    EXPECT_EQ(save(folder / name, data, counting(24)), "");
    const Volume read = readVolume(folder / name);
    EXPECT_EQ(read.values, counting(24));
    EXPECT_LT(largestDifference(Affine::scaling({unit, unit, unit}) * read.indexToWorld, upright()), 1e-5);
  }
  data.grid.indexToWorld = awkwardPlace();
  EXPECT_THAT(save(folder / "b.vtk", data, counting(24)), HasSubstr("loses the directions"));
}

TEST(ItkFormats, AnMrcsOrderOfAxesIsFollowed) {
  const TemporaryFolder folder;
  writeVolume(folder / "a.mrc", {{2, 2, 2}, 1, "float", Affine::scaling({10, 20, 30}), counting(8)});
  writeFile(folder / "a.mrc", readFile(folder / "a.mrc").replace(64, 12, bytesOfAll<std::int32_t>({3, 1, 2})));
  const Affine expected{{{{0, 0, 3e-6}, {1e-6, 0, 0}, {0, 2e-6, 0}}}};
  EXPECT_LT(largestDifference(openDataset(folder / "a.mrc").description.grid.indexToWorld, expected), 1e-12);
}

TEST(ItkFormats, TheComponentsOfAnMghAreFrames) {
  const TemporaryFolder folder;
  writeVolume(folder / "a.mgz", {{2, 1, 1}, 2, "float", upright(), {1, 10, 2, 20}});
  EXPECT_EQ(openDataset(folder / "a.mgz").description.frames, 2);
  EXPECT_THAT(valuesOf(folder / "a.mgz"), ElementsAre(1, 2, 10, 20));
}

TEST(ItkFormats, AnAnalyzePairIsPlacedAsSpmDoesWithAWarning) {
  const TemporaryFolder folder;
  writeVolume(folder / "a.hdr", {{3, 3, 3}, 1, "short", upright(), counting(27)});
  writeFile(folder / "a.hdr", readFile(folder / "a.hdr").substr(0, 252).append(96, '\0'));
  const Dataset pair = openDataset(folder / "a.img");
  EXPECT_EQ(pair.description.grid.indexToWorld, Affine::translation({-0.5, 2, -4}) * Affine::scaling({0.5, -2, 4}));
  EXPECT_THAT(pair.warnings, ElementsAre(HasSubstr("which side is left")));
}

TEST(ItkFormats, Jpeg2000IsReadAndRefusedWhenShort) {
  const TemporaryFolder folder;
  writeVolume(folder / "a.jp2", {{80, 70}, 1, "unsigned_short", {}, counting(5600)});
  EXPECT_EQ(valuesOf(folder / "a.jp2"), counting(5600));
  const std::string bytes = readFile(folder / "a.jp2");
  writeFile(folder / "a.jp2", bytes.substr(0, bytes.size() - 20));
  EXPECT_THAT(errorReading(folder / "a.jp2"), HasSubstr("cut short"));
}

TEST(ItkFormats, AVtkInTextMustBeWholeAndAMeshIsNamed) {
  const TemporaryFolder folder;
  const std::string start = "# vtk DataFile Version 3.0\ntitle\nASCII\nDATASET ";
  const std::string image = start +
                            "STRUCTURED_POINTS\nDIMENSIONS 2 1 2\nSPACING 1 1 1\nORIGIN 0 0 0\nPOINT_DATA 4\nSCALARS s "
                            "short 1\nLOOKUP_TABLE default\n1 2 3";
  writeFile(folder / "a.vtk", image + " 4\n");
  EXPECT_THAT(valuesOf(folder / "a.vtk"), ElementsAre(1, 2, 3, 4));
  writeFile(folder / "a.vtk", image);
  EXPECT_THAT(errorReading(folder / "a.vtk"), HasSubstr("cut short"));
  writeFile(folder / "a.vtk", start + "POLYDATA\nPOINTS 0 float\n");
  EXPECT_THAT(errorReading(folder / "a.vtk"), HasSubstr("holds a mesh"));
}

TEST(ItkFactory, GivesItkOurReadersAndWriters) {
  const TemporaryFolder folder;
  detail::registerWithItk();
  writeRaster(folder / "a.tif", {.type = GDT_Int16, .values = counting(12), .nodata = 5}, {"TILED=YES"});
  const auto reader = itk::ImageIOFactory::CreateImageIO((folder / "a.tif").c_str(), itk::IOFileModeEnum::ReadMode);
  ASSERT_TRUE(reader);
  reader->ReadImageInformation();
  EXPECT_EQ(reader->GetSpacing(0), 10);
  std::vector<float> values(12);
  selectAll(*reader);
  reader->Read(values.data());
  EXPECT_THAT(values, ElementsAre(0, 1, 2, 3, 4, IsNan(), 6, 7, 8, 9, 10, 11));

  const auto writer = itk::ImageIOFactory::CreateImageIO((folder / "a.npy").c_str(), itk::IOFileModeEnum::WriteMode);
  ASSERT_TRUE(writer);
  describeToItk({.grid = {.size = {4, 3, 1}}}, *writer);
  writer->SetFileName(folder / "a.npy");
  writer->Write(values.data());
  EXPECT_THAT(readFile(folder / "a.npy"), testing::EndsWith(bytesOfAll(values)));
}

}  // namespace

}  // namespace diptych::test
