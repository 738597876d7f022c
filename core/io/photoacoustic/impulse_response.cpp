#include "core/io/photoacoustic/impulse_response.h"

#include <algorithm>
#include <cmath>

#include "core/data/text.h"
#include "core/io/open.h"
#include "core/io/storage/file.h"
#include "core/io/storage/number_table.h"
#include "core/io/storage/text_file.h"
#include "kernels/runtime/view.h"

namespace diptych::detail {
namespace {

namespace fs = std::filesystem;

std::vector<double> numbersOfArray(const fs::path& path) {
  const Dataset array = openDataset(path);
  const Description& data = array.description;
  const Region whole = data.whole();
  if (data.channels > 1 || std::ranges::max(whole.end) != whole.cells() || whole.cells() > 1 << 24)
    throw fileError(path, "holds more than the one row of numbers that an impulse response is.");
  std::vector<std::byte> stored(whole.cells() * data.cellBytes());
  array.source->read(whole, stored.data(), {});
  const kernels::View view = kernels::View::dense(stored.data(), {}, 1, data.encoding);
  std::vector<double> numbers(whole.cells());
  for (std::int64_t i = 0; i < whole.cells(); ++i) numbers[i] = view.loadUnscaled(i);
  return numbers;
}

/// One column, one row, or the last column of a table.
std::vector<double> numbersOfText(const fs::path& path) {
  std::vector<double> numbers;
  bool isColumn = true;
  for (const std::string& line : split(readShortTextFile(path), "\n")) {
    const std::optional<double> number = toNumber(trimmed(line));
    if (number) numbers.push_back(*number);
    isColumn &= number || numbers.empty() || trimmed(line).empty();
  }
  if (isColumn && !numbers.empty()) return numbers;
  const NumberTable table = readNumberTable(path);
  if (table.rows.size() == 1) return table.rows.front();
  numbers.resize(table.rows.size());
  std::ranges::transform(table.rows, numbers.begin(), [](const std::vector<double>& row) { return row.back(); });
  return numbers;
}

}  // namespace

std::vector<double> readImpulseResponse(const fs::path& path, std::int64_t samples, Warnings& warnings) {
  constexpr std::array arrays{".npy", ".mat", ".h5", ".hdf5"};
  const std::vector<double> given =
      std::ranges::count(arrays, extensionOf(path)) > 0 ? numbersOfArray(path) : numbersOfText(path);
  if (!std::ranges::all_of(given, [](double value) { return std::isfinite(value); }) ||
      std::ranges::count(given, 0) == std::ssize(given))
    throw fileError(path, "is no impulse response: it is all zeros, or has a value that is not a number.");
  const std::int64_t middle = std::ssize(given) / 2;
  const std::int64_t peak =
      std::ranges::max_element(given, {}, [](double value) { return std::abs(value); }) - given.begin();
  if (std::abs(peak - middle) > std::max<std::int64_t>(middle / 2, 2)) {
    warnings.add({path,
                  "peaks at its sample " + std::to_string(peak) +
                      ", but its middle one is taken for time 0, which moves the image.",
                  {"Pad it with zeros until time 0 lies in the middle."}});
  }
  std::vector<double> response(samples);
  for (std::int64_t i = 0; i < std::ssize(given); ++i) {
    const std::int64_t at = i - middle + (samples + 1) / 2;
    if (at >= 0 && at < samples) response[at] = given[i];
  }
  return response;
}

}  // namespace diptych::detail
