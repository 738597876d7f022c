#include "app/arguments/settings.h"
#include "app/commands/commands.h"
#include "app/commands/console.h"
#include "app/commands/json.h"
#include "app/errors.h"
#include "core/data/acquisition.h"
#include "core/data/text.h"
#include "core/engine/engine.h"
#include "core/io/notes.h"
#include "core/run/statistics.h"

namespace diptych {
namespace {

/// Beyond this many values the answer would not be immediate.
constexpr std::int64_t mostValuesMeasured = 1 << 24;

/// Facts for both forms of the answer.
class Report {
 public:
  void add(const std::string& key, const Json& value, const std::string& text) {
    json_[key] = value;
    if (!text.empty()) rows_.push_back({key, text});
  }
  void add(const std::string& key, const std::string& text) { add(key, text, text); }
  void print(bool asJson) const {
    if (asJson) return printJson(json_);
    std::cout << columns(rows_);
  }

 private:
  Json json_;
  std::vector<std::vector<std::string>> rows_;
};

std::string listText(const std::vector<double>& numbers, const std::string& separator, int digits = 10) {
  std::vector<std::string> words(numbers.size());
  std::ranges::transform(numbers, words.begin(), [&](double number) { return toText(number + 0.0, digits); });
  return join(words, separator);
}

std::string worldUnit(const Grid& grid) {
  if (grid.space == Space::sinogram) return "µs x detector";
  if (grid.space != Space::ground) return grid.lengthUnit();
  if (grid.crs.unit == 1) return grid.crs.geographic ? "degrees" : "m";
  return "units of " + toText(grid.crs.unit, 7) + (grid.crs.geographic ? " degrees" : " m");
}

/// Cells of a microscope are told in microns.
std::string spacingText(std::vector<double> spacing, const Grid& grid) {
  constexpr double finestInMillimetres = 0.01;
  if (grid.space != Space::patient || spacing.front() >= finestInMillimetres)
    return listText(spacing, " x ", 7) + " " + worldUnit(grid);
  for (double& step : spacing) step *= 1000;
  return listText(spacing, " x ", 7) + " µm";
}

void addGrid(Report& report, const Description& description) {
  const Grid& grid = description.grid;
  const int dimensions = grid.space == Space::scanner ? 3 : description.dimensions();
  const auto components = [&](Vec3 v) {
    std::vector<double> numbers{v.x, v.y, v.z};
    numbers.resize(dimensions);
    return numbers;
  };
  const std::vector<std::int64_t> size(grid.size.begin(), grid.size.begin() + dimensions);
  report.add("size", size, listText({size.begin(), size.end()}, " x "));
  const std::vector<double> spacing = components(grid.spacing());
  report.add("spacing", spacing, spacingText(spacing, grid));
  const std::vector<double> origin = components(grid.indexToWorld.origin);
  report.add("origin", origin,
             listText(origin, ", ") + (grid.space == Space::patient ? " mm" : "") + " (centre of the first cell)");

  std::vector<std::vector<double>> axes;
  std::vector<std::string> texts;
  for (int axis = 0; axis < dimensions; ++axis) {
    axes.push_back(components(grid.indexToWorld.axes[axis] * (1 / spacing[axis])));
    texts.push_back("(" + listText(axes.back(), ", ", 4) + ")");
  }
  report.add("axes", axes, join(texts, " ") + (grid.space == Space::patient ? " in LPS" : ""));
  if (grid.space != Space::ground) return;
  const bool known = !grid.crs.wkt.empty();
  report.add("crs",
             known ? Json{{"name", grid.crs.name}, {"geographic", grid.crs.geographic}, {"wkt", grid.crs.wkt}} : Json(),
             known ? grid.crs.name : "none");
}

std::string timesText(const std::vector<double>& seconds) {
  if (seconds.size() < 2) return "";
  if (const std::optional<double> step = detail::evenStep(seconds)) return " (every " + toText(*step, 6) + " s)";
  return " (from " + toText(seconds.front(), 6) + " to " + toText(seconds.back(), 6) + " s, unevenly)";
}

void addLabels(Report& report, const Description& description) {
  if (description.kind != Kind::labels || description.labelNames.empty()) return;
  constexpr std::size_t mostListed = 8;
  Json all;
  std::vector<std::string> first;
  for (const auto& [value, label] : description.labelNames) {
    all[std::to_string(value)] = label.name;
    if (first.size() < mostListed) first.push_back(std::to_string(value) + " " + printable(label.name));
  }
  report.add(
      "labels", all,
      join(first, ", ") +
          (all.size() > mostListed ? ", and " + std::to_string(all.size() - mostListed) + " more in --json" : ""));
}

void addLayers(Report& report, const Description& description) {
  const auto addCount = [&](const std::string& key, std::int64_t count, const std::string& note) {
    report.add(key, count, count > 1 || !note.empty() ? std::to_string(count) + note : "");
  };
  addCount("channels", description.channels,
           !description.channelNames.empty() ? " (" + printable(join(description.channelNames, ", ")) + ")"
           : description.hasAlpha            ? " (the last is alpha)"
                                             : "");
  if (!description.channelNames.empty()) report.add("channelNames", description.channelNames, "");
  report.add("alpha", description.hasAlpha, "");
  const std::vector<double>& seconds = description.frameSeconds;
  addCount("frames", description.frames, timesText(seconds));
  if (!seconds.empty()) report.add("seconds", seconds, "");
  const std::vector<double>& nanometres = description.wavelengthsNanometres;
  addCount("wavelengths", description.wavelengths,
           nanometres.empty() ? "" : " (" + listText(nanometres, ", ", 6) + " nm)");
  if (!nanometres.empty()) report.add("nanometres", nanometres, "");

  if (const auto& acquisition = description.acquisition) {
    const std::size_t detectors = acquisition->detectorsMillimetres.size();
    const Vec3 first = acquisition->detectorsMillimetres.front();
    report.add("detectors", detectors,
               std::to_string(detectors) + ", the first at " + listText({first.x, first.y, first.z}, ", ", 5) + " mm");
    report.add("sampling", acquisition->samplingHertz, toText(acquisition->samplingHertz / 1e6, 6) + " MHz");
    const std::optional<double> speed = acquisition->speedMetresPerSecond;
    report.add("speed", speed ? Json(*speed) : Json(), speed ? toText(*speed, 6) + " m/s" : "not given");
  }
}

void addEncoding(Report& report, const Description& description) {
  const Encoding& encoding = description.encoding;
  report.add("type", toText(encoding.type));
  report.add("scale", encoding.scale, encoding.isScaled() ? toText(encoding.scale, 9) : "");
  report.add("offset", encoding.offset, encoding.isScaled() ? toText(encoding.offset, 9) : "");
  report.add("nodata", encoding.hasNodata ? Json(encoding.nodata) : Json(),
             encoding.hasNodata ? toText(encoding.nodata, 9) : "");
  report.add("unit", description.unit);
}

void addRange(Report& report, const Dataset& dataset, const CommandLine& line) {
  const std::int64_t values = dataset.description.whole().cells() * dataset.description.channels;
  if (values > mostValuesMeasured && !line.has("--range")) {
    return report.add("range", Json(), "not measured; --range reads all of the input");
  }
  // Starting a GPU takes longer than this does.
  Engine engine({.device = findDevice(line.text("--device", "cpu")), .memoryBytes = memoryFrom(line)});
  ProgressBar bar(line.has("--quiet"));
  double low = NAN;
  double high = NAN;
  std::int64_t valid = 0;
  for (const Statistics& channel : measure(engine, {dataset}, {}, {.progress = [&](double done) { bar.show(done); }})) {
    low = std::fmin(low, channel.minimum);
    high = std::fmax(high, channel.maximum);
    valid += channel.count;
  }
  report.add("range", valid > 0 ? Json{low, high} : Json(), valid > 0 ? listText({low, high}, " .. ", 7) : "none");
  report.add("missing", values - valid, valid < values ? std::to_string(values - valid) + " values" : "");
}

}  // namespace

int runInfo(CommandLine& line) {
  const std::string input = line.takeFirst("the input");
  line.requireNoMoreWords();
  const Dataset dataset = openDataset(input, openOptionsFrom(line));
  printWarnings(dataset.warnings);

  Report report;
  report.add("name", dataset.name);
  report.add("kind", toText(dataset.description.kind));
  addGrid(report, dataset.description);
  addLayers(report, dataset.description);
  addEncoding(report, dataset.description);
  addLabels(report, dataset.description);
  addRange(report, dataset, line);
  for (const auto& [key, text] : dataset.description.metadata) report.add(key, text);
  report.print(line.has("--json"));
  return 0;
}

}  // namespace diptych
