#include <cpl_string.h>
#include <hdf5.h>
#include <highfive/H5File.hpp>
#include <sys/inotify.h>
#include <unistd.h>

#include "core/data/acquisition.h"
#include "core/data/text.h"
#include "core/io/photoacoustic/array_shifts.h"
#include "tests/io/support/volumes.h"

namespace diptych::test {
namespace {

using Shape = std::vector<std::size_t>;

class Signals : public testing::Test {
 protected:
  void put(const std::string& name, const Values& values, const Shape& shape = {}) const {
    HighFive::File file(path, HighFive::File::OpenOrCreate);
    if (file.exist(name)) file.unlink(name);
    file.createDataSet<double>(name, HighFive::DataSpace(shape.empty() ? Shape{values.size()} : shape))
        .write_raw(values.data());
  }
  void putNone(const std::string& name) const {
    HighFive::File file(path, HighFive::File::OpenOrCreate);
    if (file.exist(name)) file.unlink(name);
    file.createDataSet(name, std::string("None"));
  }
  void remove(const std::string& name) const { HighFive::File(path, HighFive::File::ReadWrite).unlink(name); }

  /// Detector i is at x = i mm.
  void startIpasc(int detectors, const Shape& shape) const {
    std::filesystem::remove(path);
    for (int i = 0; i < detectors; ++i) {
      put("/meta_data_device/detectors/detection_element_" + std::to_string(i) + "/detector_position",
          {i / 1000.0, 0, 0});
    }
    put("/meta_data/ad_sampling_rate", {4e7}, {1, 1});
    put("/binary_time_series_data", counting(std::reduce(shape.begin(), shape.end(), 1, std::multiplies())), shape);
  }

  /// A scan at 700 and 850 nm with one detector and two samples, whose pulses hold these elements and count from 0.
  Dataset msotOf(const std::vector<std::string>& pulses, const std::string& more = "") const {
    std::string xml =
        "<P><SAMPLING-FREQUENCY>40</SAMPLING-FREQUENCY><RECORDED-LENGTH>2</RECORDED-LENGTH><FRAME-DESC><PROJECTION>"
        "<VALUE>0.04</VALUE><VALUE>0</VALUE><VALUE>0</VALUE></PROJECTION></FRAME-DESC><WAVELENGTHS>"
        "<WAVELENGTH>700</WAVELENGTH><WAVELENGTH>850</WAVELENGTH></WAVELENGTHS>" +
        more + "<ScanFrames>";
    std::vector<std::uint16_t> samples;
    for (const std::string& pulse : pulses) {
      xml += "<DataModelScanFrame><Frame>" + pulse + "</Frame></DataModelScanFrame>";
      samples.insert(samples.end(), 2, samples.size() / 2);
    }
    writeFile(folder / "s.msot", xml + "</ScanFrames></P>");
    writeFile(folder / "s.bin", bytesOfAll(samples));
    return openDataset(folder / "s.msot");
  }

  Description description() const { return openDataset(path).description; }
  Acquisition acquisition() const { return *description().acquisition; }

  TemporaryFolder folder;
  std::filesystem::path path = folder / "scan.hdf5";
};

TEST_F(Signals, IpascAxesAreFoundByTheDetectorCount) {
  // Samples 5 and 6 of detector 1, in the last frame and at the last wavelength.
  const std::vector<std::tuple<Shape, Index, Values>> cases{
      {{3, 7, 2, 4}, {7, 3, 1, 2, 4}, {103, 111}}, {{4, 2, 7, 3}, {7, 3, 1, 2, 4}, {163, 166}},
      {{3, 7, 2}, {7, 3, 1, 2, 1}, {25, 27}},      {{2, 7, 3}, {7, 3, 1, 2, 1}, {37, 40}},
      {{3, 7}, {7, 3, 1, 1, 1}, {12, 13}},         {{7, 3}, {7, 3, 1, 1, 1}, {16, 19}},
      {{7, 3, 2, 4}, {7, 3, 1, 2, 4}, {135, 159}}, {{3, 7, 1, 3}, {7, 3, 1, 1, 3}, {38, 41}},
  };
  for (const auto& [shape, size, expected] : cases) {
    startIpasc(3, shape);
    const Dataset dataset = openDataset(path);
    ASSERT_EQ(dataset.description.whole().end, size) << testing::PrintToString(shape);
    EXPECT_EQ(valuesOf(dataset, {{5, 1, 0, size[3] - 1, size[4] - 1}, {7, 2, 1, size[3], size[4]}}), expected)
        << testing::PrintToString(shape);
  }
  startIpasc(3, {5, 7});
  EXPECT_THAT(errorReading(path), HasSubstr("5 x 7, and no axis fits its 3 detectors"));
}

TEST_F(Signals, IpascsOwnOrderIsTakenWhereverItFits) {
  startIpasc(1, {1, 64, 1, 100});
  EXPECT_EQ(description().whole().end, (Index{64, 1, 1, 1, 100}));
  startIpasc(3, {3, 3, 1, 1});
  EXPECT_EQ(valuesOf(path), counting(9));

  startIpasc(3, {3, 2, 7, 3});
  EXPECT_THAT(openDataset(path).warnings, ElementsAre(HasSubstr("either way round")));
  put("/meta_data/acquisition_wavelengths", {7e-7, 8e-7});
  EXPECT_EQ(description().whole().end, (Index{7, 3, 1, 2, 3})) << "two wavelengths fit MATLAB's order only";
}

TEST_F(Signals, ASquareTableOfEnergiesIsAmbiguous) {
  startIpasc(3, {3, 7, 2, 2});
  put("/meta_data/pulse_energy", {1, 2, 3, 4}, {2, 2});
  EXPECT_THAT(openDataset(path).warnings, ElementsAre(HasSubstr("ambiguous")));
  put("/meta_data/pulse_energy", {1, 2, 2, 4}, {2, 2});
  EXPECT_THAT(openDataset(path).warnings, IsEmpty());
}

TEST_F(Signals, PosesShiftTheArrayAndWhatIsNotAppliedIsSaid) {
  startIpasc(3, {3, 7, 1, 2});
  put("/meta_data/measurement_spatial_poses", {0, 0, 0, 0, 0, 0, 0.001, 0, -0.002, 0, 0, 0}, {2, 6});
  EXPECT_THAT(detail::arrayShiftsOf(description()), ElementsAre(Vec3{}, Vec3{1, 0, -2}));
  EXPECT_THAT(openDataset(path).warnings, IsEmpty());
  put("/meta_data/measurement_spatial_poses", {0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0.5}, {2, 6});
  put("/meta_data/element_dependent_gain", {1, 2, 1});
  EXPECT_THAT(openDataset(path).warnings, ElementsAre(HasSubstr("turns its array"), HasSubstr("uneven gains")));
}

TEST_F(Signals, ANetCdfFileIsNamedAsSuch) {
  put("/elevation", {1, 2});
  std::filesystem::rename(path, folder / "a.nc");
  EXPECT_THAT(errorReading(folder / "a.nc"), testing::AllOf(HasSubstr("netCDF"), HasSubstr("gdal_translate")));
}

TEST_F(Signals, IpascIdsAreSortedByNumberAndOptionalFieldsMayBeAbsent) {
  startIpasc(12, {12, 5});
  put("/meta_data/sizes", {4, 200});
  const Acquisition found = acquisition();
  for (int i = 0; i < 12; ++i) EXPECT_NEAR(found.detectorsMillimetres[i].x, i, 1e-12);
  EXPECT_EQ(description().kind, Kind::signals);
  EXPECT_EQ(description().grid.spacing().x, 0.025);
  EXPECT_FALSE(found.speedMetresPerSecond || found.fieldOfView);
  EXPECT_THAT(openDataset(path).warnings, IsEmpty());
}

TEST_F(Signals, IpascFieldsAreReadInAllTheirForms) {
  startIpasc(3, {3, 7, 2, 4});
  putNone("/meta_data/speed_of_sound");
  put("/meta_data/acquisition_optical_wavelengths", {750, 850});
  put("/meta_data/pulse_energy", {0});
  put("/meta_data_device/general/field_of_view", {-0.01, 0.01, 0, 0, 0.03, 0.005});
  EXPECT_FALSE(acquisition().speedMetresPerSecond);
  EXPECT_THAT(description().wavelengthsNanometres, ElementsAre(750, 850));
  EXPECT_THAT(acquisition().pulseEnergies, IsEmpty());
  EXPECT_EQ(acquisition().fieldOfView->lowMillimetres, (Vec3{-10, 0, 5}));
  EXPECT_THAT(openDataset(path).warnings, IsEmpty());

  put("/meta_data/acquisition_wavelengths", {7e-7, 8e-7});
  put("/meta_data/speed_of_sound", {1400, 1500, 1500, 1520}, {2, 2});
  put("/meta_data/pulse_energy", {1, 2, 3, 4, 5, 6, 7, 8}, {2, 4});
  EXPECT_THAT(description().wavelengthsNanometres, ElementsAre(700, 800));
  EXPECT_EQ(acquisition().speedMetresPerSecond, 1480);
  EXPECT_THAT(acquisition().pulseEnergies, ElementsAre(1, 5, 2, 6, 3, 7, 4, 8));
  put("/meta_data/pulse_energy", {1, 2, 3, 4});
  EXPECT_THAT(acquisition().pulseEnergies, ElementsAre(1, 1, 2, 2, 3, 3, 4, 4));
}

TEST_F(Signals, AMissingFieldIsNamed) {
  for (const std::string name :
       {"/meta_data/ad_sampling_rate", "/meta_data_device/detectors", "/binary_time_series_data",
        "/meta_data_device/detectors/detection_element_1/detector_position"}) {
    startIpasc(3, {3, 7});
    remove(name);
    EXPECT_THAT(errorReading(path), HasSubstr(name));
  }
  startIpasc(3, {3, 7});
  putNone("/meta_data/ad_sampling_rate");
  EXPECT_THAT(errorReading(path), HasSubstr("ad_sampling_rate"));
  const std::string bytes = readFile(path);
  writeFile(path, bytes.substr(0, bytes.size() - 9));
  EXPECT_THAT(errorReading(path), HasSubstr("cut short"));
}

TEST_F(Signals, TracesThatAreNotInTheFileAreNotTakenForZeros) {
  const auto errorFor = [&](const HighFive::DataSetCreateProps& storage, bool firstRowWritten) {
    startIpasc(3, {3, 7});
    remove("/binary_time_series_data");
    {
      HighFive::File file(path, HighFive::File::ReadWrite);
      auto traces = file.createDataSet<double>("/binary_time_series_data", HighFive::DataSpace({3, 7}), storage);
      if (firstRowWritten) traces.select({0, 0}, {1, 7}).write_raw(counting(7).data());
    }
    return errorReading(path);
  };
  HighFive::DataSetCreateProps chunked, external;
  chunked.add(HighFive::Chunking({1, 7}));
  external.add(HighFive::AllocationTime(H5D_ALLOC_TIME_LATE));
  H5Pset_external(external.getId(), (folder / "traces.bin").c_str(), 0, H5F_UNLIMITED);
  EXPECT_THAT(errorFor({}, false), HasSubstr("never written"));
  EXPECT_THAT(errorFor(chunked, true), HasSubstr("never written"));
  EXPECT_THAT(errorFor(external, true), HasSubstr("in other files"));
}

TEST_F(Signals, NoPlugInIsLookedFor) {
  constexpr H5Z_filter_t lzf = 32000;
  const TemporaryFolder plugIns;
  startIpasc(3, {3, 7});
  remove("/binary_time_series_data");
  {
    HighFive::File file(path, HighFive::File::ReadWrite);
    HighFive::DataSetCreateProps filtered;
    filtered.add(HighFive::Chunking({3, 7}));
    H5Pset_filter(filtered.getId(), lzf, H5Z_FLAG_OPTIONAL, 0, nullptr);
    const auto traces = file.createDataSet<double>("/binary_time_series_data", HighFive::DataSpace({3, 7}), filtered);
    ASSERT_GE(H5Dwrite_chunk(traces.getId(), H5P_DEFAULT, 0, std::array<hsize_t, 2>{}.data(), 4, "data"), 0);
  }
  H5PLprepend(plugIns.path().c_str());
  H5PLset_loading_state(H5PL_ALL_PLUGIN);
  const int watcher = inotify_init1(IN_NONBLOCK);
  if (inotify_add_watch(watcher, plugIns.path().c_str(), IN_OPEN) < 0) GTEST_SKIP() << "folders cannot be watched";
  const auto wasSearched = [&] { return read(watcher, std::array<char, 4096>{}.data(), 4096) > 0; };
  H5Zfilter_avail(lzf);
  EXPECT_TRUE(wasSearched()) << "left to itself, HDF5 looks there";
  EXPECT_THAT(errorReading(path), testing::AllOf(HasSubstr("with LZF"), testing::Not(HasSubstr("damaged"))));
  EXPECT_FALSE(wasSearched());
  H5PLremove(0);
  close(watcher);
}

TEST_F(Signals, PatatoFallsBackOnThePower) {
  put("/raw_data", counting(36), {2, 2, 3, 3});
  put("/GEOMETRY", {0, 0, 0, 0.001, 0, 0, 0.002, 0, -0.004}, {3, 3});
  EXPECT_THAT(errorReading(path), HasSubstr("attribute fs"));
  HighFive::File(path, HighFive::File::ReadWrite).getDataSet("/raw_data").createAttribute("fs", 4e7);
  put("/OverallCorrectionFactor", {1, NAN, 3, 4}, {2, 2});
  put("/POWER", {5, 6, 7, 8}, {2, 2});
  put("/Z-POS", {10, 10, 11, 11}, {2, 2});
  EXPECT_THAT(acquisition().pulseEnergies, ElementsAre(5, 6, 7, 8));
  EXPECT_EQ(acquisition().detectorsMillimetres.back(), (Vec3{2, 0, -4}));
  EXPECT_THAT(description().frameZMillimetres, ElementsAre(10, 11));
  EXPECT_EQ(valuesOf(path), counting(36));
}

TEST_F(Signals, AnMsotScanDropsAPartialSweepAndNamesWhatIsWrong) {
  std::string xml =
      "<P><POWER>0</POWER><SAMPLING-FREQUENCY>40</SAMPLING-FREQUENCY><RECORDED-LENGTH>3</RECORDED-LENGTH><FRAME-DESC>"
      "<PROJECTION><VALUE>0.04</VALUE><VALUE>-0.002</VALUE><VALUE>0</VALUE></PROJECTION></FRAME-DESC>"
      "<WAVELENGTHS><WAVELENGTH>700</WAVELENGTH><WAVELENGTH>800</WAVELENGTH></WAVELENGTHS><ScanFrames>";
  for (const std::string pulse : {"1", "2", "3", "4", "5"}) {
    xml += join({R"(<DataModelScanFrame><Frame timestamp=")", R"(0000000"><POWER>)", "</POWER><Z-POS>",
                 "</Z-POS></Frame></DataModelScanFrame>"},
                pulse);
  }
  xml += "</ScanFrames></P>";
  writeFile(folder / "s.msot", xml);
  writeFile(folder / "s.bin", bytesOfAll<std::uint16_t>({0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}));
  writeFile(folder / "s.irf", bytesOfAll<double>({1000.5, 2, 3}));

  const Dataset scan = openDataset(folder.path());
  EXPECT_EQ(valuesOf(scan), counting(12));
  EXPECT_THAT(scan.description.acquisition->pulseEnergies, ElementsAre(1, 2, 3, 4));
  EXPECT_THAT(scan.description.acquisition->impulseResponse, ElementsAre(0.5, 2, 3));
  EXPECT_THAT(scan.description.frameZMillimetres, ElementsAre(1, 3));
  EXPECT_THAT(scan.description.frameSeconds, ElementsAre(0, testing::DoubleEq(2)));

  writeFile(folder / "s.bin", std::string(23, '\0'));
  EXPECT_THAT(errorReading(folder / "s.msot"), HasSubstr("s.bin' is cut short"));
  writeFile(folder / "s.msot", join(split(xml, "RECORDED-LENGTH"), "OTHER"));
  EXPECT_THAT(errorReading(folder / "s.msot"), HasSubstr("no RECORDED-LENGTH"));
  writeFile(folder / "s.msot", "<!DOCTYPE P [<!ENTITY n \"3\">]>" + join(split(xml, ">3</REC"), ">&n;</REC"));
  EXPECT_THAT(errorReading(folder / "s.msot"), HasSubstr("no number in RECORDED-LENGTH"))
      << "entities are not expanded";
}

TEST_F(Signals, ANewerMsotScanHasItsResponseAndFactorsInItsXml) {
  const std::string response = bytesOfAll<double>({0.25, -3});
  char* base64 = CPLBase64Encode(16, reinterpret_cast<const GByte*>(response.data()));
  const Dataset scan = msotOf(
      {"<OverallCorrectionFactor>1</OverallCorrectionFactor>", "<OverallCorrectionFactor>2</OverallCorrectionFactor>"},
      join({"<ImpulseResponse>true</ImpulseResponse><ImpulseResponse>", "</ImpulseResponse>"}, base64));
  CPLFree(base64);
  EXPECT_THAT(scan.description.acquisition->impulseResponse, ElementsAre(0.25, -3));
  EXPECT_THAT(scan.description.acquisition->pulseEnergies, ElementsAre(1, 2));
  EXPECT_THAT(scan.warnings, IsEmpty());
}

TEST_F(Signals, EachMsotPulseGoesByTheWavelengthThatItNames) {
  std::vector<std::string> pulses;
  for (const auto& [nanometres, repetition] : {std::pair{700, 1}, {850, 1}, {850, 2}, {700, 3}, {850, 3}, {700, 4}}) {
    pulses.emplace_back(CPLSPrintf("<WAVELENGTH>%d</WAVELENGTH><REPETITION>%d</REPETITION><POWER>%zu</POWER>",
                                   nanometres, repetition, 10 + pulses.size()));
  }
  const Dataset scan = msotOf(pulses);
  EXPECT_THAT(valuesOf(scan), ElementsAre(0, 0, 1, 1, 3, 3, 4, 4));
  EXPECT_THAT(scan.description.acquisition->pulseEnergies, ElementsAre(10, 11, 13, 14));
  EXPECT_THAT(scan.warnings, ElementsAre(HasSubstr("4 of its 6 pulses")));
}

TEST_F(Signals, DetectorTablesAreReadAsSpreadsheetsSaveThem) {
  writeFile(folder / "a.npy", npyBytes("|u1", "(4, 2)", "\1\5\2\6\3\7\4\10"));
  const OpenOptions options{.detectors = folder / "d.csv", .samplingHertz = 2e7};
  for (const std::string table : {
           "1.5,-2,0\n3,4.25,5\n",
           "1.5, -2, 0\r\n3, 4.25, 5",
           "Ring of 4 cm\n# x [um]  y (cm)  z (meters)\n1500 -0.2 0\n3000 0.425 0.005\n",
           "id,x,y,z\n,cm,mm,m\n1,0.15,-2,0\n2,0.3,4.25,0.005\n",
           "\"x\" \"y\" \"z\"\n\"1\" 1.5 -2 0\n\"2\" 3 4.25 5\n",
           "# x y z in mm\n1.5,-2,0\n3,4.25,5\n",
           "\xEF\xBB\xBFRing of 2\r\n\r\nX;Y;Z\r\n1,5;-2;0\r\n;;\r\n3;4,25;5\r\n",
           "# x y z\n 1.5  -2 0\n3 4.25\t5\n",
           "1,5 -2,0 0,0\r3,0 4,25 5,0\r",
           "name\tNo.\tz (cm)\tx [m]\ty_mm\nleft\t1\t0\t1.5E-3\t-2\nright\t2\t0.5\t0.003\t4.25\n",
           "\"x\",\"y\",\"z\",\n\"1,5\",\"-2\",\"0\",\n\"3\",\"4,25\",\"5\",\n",
       }) {
    writeFile(folder / "d.csv", table);
    const Dataset dataset = openDataset(folder / "a.npy", options);
    EXPECT_THAT(dataset.description.acquisition->detectorsMillimetres, ElementsAre(Vec3{1.5, -2, 0}, Vec3{3, 4.25, 5}))
        << table;
    EXPECT_THAT(valuesOf(dataset), ElementsAre(1, 2, 3, 4, 5, 6, 7, 8));
  }
  writeFile(folder / "d.csv", "1,2,3\n1,2,3\n4,five,6\n");
  EXPECT_THAT(errorReading(folder / "a.npy", options), HasSubstr("line 3"));
  for (const auto& [table, cause] : {std::pair{"x (in),y (in)\n1,2\n3,4\n", "no known unit"},
                                     {"x y z in m\n1,2,3\n4,5,6\n", "does not fit its columns"},
                                     {"x y\n1 2 3\n2 5 6\n", "does not fit its columns"},
                                     {"x\ty\n1,200\t7\n950\t8\n", "decimals or thousands"}}) {
    writeFile(folder / "d.csv", table);
    EXPECT_THAT(errorReading(folder / "a.npy", options), HasSubstr(cause)) << table;
  }
  writeFile(folder / "d.csv", "1,2,3,4\n1,2,3,4\n");
  EXPECT_THAT(errorReading(folder / "a.npy", options), HasSubstr("x, y and z"));
  EXPECT_THAT(errorReading(folder / "a.npy", {.detectors = folder / "d.csv"}), HasSubstr("--sampling-rate"));
  writeFile(folder / "d.csv", "# a;1;2\n");
  EXPECT_THAT(errorReading(folder / "a.npy", options), HasSubstr("no rows"));
}

TEST_F(Signals, ImagesKeepTheirPlaceWavelengthsAndRecipe) {
  const Affine place = Affine::translation({-1, 2, 3}) * Affine::scaling({0.1, 1, 0.2});
  Description image{.kind = Kind::volume,
                    .grid = {{4, 1, 3}, place, Space::scanner},
                    .frames = 2,
                    .wavelengths = 2,
                    .wavelengthsNanometres = {700, 800},
                    .metadata = {{"recipe", "{}"}}};
  EXPECT_EQ(save(path, image, counting(48)), "");
  EXPECT_THAT(save(folder / "lossy.nrrd", image, counting(48)), HasSubstr("does not record the wavelengths"));
  {
    const HighFive::File file(path);
    Values values(48);
    file.getDataSet("/image").read_raw(values.data());
    EXPECT_EQ(values, counting(48));
    EXPECT_THAT(file.getDataSet("/image").getDimensions(), ElementsAre(2, 2, 3, 1, 4));
    EXPECT_THAT(file.getDataSet("/wavelengths_nanometres").read<Values>(), ElementsAre(700, 800));
    EXPECT_EQ(file.getDataSet("/recipe").read<std::string>(), "{}");
  }
  EXPECT_EQ(description().grid, image.grid);
  EXPECT_EQ(valuesOf(path), counting(48));

  image.frames = 1;
  for (const char* name : {"a.nii.gz", "a.nrrd"}) {
    save(folder / name, image, counting(24));
    EXPECT_THAT(readVolume(folder / name).size, ElementsAre(4, 1, 3, 2));
    EXPECT_LT(largestDifference(readVolume(folder / name).indexToWorld, place), 1e-6);
  }
  image.wavelengths = 1;
  for (const char* name : {"a.png", "a.tif"}) {
    save(folder / name, image, counting(12));
    EXPECT_EQ(openDataset(folder / name).description.whole().end, (Index{4, 3, 1, 1, 1}))
        << "depth runs down in " << name;
  }
}

TEST(RealSignals, TheVendorsFolderAndPatatosFileAgree) {
  SKIP_WITHOUT_REAL_FILES();
  const Dataset vendor = openDataset(realFile("photoacoustic/Scan_9"));
  const Dataset patato = openDataset(realFile("photoacoustic/patato_Scan_9.hdf5"));
  EXPECT_EQ(vendor.description.whole().end, (Index{2030, 256, 1, 1, 1}));
  EXPECT_EQ(largestDifference(valuesOf(vendor), valuesOf(patato)), 0);
  const Acquisition& first = *vendor.description.acquisition;
  const Acquisition& second = *patato.description.acquisition;
  EXPECT_EQ(first.detectorsMillimetres, second.detectorsMillimetres);
  EXPECT_LT(largestDifference(first.impulseResponse, second.impulseResponse), 1e-12);
  EXPECT_EQ(first.pulseEnergies, second.pulseEnergies);
  EXPECT_EQ(first.samplingHertz, 4e7);
  EXPECT_EQ(second.speedMetresPerSecond, 1476);
  EXPECT_FALSE(first.speedMetresPerSecond);
}

TEST(RealSignals, IpascFilesOpen) {
  SKIP_WITHOUT_REAL_FILES();
  const Description ring = openDataset(realFile("photoacoustic/pacfish_ring128_2wl_2fr.hdf5")).description;
  EXPECT_EQ(ring.whole().end, (Index{1200, 128, 1, 2, 2}));
  EXPECT_THAT(ring.wavelengthsNanometres, ElementsAre(750, 850));
  EXPECT_NEAR(length(ring.acquisition->detectorsMillimetres[77]), 30, 1e-6);
  EXPECT_EQ(valuesOf(realFile("photoacoustic/ipasc_compatible_V1.hdf5")).size(), 800);
}

}  // namespace
}  // namespace diptych::test
