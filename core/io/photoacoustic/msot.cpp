#include <pugixml.hpp>

#include <algorithm>

#include "core/data/text.h"
#include "core/io/image_reader.h"
#include "core/io/photoacoustic/signals.h"
#include "core/io/storage/raw_array.h"
#include "core/io/storage/text_file.h"

namespace diptych {
namespace fs = std::filesystem;
namespace {

constexpr std::int64_t mostMarks = 10000000;

struct DepthLimit final : pugi::xml_tree_walker {
  bool for_each(pugi::xml_node& /*node*/) override { return depth() <= 64; }
};

/// The XML of a scan. The parser expands no entities of a file's own, and does not recurse.
class ScanXml {
 public:
  explicit ScanXml(fs::path path) : path_(std::move(path)) {
    const std::string text = readTextFile(path_);
    if (std::ranges::count(text, '<') + std::ranges::count(text, '=') > mostMarks) {
      throw fileError(path_, "has more than " + std::to_string(mostMarks) + " tags and attributes.");
    }
    const pugi::xml_parse_result parsed = document_.load_buffer(text.data(), text.size());
    if (!parsed) throw cutShortError(path_, parsed.description());
    if (DepthLimit limit; !document_.traverse(limit)) throw fileError(path_, "has elements nested more than 64 deep.");
  }

  /// The first element of a name, at any depth.
  pugi::xml_node find(const std::string& name) const {
    const pugi::xml_node found = document_.find_node([&](pugi::xml_node node) { return name == node.name(); });
    if (!found) throw fileError(path_, "has no " + name + ".");
    return found;
  }

  double number(pugi::xml_node node) const {
    const std::optional<double> value = toNumber(trimmed(node.child_value()));
    if (!value) throw fileError(path_, std::string("has no number in ") + node.name() + ".");
    return *value;
  }

  std::vector<double> numbers(pugi::xml_node parent, const char* name) const {
    std::vector<double> values;
    for (const pugi::xml_node child : parent.children(name)) values.push_back(number(child));
    return values;
  }

 private:
  fs::path path_;
  pugi::xml_document document_;
};

struct Pulses {
  std::vector<double> energies, zMillimetres, ticks;
};

Pulses pulsesOf(const ScanXml& xml) {
  const auto numberOr = [](const char* text) { return toNumber(trimmed(text)).value_or(NAN); };
  Pulses pulses;
  for (const pugi::xml_node entry : xml.find("ScanFrames").children("DataModelScanFrame")) {
    const pugi::xml_node frame = entry.child("Frame");
    pulses.energies.push_back(numberOr(frame.child_value("POWER")));
    pulses.zMillimetres.push_back(numberOr(frame.child_value("Z-POS")));
    pulses.ticks.push_back(numberOr(frame.attribute("timestamp").value()));
  }
  return pulses;
}

/// An iThera scan: NAME.msot, with the traces in NAME.bin and perhaps an impulse response in NAME.irf.
class MsotReader final : public ImageReader {
 public:
  void readRegion(const Region& region, std::byte* values, std::stop_token /*stop*/) const override {
    readRaw(*traces_, *layout_, region, values);
  }

 private:
  fs::path companion(const std::string& lower, const std::string& upper) const {
    return path().replace_extension(fs::exists(path().replace_extension(upper)) ? upper : lower);
  }

  std::vector<Vec3> detectorsOf(const ScanXml& xml) const {
    std::vector<Vec3> detectors;
    for (const pugi::xml_node projection : xml.find("FRAME-DESC").children("PROJECTION")) {
      const std::vector<double> metres = xml.numbers(projection, "VALUE");
      if (metres.size() != 3) throw fileError(path(), "has a PROJECTION without three VALUEs.");
      detectors.push_back(Vec3{metres[0], metres[1], metres[2]} * 1000);
    }
    if (detectors.empty()) throw fileError(path(), "has no PROJECTION in FRAME-DESC.");
    return detectors;
  }

  static std::vector<double> readResponse(const fs::path& path) {
    const File file(path);
    std::vector<double> response(std::min<std::int64_t>(file.size() / sizeof(double), 1 << 24));
    file.read(0, response.data(), response.size() * sizeof(double));
    if (!response.empty() && response.front() >= 1000) response.front() -= 1000;  // The scanner marks its files so.
    return response;
  }

  Header readHeader() override {
    const ScanXml xml(path());
    Acquisition acquisition{.samplingHertz = 1e6 * xml.number(xml.find("SAMPLING-FREQUENCY")),
                            .detectorsMillimetres = detectorsOf(xml)};
    const double samples = xml.number(xml.find("RECORDED-LENGTH"));
    if (!(samples >= 1 && samples < 1e9)) throw fileError(path(), "has a RECORDED-LENGTH of " + toText(samples) + ".");
    const std::vector<double> wavelengths = xml.numbers(xml.find("WAVELENGTHS"), "WAVELENGTH");
    if (wavelengths.empty()) throw fileError(path(), "has no WAVELENGTH in WAVELENGTHS.");

    // A scan that was stopped ends in a partial sweep of the wavelengths, which is dropped.
    Pulses pulses = pulsesOf(xml);
    const std::int64_t frames = std::ssize(pulses.energies) / std::ssize(wavelengths);
    if (frames == 0) throw fileError(path(), "has no whole sweep of its wavelengths in ScanFrames.");
    for (auto* values : {&pulses.energies, &pulses.zMillimetres, &pulses.ticks})
      values->resize(frames * wavelengths.size());

    Traces traces{.axes = {frameAxis, wavelengthAxis, yAxis, xAxis}};
    Description& data = traces.description =
        describeTraces({frames, std::ssize(wavelengths), std::ssize(acquisition.detectorsMillimetres),
                        static_cast<std::int64_t>(samples)},
                       traces.axes, ValueType::uint16);
    data.frameZMillimetres = perFrame(pulses.zMillimetres, data);
    data.frameSeconds = secondsSinceFirst(perFrame(pulses.ticks, data), 1e-7);

    std::vector<fs::path> files{companion(".bin", ".BIN")};
    layout_.emplace(data, StoredType::of(ValueType::uint16), 0, std::vector(traces.axes.rbegin(), traces.axes.rend()));
    traces_.emplace(files.front()).requireSize(layout_->end);
    if (const fs::path response = companion(".irf", ".IRF"); fs::exists(response)) {
      acquisition.impulseResponse = readResponse(files.emplace_back(response));
    }
    acquisition.pulseEnergies = pulses.energies;
    attachAcquisition(traces, std::move(acquisition), path());
    attachWavelengths(traces, wavelengths, path());
    return {data, Access::random, {data.grid.size[0], data.grid.size[1], 1, 1, 1}, files, traces.warnings};
  }

  std::optional<File> traces_;
  std::optional<RawLayout> layout_;
};

}  // namespace

ReaderHandle newMsotReader() { return makeImageIO<MsotReader>(); }

}  // namespace diptych
