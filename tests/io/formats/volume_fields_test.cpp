#include "tests/io/support/volumes.h"

namespace diptych::test {
namespace {

Description scan() {
  return {.kind = Kind::volume,
          .grid = {{3, 2, 2}, awkwardPlace(), Space::patient},
          .encoding = {.type = ValueType::int16}};
}

class VolumeFields : public testing::TestWithParam<std::string> {
 protected:
  Description throughFile(const Description& data) const {
    const Values values = counting(data.whole().cells() * data.channels);
    EXPECT_EQ(save(path, data, values, {.overwrite = true}), "");
    const Dataset back = openDataset(path);
    EXPECT_EQ(valuesOf(back), values);
    EXPECT_LT(largestDifference(back.description.grid.indexToWorld, data.grid.indexToWorld), 1e-5);
    return back.description;
  }

  TemporaryFolder folder;
  std::filesystem::path path = folder / ("a." + GetParam());
};

INSTANTIATE_TEST_SUITE_P(, VolumeFields, testing::Values("nii", "nrrd", "mha", "tif", "ome.tif"),
                         [](const auto& each) { return each.param.substr(0, 3); });

TEST_P(VolumeFields, FrameTimesComeBack) {
  Description data = scan();
  data.frames = 3;
  for (const Values& seconds : {Values{0, 2.5, 5}, Values{0, 1, 2}, Values{4, 6, 8}, Values{0, 10, 40}, Values{}}) {
    data.frameSeconds = seconds;
    EXPECT_EQ(throughFile(data).frameSeconds, seconds);
  }
}

TEST_P(VolumeFields, NamesAndUnitsComeBack) {
  Description data = scan();
  data.channels = 2;
  data.channelNames = {"DAPI: 405 nm", "\u03B1-tubulin \"new\""};
  data.unit = "Gy";
  const Description back = throughFile(data);
  EXPECT_EQ(back.channelNames, data.channelNames);
  EXPECT_EQ(back.unit, "Gy");
}

TEST_P(VolumeFields, LabelsComeBackWithTheirNames) {
  Description data = scan();
  data.kind = Kind::labels;
  for (int label = 1; label < 120; ++label)
    data.labelNames[label] = {"rib <" + std::to_string(label) + "> = left", {{255, 128, 1}}};
  const Description back = throughFile(data);
  EXPECT_EQ(back.kind, Kind::labels);
  EXPECT_EQ(back.labelNames, data.labelNames);
}

class HeaderFields : public testing::Test {
 protected:
  Dataset open(const std::string& name, const std::string& bytes, const OpenOptions& options = {}) const {
    writeFile(folder / name, bytes);
    return openDataset(folder / name, options);
  }
  /// As ITK writes one, with cells of 2 mm.
  std::string nifti(const std::vector<std::int64_t>& size) const {
    writeVolume(folder / "itk.nii", {size, 1, "short", Affine::scaling({-2, -2, 2}), counting(24)});
    return readFile(folder / "itk.nii");
  }
  std::string savedAgain(const Dataset& dataset) const {
    save(folder / "again.nii", dataset.description, valuesOf(dataset));
    return readFile(folder / "again.nii");
  }

  TemporaryFolder folder;
};

TEST_F(HeaderFields, AFrameIntervalWithoutAUnitIsKept) {
  const std::string interval = bytesOfAll<float>({2.5});
  const std::string bytes = nifti({2, 2, 2, 3}).replace(92, 4, interval).replace(123, 1, 1, '\0');
  EXPECT_EQ(savedAgain(open("a.nii", bytes)).substr(92, 4), interval);
}

TEST_F(HeaderFields, BothOfNiftisFormsAndItsIntentAreKept) {
  const std::string intent = bytesOfAll<float>({12, 0, 0}) + bytesOfAll<std::int16_t>({3});
  const std::string qform = bytesOfAll<std::int16_t>({1, 4}) + bytesOfAll<float>({0, 0, 0, 7, 8, 9});
  const std::string bytes = nifti({4, 3, 2}).replace(56, 14, intent).replace(252, 28, qform);
  const std::string again = savedAgain(open("a.nii", bytes));
  EXPECT_EQ(again.substr(56, 14), intent);
  EXPECT_EQ(again.substr(252, 28), qform);
}

TEST_F(HeaderFields, NiftisTableOfLabelsIsRead) {
  std::string table =
      R"(<CaretExtension><VolumeInformation><LabelTable><Label Key="5" Red="0" Green="1" Blue="0.2"><![CDATA[liver]]></Label></LabelTable></VolumeInformation></CaretExtension>)";
  table.resize(248);
  const std::string bytes = nifti({4, 3, 2})
                                .replace(108, 4, bytesOfAll<float>({352 + 256}))
                                .replace(348, 4, bytesOfAll<std::int32_t>({1, 256, 0}) + table);
  const Dataset labels = open("a.nii", bytes);
  EXPECT_EQ(labels.description.kind, Kind::labels);
  EXPECT_EQ(labels.description.labelNames.at(5), (LabelName{"liver", {{0, 255, 51}}}));
  EXPECT_EQ(valuesOf(labels), counting(24));
}

TEST_F(HeaderFields, TheLayersOfASegmentationAreSeries) {
  const std::string bytes =
      "NRRD0004\ntype: uint8\ndimension: 4\nspace: LPS\nsizes: 2 2 1 1\nspace directions: none (1,0,0) (0,2,0) "
      "(0,0,3)\n"
      "kinds: list domain domain domain\nencoding: "
      "ascii\nSegment0_Name:=liver\nSegment0_Layer:=0\nSegment0_LabelValue:=1\n"
      "Segment1_Name:=tumour\nSegment1_Layer:=1\nSegment1_LabelValue:=3\n\n1 0 1 3\n";
  EXPECT_THAT(open("a.seg.nrrd", bytes).warnings, ElementsAre(HasSubstr("--series")));
  EXPECT_THAT(errorReading(folder / "a.seg.nrrd", {.kind = Kind::labels}),
              HasSubstr("1: Layer 1 (liver); 2: Layer 2 (tumour)"));
  const Dataset second = open("a.seg.nrrd", bytes, {.series = "2"});
  EXPECT_THAT(valuesOf(second), ElementsAre(0, 3));
  EXPECT_EQ(second.description.kind, Kind::labels);
  EXPECT_EQ(second.description.labelNames.at(3).name, "tumour");
}

TEST_F(HeaderFields, MetaImagesUnitAndRescaleAreApplied) {
  const Dataset cells = open(
      "a.mha",
      "ObjectType = Image\nNDims = 3\nBinaryData = True\nDistanceUnits = um\nElementSpacing = 5 5 5\nDimSize = 1 1 2\n"
      "ElementToIntensityFunctionSlope = 2\nElementToIntensityFunctionOffset = -1\nElementType = "
      "MET_UCHAR\nElementDataFile = LOCAL\n\1\2");
  expectSpacing(cells, {0.005, 0.005, 0.005});
  EXPECT_THAT(valuesOf(cells), ElementsAre(1, 3));
}

TEST_F(HeaderFields, ANrrdMayBeAPlaneInSpace) {
  const Dataset plane =
      open("a.nrrd",
           "NRRD0005\ntype: uint8\ndimension: 2\nspace: LPS\nsizes: 2 2\nspace directions: (1,0,0) (0,0,2)\n"
           "encoding: raw\nspace origin: (1,2,3)\n\n\1\2\3\4");
  EXPECT_THAT(valuesOf(plane), ElementsAre(1, 2, 3, 4));
  EXPECT_EQ(plane.description.grid.indexToWorld({1, 1, 0}), (Vec3{2, 2, 5}));
}

TEST_F(HeaderFields, Bzip2IsNamedAndNotCalledDamage) {
  const std::string message =
      errorOf([&] { open("a.nrrd", "NRRD0005\ntype: uint8\ndimension: 1\nsizes: 1\nencoding: bzip2\n\nBZh9"); });
  EXPECT_THAT(message, testing::AllOf(HasSubstr("bzip2"), testing::Not(HasSubstr("damaged"))));
}

}  // namespace

}  // namespace diptych::test
