#include "core/data/text.h"
#include "core/io/volumes/dicom_series.h"
#include "tests/io/support/volumes.h"

namespace diptych::test {
namespace {

enum class Syntax { explicitLittle, implicitLittle, explicitBig, deflated };

template <class T>
std::string bytesIn(Syntax syntax, T value) {
  std::string bytes = bytesOfAll<T>({value});
  if (syntax == Syntax::explicitBig) std::ranges::reverse(bytes);
  return bytes;
}

std::string elementIn(Syntax syntax, std::uint16_t group, std::uint16_t number, const std::string& type,
                      std::string value) {
  if (value.size() % 2) value += type == "UI" ? '\0' : ' ';
  const std::string tag = bytesIn(syntax, group) + bytesIn(syntax, number);
  const std::string length = bytesIn<std::uint32_t>(syntax, value.size());
  if (syntax == Syntax::implicitLittle || type.empty()) return tag + length + value;
  const bool isLong = type == "OW" || type == "SQ";
  return tag + type + (isLong ? std::string(2, '\0') + length : bytesIn<std::uint16_t>(syntax, value.size())) + value;
}

/// A deflate stream of one stored block, as in RFC 1951.
std::string deflated(const std::string& bytes) {
  const auto length = static_cast<std::uint16_t>(bytes.size());
  return "\1" + bytesOfAll<std::uint16_t>({length, static_cast<std::uint16_t>(~length)}) + bytes;
}

struct Slice {
  Vec3 position;
  std::uint16_t stored = 0;
  int series = 1, instance = 1;
  double slope = 1;
  Syntax syntax = Syntax::explicitLittle;
  std::string spacing = R"(0.75\0.5)";
  std::uint16_t rows = 2;
  int nesting = 1;
};

/// A CT slice of 2 x 2 equal pixels, 0.5 mm wide and 0.75 mm high, with an intercept of -1000.
std::string dicomBytes(const Slice& slice) {
  const std::string ctImage = "1.2.840.10008.5.1.4.1.1.2";
  const Syntax syntax = slice.syntax;
  const auto number = [&](std::uint16_t value) { return bytesIn(syntax, value); };
  const auto element = std::bind_front(elementIn, syntax);
  const auto own = std::bind_front(elementIn, Syntax::explicitLittle, 2);
  const std::array<std::string, 4> uidEndings{".1", "", ".2", ".1.99"};
  const std::string meta = own(2, "UI", ctImage) + own(3, "UI", "1.2.3") +
                           own(0x10, "UI", "1.2.840.10008.1.2" + uidEndings[static_cast<int>(syntax)]);
  std::string nested = element(8, 0x1155, "UI", "1.2");
  for (int level = 0; level < slice.nesting; ++level)
    nested = element(8, 0x1140, "SQ", element(0xFFFE, 0xE000, "", nested));
  const Vec3 at = slice.position;
  const std::string body = element(8, 0x16, "UI", ctImage) + element(8, 0x18, "UI", "1.2.3") +
                           element(8, 0x60, "CS", "CT") +
                           element(8, 0x103E, "LO", "Scan " + std::to_string(slice.series)) + nested +
                           element(0x20, 0xE, "UI", "1.2." + std::to_string(slice.series)) +
                           element(0x20, 0x11, "IS", std::to_string(slice.series)) +
                           element(0x20, 0x13, "IS", std::to_string(slice.instance)) +
                           element(0x20, 0x32, "DS", join({toText(at.x), toText(at.y), toText(at.z)}, "\\")) +
                           element(0x20, 0x37, "DS", R"(1\0\0\0\1\0)") + element(0x28, 2, "US", number(1)) +
                           element(0x28, 4, "CS", "MONOCHROME2") + element(0x28, 0x10, "US", number(slice.rows)) +
                           element(0x28, 0x11, "US", number(2)) + element(0x28, 0x30, "DS", slice.spacing) +
                           element(0x28, 0x100, "US", number(16)) + element(0x28, 0x101, "US", number(12)) +
                           element(0x28, 0x102, "US", number(11)) + element(0x28, 0x103, "US", number(0)) +
                           element(0x28, 0x1052, "DS", "-1000") + element(0x28, 0x1053, "DS", toText(slice.slope)) +
                           element(0x7FE0, 0x10, "OW", join(std::vector(4, number(slice.stored)), ""));
  return std::string(128, '\0') + "DICM" + own(0, "UL", bytesIn<std::uint32_t>(Syntax::explicitLittle, meta.size())) +
         meta + (syntax == Syntax::deflated ? deflated(body) : body);
}

class Dicom : public testing::Test {
 protected:
  void write(const std::vector<Slice>& slices) const {
    for (std::size_t i = 0; i < slices.size(); ++i)
      writeFile(folder / ("IM" + std::to_string(i)), dicomBytes(slices[i]));
  }
  Values firstOfEachSlice(const OpenOptions& options = {}) const {
    const Values all = valuesOf(folder.path(), options);
    Values firsts;
    for (std::size_t i = 0; i < all.size(); i += 4) firsts.push_back(all[i]);
    return firsts;
  }

  TemporaryFolder folder;
};

TEST_F(Dicom, SlicesAreSortedByPositionAndEachIsRescaled) {
  write({{{1, 2, 5}, 1020}, {{1, 2, -1}, 1000}, {{1, 2, 2}, 21, 1, 1, 0.5}});
  writeFile(folder / "notes.txt", "not a slice");
  EXPECT_THAT(firstOfEachSlice(), ElementsAre(0, -989.5, 20));
  EXPECT_EQ(openDataset(folder.path()).description.grid.indexToWorld({1, 1, 1}), (Vec3{1.5, 2.75, 2}));
  EXPECT_THAT(valuesOf(folder / "IM0"), testing::Each(20));
  EXPECT_THAT(openDataset(folder.path()).warnings, IsEmpty());
  for (const int bytes : {100, 0}) {
    writeFile(folder / "IM0", readFile(folder / "IM0").substr(0, bytes));
    EXPECT_THAT(openDataset(folder.path()).warnings, ElementsAre(HasSubstr("IM0' holds no image"))) << bytes;
  }
}

TEST_F(Dicom, SeveralSeriesAreAChoice) {
  write({{{0, 0, 0}, 1002, 2}, {{0, 0, 0}, 1001, 1}, {{0, 0, 1}, 1003, 2}});
  EXPECT_THAT(listSeries(folder.path()), ElementsAre(testing::FieldsAre("CT Scan 1, 1 image of 2 x 2", "1.2.1"),
                                                     testing::FieldsAre("CT Scan 2, 2 images of 2 x 2", "1.2.2")));
  EXPECT_THAT(errorReading(folder.path()), testing::AllOf(HasSubstr("--series"), HasSubstr("2: CT Scan 2")));
  EXPECT_THAT(firstOfEachSlice({.series = "2"}), ElementsAre(2, 3));
  EXPECT_THAT(firstOfEachSlice({.series = "1.2.1"}), ElementsAre(1));
}

TEST_F(Dicom, RepeatedPositionsAreFrames) {
  write({{{0, 0, 0}, 1003, 1, 3}, {{0, 0, 1}, 1002, 1, 2}, {{0, 0, 0}, 1001, 1, 1}, {{0, 0, 1}, 1004, 1, 4}});
  EXPECT_EQ(openDataset(folder.path()).description.frames, 2);
  EXPECT_THAT(firstOfEachSlice(), ElementsAre(1, 2, 3, 4));
  std::filesystem::remove(folder / "IM0");
  EXPECT_THAT(errorReading(folder.path()), HasSubstr("more images at some positions"));
}

TEST_F(Dicom, ATiltedStackIsShearedIntoPlace) {
  write({{{0, 0, 0}}, {{0, 2, 2}}, {{0, 4, 4}}});
  const Dataset dataset = openDataset(folder.path());
  EXPECT_THAT(dataset.warnings,
              ElementsAre(testing::AllOf(HasSubstr("tilt of 45 degrees"), HasSubstr("resample axes=orthogonal"))));
  EXPECT_EQ(dataset.description.grid.indexToWorld({0, 0, 2}), (Vec3{0, 4, 4}));
}

TEST_F(Dicom, EverySyntaxIsReadAndNeverPadded) {
  for (const Syntax syntax : {Syntax::explicitLittle, Syntax::implicitLittle, Syntax::explicitBig, Syntax::deflated}) {
    SCOPED_TRACE(static_cast<int>(syntax));
    const std::string bytes = dicomBytes({.stored = 1020, .syntax = syntax});
    writeFile(folder / "a.dcm", bytes);
    EXPECT_THAT(valuesOf(folder / "a.dcm"), ElementsAre(20, 20, 20, 20));
    expectDamageIsSurvived(folder / "a.dcm");
    for (std::size_t kept = 0; kept < bytes.size(); ++kept) {
      writeFile(folder / "a.dcm", bytes.substr(0, kept));
      EXPECT_THAT(errorReading(folder / "a.dcm"), HasSubstr("a.dcm")) << kept;
    }
  }
}

TEST_F(Dicom, BadHeadersAreRefused) {
  const auto errorFor = [&](const Slice& slice) {
    writeFile(folder / "a.dcm", dicomBytes(slice));
    return errorReading(folder / "a.dcm");
  };
  EXPECT_THAT(errorFor({.rows = 3}), HasSubstr("pixels end early"));
  EXPECT_EQ(errorFor({.nesting = 64}), "");
  EXPECT_THAT(errorFor({.nesting = 65}), HasSubstr("nested more than 64"));
}

TEST(DicomImages, AreSortedByTheSameRules) {
  const auto image = [](const std::string& name, const std::string& series, double z) {
    return DicomImage{name, {.grid = {{2, 2, 1}, Affine::translation({0, 0, z})}}, series, "CT"};
  };
  std::vector<DicomImages> all = groupBySeries({image("a", "1", 6), image("b", "2", 0), image("c", "1", 3)});
  ASSERT_EQ(all.size(), 2U);
  EXPECT_EQ(titleOf(all[0]), "CT, 2 images of 2 x 2");
  std::vector<std::string> warnings;
  EXPECT_EQ(stackSlices(all[0], "", warnings).grid.indexToWorld({0, 0, 1}), (Vec3{0, 0, 6}));
  EXPECT_EQ(all[0].front().path, "c");
}

TEST(RealDicom, OpensRightOrSaysWhyNot) {
  SKIP_WITHOUT_REAL_FILES();
  const Dataset five = openDataset(realFile("volumes/dicom_ct5"));
  EXPECT_NEAR(five.description.grid.spacing().z, 2.5, 1e-6);
  for (const auto& entry : std::filesystem::directory_iterator(realFile("volumes/dicom_ct5"))) {
    const Volume slice = readVolume(entry.path());
    const std::int64_t z = std::lround(five.description.grid.indexToWorld.inverse()(slice.indexToWorld.origin).z);
    EXPECT_EQ(valuesOf(five, five.description.whole().with(zAxis, z, z + 1)), slice.values) << entry.path();
  }
  EXPECT_THAT(errorReading(realFile("volumes/dicom_gap")), HasSubstr("gap of 202.5 mm"));
  EXPECT_THAT(openDataset(realFile("volumes/dicom_tilt_phantom")).warnings, ElementsAre(HasSubstr("tilt of 18.5")));
}

}  // namespace
}  // namespace diptych::test
