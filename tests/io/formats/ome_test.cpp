#include "tests/io/support/tiffs.h"
#include "tests/io/support/volumes.h"

namespace diptych::test {
namespace {

std::string omeXml(const std::string& contents) {
  return R"(<?xml version="1.0"?><OME xmlns="http://www.openmicroscopy.org/Schemas/OME/2016-06">)" + contents +
         "</OME>";
}

std::string image(const std::string& attributes, const std::string& contents = "<TiffData/>") {
  return R"(<Image ID="Image:0"><Pixels Type="uint16" SizeX="4" SizeY="3" )" + attributes + ">" + contents +
         "</Pixels></Image>";
}

class Ome : public testing::Test {
 protected:
  Dataset open(int pages, const std::string& contents, const OpenOptions& options = {}) const {
    writePages(path, numberedPages(pages, omeXml(contents)));
    return openDataset(path, options);
  }

  TemporaryFolder folder;
  std::filesystem::path path = folder / "a.ome.tif";
};

TEST_F(Ome, ChannelsHaveNamesAndCellsAreInMicrons) {
  const Dataset stack = open(
      12,
      image(
          R"(DimensionOrder="XYCZT" SizeC="2" SizeZ="6" PhysicalSizeX="0.2" PhysicalSizeY="200" PhysicalSizeYUnit="nm" PhysicalSizeZ="1")",
          R"(<Channel Name="DAPI"/><Channel Name="GFP"/><TiffData IFD="0" PlaneCount="12"/>)"));
  EXPECT_THAT(stack.description.grid.size, ElementsAre(4, 3, 6));
  EXPECT_THAT(stack.description.channelNames, ElementsAre("DAPI", "GFP"));
  expectSpacing(stack, {2e-4, 2e-4, 1e-3});
  EXPECT_THAT(firstCellOf(stack, 5), ElementsAre(1000, 1100));
}

TEST_F(Ome, EveryOrderOfAxesIsFollowed) {
  // The pages of the two channels at slice 1 of 3 and frame 2 of 4.
  const std::map<std::string, Values> pages{{"CZT", {1400, 1500}}, {"CTZ", {1200, 1300}}, {"ZCT", {1300, 1600}},
                                            {"ZTC", {700, 1900}},  {"TCZ", {1000, 1400}}, {"TZC", {600, 1800}}};
  for (const auto& [order, expected] : pages) {
    EXPECT_EQ(firstCellOf(open(24, image("DimensionOrder='XY" + order + "' SizeC='2' SizeZ='3' SizeT='4'")), 1, 2),
              expected)
        << order;
  }
}

TEST_F(Ome, FramesHaveTheTimesOfTheirPlanes) {
  const std::string sizes = "SizeT='2' TimeIncrement='500' TimeIncrementUnit='ms'";
  EXPECT_THAT(open(2, image(sizes)).description.frameSeconds, ElementsAre(0, 0.5));
  EXPECT_THAT(
      open(2, image(sizes, "<Plane TheT='0' DeltaT='1'/><Plane TheT='1' DeltaT='1.75'/>")).description.frameSeconds,
      ElementsAre(1, 1.75));
}

TEST_F(Ome, SeveralImagesAreSeries) {
  const std::string images =
      image("SizeZ='2'", "<TiffData PlaneCount='2'/>") + image("SizeZ='1'", "<TiffData IFD='2'/>");
  EXPECT_THAT(errorOf([&] { open(3, images); }), HasSubstr("holds 2 series"));
  EXPECT_THAT(firstCellOf(openDataset(path, {.series = "2"})), ElementsAre(200));
}

TEST_F(Ome, ASetOpensFromAnyOfItsFiles) {
  const std::string xml = omeXml(image("SizeZ='2'",
                                       "<TiffData FirstZ='0' IFD='0'><UUID FileName='b.ome.tif'>b</UUID></TiffData>"
                                       "<TiffData FirstZ='1' IFD='0'><UUID FileName='a.ome.tif'>a</UUID></TiffData>"));
  writeFile(folder / "set.companion.ome", xml);
  const std::string reference = omeXml("<BinaryOnly MetadataFile='set.companion.ome'/>");
  writePages(path, {{.values = Values(12, 7), .description = reference}});
  writePages(folder / "b.ome.tif", {{.values = Values(12, 5), .description = reference}});
  for (const auto& name : {path, folder / "set.companion.ome", folder.path()}) {
    const Dataset set = openDataset(name);
    EXPECT_THAT(valuesOf(set, Region{}.with(zAxis, 0, 2)), ElementsAre(5, 7)) << name;
    EXPECT_THAT(set.files, testing::Contains(folder / "b.ome.tif"));
  }
  std::filesystem::remove(folder / "b.ome.tif");
  EXPECT_THAT(errorReading(path), HasSubstr("'b.ome.tif', which is not beside it"));
}

TEST_F(Ome, MissingPlanesAreNeverFilledIn) {
  const Dataset stopped = open(5, image("SizeZ='2' SizeT='4'"));
  EXPECT_EQ(stopped.description.frames, 2);
  EXPECT_THAT(stopped.warnings, ElementsAre(HasSubstr("lacks 3 of the 8 planes")));
  EXPECT_THAT(errorOf([&] { open(5, image("SizeZ='6'")); }), HasSubstr("lacks 1 of the 6 planes"));
}

TEST_F(Ome, AFileThatHasLostItsXmlIsRefused) {
  open(1, image("SizeZ='1'"));
  const std::string bytes = readFile(path);
  writeFile(path, bytes.substr(0, bytes.find("</OME>")));
  EXPECT_THAT(errorReading(path), HasSubstr("cut short"));
}

TEST_F(Ome, IsWrittenWithAPageAndANameForEachChannel) {
  Description cells{.kind = Kind::volume,
                    .grid = {{2, 2, 2}, Affine::scaling({2e-4, 2e-4, 1e-3}), Space::patient},
                    .channels = 2,
                    .encoding = {.type = ValueType::uint16}};
  cells.channelNames = {"DAPI", "A & B"};
  EXPECT_EQ(save(path, cells, counting(16)), "");
  EXPECT_THAT(readVolume(path).values, ElementsAre(0, 2, 4, 6, 1, 3, 5, 7, 8, 10, 12, 14, 9, 11, 13, 15));
  for (const char* part : {R"(DimensionOrder="XYCZT")", R"(SizeC="2")", R"(PhysicalSizeX="0.2")",
                           R"(PhysicalSizeZ="1")", R"(Name="A &amp; B")"}) {
    EXPECT_THAT(descriptionOf(path), HasSubstr(part));
  }
}

/// Two channels of 6 x 4 in chunks of 4 x 2, and a level of half that, as Zarr's version 2 lays them out.
class OmeZarr : public testing::Test {
 protected:
  void SetUp() override {
    writeLevel("0", 6, 4, 0);
    writeLevel("1", 3, 2, 1000);
    writeFile(store / ".zgroup", R"({"zarr_format": 2})");
    writeAttributes("0");
  }

  void writeAttributes(const std::string& finest) const {
    writeFile(store / ".zattrs", R"({"omero": {"channels": [{"label": "DAPI"}, {"label": "GFP"}]}, "multiscales": [{
      "axes": [{"name": "c", "type": "channel"}, {"name": "y", "unit": "micrometer"}, {"name": "x", "unit": "micrometer"}],
      "datasets": [{"path": ")" + finest +
                                     R"(", "coordinateTransformations": [{"type": "scale", "scale": [1, 2, 0.5]},
                    {"type": "translation", "translation": [0, 30, 10]}]}, {"path": "1"}]}]})");
  }

  void writeLevel(const std::string& name, int width, int height, int base) const {
    std::filesystem::create_directories(store / name);
    writeFile(store / name / ".zarray",
              R"({"zarr_format": 2, "dtype": "<u2", "order": "C", "compressor": null, "filters": null,
      "fill_value": 0, "chunks": [1, 2, 4], "shape": [2, )" +
                  std::to_string(height) + ", " + std::to_string(width) + "]}");
    for (int chunk = 0; chunk < 8; ++chunk) {
      const int channel = chunk / 4, row = chunk / 2 % 2, column = chunk % 2;
      std::vector<std::uint16_t> values(8);
      for (int i = 0; i < 8; ++i) values[i] = base + 100 * channel + 10 * (2 * row + i / 4) + 4 * column + i % 4;
      writeFile(store / name / (std::to_string(channel) + "." + std::to_string(row) + "." + std::to_string(column)),
                bytesOfAll(values));
    }
  }

  TemporaryFolder folder;
  std::filesystem::path store = folder / "a.zarr";
};

TEST_F(OmeZarr, IsReadByChunkWithItsPlaceAndNames) {
  const Dataset image = openDataset(store);
  EXPECT_TRUE(isDataset(store));
  EXPECT_THAT(image.source->block(), ElementsAre(4, 2, 1, 1, 1));
  EXPECT_THAT(image.description.channelNames, ElementsAre("DAPI", "GFP"));
  expectSpacing(image, {5e-4, 2e-3, 1});
  EXPECT_LT(length(image.description.grid.indexToWorld.origin - Vec3{0.01, 0.03, 0}), 1e-12);
  writeFile(store / "0" / "1.0.0", "cut");
  EXPECT_THAT(valuesOf(image, Region{}.with(xAxis, 3, 5).with(yAxis, 3, 4)), ElementsAre(33, 133, 34, 134));
  EXPECT_THAT(errorReading(store), HasSubstr("cut short"));
}

TEST_F(OmeZarr, ItsLevelsAreOverviews) {
  const auto half = openDataset(store).source->overview(2);
  ASSERT_TRUE(half);
  std::vector<std::uint16_t> row(6);
  half->read(Region{}.with(xAxis, 0, 3).with(yAxis, 1, 2), reinterpret_cast<std::byte*>(row.data()), {});
  EXPECT_THAT(row, ElementsAre(1010, 1110, 1011, 1111, 1012, 1112));
}

TEST_F(OmeZarr, NamesNothingOutsideItself) {
  for (const char* name : {"../other", "/vsicurl/http://127.0.0.1:9/a"}) {
    writeAttributes(name);
    EXPECT_THAT(errorReading(store), HasSubstr("outside it"));
  }
}

}  // namespace

}  // namespace diptych::test
