#include <gdcmImageChangeTransferSyntax.h>
#include <gdcmImageReader.h>
#include <gdcmImageWriter.h>

#include "tests/io/formats/dicom_files.h"

namespace diptych::test::dicom {
namespace {

using DicomValues = DicomFiles;
using DicomSpacing = DicomFiles;
using DicomSegments = DicomFiles;

Fields colours(const std::string& model) {
  return {
      {0x00280002, shorts({3})}, {photometric, {"CS", model}}, {0x00280006, shorts({0})}, {frameCount, {"IS", "1"}}};
}
Fields bytePixels(const std::vector<std::uint8_t>& bytes) { return {{pixels, {"OB", bytesOfAll(bytes)}}}; }

TEST_F(DicomValues, EachFrameHasItsOwnRescale) {
  std::vector<Fields> frames;
  for (const double i : {0, 1, 2, 3})
    frames.push_back(frameAt(2 * i) + Fields{{0x00289145, group(slope, decimals({2 + i}))}});
  EXPECT_THAT(valuesOf(open(enhanced({100, 101, 102, 103}, frames))), ElementsAre(200, 303, 408, 515));
}

TEST_F(DicomValues, OnlyAPlainRadiographIsInverted) {
  const Fields negative =
      picture(2, 1, {24, 2024}) +
      Fields{{photometric, text("MONOCHROME1")}, {0x00280101, shorts({12})}, {0x00280102, shorts({11})}};
  const Dataset ct =
      open(negative + Fields{{modality, text("CT")}, {slope, decimals({1})}, {intercept, decimals({-1024})}});
  EXPECT_THAT(valuesOf(ct), ElementsAre(-1000, 1000));
  EXPECT_EQ(ct.description.unit, "HU");
  EXPECT_EQ(ct.description.encoding.type, ValueType::int16);
  const Dataset radiograph = open(negative);
  EXPECT_THAT(valuesOf(radiograph), ElementsAre(4071, 2071));
  EXPECT_THAT(radiograph, warnsOf("inverted"));
}

TEST_F(DicomValues, ADoseIsInGray) {
  const Dataset dose =
      open(picture(1, 1, {0, 1502}) + axialAt(5) +
           Fields{{modality, text("RTDOSE")}, {0x3004000C, decimals({5, 8})}, {0x3004000E, decimals({0.001})}});
  EXPECT_THAT(valuesOf(dose), areNear({0, 1.502}));
  EXPECT_EQ(dose.description.unit, "Gy");
  EXPECT_EQ(dose.description.grid.indexToWorld({0, 0, 1}), (Vec3{0, 0, 8}));
}

TEST_F(DicomValues, AModalityTableIsApplied) {
  Words squares;
  for (int i = 0; i < 64; ++i) squares.push_back(i * i);
  const Value table = sequence({{{0x00283002, shorts({64, 10, 16})}, {0x00283006, shorts(squares)}}});
  EXPECT_THAT(valuesOf(open(picture(4, 1, {0, 12, 73, 500}) + Fields{{0x00283000, table}})),
              ElementsAre(0, 4, 3969, 3969));
}

TEST_F(DicomValues, ParametricMapsHoldFloatsOrAMapping) {
  Fields map = picture(2, 1, {});
  map.erase(pixels);
  EXPECT_THAT(valuesOf(open(map + Fields{{0x7FE00008, {"OF", bytesOfAll<float>({1.5, -2})}}})), ElementsAre(1.5, -2));
  EXPECT_THAT(valuesOf(open(map + Fields{{0x7FE00009, {"OD", bytesOfAll<double>({0.1, 1e99})}}})),
              ElementsAre(0.1, 1e99));

  const Fields mapped = picture(1, 1, {6}) + Fields{{0x00409096, sequence({{{0x004008EA, group(0x00080100, text("ms"))},
                                                                            {0x00409224, doubles({1})},
                                                                            {0x00409225, doubles({0.25})}}})}};
  EXPECT_THAT(valuesOf(open(mapped)), ElementsAre(2.5));
  EXPECT_EQ(open(mapped).description.unit, "ms");
  EXPECT_THAT(open(mapped + Fields{{slope, decimals({2})}}), warnsOf("real-world"));
}

TEST_F(DicomValues, BitsBeyondTheStoredOnesAreDropped) {
  const Fields twelve{{0x00280101, shorts({12})}, {0x00280102, shorts({11})}, {0x00280103, shorts({1})}};
  EXPECT_THAT(valuesOf(open(picture(2, 1, {0x8005, 0x0FFF}) + twelve)), ElementsAre(5, -1));
}

TEST_F(DicomValues, RunLengthsOf16BitColoursKeepTheirBytesTogether) {
  std::vector<std::uint32_t> header{6, 64, 66, 68, 70, 72, 74};
  header.resize(16);
  std::string frame = longs(header).bytes;
  for (const char byte : {'\xFF', '\xFF', '\1', '\2', '\0', '\0'}) frame += {'\xFF', byte};  // Each twice.
  EXPECT_THAT(valuesOf(write(picture(2, 1, {}) + colours("RGB") + Fields{{pixels, fragments({frame})}}, "a.dcm", "5")),
              ElementsAre(65535, 258, 0, 65535, 258, 0));
}

TEST_F(DicomValues, ColoursBecomeInterleavedRgb) {
  const Fields two = picture(2, 1, {}, 8);
  EXPECT_THAT(valuesOf(open(two + colours("RGB") + bytePixels({1, 4, 2, 5, 3, 6}) + Fields{{0x00280006, shorts({1})}})),
              ElementsAre(1, 2, 3, 4, 5, 6));
  EXPECT_THAT(valuesOf(open(two + colours("YBR_FULL") + bytePixels({76, 85, 255, 9, 128, 128}))),
              ElementsAre(254, 0, 0, 9, 9, 9));
  EXPECT_THAT(valuesOf(open(two + colours("YBR_FULL_422") + bytePixels({7, 9, 128, 128}))),
              ElementsAre(7, 7, 7, 9, 9, 9));

  const Fields indexed =
      two + bytePixels({2, 0}) + Fields{{photometric, text("PALETTE COLOR")}, {0x00281101, shorts({3, 0, 16})}};
  const Value plain = words({0x0100, 0x0200, 0x0300}), ramp = words({0, 1, 0x0A00, 1, 2, 0x1E00});
  EXPECT_THAT(valuesOf(open(indexed + Fields{{0x00281201, plain}, {0x00281202, plain}, {0x00281223, ramp}})),
              ElementsAre(3, 3, 30, 1, 1, 10));
}

TEST_F(DicomValues, WhatGdcmCompressesComesBack) {
  using Syntax = gdcm::TransferSyntax;
  const Values values = counting(2L * 40 * 32, 1000);
  const auto plain = write(picture(40, 32, Words(values.begin(), values.end())) +
                           Fields{{0x00080016, {"UI", "1.2.840.10008.5.1.4.1.1.7.3"}}});
  for (const auto syntax :
       {Syntax::JPEGLosslessProcess14_1, Syntax::JPEGLSLossless, Syntax::JPEG2000Lossless, Syntax::RLELossless}) {
    gdcm::ImageReader reader;
    reader.SetFileName(plain.c_str());
    ASSERT_TRUE(reader.Read());
    gdcm::ImageChangeTransferSyntax change;
    change.SetTransferSyntax(syntax);
    change.SetInput(reader.GetImage());
    ASSERT_TRUE(change.Change());
    {
      gdcm::ImageWriter writer;
      writer.SetFileName((folder / "packed.dcm").c_str());
      writer.SetFile(reader.GetFile());
      writer.SetImage(change.GetOutput());
      ASSERT_TRUE(writer.Write());
    }
    EXPECT_EQ(valuesOf(folder / "packed.dcm"), values) << syntax;
  }
}

TEST_F(DicomSpacing, ThePatientComesBeforeTheDetector) {
  const Fields plate = picture(1, 1, {0}), detector{{0x00181164, decimals({0.2, 0.25})}};
  EXPECT_EQ(open(plate + Fields{{spacing, decimals({0.2, 0.2})}}).description.grid.spacing(), (Vec3{0.2, 0.2, 1}));
  EXPECT_EQ(open(plate + detector).description.grid.spacing(), (Vec3{0.25, 0.2, 1}));
  EXPECT_EQ(open(plate + detector + Fields{{spacing, decimals({0.15, 0.15})}}).description.grid.spacing(),
            (Vec3{0.15, 0.15, 1}));
}

TEST_F(DicomSpacing, WithoutOneAnImageIsAPicture) {
  for (const char* unusable : {R"(0\0)", R"(1\nan)"}) {
    const Dataset dataset = open(slice(5, 7) + Fields{{spacing, {"DS", unusable}}});
    EXPECT_EQ(dataset.description.kind, Kind::picture);
    EXPECT_EQ(dataset.description.grid, Grid{});
    EXPECT_THAT(dataset, warnsOf("zero or not finite"));
  }
  EXPECT_EQ(open(picture(1, 1, {0})).description.kind, Kind::picture);
}

TEST_F(DicomSpacing, AnUltrasoundClipHasFramesAndItsRegionsScale) {
  const auto region = [](double centimetres) {
    return Fields{{0x00186012, shorts({1})},
                  {0x00186024, shorts({3})},
                  {0x00186026, shorts({3})},
                  {0x0018602C, doubles({centimetres})},
                  {0x0018602E, doubles({centimetres})}};
  };
  const Fields clip = picture(1, 1, {1, 2, 3}) + Fields{{0x00181063, decimals({33.3})}};
  const Dataset dataset = open(clip + Fields{{0x00186011, sequence({region(0.03)})}});
  EXPECT_THAT(dataset, hasSize(1, 1, 1, 3));
  EXPECT_NEAR(dataset.description.grid.spacing().x, 0.3, 1e-12);
  EXPECT_THAT(dataset.description.frameSeconds, areNear({0, 0.0333, 0.0666}));
  EXPECT_THAT(dataset.warnings, IsEmpty());
  EXPECT_THAT(open(clip + Fields{{0x00186011, sequence({region(0.03), region(0.01)})}}), warnsOf("different scales"));
}

Fields segmentAt(double z, std::uint16_t number) {
  return frameAt(z) + Fields{{0x0062000A, group(0x0062000B, shorts({number}))}};
}

/// Of 3 x 1 pixels, so that frames start within bytes.
Fields segmentation(const std::string& type, const std::vector<std::uint8_t>& bytes,
                    const std::vector<Fields>& frames) {
  const Value names =
      sequence({{{0x00620004, shorts({1})}, {0x00620005, text("liver")}, {0x0062000D, shorts({65535, 0x8080, 0x8080})}},
                {{0x00620004, shorts({2})}, {0x00620005, text("L\xE4sion")}}});
  return picture(3, 1, {}, type == "BINARY" ? 1 : 8) + functionalGroups(frames) + bytePixels(bytes) +
         Fields{
             {0x00080005, text("ISO_IR 100")}, {modality, text("SEG")}, {0x00620001, text(type)}, {0x00620002, names}};
}

TEST_F(DicomSegments, AreLabelsWithNamesAndEmptySlicesBetween) {
  const Dataset labels = open(segmentation("BINARY", {0b10'100'001, 0b001'1},
                                           {segmentAt(0, 1), segmentAt(0, 2), segmentAt(2, 2), segmentAt(6, 1)}));
  EXPECT_THAT(valuesOf(labels), ElementsAre(1, 0, 2, 0, 2, 2, 0, 0, 0, 1, 0, 0));
  const Description& description = labels.description;
  EXPECT_EQ(description.kind, Kind::labels);
  EXPECT_TRUE(description.labelsByFile);
  EXPECT_EQ(description.grid.spacing().z, 2);
  EXPECT_EQ(description.labelNames,
            (std::map<std::int64_t, LabelName>{{1, {"liver", {{255, 255, 255}}}}, {2, {"Läsion"}}}));
}

TEST_F(DicomSegments, ThatOverlapAreSeriesOnOneGrid) {
  const auto file =
      write(segmentation("BINARY", {0b11'010'111, 0}, {segmentAt(0, 1), segmentAt(0, 2), segmentAt(2, 1)}));
  EXPECT_THAT(errorReading(file), testing::AllOf(HasSubstr("1: SEG (liver)"), HasSubstr("2: SEG (Läsion)")));
  EXPECT_THAT(valuesOf(file, {.series = "1"}), ElementsAre(1, 1, 1, 1, 1, 0));
  EXPECT_THAT(valuesOf(file, {.series = "2"}), ElementsAre(0, 2, 0, 0, 0, 0));
  expectDamageIsSurvived(file);
}

TEST_F(DicomSegments, MayBeFractionsOrALabelMap) {
  const Fields fractions = segmentation("FRACTIONAL", {0, 0, 0, 0, 50, 100}, {segmentAt(0, 1), segmentAt(0, 2)}) +
                           Fields{{0x0062000E, shorts({100})}};
  EXPECT_THAT(valuesOf(open(fractions, {.series = "2"})), areNear({0, 0.5, 1}));
  const Dataset map = open(segmentation("LABELMAP", {2, 0, 1}, {frameAt(0)}));
  EXPECT_THAT(valuesOf(map), ElementsAre(2, 0, 1));
  EXPECT_EQ(map.description.labelNames.at(1).name, "liver");
}

}  // namespace
}  // namespace diptych::test::dicom
