#include "core/io/channel_files.h"

#include <cstring>

#include "core/io/storage/file.h"

namespace diptych {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t digits = 4;

fs::path withStem(const fs::path& path, const std::string& stem) {
  return path.parent_path() / (stem + path.filename().string().substr(stemOf(path).size()));
}

class ChannelSinks final : public Sink {
 public:
  ChannelSinks(std::vector<std::unique_ptr<Sink>> sinks, ValueType type) : sinks_(std::move(sinks)), type_(type) {}

  Index block() const override { return sinks_.front()->block(); }
  void write(const Region& region, const std::byte* values) override {
    if (sinks_.size() == 1) return sinks_.front()->write(region, values);
    withType(type_, [&]<class T>(T) {
      std::vector<T> plane(region.cells());
      for (std::size_t channel = 0; channel < sinks_.size(); ++channel) {
        for (std::size_t i = 0; i < plane.size(); ++i) {
          std::memcpy(&plane[i], values + (i * sinks_.size() + channel) * sizeof(T), sizeof(T));
        }
        sinks_[channel]->write(region, reinterpret_cast<const std::byte*>(plane.data()));
      }
    });
  }
  void finish(std::stop_token stop) override {
    for (const auto& sink : sinks_) sink->finish(stop);
  }
  void commit() override {
    for (const auto& sink : sinks_) sink->commit();
  }

 private:
  std::vector<std::unique_ptr<Sink>> sinks_;
  ValueType type_;
};

}  // namespace

fs::path channelFile(const fs::path& casePath, int channel) {
  return withStem(casePath, stemOf(casePath) + "_" + std::to_string(10000 + channel).substr(1));
}

std::optional<fs::path> caseOf(const fs::path& path) {
  const std::string stem = stemOf(path);
  const std::size_t mark = stem.find_last_not_of("0123456789");
  if (mark == std::string::npos || mark == 0 || stem[mark] != '_' || stem.size() - mark != digits + 1)
    return std::nullopt;
  return withStem(path, stem.substr(0, mark));
}

std::vector<fs::path> channelFilesOf(const fs::path& casePath) {
  std::vector<fs::path> files;
  std::error_code ignored;
  while (files.size() < 4096 && fs::exists(channelFile(casePath, static_cast<int>(files.size())), ignored)) {
    files.push_back(channelFile(casePath, static_cast<int>(files.size())));
  }
  return files;
}

std::optional<fs::path> channelFileFrom(const fs::path& casePath, int channel) {
  constexpr int mostMissing = 16;
  std::error_code ignored;
  for (int next = channel; next < channel + mostMissing; ++next) {
    if (fs::exists(channelFile(casePath, next), ignored)) return channelFile(casePath, next);
  }
  return std::nullopt;
}

OpenSink createChannelSinks(const fs::path& casePath, const Description& description, WriteOptions options) {
  if (const auto stale = channelFileFrom(casePath, description.channels)) {
    throw fileError(*stale, "would be taken for one more channel of the output.",
                    {"Remove it, or choose another name."});
  }
  Description one = description;
  one.channels = 1;
  one.hasAlpha = false;
  options.splitChannels = false;
  options.memoryBytes = divideUp(options.memoryBytes, description.channels);
  OpenSink all;
  std::vector<std::unique_ptr<Sink>> sinks;
  for (int channel = 0; channel < description.channels; ++channel) {
    all = createSink(channelFile(casePath, channel), one, options);
    sinks.push_back(std::move(all.sink));
  }
  all.sink = std::make_unique<ChannelSinks>(std::move(sinks), all.encoding.type);
  return all;
}

}  // namespace diptych
