#include "tests/io/support/volumes.h"

namespace diptych::test {
namespace {

Description scan(ValueType type = ValueType::int16) {
  return {.kind = Kind::volume, .grid = {{6, 5, 4}, awkwardPlace(), Space::patient}, .encoding = {.type = type}};
}

class VolumeFormat : public testing::TestWithParam<std::string> {
 protected:
  TemporaryFolder folder;
  std::filesystem::path path = folder / ("scan." + GetParam());
};

INSTANTIATE_TEST_SUITE_P(, VolumeFormat, testing::Values("nii", "nii.gz", "nrrd", "nhdr", "mha", "mhd"),
                         [](const auto& test) { return test.param == "nii.gz" ? "gz" : test.param; });

TEST_P(VolumeFormat, WhatItkWritesIsReadInPlace) {
  for (const bool compressed : {false, true}) {
    writeVolume(path, {{6, 5, 4, 2}, 1, "short", awkwardPlace(), counting(240)}, compressed);
    const Dataset dataset = openDataset(path);
    EXPECT_EQ(dataset.description.kind, Kind::volume);
    EXPECT_EQ(dataset.description.whole().end, (Index{6, 5, 4, 1, 2}));
    EXPECT_LT(largestDifference(dataset.description.grid.indexToWorld, awkwardPlace()), 1e-5);
    EXPECT_EQ(valuesOf(dataset), counting(240));
    EXPECT_THAT(valuesOf(dataset, {{4, 1, 2, 0, 1}, {6, 3, 3, 1, 2}}), ElementsAre(190, 191, 196, 197));
    EXPECT_THAT(dataset.warnings, IsEmpty());
  }
}

TEST_P(VolumeFormat, ItkReadsWhatIsWrittenInPlace) {
  Description series = scan();
  series.frames = 3;
  EXPECT_EQ(save(path, series, counting(360)), "");
  const Volume volume = readVolume(path);
  EXPECT_THAT(volume.size, ElementsAre(6, 5, 4, 3));
  EXPECT_EQ(volume.type, "short");
  EXPECT_LT(largestDifference(volume.indexToWorld, awkwardPlace()), 1e-5);
  EXPECT_EQ(volume.values, counting(360));
}

TEST_P(VolumeFormat, DisplacementFieldsAreItkVectorImages) {
  Description field = scan(ValueType::float32);
  field.channels = 3;
  save(path, field, counting(360));
  EXPECT_EQ(readVolume(path).components, 3);
  EXPECT_EQ(readVolume(path).values, counting(360));
  writeVolume(path, {{6, 5}, 2, "float", {}, counting(60)});
  EXPECT_EQ(openDataset(path).description.channels, 2);
  EXPECT_EQ(valuesOf(path), counting(60));
}

TEST_P(VolumeFormat, AShortFileIsNeverPadded) {
  for (const bool compressed : {false, true}) {
    writeVolume(path, {{16, 15, 14}, 1, "short", awkwardPlace(), counting(3360)}, compressed);
    const std::filesystem::path data = openDataset(path).files.back();
    const std::string bytes = readFile(data);
    for (const std::size_t kept :
         {bytes.size() - 12, bytes.size() / 2, std::size_t{360}, std::size_t{100}, std::size_t{0}}) {
      writeFile(data, bytes.substr(0, kept));
      EXPECT_THAT(errorReading(path), HasSubstr("scan.")) << kept << (compressed ? " compressed" : "");
    }
  }
}

TEST_P(VolumeFormat, AVolumeBeyondTheBudgetIsStillRight) {
  Description large = scan(ValueType::float32);
  large.grid.size = {100, 90, 80};
  save(path, large, counting(720000), {.memoryBytes = 1 << 20});
  EXPECT_EQ(largestDifference(readVolume(path).values, counting(720000)), 0);
  EXPECT_EQ(largestDifference(valuesOf(path, {.memoryBytes = 1 << 20}), counting(720000)), 0);
}

/// Headers laid out by hand, from the standard's tables of offsets.
class Nifti : public testing::Test {
 protected:
  template <class T>
  void put(std::size_t offset, const std::vector<T>& values) {
    for (const T value : values) {
      std::string field = bytesOfAll<T>({value});
      if (bigEndian) std::ranges::reverse(field);
      bytes.resize(std::max(bytes.size(), offset + sizeof(T)));
      bytes.replace(std::exchange(offset, offset + sizeof(T)), sizeof(T), field);
    }
  }

  /// 2 x 1 x 2 int16, with cells of 2, 3 and 4 mm and no position.
  void startVersionOne() {
    put<std::int32_t>(0, {348});
    put<std::int16_t>(40, {3, 2, 1, 2, 1, 1, 1, 1});
    put<std::int16_t>(70, {4, 16});
    put<float>(76, {1, 2, 3, 4});
    put<float>(108, {352});
    put<char>(344, {'n', '+', '1', 0});
    put<std::int16_t>(352, {1, 2, 300, -4});
  }

  Dataset open() const {
    writeFile(path, bytes);
    return openDataset(path);
  }

  TemporaryFolder folder;
  std::filesystem::path path = folder / "a.nii";
  std::string bytes;
  bool bigEndian = false;
};

TEST_F(Nifti, BigEndianWithPermutedAxes) {
  bigEndian = true;
  startVersionOne();
  put<std::int16_t>(254, {1});
  put<float>(280, {0, 0, 4, 10, 2, 0, 0, 20, 0, -3, 0, 30});
  const Dataset dataset = open();
  EXPECT_THAT(valuesOf(dataset), ElementsAre(1, 2, 300, -4));
  EXPECT_EQ(dataset.description.grid.indexToWorld({1, 1, 1}), (Vec3{-14, -22, 27}));
  EXPECT_THAT(dataset.warnings, IsEmpty());
}

TEST_F(Nifti, VersionTwoIsReadAndWrittenForLongAxes) {
  put<std::int32_t>(0, {540});
  put<char>(4, {'n', '+', '2', 0, '\r', '\n', 26, '\n'});
  put<std::int16_t>(12, {16, 32});
  put<std::int64_t>(16, {3, 1, 1, 2, 1, 1, 1, 1});
  put<double>(104, {-1, 2, 3, 4});
  put<std::int64_t>(168, {544});
  put<std::int32_t>(344, {1, 0});
  put<double>(352, {0, 0, 1, 10, 20, 30});  // Half a turn about z.
  put<float>(544, {1.5, -2});
  const Dataset dataset = open();
  EXPECT_THAT(valuesOf(dataset), ElementsAre(1.5, -2));
  EXPECT_EQ(dataset.description.grid.indexToWorld({1, 1, 1}), (Vec3{-8, -17, 26}));

  save(folder / "long.nii", {.grid = {.size = {40000, 2, 1}}}, counting(80000));
  EXPECT_EQ(readFile(folder / "long.nii").substr(16, 24), bytesOfAll<std::int64_t>({2, 40000, 2}));
  EXPECT_EQ(largestDifference(valuesOf(folder / "long.nii"), counting(80000)), 0);
}

TEST_F(Nifti, TheWrittenQformAloneGivesThePlace) {
  for (const double degrees : {0, 70, 180, 250}) {
    for (const int axis : {0, 1, 2}) {
      Description turned = scan();
      turned.grid.indexToWorld = Affine::rotation(axis, degrees) * awkwardPlace();
      save(path, turned, counting(120), {.overwrite = true});
      bytes = readFile(path);
      put<std::int16_t>(254, {0});
      EXPECT_LT(largestDifference(open().description.grid.indexToWorld, turned.grid.indexToWorld), 1e-3);
      EXPECT_LT(largestDifference(readVolume(path).indexToWorld, turned.grid.indexToWorld), 1e-3);
    }
  }
}

TEST_F(Nifti, ASlopeOfZeroMeansRawValues) {
  startVersionOne();
  put<float>(112, {0, 100});
  EXPECT_THAT(valuesOf(open()), ElementsAre(1, 2, 300, -4));
  put<float>(112, {0.5, 100});
  EXPECT_THAT(valuesOf(open()), ElementsAre(100.5, 101, 250, 98));
}

TEST_F(Nifti, AnOddSformIsUsedWithAWarning) {
  startVersionOne();
  put<std::int16_t>(254, {2});
  put<float>(280, {2, 0.003F, 0, 0, 0, 3, 0, 0, 0, 0, 4, 0});
  EXPECT_THAT(open().warnings, ElementsAre(HasSubstr("off orthogonal by 0.001")));
  put<float>(280, {2, 0, 0, 0, 0, 3, 0, 0, 0, 0, 5, 0});
  EXPECT_THAT(open().warnings, ElementsAre(HasSubstr("the sform is used")));
  EXPECT_EQ(open().description.grid.spacing().z, 5);
}

TEST_F(Nifti, DisplacementsInRasBecomeLps) {
  startVersionOne();
  put<std::int16_t>(40, {5, 1, 1, 1, 1, 3});
  put<std::int16_t>(68, {1006, 16, 32});
  put<float>(352, {1, 2, 3});
  EXPECT_THAT(valuesOf(open()), ElementsAre(-1, -2, 3));
}

TEST_F(Nifti, BadHeadersAreRefused) {
  const auto errorWith = [&](const std::function<void()>& change) {
    startVersionOne();
    change();
    return errorOf([&] { open(); });
  };
  EXPECT_THAT(errorWith([&] { put<float>(80, {0}); }), HasSubstr("spacing"));
  EXPECT_THAT(errorWith([&] { put<float>(80, {NAN}); }), HasSubstr("spacing"));
  EXPECT_THAT(errorWith([&] { put<std::int16_t>(42, {30000, 30000, 30000}); }), HasSubstr("cut short"));
  EXPECT_THAT(errorWith([&] { put<std::int16_t>(42, {-2}); }), HasSubstr("no values"));
  EXPECT_THAT(errorWith([&] { put<std::int16_t>(70, {32}); }), HasSubstr("datatype 32"));
}

TEST_F(Nifti, TheNamedFileIsReadBesideItsTwin) {
  writeVolume(folder / "a.nii.gz", {{2, 1, 2}, 1, "short", {}, {5, 6, 7, 8}});
  writeVolume(folder / "a.nii", {{2, 1, 2}, 1, "short", {}, {1, 2, 3, 4}});
  EXPECT_THAT(valuesOf(folder / "a.nii.gz"), ElementsAre(5, 6, 7, 8));
  EXPECT_THAT(valuesOf(folder / "a.nii"), ElementsAre(1, 2, 3, 4));
}

TEST_F(Nifti, ChannelFilesOpenAsOneCaseAndAreWrittenSo) {
  writeVolume(folder / "case_0000.nii.gz", {{2, 1, 2}, 1, "short", {}, {1, 2, 3, 4}});
  writeVolume(folder / "case_0001.nii.gz", {{2, 1, 2}, 1, "float", {}, {0.5, 6, 7, 8}});
  const Values both{1, 0.5, 2, 6, 3, 7, 4, 8};
  EXPECT_EQ(valuesOf(folder / "case.nii.gz"), both);
  EXPECT_EQ(valuesOf(folder / "case_0000.nii.gz", {.joinChannels = true}), both);
  EXPECT_THAT(valuesOf(folder / "case_0000.nii.gz"), ElementsAre(1, 2, 3, 4));

  save(folder / "out.nii.gz", openDataset(folder / "case.nii.gz").description, both, {.splitChannels = true});
  EXPECT_THAT(readVolume(folder / "out_0001.nii.gz").values, ElementsAre(0.5, 6, 7, 8));

  writeVolume(folder / "case_0002.nii.gz", {{2, 1, 2}, 1, "short", awkwardPlace(), {1, 2, 3, 4}});
  EXPECT_THAT(errorReading(folder / "case.nii.gz"), HasSubstr("share a grid"));
}

TEST_F(Nifti, NoChannelOfACaseIsPassedOverOrLeftBehind) {
  const Volume plane{{2, 1, 2}, 1, "short", {}, counting(4)};
  for (const char* name : {"gap_0000.nii", "gap_0002.nii"}) writeVolume(folder / name, plane);
  EXPECT_THAT(errorReading(folder / "gap.nii"), HasSubstr("gap_0001.nii' is missing"));
  const Description one = openDataset(folder / "gap_0000.nii").description;
  EXPECT_THAT(errorOf([&] { save(folder / "gap.nii", one, counting(4), {.overwrite = true, .splitChannels = true}); }),
              HasSubstr("gap_0002.nii' would be taken for one more channel"));
}

TEST_F(Nifti, AStandardSpaceStaysOne) {
  constexpr int sformCode = 254, mni = 4;
  writeVolume(folder / "in.nii", {{2, 1, 2}, 1, "short", {}, counting(4)});
  writeFile(folder / "in.nii", readFile(folder / "in.nii").replace(sformCode, 1, 1, mni));
  save(folder / "out.nii", openDataset(folder / "in.nii").description, counting(4));
  EXPECT_EQ(readFile(folder / "out.nii")[sformCode], mni);
}

TEST_F(Nifti, LabelsInFloatsBecomeIntegers) {
  writeVolume(path, {{2, 1, 2}, 1, "float", {}, {0, 3, 70000, 1}});
  const Dataset labels = openDataset(path, {.kind = Kind::labels});
  EXPECT_EQ(labels.description.encoding.type, ValueType::int32);
  EXPECT_THAT(valuesOf(labels), ElementsAre(0, 3, 70000, 1));
  writeVolume(path, {{2, 1, 2}, 1, "float", {}, {0, 0.5, 1, 1}});
  EXPECT_THAT(errorReading(path, {.kind = Kind::labels}), HasSubstr("holds 0.5"));
}

TEST(Nrrd, ATimeAxisOutsideSpaceIsFrames) {
  const TemporaryFolder folder;
  writeFile(folder / "a.nrrd",
            "NRRD0004\n# A series\ntype: uchar\ndimension: 4\nspace: right-anterior-superior\nsizes: 2 1 2 3\n"
            "space directions: (2,0,0) (0,3,0) (0,0,4) none\nkinds: domain domain domain time\nencoding: raw\n"
            "space origin: (1,2,3)\n\n" +
                bytesOfAll<char>({0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}));
  const Dataset series = openDataset(folder / "a.nrrd");
  EXPECT_EQ(series.description.whole().end, (Index{2, 1, 2, 1, 3}));
  EXPECT_EQ(series.description.grid.indexToWorld({1, 1, 1}), (Vec3{-3, -5, 7}));
  EXPECT_EQ(valuesOf(series), counting(12));
}

TEST(Nrrd, ItsUnitBecomesMillimetres) {
  const TemporaryFolder folder;
  const std::string start = "NRRD0004\ntype: uchar\ndimension: 3\nsizes: 1 1 2\nencoding: raw\n";
  const std::string inSpace = "space dimension: 3\nspace directions: (500,0,0) (0,500,0) (0,0,2000)\nspace units: ";
  for (const std::string& fields : {inSpace + R"("microns" "microns" "microns")",
                                    std::string("spacings: 0.05 0.05 0.2\n") + R"(units: "cm" "cm" "cm")"}) {
    writeFile(folder / "a.nrrd", std::string(start).append(fields).append("\n\n12"));
    EXPECT_LT(length(openDataset(folder / "a.nrrd").description.grid.spacing() - Vec3{0.5, 0.5, 2}), 1e-9) << fields;
  }
  writeFile(folder / "a.nrrd", start + inSpace + R"("rods" "rods" "rods")" + "\n\n12");
  EXPECT_THAT(openDataset(folder / "a.nrrd").warnings, ElementsAre(HasSubstr("'rods'")));
}

TEST(Nrrd, ListedDataFilesAreInputsAndPatternsAreRefused) {
  const TemporaryFolder folder;
  const std::string start = "NRRD0004\ntype: uchar\ndimension: 3\nsizes: 2 1 2\nencoding: raw\n";
  writeFile(folder / "a.nhdr", start + "data file: LIST\n0.raw\n1.raw\n");
  writeFile(folder / "0.raw", "\1\2");
  writeFile(folder / "1.raw", "\3\4");
  EXPECT_THAT(valuesOf(folder / "a.nhdr"), ElementsAre(1, 2, 3, 4));
  EXPECT_THAT(openDataset(folder / "a.nhdr").files, testing::Contains(folder / "1.raw"));
  writeFile(folder / "a.nhdr", start + "Data File: %d.raw 0 1 1\n");
  EXPECT_THAT(errorReading(folder / "a.nhdr"), HasSubstr("pattern"));
}

TEST(TiffVolumes, KeepTheirPlaceAndAreRefusedWhenShort) {
  const TemporaryFolder folder;
  save(folder / "a.tif", scan(), counting(120));
  EXPECT_EQ(readVolume(folder / "a.tif").values, counting(120));
  EXPECT_LT(largestDifference(openDataset(folder / "a.tif").description.grid.indexToWorld, awkwardPlace()), 1e-12);

  writeVolume(folder / "b.tif", {{60, 50, 4}, 1, "short", {}, counting(12000)});
  EXPECT_EQ(openDataset(folder / "b.tif").description.kind, Kind::volume);
  EXPECT_EQ(valuesOf(folder / "b.tif"), counting(12000));
  for (const char* name : {"a.tif", "b.tif"}) {
    const std::string bytes = readFile(folder / name);
    writeFile(folder / name, bytes.substr(0, bytes.size() * 5 / 8));
    EXPECT_THAT(errorReading(folder / name), HasSubstr("cut short")) << name;
  }
}

TEST(RealVolumes, HoldWhatItkReads) {
  SKIP_WITHOUT_REAL_FILES();
  for (const std::string name :
       {"mni152_labels_derived.nii.gz", "totalseg_example_ct_sm.nii.gz", "totalseg_example_seg.nii.gz",
        "example4d.nii.gz", "functional.nii", "BallBinary30x30x30_gz.nrrd", "BrainProtonDensity3Slices.mha"}) {
    const Dataset dataset = openDataset(realFile("volumes/" + name));
    const Volume expected = readVolume(realFile("volumes/" + name));
    EXPECT_LT(largestDifference(valuesOf(dataset), expected.values), 1e-3) << name;
    EXPECT_LT(largestDifference(dataset.description.grid.indexToWorld, expected.indexToWorld), 1e-4) << name;
    EXPECT_THAT(dataset.warnings, IsEmpty());
  }
  const auto [low, high] = std::ranges::minmax(valuesOf(realFile("volumes/functional.nii")));
  EXPECT_NEAR(low, 629.826, 1e-3);
  EXPECT_NEAR(high, 5571.622, 1e-3);
}

TEST(HeadSample, HasItsLesionOnTheLeftAndUnequalSpacing) {
  const Inputs head = openInputs("sample:head", "");
  ASSERT_TRUE(head.labels);
  const Grid& grid = head.image.description.grid;
  EXPECT_EQ(head.labels->description.grid, grid);
  EXPECT_NE(grid.spacing().x, grid.spacing().z);
  const auto labelAt = [&](Vec3 world) {
    const Vec3 index = grid.indexToWorld.inverse()(world);
    Region cell;
    for (int axis = 0; axis < 3; ++axis) cell = cell.with(axis, std::lround(index[axis]), std::lround(index[axis]) + 1);
    return valuesOf(*head.labels, cell).front();
  };
  EXPECT_EQ(labelAt({32, -22, 10}), 8);
  EXPECT_NE(labelAt({-32, -22, 10}), 8);
}

}  // namespace
}  // namespace diptych::test
