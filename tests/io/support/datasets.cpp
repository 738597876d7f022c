#include "tests/io/support/datasets.h"

#include <algorithm>
#include <cmath>
#include <random>

#include "core/data/text.h"
#include "kernels/runtime/error.h"

namespace diptych::test {

Values valuesOf(const Dataset& dataset, const Region& region) {
  const Encoding& encoding = dataset.description.encoding;
  return withType(encoding.type, [&]<class T>(T) {
    std::vector<T> stored(region.cells() * dataset.description.channels);
    dataset.source->read(region, reinterpret_cast<std::byte*>(stored.data()), {});
    Values values(stored.begin(), stored.end());
    for (double& value : values) {
      value = encoding.hasNodata && value == encoding.nodata ? NAN : value * encoding.scale + encoding.offset;
    }
    return values;
  });
}

Values valuesOf(const Dataset& dataset) { return valuesOf(dataset, dataset.description.whole()); }

Values valuesOf(const std::filesystem::path& path, const OpenOptions& options) {
  return valuesOf(openDataset(path, options));
}

std::string save(const std::filesystem::path& path, const Description& description, const Values& values,
                 const WriteOptions& options) {
  const OpenSink open = createSink(path, description, options);
  const Encoding& encoding = open.encoding;
  const std::string all = withType(encoding.type, [&]<class T>(T) {
    std::vector<T> stored(values.size());
    std::ranges::transform(values, stored.begin(), [&](double value) {
      const double raw =
          std::isnan(value) && encoding.hasNodata ? encoding.nodata : (value - encoding.offset) / encoding.scale;
      return static_cast<T>(isInteger(encoding.type) ? std::round(raw) : raw);
    });
    return bytesOfAll(stored);
  });

  const Region whole = description.whole();
  const std::size_t cellBytes = all.size() / whole.cells();
  for (int quarter = 3; quarter >= 0; --quarter) {
    Region part = whole;
    for (const int axis : {xAxis, yAxis}) (quarter >> axis & 1 ? part.begin : part.end)[axis] = whole.end[axis] / 2;
    std::vector<std::byte> piece(part.cells() * cellBytes);
    copyCells(part, cellBytes, reinterpret_cast<const std::byte*>(all.data()), whole, piece.data(), part);
    open.sink->write(part, piece.data());
  }
  open.sink->finish({});
  open.sink->commit();
  return join(open.warnings, "\n");
}

std::string errorReading(const std::filesystem::path& path, const OpenOptions& options) {
  return errorOf([&] { valuesOf(path, options); });
}

void expectDamageIsSurvived(const std::filesystem::path& path) {
  const std::string sound = readFile(path);
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the test is meant to repeat.
  for (int round = 0; round < 150; ++round) {
    std::string bytes = sound;
    for (int change = 0; change <= round % 3; ++change) {
      const std::array<char, 6> choices{0, '\xFF', '9', '-', ' ', static_cast<char>(random())};
      bytes[random() % std::min<std::size_t>(bytes.size(), 500)] = choices[random() % choices.size()];
    }
    writeFile(path, bytes);
    const std::string message = errorOf([&] {
      const Dataset dataset = openDataset(path);
      if (dataset.description.whole().cells() * dataset.description.channels < 1000000) valuesOf(dataset);
    });
    EXPECT_THAT(message, testing::AnyOf("", HasSubstr(path.parent_path().string()))) << round;
  }
}

Values counting(std::int64_t count, int period) {
  Values values(count);
  for (std::int64_t i = 0; i < count; ++i) values[i] = i % period;
  return values;
}

std::vector<std::string> namesIn(const std::filesystem::path& folder) {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) names.push_back(entry.path().filename());
  std::ranges::sort(names);
  return names;
}

std::map<std::string, std::string> contentsOf(const std::filesystem::path& folder) {
  std::map<std::string, std::string> contents;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (std::filesystem::exists(entry)) contents[entry.path().filename()] = entry.is_directory() ? "" : readFile(entry);
  }
  return contents;
}

std::string npyBytes(const std::string& type, const std::string& shape, const std::string& data, bool fortran) {
  std::string header =
      "{'descr': '" + type + "', 'fortran_order': " + (fortran ? "True" : "False") + ", 'shape': " + shape + ", }";
  header.resize(117, ' ');
  return std::string("\x93NUMPY\x01\x00\x76\x00", 10) + header + "\n" + data;
}

}  // namespace diptych::test
