#include "core/io/storage/scratch.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

#include "core/data/text.h"
#include "core/io/storage/file.h"
#include "kernels/runtime/host_memory.h"

namespace diptych {
namespace {

Bytes map(int descriptor, std::size_t bytes, int protection) {
  void* start = mmap(nullptr, bytes, protection, MAP_SHARED, descriptor, 0);
  if (start == MAP_FAILED) return nullptr;
  return {static_cast<std::byte*>(start), [bytes](std::byte* mapped) { munmap(mapped, bytes); }};
}

/// Claims the blocks now, because a full disk would otherwise show as a crash in the middle of a copy.
bool reserve(int descriptor, std::size_t bytes) {
  struct statvfs disk{};
  if (fstatvfs(descriptor, &disk) != 0 || bytes / disk.f_frsize >= disk.f_bavail) return false;
  return posix_fallocate(descriptor, 0, bytes) == 0;
}

}  // namespace

std::size_t fileBudget(std::size_t memoryBytes) {
  if (memoryBytes == 0) memoryBytes = detail::hostMemoryBytes() / 2;
  return memoryBytes / 4;
}

std::unique_ptr<File> detail::scratchFile(std::size_t bytes) {
  // /tmp is often held in memory, which is what is being spared here.
  const char* chosen = std::getenv("TMPDIR");
  const std::string folder = chosen && *chosen ? chosen : access("/var/tmp", W_OK) == 0 ? "/var/tmp" : "/tmp";
  std::string name = folder + "/diptych-XXXXXX";
  if (const int descriptor = mkostemp(name.data(), O_CLOEXEC); descriptor >= 0) {
    close(descriptor);
    const std::shared_ptr<void> unlinked(nullptr, [&](void*) { unlink(name.c_str()); });
    auto file = std::make_unique<File>(name, File::Mode::update);
    if (reserve(file->descriptor(), bytes)) return file;
  }
  throw fileError(folder, "has no room for " + toText(bytes / 1e9, 3) + " GB of values.",
                  {"Set TMPDIR to a larger disk, or raise --memory."});
}

Bytes allocateScratch(std::size_t bytes, std::size_t memoryBytes) {
  if (bytes <= fileBudget(memoryBytes)) return {new std::byte[bytes], std::default_delete<std::byte[]>()};
  const std::unique_ptr<File> file = detail::scratchFile(bytes);
  Bytes mapped = map(file->descriptor(), bytes, PROT_READ | PROT_WRITE);
  if (!mapped) throw systemError(file->path(), "mapped");
  return mapped;
}

std::shared_ptr<const std::byte> mapFile(const File& file) {
  Bytes mapped = map(file.descriptor(), file.size(), PROT_READ);
  if (!mapped) throw systemError(file.path(), "read");
  return mapped;
}

}  // namespace diptych
