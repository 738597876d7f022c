#include <cpl_conv.h>
#include <highfive/H5File.hpp>

#include <complex>
#include <fstream>

#include "core/data/acquisition.h"
#include "core/io/photoacoustic/array_shifts.h"
#include "tests/io/support/datasets.h"
#include "tests/support/matlab_bytes.h"

namespace diptych::test {
namespace {

namespace fs = std::filesystem;
using Shape = std::vector<std::size_t>;

std::string compressed(const std::string& element) {
  std::string bytes(element.size() + 256, '\0');
  std::size_t size = 0;
  CPLZLibDeflate(element.data(), element.size(), -1, bytes.data(), bytes.size(), &size);
  return matlab::element(15, bytes.substr(0, size));
}

struct UserBlock {
  static void apply(hid_t list) { H5Pset_userblock(list, 512); }
};

class BareArrays : public testing::Test {
 protected:
  fs::path saved(const std::string& name, const std::string& bytes) const {
    writeFile(folder / name, bytes);
    return folder / name;
  }
  fs::path npy(const std::string& shape, int count) const {
    return saved("a.npy", npyBytes("<f8", shape, bytesOfAll(counting(count))));
  }
  static void put(HighFive::File& file, const std::string& name, const Shape& shape) {
    file.createDataSet<double>(name, HighFive::DataSpace(shape)).write_raw(counting(4096).data());
  }

  TemporaryFolder folder;
  const std::string rf = matlab::singles("rf", {3, 2}, {0, 1, 2, 3, 4, 5}), rate = matlab::singles("fs", {1, 1}, {4e7});
  const std::string text = matlab::array("note", 4, {1, 8}, matlab::element(16, "eight ch"));
  const OpenOptions asLine{.detectors = "line:0.5", .samplingHertz = 4e7};
};

TEST_F(BareArrays, MatlabsLargestArrayOpensWithItsRowsAsRows) {
  // Doubles that MATLAB has stored as bytes.
  const std::string small = matlab::array("gain", 6, {1, 2}, matlab::element(2, "\7\11"));
  for (const std::string& elements :
       {rate + text + small + rf, compressed(small) + compressed(rf) + compressed(text)}) {
    const fs::path path = saved("a.mat", matlab::file(elements));
    EXPECT_THAT(valuesOf(path), ElementsAre(0, 3, 1, 4, 2, 5));
    EXPECT_THAT(valuesOf(path, asLine), ElementsAre(0, 1, 2, 3, 4, 5));
    EXPECT_THAT(valuesOf(path, {.variable = "gain"}), ElementsAre(7, 9));
    EXPECT_THAT(errorReading(path, {.variable = "RF"}), HasSubstr("It has rf (3 x 2), gain (1 x 2)."));
  }
  EXPECT_THAT(errorReading(npy("(2, 3)", 6), {.variable = "rf"}), HasSubstr("--variable does not apply"));
}

TEST_F(BareArrays, AStructsFieldsAreArraysToo) {
  const std::string names = matlab::bytesOf<std::int32_t>({4 << 16 | 5, 8}) +
                            matlab::element(1, std::string("fs\0\0\0\0\0\0data\0\0\0\0", 16));
  const std::string scan = matlab::array(
      "scan", 2, {1, 1}, names + matlab::singles("", {1, 1}, {4e7}) + matlab::singles("", {1, 3}, {4, 5, 6}));
  for (const std::string& element : {scan, compressed(scan)})
    EXPECT_THAT(valuesOf(saved("a.mat", matlab::file(element)), {.variable = "scan.data"}), ElementsAre(4, 5, 6));
}

TEST_F(BareArrays, AMatlabFileWithNoArrayOrCutShortSaysSo) {
  EXPECT_THAT(errorReading(saved("a.mat", matlab::file(rate + text))), HasSubstr("no array"));
  EXPECT_THAT(errorReading(saved("a.mat", "1 2 3\n4 5 6\n")), HasSubstr("not a MATLAB file"));
  for (const std::string& whole : {matlab::file(rf), matlab::file(compressed(rf))}) {
    for (std::size_t size = 8; size < whole.size(); ++size)
      EXPECT_THAT(errorReading(saved("a.mat", whole.substr(0, size))),
                  HasSubstr(size == 128 ? "no array" : "cut short"))
          << size;
  }
  // Its elements are whole, and the values within one are not.
  const std::string lacking = matlab::singles("rf", {300, 2}, {0, 1, 2, 3, 4, 5});
  for (const std::string& element : {lacking, compressed(lacking), compressed(rf.substr(0, rf.size() - 8))})
    EXPECT_THAT(errorReading(saved("a.mat", matlab::file(element + rate))), HasSubstr("cut short"));
  std::string withHugeShape = rate;
  withHugeShape[31] = '\x7a';
  EXPECT_THAT(errorReading(saved("a.mat", matlab::file(rf + withHugeShape))), HasSubstr("cut short"));
  expectDamageIsSurvived(saved("a.mat", matlab::file(rf + rate)));
}

TEST_F(BareArrays, Matlab73IsReadAsVersion5Is) {
  const fs::path path = folder / "a.mat";
  {
    HighFive::FileCreateProps creation;
    creation.add(UserBlock{});
    HighFive::File file(path, HighFive::File::Truncate, creation);
    put(file, "scan/rf", {2, 3});
    put(file, "#refs#/a", {9, 9});
    put(file, "note", {40, 1});
    file.getDataSet("note").createAttribute("MATLAB_int_decode", 2);
    file.createDataSet("iq", std::vector<std::complex<double>>(50));
  }
  std::fstream(path, std::ios::in | std::ios::out | std::ios::binary) << "MATLAB 7.3 MAT-file";
  EXPECT_THAT(valuesOf(path), ElementsAre(0, 3, 1, 4, 2, 5));
  EXPECT_THAT(openDataset(path).warnings, Contains(HasSubstr("complex numbers in 'iq'")));
  OpenOptions options = asLine;
  options.variable = "scan.rf";
  options.timeAxis = 0;
  EXPECT_THAT(valuesOf(path, options), ElementsAre(0, 1, 2, 3, 4, 5));
  EXPECT_THAT(errorReading(saved("b.mat", readFile(path).substr(0, 2000))), HasSubstr("cut short"));
}

TEST_F(BareArrays, AnyHdf5OpensAsNumPyWouldHaveIt) {
  const fs::path path = folder / "a.h5";
  {
    HighFive::File file(path, HighFive::File::Truncate);
    put(file, "run/1/traces", {5, 7, 9});
    put(file, "image", {5, 6, 3});
  }
  EXPECT_EQ(valuesOf(path), counting(315));
  EXPECT_EQ(openDataset(path, asLine).description.frames, 5);
  EXPECT_EQ(openDataset(path, {.variable = "/image"}).description.channels, 3);
  EXPECT_EQ(valuesOf(path, {.variable = "image"}), counting(90));
  const OpenOptions raster{.detectors = "raster:1,1", .samplingHertz = 4e7};
  const Values rastered = valuesOf(path, raster);
  EXPECT_EQ(rastered, valuesOf(npy("(5, 7, 9)", 315), raster));
}

TEST_F(BareArrays, PatternsPlaceAsManyDetectorsAsTheArrayHas) {
  const auto detectorsOf = [&](const std::string& pattern) {
    return openDataset(npy("(9, 4)", 36), {.detectors = pattern, .samplingHertz = 4e7})
        .description.acquisition->detectorsMillimetres;
  };
  EXPECT_THAT(detectorsOf("line:2"), ElementsAre(Vec3{-3, 0, 0}, Vec3{-1, 0, 0}, Vec3{1, 0, 0}, Vec3{3, 0, 0}));
  for (const char* ring : {"ring:5", "ring:5,270"})
    EXPECT_THAT(detectorsOf(ring), ElementsAre(Vec3{5, 0, 0}, Vec3{0, 5, 0}, Vec3{-5, 0, 0}, Vec3{0, -5, 0}));
  for (const char* wrong : {"line:", "line:0", "line:1,2", "ring:5,400", "raster:1,x"})
    EXPECT_THAT(errorOf([&] { detectorsOf(wrong); }), HasSubstr("line:PITCH")) << wrong;
}

TEST_F(BareArrays, TimeIsTheLongestAxisUnlessItIsNamed) {
  OpenOptions options = asLine;
  EXPECT_THAT(errorReading(npy("(3, 3)", 9), options), HasSubstr("--time-axis"));
  options.timeAxis = 0;
  EXPECT_THAT(valuesOf(npy("(2, 3)", 6), options), ElementsAre(0, 3, 1, 4, 2, 5));
  options.timeAxis = 2;
  EXPECT_THAT(errorReading(npy("(2, 3)", 6), options), HasSubstr("no axis 2"));
  EXPECT_THAT(openDataset(npy("(3, 9, 2)", 54), asLine).warnings, ElementsAre(HasSubstr("either side of time")));

  options.detectors = saved("d.csv", "0,0\n1,0\n2,0\n");
  options.timeAxis = 1;
  EXPECT_EQ(valuesOf(npy("(3, 3)", 9), options), counting(9));
  EXPECT_THAT(errorReading(npy("(4, 9)", 36), options), HasSubstr("no axis beside time fits its 3 detectors"));
  options.timeAxis.reset();
  EXPECT_THAT(errorReading(npy("(4, 9)", 36), options), HasSubstr("4 x 9, and no axis fits its 3 detectors"));
  options.detectors = saved("d.csv", "0,0\n0.01,0\n0.02,0\n");
  EXPECT_THAT(openDataset(npy("(3, 9)", 27), options).warnings, ElementsAre(HasSubstr("looks like metres")));
}

TEST_F(BareArrays, ARasterScanIsAVolumeWhoseDepthIsTime) {
  const Dataset scan =
      openDataset(npy("(2, 3, 4)", 24), {.detectors = "raster:0.1,0.2", .samplingHertz = 3e7, .delayMicroseconds = 2});
  EXPECT_EQ(scan.description.kind, Kind::volume);
  EXPECT_LT(length(scan.description.grid.indexToWorld({2, 1, 3}) - Vec3{0.2, 0.2, 3.15}), 1e-12);
  EXPECT_THAT(valuesOf(scan, scan.description.whole().with(zAxis, 1, 2)), ElementsAre(1, 5, 9, 13, 17, 21));
}

TEST_F(BareArrays, WavelengthsAndAnImpulseResponseCompleteTheTraces) {
  OpenOptions options = asLine;
  options.wavelengthsNanometres = {700, 850};
  EXPECT_THAT(openDataset(npy("(2, 3, 6)", 36), options).description.wavelengthsNanometres, ElementsAre(700, 850));
  EXPECT_THAT(errorReading(npy("(3, 3, 6)", 54), options), HasSubstr("2 are named"));
  EXPECT_THAT(errorReading(npy("(3, 6)", 18), {.delayMicroseconds = 1}), HasSubstr("not read as traces"));

  options = asLine;
  for (const fs::path& response :
       {saved("r.txt", "volts\n1\n4\n2\n"), saved("r.csv", "t,v\n0,1\n1,4\n2,2\n"), saved("row.csv", "1,4,2\n"),
        saved("r.mat", matlab::file(matlab::singles("h", {3, 1}, {1, 4, 2})))}) {
    options.impulseResponse = response;
    const Dataset traces = openDataset(npy("(3, 6)", 18), options);
    EXPECT_THAT(traces.description.acquisition->impulseResponse, ElementsAre(0, 0, 1, 4, 2, 0)) << response;
    EXPECT_THAT(traces.files, testing::Contains(response));
  }
  options.impulseResponse = saved("r.txt", "9\n1\n0\n0\n0\n0\n0\n0\n");
  EXPECT_THAT(openDataset(npy("(3, 6)", 18), options).warnings, ElementsAre(HasSubstr("peaks at its sample 0")));
}

TEST_F(BareArrays, SignalsAreWrittenAsIpasc) {
  Description signals =
      openDataset(
          npy("(3, 2, 4, 6)", 144),
          {.detectors = "ring:5", .samplingHertz = 4e7, .delayMicroseconds = 6, .wavelengthsNanometres = {700, 850}})
          .description;
  Acquisition acquisition = *signals.acquisition;
  acquisition.speedMetresPerSecond = 1510;
  acquisition.pulseEnergies = {1, 2, 3, 4, 5, 6};
  acquisition.impulseResponse = {0, 0, 1, 4, 2, 0};
  signals.acquisition = std::make_shared<Acquisition>(acquisition);
  signals.frameSeconds = {0, 1, 3};
  signals.frameZMillimetres = {7, 8, 9};
  detail::setArrayShifts(signals, {{}, {1, 0, 0}, {0, 2, 0}});
  EXPECT_THAT(save(folder / "a.hdf5", signals, counting(144)), HasSubstr("delay of 6 µs"));

  const auto stored = HighFive::File(folder / "a.hdf5")
                          .getDataSet("binary_time_series_data")
                          .read<std::vector<std::vector<std::vector<Values>>>>();
  EXPECT_EQ(stored.at(3).at(5).at(0).at(2), 2 * 48 + 3 * 6 + 5);
  const Dataset read = openDataset(folder / "a.hdf5");
  EXPECT_EQ(valuesOf(read), counting(144));
  EXPECT_EQ(read.description.grid, signals.grid);
  EXPECT_EQ(read.description.wavelengthsNanometres, signals.wavelengthsNanometres);
  EXPECT_EQ(read.description.frameSeconds, signals.frameSeconds);
  EXPECT_EQ(read.description.frameZMillimetres, signals.frameZMillimetres);
  EXPECT_EQ(detail::arrayShiftsOf(read.description), detail::arrayShiftsOf(signals));
  EXPECT_EQ(read.description.acquisition->detectorsMillimetres, acquisition.detectorsMillimetres);
  EXPECT_EQ(read.description.acquisition->pulseEnergies, acquisition.pulseEnergies);
  EXPECT_EQ(read.description.acquisition->impulseResponse, acquisition.impulseResponse);
  EXPECT_EQ(read.description.acquisition->speedMetresPerSecond, 1510);
}

}  // namespace
}  // namespace diptych::test
