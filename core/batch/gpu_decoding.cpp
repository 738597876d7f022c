#include "core/batch/gpu_decoding.h"

#include "core/engine/passes/sources.h"
#include "core/io/pictures/jpeg_bytes.h"
#include "kernels/jpeg/nvjpeg.h"
#include "kernels/runtime/error.h"

namespace diptych::detail {
namespace {

std::shared_ptr<const std::string> fileFor(const Dataset& dataset) try {
  constexpr std::int64_t mostCells = 1 << 25;
  return dataset.description.whole().cells() <= mostCells ? plainJpegOf(dataset) : nullptr;
} catch (const Error&) {
  return nullptr;  // Its own reader will say what is wrong.
}

}  // namespace

std::future<void> startGpuDecoders(const std::vector<Device>& devices) {
  return std::async(std::launch::async, [devices] {
    for (const Device device : devices) {
      Stream stream(device);
      kernels::detail::decodeJpegs(stream, {});
    }
  });
}

void decodeOnGpu(Stream& stream, std::span<Dataset* const> datasets) {
  struct Picture {
    std::shared_ptr<const std::string> file;
    std::size_t offset;
    std::vector<Dataset*> users;
  };
  std::vector<Picture> pictures;
  std::size_t bytes = 0;
  for (Dataset* dataset : datasets) {
    // The samples of one input follow each other.
    if (!pictures.empty() && pictures.back().users.front()->source == dataset->source) {
      pictures.back().users.push_back(dataset);
    } else if (auto file = fileFor(*dataset)) {
      pictures.push_back({std::move(file), bytes, {dataset}});
      bytes += divideUp(dataset->description.whole().cells() * 3, 256) * 256;
    }
  }
  if (pictures.empty()) return;

  const Buffer all = stream.allocate(bytes);
  stream.wait();  // The hardware decoders are on no stream.
  std::vector<kernels::detail::JpegTask> tasks;
  tasks.reserve(pictures.size());
  for (const auto& [file, offset, users] : pictures)
    tasks.push_back({*file, all.get() + offset, static_cast<std::size_t>(users.front()->description.grid.size[0]) * 3});
  kernels::detail::decodeJpegs(stream, tasks);
  for (std::size_t i = 0; i < tasks.size(); ++i) {
    if (!tasks[i].decoded) continue;
    for (Dataset* user : pictures[i].users)
      *user = withValuesOn(stream.device(), Buffer(all, tasks[i].pixels), std::move(*user));
  }
}

}  // namespace diptych::detail
