#include <itkNrrdImageIO.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/data/text.h"
#include "core/io/notes.h"
#include "core/io/series.h"
#include "core/io/storage/gzip.h"
#include "core/io/volumes/itk_reader.h"
#include "core/io/volumes/itk_writer.h"
#include "core/io/volumes/nrrd_header.h"
#include "core/io/volumes/slicer_segments.h"

namespace diptych {
namespace {

namespace fs = std::filesystem;
using namespace detail;

/// Slicer keeps segments that overlap in layers, which ITK takes for channels.
int layersOf(const NrrdHeader& nrrd) {
  const std::string sizes = nrrd.field("sizes");
  const double first = toNumber(sizes.substr(0, sizes.find(' '))).value_or(1);
  return nrrd.field("kinds").starts_with("list ") && first >= 1 && first <= 4096 ? static_cast<int>(first) : 1;
}

class NrrdReader final : public ItkReader {
 public:
  NrrdReader() : ItkReader(itk::NrrdImageIO::New()) {}

  void readRegion(const Region& region, std::byte* values, std::stop_token stop) const override {
    if (!layer_) return ItkReader::readRegion(region, values, stop);
    const std::size_t cellBytes = description().cellBytes(), layers = io().GetNumberOfComponents();
    const Bytes all = allocateScratch(region.cells() * cellBytes * layers, options().memoryBytes);
    ItkReader::readRegion(region, all.get(), stop);
    for (std::int64_t cell = 0; cell < region.cells(); ++cell) {
      std::memcpy(values + cell * cellBytes, all.get() + (cell * layers + *layer_) * cellBytes, cellBytes);
    }
  }

  std::vector<SeriesChoice> series() const override {
    const NrrdHeader nrrd(path());
    if (layersOf(nrrd) == 1) return {};
    readItkHeader(path());
    return segments().empty() ? std::vector<SeriesChoice>{} : layerChoices(layersOf(nrrd));
  }

 private:
  std::map<int, std::map<std::int64_t, LabelName>> segments() const {
    return segmentsByLayer([this](const std::string& key) { return item(key); });
  }

  std::vector<SeriesChoice> layerChoices(int layers) const {
    std::vector<SeriesChoice> choices;
    auto named = segments();
    for (int layer = 0; layer < layers; ++layer) {
      std::vector<std::string> names;
      for (const auto& [value, label] : named[layer]) names.push_back(label.name);
      choices.push_back({"Layer " + std::to_string(layer + 1) + (names.empty() ? "" : " (" + join(names, ", ") + ")"),
                         std::to_string(layer + 1)});
    }
    return choices;
  }

  void chooseLayer(const NrrdHeader& nrrd, Header& header) {
    Description& data = header.description;
    const int layers = layersOf(nrrd);
    if (layers > 1 && layers == data.channels && (options().kind == Kind::labels || !options().series.empty())) {
      if (io().GetComponentSize() != std::size_t{1} * bytesOf(data.encoding.type)) {
        throw fileError(path(), "has layers of 64-bit integers.", {"Save it with a narrower type."});
      }
      layer_ = chooseSeries(layerChoices(layers), options().series, path());
      data.channels = 1;
      data.hasAlpha = false;
    } else if (layers > 1 && !segments().empty()) {
      header.warnings.add({path(),
                           "has " + std::to_string(layers) + " layers of segments, which open as channels.",
                           {"For labels, pick one with --series N."}});
    }
    nameLabels(segments()[static_cast<int>(layer_.value_or(0))], data);
  }

  Description readGrid(const NrrdHeader& nrrd) {
    if (nrrd.isPlaneInSpace()) return readItkHeader(inMemory(nrrd.withPlaneAsSlice()));
    const std::int64_t frames = nrrd.framesOutsideSpace();
    if (frames == 0) return readItkHeader(path());
    Description data = readItkHeader(inMemory(nrrd.withFramesAsSlices()));
    data.frames = frames;
    data.grid.size[2] /= frames;
    const auto last = [&](const char* name) { return toNumber(split(nrrd.field(name), " ").back()).value_or(0); };
    data.frameSeconds = evenSeconds(frames, std::isfinite(last("axismins")) ? last("axismins") : 0, last("spacings"));
    return data;
  }

  void readMeaning(const NrrdHeader& nrrd, Header& header) const {
    Description& data = header.description;
    if (const std::string unit = nrrd.lengthUnit(); !unit.empty()) measureIn(unit, header, path());
    for (const std::string& unit : split(nrrd.field("units") + nrrd.field("spaceunits"), "\"")) {
      const std::optional<double> seconds = secondsPerUnit(unit);
      if (!seconds) continue;
      if (data.frameSeconds.empty()) data.frameSeconds = evenSeconds(data.frames, 0, 1);
      for (double& time : data.frameSeconds) time *= *seconds;
      break;
    }
    data.unit = join(split(nrrd.field("sampleunits"), "\""), "");
    const std::string frame = join(split(join(split(nrrd.field("measurementframe"), ".0"), ""), " "), "");
    const std::string space = lowercase(nrrd.field("space"));
    const bool otherAxes = (!frame.empty() && frame != "(1,0,0)(0,1,0)(0,0,1)") ||
                           space.find("anterior") != std::string::npos || space.find("as") == 1;
    const std::string kinds = nrrd.field("kinds");
    if (otherAxes && data.channels > 1 &&
        (kinds.find("vector") != std::string::npos || kinds.find("matrix") != std::string::npos)) {
      header.warnings.add({path(), "gives its components on other axes than LPS; they are read as they are stored."});
    }
  }

  Header readHeader() override {
    const NrrdHeader nrrd(path());
    const std::string encoding = lowercase(nrrd.field("encoding"));
    if (encoding.starts_with("bz")) {
      throw fileError(path(), "is compressed with bzip2, which ITK does not read.",
                      {"Save it with gzip: unu save -f nrrd -e gzip."});
    }
    Header header{.description = readGrid(nrrd), .otherFiles = nrrd.dataFiles()};
    Description& data = header.description;
    readMeaning(nrrd, header);
    // ITK takes 1 for a spacing that is not a number, which only an axis outside space may have.
    if (nrrd.axesWithoutSpacing() > (data.channels > 1) + (data.wavelengths > 1) + (data.frames > 1)) {
      throw badPlaceError(path());
    }
    double stored = header.otherFiles.empty() ? File(path()).size() - nrrd.bytes() : 0;
    for (const fs::path& file : header.otherFiles) stored += File(file).size();
    if (denseLayout(data, 0, false).end > stored * (encoding == "raw" ? 1 : bestDeflateRatio)) {
      throw cutShortError(header.otherFiles.size() == 1 ? header.otherFiles.front() : path(),
                          "it has fewer values than the header says");
    }
    applyNotes(notes(), data);
    chooseLayer(nrrd, header);
    return header;
  }

  /// A name under which ITK can open a text for as long as this reader lives.
  fs::path inMemory(const std::string& text) {
    const auto nameOf = [](int descriptor) { return "/proc/self/fd/" + std::to_string(descriptor); };
    const int descriptor = memfd_create("header", MFD_CLOEXEC);
    const std::shared_ptr<void> closer(nullptr, [descriptor](void*) { close(descriptor); });
    rewritten_.emplace(nameOf(descriptor), File::Mode::update).append(text);
    return nameOf(rewritten_->descriptor());
  }

  std::optional<File> rewritten_;
  std::optional<std::size_t> layer_;
};

class NrrdWriter final : public WholeImageWriter {
  WritePlan plan() override {
    requireReferable(path());
    return planPlainNumbers(description());
  }

  void encode(std::byte* values, std::stop_token /*stop*/) override {
    Description data = description();
    ItkItems items = segmentItems(std::exchange(data.labelNames, {}));
    items.merge(notesAsItems(data));
    writeWithItk(*itk::NrrdImageIO::New(), path(), data, values, items);
    requireReadable(*newNrrdReader(), path());
  }
};

}  // namespace

ReaderHandle newNrrdReader() { return makeImageIO<NrrdReader>(); }
WriterHandle newNrrdWriter() { return makeImageIO<NrrdWriter>(); }

}  // namespace diptych
