#include "core/io/image_reader.h"
#include "tests/io/support/datasets.h"

namespace diptych::test {
namespace {

class NpyFiles : public testing::Test {
 protected:
  Description open(const std::string& shape, int values, const OpenOptions& options = {}) const {
    writeFile(path, npyBytes("|u1", shape, std::string(values, '\1')));
    return openDataset(path, options).description;
  }

  TemporaryFolder folder;
  std::filesystem::path path = folder / "a.npy";
};

TEST_F(NpyFiles, EveryPlainTypeIsRead) {
  const std::vector<std::tuple<std::string, std::string, Values>> cases{
      {"<f4", bytesOfAll<float>({1.5, -2}), {1.5, -2}},
      {"<f8", bytesOfAll<double>({0.1, -2}), {0.1, -2}},
      {"<f2", bytesOfAll<std::uint16_t>({0x3E00, 0xC000}), {1.5, -2}},
      {">i2", "\x01\x02\xFF\xFE", {258, -2}},
      {"<i8", bytesOfAll<std::int64_t>({70000, -2}), {70000, -2}},
      {"|b1", std::string("\1\0", 2), {1, 0}},
  };
  for (const auto& [type, data, expected] : cases) {
    writeFile(path, npyBytes(type, "(1, 2)", data));
    EXPECT_EQ(valuesOf(path), expected) << type;
  }
}

TEST_F(NpyFiles, FortranOrderAndChannelsFirstAreRearranged) {
  writeFile(path, npyBytes("|u1", "(2, 3)", "\1\4\2\5\3\6", true));
  EXPECT_THAT(valuesOf(path), ElementsAre(1, 2, 3, 4, 5, 6));
  writeFile(path, npyBytes("|u1", "(2, 1, 5)", "\1\2\3\4\5\13\14\15\16\17"));
  const Dataset planar = openDataset(path, {.layout = Layout::channelsFirst});
  EXPECT_THAT(valuesOf(planar, {{3, 0, 0, 0, 0}, {5, 1, 1, 1, 1}}), ElementsAre(4, 14, 5, 15));
}

TEST_F(NpyFiles, TheShapeSuggestsTheKind) {
  EXPECT_EQ(open("(5, 6, 3)", 90).channels, 3);
  EXPECT_EQ(open("(5, 6, 3)", 90, {.kind = Kind::volume}).whole().end, (Index{3, 6, 5, 1, 1}));
  EXPECT_EQ(open("(5, 6, 7)", 210).kind, Kind::volume);
  EXPECT_EQ(open("(2, 5, 6, 7)", 420).frames, 2);
}

TEST_F(NpyFiles, BadArraysAreRefused) {
  const auto errorFor = [&](const std::string& bytes) {
    writeFile(path, bytes);
    return errorReading(path);
  };
  EXPECT_THAT(errorFor(npyBytes("<f4", "(2, 2)", std::string(15, 'x'))), HasSubstr("cut short"));
  EXPECT_THAT(errorFor(npyBytes("<f4", "(2000000000, 2000000000)", "")), HasSubstr("limit"));
  EXPECT_THAT(errorFor(npyBytes("<f4", "(0, 2)", "")), HasSubstr("no values"));
  EXPECT_THAT(errorFor(npyBytes("|O", "(1,)", "pickle")), HasSubstr("plain real numbers"));
  EXPECT_THAT(errorFor(npyBytes("<c8", "(1,)", "12345678")), HasSubstr("plain real numbers"));
  EXPECT_THAT(errorFor(npyBytes("<i8", "(1,)", bytesOfAll<std::int64_t>({1LL << 40}))), HasSubstr("beyond 32 bits"));
  const std::string good = npyBytes("|u1", "(1, 2)", "ab");
  for (std::size_t kept = 0; kept < good.size(); ++kept)
    EXPECT_THAT(errorFor(good.substr(0, kept)), HasSubstr("a.npy"));
}

TEST_F(NpyFiles, WrittenBytesAreNumPysOwn) {
  const Description picture{.grid = {.size = {2, 2, 1}}, .channels = 2, .encoding = {.type = ValueType::uint8}};
  save(path, picture, {1, 2, 3, 4, 5, 6, 7, 8});
  EXPECT_EQ(readFile(path), npyBytes("|u1", "(2, 2, 2)", "\1\2\3\4\5\6\7\10"));
  save(path, picture, {1, 2, 3, 4, 5, 6, 7, 8}, {.overwrite = true, .layout = Layout::channelsFirst});
  EXPECT_EQ(readFile(path), npyBytes("|u1", "(2, 2, 2)", "\1\3\5\7\2\4\6\10"));

  const Description reconstruction{.grid = {.size = {2, 1, 1}, .space = Space::scanner}};
  save(path, reconstruction, {1, 2}, {.overwrite = true});
  EXPECT_EQ(readFile(path), npyBytes("<f4", "(1, 1, 1, 1, 2)", bytesOfAll<float>({1, 2})));
}

TEST_F(NpyFiles, ItkCanStreamARegionThroughTheReader) {
  writeFile(path, npyBytes("|u1", "(2, 5)", "abcdefghij"));
  const std::shared_ptr<itk::ImageIOBase> io = newNpyReader();
  ASSERT_TRUE(io->CanReadFile(path.c_str()));
  EXPECT_TRUE(io->CanStreamRead());
  EXPECT_EQ(io->GetDimensions(0), 5);
  EXPECT_EQ(io->GetComponentType(), itk::IOComponentEnum::UCHAR);
  itk::ImageIORegion region(2);
  region.SetIndex({1, 0});
  region.SetSize({2, 2});
  io->SetIORegion(region);
  std::string read(4, ' ');
  io->Read(read.data());
  EXPECT_EQ(read, "bcgh");
}

}  // namespace
}  // namespace diptych::test
