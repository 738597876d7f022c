#include <archive.h>
#include <archive_entry.h>

#include <algorithm>
#include <cmath>

#include "core/data/text.h"
#include "core/io/archives/archive.h"
#include "core/io/archives/in_memory.h"
#include "core/io/storage/file.h"

namespace diptych::detail {
namespace fs = std::filesystem;
namespace {

/// In a WebDataset, the files of a sample share their name up to its first dot.
std::string sampleOf(const std::string& member) { return member.substr(0, member.find('.', member.rfind('/') + 1)); }

bool namesLabels(const std::string& member) {
  const std::string part = lowercase(member.substr(sampleOf(member).size()));
  return std::ranges::any_of(std::array{".seg.", ".mask.", ".label.", ".labels."},
                             [&](const char* start) { return part.starts_with(start); });
}

class Tar final : public Archive {
 public:
  explicit Tar(fs::path path) : path_(std::move(path)) {
    const File file(path_);
    const std::unique_ptr<archive, int (*)(archive*)> tar(archive_read_new(), archive_read_free);
    archive_read_support_format_tar(tar.get());
    constexpr std::size_t blockBytes = 4096;
    int status = archive_read_open_fd(tar.get(), file.descriptor(), blockBytes);
    archive_entry* entry = nullptr;
    while (status >= ARCHIVE_WARN && (status = archive_read_next_header(tar.get(), &entry)) != ARCHIVE_EOF) {
      if (status >= ARCHIVE_WARN) add(entry, archive_filter_bytes(tar.get(), 0), file);
    }
    // A tar ends in blocks of zeros, and the library does not miss them.
    if (status == ARCHIVE_EOF) {
      file.requireSize(archive_read_header_position(tar.get()) + 512.);
      return;
    }
    if (members_.empty()) throw fileError(path_, "is no plain tar.", {"If it is compressed, unpack it to one."});
    throw cutShortError(path_, archive_error_string(tar.get()) ? archive_error_string(tar.get()) : "");
  }

  std::vector<Entry> entries(Warnings& warnings) const override {
    std::map<std::string, Entry> samples;
    std::vector<std::string> further;
    for (const auto& [name, member] : members_) {
      if (!hasReadableExtension(name) || fs::path(name).filename().string().starts_with('.')) continue;
      Entry& sample = samples[sampleOf(name)];
      std::string& role = namesLabels(name) ? sample.labels : sample.name;
      role.empty() ? void(role = name) : further.push_back(name);
    }
    const auto warnOf = [&](const std::vector<std::string>& names, const std::string& what) {
      if (!names.empty())
        warnings.add({path_, "has " + std::to_string(names.size()) + " " + what + ", such as '" + names.front() +
                                 "', which are passed over."});
    };
    warnOf(further, "further images of its samples");
    warnOf(unusable_, "links or paths that lead out of it");
    std::vector<Entry> found;
    for (const auto& [key, sample] : samples) {
      if (!sample.name.empty()) found.push_back(sample);
    }
    return found;
  }

  bool holds(const std::string& record) const override { return members_.contains(record); }

  Dataset open(const std::string& record, const std::string& name, const OpenOptions& options) const override {
    return datasetOfBytes(std::make_shared<const std::string>(contentsOf(record)), name, options);
  }

  std::optional<std::int64_t> classOf(const std::string& record) const override {
    const std::string member = sampleOf(record) + ".cls";
    if (!holds(member)) return std::nullopt;
    const double number = toNumber(trimmed(contentsOf(member))).value_or(NAN);
    if (!(std::abs(number) < 0x1p53) || number != std::round(number))
      throw fileError(path_ / member, "holds no whole number.");
    return std::llround(number);
  }

 private:
  struct Member {
    std::int64_t offset, bytes;
  };

  void add(archive_entry* entry, std::int64_t offset, const File& file) {
    if (archive_entry_filetype(entry) == AE_IFDIR || archive_entry_pathname(entry) == nullptr) return;
    const fs::path name = fs::path(archive_entry_pathname(entry)).lexically_normal().relative_path();
    const bool isPlain = archive_entry_filetype(entry) == AE_IFREG && archive_entry_hardlink(entry) == nullptr &&
                         archive_entry_sparse_count(entry) == 0;
    if (!isPlain || name.empty() || *name.begin() == "..") return unusable_.push_back(name);
    file.requireSize(1. * offset + archive_entry_size(entry));
    members_[name] = {offset, archive_entry_size(entry)};
  }

  std::string contentsOf(const std::string& record) const {
    const Member& member = members_.at(record);
    std::string bytes(member.bytes, '\0');
    File(path_).read(member.offset, bytes.data(), bytes.size());
    return bytes;
  }

  fs::path path_;
  std::map<std::string, Member> members_;
  std::vector<std::string> unusable_;
};

}  // namespace

std::shared_ptr<const Archive> openTar(const fs::path& file) { return std::make_shared<Tar>(file); }

}  // namespace diptych::detail
