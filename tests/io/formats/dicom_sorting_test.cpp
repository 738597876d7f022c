#include "tests/io/formats/dicom_files.h"

namespace diptych::test::dicom {
namespace {

using DicomSorting = DicomFiles;
using testing::AllOf;

Fields timeIndex(std::uint32_t index) { return {{0x00209111, group(0x00209128, longs({index}))}}; }
Fields echo(double milliseconds) { return {{0x00189114, group(0x00189082, doubles({milliseconds}))}}; }
Fields bValue(double b) { return {{0x00189117, group(0x00189087, doubles({b}))}}; }

/// An entry of Siemens' CSA header.
std::string csaEntry(std::string name, const std::vector<std::string>& texts) {
  const auto count = static_cast<std::uint32_t>(texts.size());
  name.resize(64);
  std::string bytes = name + longs({count, 0, 3, count, 77}).bytes;
  for (std::string word : texts) {
    const auto length = static_cast<std::uint32_t>(word.size() + 1);
    word.resize((length + 3) / 4 * 4UL);
    bytes += longs({length, length, 77, length}).bytes + word;
  }
  return bytes;
}

/// Tiles of 8 x 8, two to a row, that hold 10, 20 and so on.
Fields tiles(std::uint16_t rows) {
  Words values;
  for (int i = 0; i < 16 * 8 * rows; ++i) values.push_back(10 + i % 16 / 8 * 10 + i / 128 * 20);
  return picture(16, 8 * rows, values) + axialAt(0) + Fields{{0x00180088, decimals({2})}};
}

Fields mosaic(const std::string& normalZ) {
  const std::string header = "SV10\4\3\2\1" + longs({2, 77}).bytes + csaEntry("NumberOfImagesInMosaic", {"4       "}) +
                             csaEntry("SliceNormalVector", {"0.0", "0.00000000", normalZ});
  return tiles(2) + Fields{{imageType, text(R"(ORIGINAL\PRIMARY\M\MOSAIC)")},
                           {position, decimals({-8, -8, 0})},
                           {0x00290011, text("SIEMENS CSA HEADER")},
                           {0x00291110, {"OB", header}}};
}

Values flatSlices(const Values& levels) {
  Values all;
  for (const double level : levels) all.insert(all.end(), 64, level);
  return all;
}

TEST_F(DicomSorting, ASiemensMosaicIsAVolume) {
  const Dataset upwards = open(mosaic("1.0"));
  EXPECT_THAT(upwards, hasSize(8, 8, 4));
  EXPECT_EQ(valuesOf(upwards), flatSlices({10, 20, 30, 40}));
  EXPECT_EQ(upwards.description.grid.indexToWorld, Affine::translation({-4, -4, 0}) * Affine::scaling({1, 1, 2}));
  EXPECT_THAT(upwards.warnings, IsEmpty());

  const Dataset downwards = open(mosaic("-1.0"));
  EXPECT_EQ(valuesOf(downwards), flatSlices({40, 30, 20, 10}));
  EXPECT_EQ(downwards.description.grid.indexToWorld.origin, (Vec3{-4, -4, -6}));
}

TEST_F(DicomSorting, AMosaicWithoutItsHeaderSaysWhatItLacks) {
  Fields bare = mosaic("1");
  bare.erase(0x00291110);
  EXPECT_THAT(open(bare), AllOf(hasSize(16, 16, 1), warnsOf("left as one plane")));
  EXPECT_THAT(open(bare + Fields{{0x00190010, text("SIEMENS MR HEADER")}, {0x0019100A, shorts({3})}}),
              AllOf(hasSize(8, 8, 3), warnsOf("may be in reverse")));
}

TEST_F(DicomSorting, AUihGridIsAVolume) {
  const Dataset grid = open(
      tiles(1) + Fields{{0x00650010, text("Image Private Header")}, {0x00651051, sequence({axialAt(7), axialAt(4)})}});
  EXPECT_EQ(valuesOf(grid), flatSlices({20, 10}));
  EXPECT_EQ(grid.description.grid.indexToWorld, Affine::translation({0, 0, 4}) * Affine::scaling({1, 1, 3}));
}

TEST_F(DicomSorting, FramesAreSortedByPosition) {
  const Dataset dataset = open(enhanced({100, 101, 102, 103}, {frameAt(0), frameAt(4), frameAt(2), frameAt(6)}));
  EXPECT_THAT(valuesOf(dataset), ElementsAre(100, 102, 101, 103));
  EXPECT_EQ(dataset.description.grid.spacing(), (Vec3{1, 1, 2}));
}

TEST_F(DicomSorting, AGapIsRefusedOrResampledAlikeInFramesDosesAndFiles) {
  const Fields dose = picture(1, 1, {10, 20, 60}) + axialAt(0) + Fields{{0x3004000C, decimals({0, 2, 6})}};
  for (const auto& path : {write(enhanced({10, 20, 60}, {frameAt(0), frameAt(2), frameAt(6)}), "other/frames.dcm"),
                           write(dose, "other/dose.dcm"), writeAll({slice(0, 10), slice(2, 20), slice(6, 60)})}) {
    EXPECT_THAT(errorReading(path), AllOf(HasSubstr("gap of 4 mm"), HasSubstr("--uneven resample"))) << path;
    const Dataset even = openDataset(path, {.resampleUneven = true});
    EXPECT_THAT(valuesOf(even), ElementsAre(10, 20, 40, 60));
    EXPECT_EQ(even.description.grid.spacing().z, 2);
  }
}

TEST_F(DicomSorting, AGapIsSeenInMicrometresToo) {
  const Fields fine{{spacing, decimals({0.01, 0.01})}};
  EXPECT_THAT(errorReading(writeAll({slice(0, 1) + fine, slice(0.01, 2) + fine, slice(0.03, 3) + fine})),
              HasSubstr("gap of 0.02 mm"));
}

TEST_F(DicomSorting, TimesEchoesAndWeightingsAreFrames) {
  const Dataset plain =
      open(enhanced({1, 2, 3, 4, 5, 6}, {frameAt(0), frameAt(2), frameAt(4), frameAt(0), frameAt(2), frameAt(4)}));
  EXPECT_THAT(plain, hasSize(1, 1, 3, 2));
  EXPECT_THAT(valuesOf(plain), ElementsAre(1, 2, 3, 4, 5, 6));
  for (const auto& [first, second] :
       {std::pair(timeIndex(1), timeIndex(2)), {echo(10), echo(20)}, {bValue(0), bValue(1000)}}) {
    const Dataset dataset = open(
        enhanced({3, 1, 2, 4}, {frameAt(0) + second, frameAt(0) + first, frameAt(2) + first, frameAt(2) + second}));
    EXPECT_THAT(dataset, hasSize(1, 1, 2, 2));
    EXPECT_THAT(valuesOf(dataset), ElementsAre(1, 2, 3, 4));
    EXPECT_THAT(dataset.warnings, IsEmpty());
  }
}

TEST_F(DicomSorting, MagnitudeAndPhaseAreSeparateSeries) {
  const Fields phase{{0x00189226, group(0x00089208, text("PHASE"))}};
  const auto file =
      write(enhanced({3, 1, 4, 2}, {frameAt(0) + phase, frameAt(0), frameAt(2) + phase, frameAt(2)}), "other/a.dcm");
  EXPECT_THAT(listSeries(file), ElementsAre(testing::FieldsAre("MR, 2 images of 1 x 1", "1.2"),
                                            testing::FieldsAre("MR (phase), 2 images of 1 x 1", "1.2#2")));
  EXPECT_THAT(errorReading(file), HasSubstr("--series"));
  EXPECT_THAT(valuesOf(file, {.series = "2"}), ElementsAre(3, 4));

  const auto classic = [](const std::string& part) {
    return Fields{{modality, text("MR")}, {imageType, text(R"(ORIGINAL\PRIMARY\)" + part)}};
  };
  EXPECT_THAT(valuesOf(writeAll({slice(0, 7) + classic("P"), slice(0, 8) + classic("M")}), {.series = "2"}),
              ElementsAre(7));
}

TEST_F(DicomSorting, EnhancedFilesOfOneRunAreItsFrames) {
  const auto volume = [](const Words& values, double number, const std::string& time) {
    return enhanced(values, {frameAt(0), frameAt(2)}) +
           Fields{{instance, decimals({number})}, {0x0008002A, text(time)}};
  };
  const Dataset run =
      openDataset(writeAll({volume({3, 4}, 2, "20240301000001.5"), volume({1, 2}, 1, "20240229235959")}));
  EXPECT_THAT(run, hasSize(1, 1, 2, 2));
  EXPECT_THAT(valuesOf(run), ElementsAre(1, 2, 3, 4));
  EXPECT_THAT(run.description.frameSeconds, ElementsAre(0, 2.5));

  write(enhanced({5, 6}, {frameAt(50), frameAt(52)}), "IM1");
  EXPECT_EQ(listSeries(folder.path()).size(), 2U);
}

TEST_F(DicomSorting, ClockTimesThatJitterAreTheRepetitionTime) {
  const auto at = [](double number, const std::string& time) {
    return slice(0, 1) +
           Fields{{instance, decimals({number})}, {0x00080032, text(time)}, {0x00180080, decimals({2000})}};
  };
  EXPECT_THAT(
      openDataset(writeAll({at(1, "120000"), at(2, "120002.0025"), at(3, "120003.9975")})).description.frameSeconds,
      ElementsAre(0, 2, 4));
}

TEST_F(DicomSorting, ASliceThatLiesAsideIsWarnedOf) {
  EXPECT_THAT(openDataset(writeAll({slice(0, 1), slice(1, 2) + Fields{{position, decimals({3, 0, 1})}}, slice(2, 3)})),
              warnsOf("up to 3 mm"));
}

TEST_F(DicomSorting, NuclearMedicineSlicesRunAsTheirSpacingSays) {
  const Dataset dataset = open(picture(1, 1, {1, 2}) + Fields{{spacing, decimals({1, 1})},
                                                              {0x00180088, decimals({-4})},
                                                              {0x00540022, sequence({axialAt(10)})},
                                                              {0x00540080, shorts({1, 2})}});
  EXPECT_THAT(valuesOf(dataset), ElementsAre(2, 1));
  EXPECT_EQ(dataset.description.grid.indexToWorld.origin.z, 6);
}

TEST_F(DicomSorting, AStudyOpensFromItsFolderOrItsDirectory) {
  std::vector<Fields> records;
  for (const std::uint16_t i : {2, 0, 1}) {
    write(slice(i, i), "st1/se1/im" + std::to_string(i));
    records.push_back({{0x00041500, text(R"(ST1\SE1\IM)" + std::to_string(i))}});
  }
  std::filesystem::create_directory_symlink(folder.path(), folder / "st1/circle");
  const auto directory = write({{0x00041220, sequence(records)}}, "DICOMDIR");
  EXPECT_THAT(valuesOf(folder.path()), ElementsAre(0, 1, 2));
  EXPECT_THAT(valuesOf(directory), ElementsAre(0, 1, 2));

  write(slice(0, 0), "st1/copy/im0");
  EXPECT_THAT(openDataset(folder.path()), AllOf(hasSize(1, 1, 3), warnsOf("is a copy")));
  write(slice(0, 9) + Fields{{seriesUid, {"UI", "1.3"}}}, "st1/se2/im0");
  EXPECT_THAT(errorReading(folder.path()), HasSubstr("holds 2 series"));
  EXPECT_THAT(valuesOf(folder.path(), {.series = "1.3"}), ElementsAre(9));
  std::filesystem::remove(folder / "st1/se1/im2");
  EXPECT_THAT(openDataset(directory), warnsOf("IM2' is listed in the DICOMDIR, and is missing"));
}

TEST_F(DicomSorting, FilesNeedNoPreamble) {
  for (const std::uint16_t i : {0, 1, 2}) writeFile(folder / ("IM" + std::to_string(i)), encoded(slice(-i, i)));
  EXPECT_THAT(valuesOf(folder.path()), ElementsAre(2, 1, 0));
  EXPECT_THAT(valuesOf(folder / "IM1"), ElementsAre(1));
}

TEST_F(DicomSorting, ThousandsOfFramesAreSorted) {
  constexpr std::uint16_t count = 6800;
  Words values;
  std::vector<Fields> frames;
  for (int i = 0; i < count; ++i) {
    values.push_back(i * 7 % count);
    frames.push_back(frameAt(values.back()));
  }
  EXPECT_EQ(valuesOf(open(enhanced(values, frames))), counting(count));
}

TEST_F(DicomSorting, DamageToGroupsAndMosaicsIsSurvived) {
  expectDamageIsSurvived(write(enhanced({1, 2}, {frameAt(0) + echo(10), frameAt(2) + echo(10)})));
  expectDamageIsSurvived(write(mosaic("1")));
}

TEST_F(DicomSorting, WhatIsValidIsNotCalledDamaged) {
  EXPECT_THAT(errorReading(write({{0x00080016, {"UI", "1.2.840.10008.5.1.4.1.1.481.3"}}})),
              testing::EndsWith("holds no image: its class is RT Structure Set Storage."));
  Fields header = picture(1, 1, {0});
  header.erase(pixels);
  EXPECT_THAT(errorReading(write(header)), AllOf(HasSubstr("no pixels"), testing::Not(HasSubstr("cut short"))));
  EXPECT_THAT(errorReading(write(picture(1, 1, {0}) + Fields{{pixels, fragments({"film"})}}, "a.dcm", "4.100")),
              AllOf(HasSubstr("MPEG2"), testing::Not(HasSubstr("damaged"))));
}

TEST_F(DicomSorting, SliceLocationStandsInForAMissingPosition) {
  const auto at = [](double location, std::uint16_t value) {
    return picture(1, 1, {value}) + Fields{{0x00201041, decimals({location})}, {spacing, decimals({1, 1})}};
  };
  const Dataset dataset = openDataset(writeAll({at(6, 3), at(0, 1), at(3, 2)}));
  EXPECT_THAT(dataset, AllOf(hasSize(1, 1, 3), warnsOf("Slice Location")));
  EXPECT_THAT(valuesOf(dataset), ElementsAre(1, 2, 3));
  EXPECT_EQ(dataset.description.grid.spacing().z, 3);
}

}  // namespace
}  // namespace diptych::test::dicom
