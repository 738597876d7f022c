#include "core/io/storage/scratch.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

#include "core/data/text.h"
#include "core/io/storage/file.h"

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
  if (memoryBytes == 0) memoryBytes = sysconf(_SC_PHYS_PAGES) / 2 * sysconf(_SC_PAGESIZE);
  return memoryBytes / 4;
}

Bytes allocateScratch(std::size_t bytes, std::size_t memoryBytes) {
  if (bytes <= fileBudget(memoryBytes)) return {new std::byte[bytes], std::default_delete<std::byte[]>()};

  // /tmp is often held in memory, which is what is being spared here.
  const char* chosen = std::getenv("TMPDIR");
  const std::string folder = chosen && *chosen ? chosen : access("/var/tmp", W_OK) == 0 ? "/var/tmp" : "/tmp";
  std::string name = folder + "/diptych-XXXXXX";
  Bytes mapped;
  if (const int descriptor = mkostemp(name.data(), O_CLOEXEC); descriptor >= 0) {
    unlink(name.c_str());
    if (reserve(descriptor, bytes)) mapped = map(descriptor, bytes, PROT_READ | PROT_WRITE);
    close(descriptor);
  }
  if (mapped) return mapped;
  throw fileError(folder, "has no room for " + toText(bytes / 1e9, 3) + " GB of decoded values.",
                  {"Set TMPDIR to a larger disk, or raise --memory."});
}

std::shared_ptr<const std::byte> mapFile(const File& file) {
  Bytes mapped = map(file.descriptor(), file.size(), PROT_READ);
  if (!mapped) throw systemError(file.path(), "read");
  return mapped;
}

}  // namespace diptych
