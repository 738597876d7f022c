#include <cpl_string.h>
#include <pugixml.hpp>

#include <algorithm>

#include "core/data/text.h"
#include "core/io/image_reader.h"
#include "core/io/photoacoustic/signals.h"
#include "core/io/photoacoustic/sweeps.h"
#include "core/io/storage/raw_array.h"
#include "core/io/storage/text_file.h"

namespace diptych {
namespace fs = std::filesystem;
namespace {

constexpr std::int64_t mostMarks = 10000000, mostResponseBytes = 1 << 27;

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

  /// The bytes that newer scans hold as base64. Presets have an element of the same name, which is true or false.
  std::string impulseResponse() const {
    std::string text = document_
                           .find_node([](pugi::xml_node node) {
                             return std::string_view(node.name()) == "ImpulseResponse" &&
                                    trimmed(node.child_value()).size() > sizeof(double);
                           })
                           .child_value();
    text.resize(CPLBase64DecodeInPlace(reinterpret_cast<GByte*>(text.data())));
    return text;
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

double numberOrNan(const char* text) { return toNumber(trimmed(text)).value_or(NAN); }

std::vector<double> responseIn(const std::string& bytes) {
  std::vector<double> response(bytes.size() / sizeof(double));
  bytes.copy(reinterpret_cast<char*>(response.data()), response.size() * sizeof(double));
  if (!response.empty() && response.front() >= 1000) response.front() -= 1000;  // The scanner marks its files so.
  return response;
}

/// An iThera scan: NAME.msot, with the traces in NAME.bin and perhaps an impulse response in NAME.irf.
class MsotReader final : public ImageReader {
 public:
  void readRegion(const Region& region, std::byte* values, std::stop_token /*stop*/) const override {
    const Region plane = region.with(wavelengthAxis, 0, 1).with(frameAxis, 0, 1);
    for (std::int64_t frame = region.begin[frameAxis]; frame < region.end[frameAxis]; ++frame) {
      for (std::int64_t wavelength = region.begin[wavelengthAxis]; wavelength < region.end[wavelengthAxis];
           ++wavelength) {
        const std::int64_t pulse = pulses_[frame * description().wavelengths + wavelength];
        readRaw(*traces_, *layout_, plane.with(frameAxis, pulse, pulse + 1), values);
        values += plane.cells() * description().cellBytes();
      }
    }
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

  /// Sets `pulses_`, and returns their elements.
  std::vector<pugi::xml_node> sortPulses(const ScanXml& xml, const std::vector<double>& wavelengths,
                                         Warnings& warnings) {
    std::vector<pugi::xml_node> listed;
    std::vector<detail::Pulse> pulses;
    for (const pugi::xml_node entry : xml.find("ScanFrames").children("DataModelScanFrame")) {
      const pugi::xml_node pulse = listed.emplace_back(entry.child("Frame"));
      pulses.push_back({numberOrNan(pulse.child_value("WAVELENGTH")),
                        join({pulse.child_value("RUN"), pulse.child_value("REPETITION")}, " ")});
    }
    pulses_ = detail::wholeSweeps(pulses, wavelengths);
    if (pulses_.empty()) throw fileError(path(), "has no whole sweep of its wavelengths in ScanFrames.");
    // A scan that was stopped ends in a partial sweep, which is no news.
    if (pulses.size() - pulses_.size() >= wavelengths.size() || std::ranges::max(pulses_) >= std::ssize(pulses_)) {
      warnings.add({path(), "lacks a wavelength in some sweeps, which are left out: " + std::to_string(pulses_.size()) +
                                " of its " + std::to_string(pulses.size()) + " pulses are read."});
    }
    std::vector<pugi::xml_node> sorted(pulses_.size());
    std::ranges::transform(pulses_, sorted.begin(), [&](std::int64_t pulse) { return listed[pulse]; });
    return sorted;
  }

  Header readHeader() override {
    const ScanXml xml(path());
    Acquisition acquisition{.samplingHertz = 1e6 * xml.number(xml.find("SAMPLING-FREQUENCY")),
                            .detectorsMillimetres = detectorsOf(xml)};
    const double samples = xml.number(xml.find("RECORDED-LENGTH"));
    if (!(samples >= 1 && samples < 1e9)) throw fileError(path(), "has a RECORDED-LENGTH of " + toText(samples) + ".");
    const std::vector<double> wavelengths = xml.numbers(xml.find("WAVELENGTHS"), "WAVELENGTH");
    if (wavelengths.empty()) throw fileError(path(), "has no WAVELENGTH in WAVELENGTHS.");

    Traces traces{.axes = {frameAxis, wavelengthAxis, yAxis, xAxis}};
    const std::vector<pugi::xml_node> pulses = sortPulses(xml, wavelengths, traces.warnings);
    const auto ofEachPulse = [&](const char* name) {
      std::vector<double> values(pulses.size());
      std::ranges::transform(pulses, values.begin(), [&](pugi::xml_node pulse) {
        return numberOrNan(pulse.child(name) ? pulse.child_value(name) : pulse.attribute(name).value());
      });
      return values;
    };
    const std::int64_t frames = std::ssize(pulses) / std::ssize(wavelengths);
    Description& data = traces.description =
        describeTraces({frames, std::ssize(wavelengths), std::ssize(acquisition.detectorsMillimetres),
                        static_cast<std::int64_t>(samples)},
                       traces.axes, ValueType::uint16);
    data.frameZMillimetres = perFrame(ofEachPulse("Z-POS"), data);
    data.frameSeconds = secondsSinceFirst(perFrame(ofEachPulse("timestamp"), data), 1e-7);

    std::vector<fs::path> files{companion(".bin", ".BIN")};
    Description stored = data;
    stored.wavelengths = 1;
    stored.frames = std::ranges::max(pulses_) + 1;
    layout_.emplace(stored, StoredType::of(ValueType::uint16), 0,
                    std::vector(traces.axes.rbegin(), traces.axes.rend()));
    traces_.emplace(files.front()).requireSize(layout_->end);
    if (const fs::path response = companion(".irf", ".IRF"); fs::exists(response)) {
      acquisition.impulseResponse = responseIn(File(files.emplace_back(response)).head(mostResponseBytes));
    } else {
      acquisition.impulseResponse = responseIn(xml.impulseResponse());
    }
    const auto isPositive = [](double energy) { return energy > 0; };
    acquisition.pulseEnergies = ofEachPulse("POWER");
    if (const std::vector<double> factors = ofEachPulse("OverallCorrectionFactor");
        !std::ranges::all_of(acquisition.pulseEnergies, isPositive) && std::ranges::all_of(factors, isPositive))
      acquisition.pulseEnergies = factors;
    attachAcquisition(traces, std::move(acquisition), path());
    attachWavelengths(traces, wavelengths, path());
    return {data, Access::random, {data.grid.size[0], data.grid.size[1], 1, 1, 1}, files, traces.warnings};
  }

  std::vector<std::int64_t> pulses_;  ///< The place in the file of each [frame][wavelength].
  std::optional<File> traces_;
  std::optional<RawLayout> layout_;
};

}  // namespace

ReaderHandle newMsotReader() { return makeImageIO<MsotReader>(); }

}  // namespace diptych
