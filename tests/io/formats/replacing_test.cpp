#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include "core/io/crs.h"
#include "tests/io/support/datasets.h"

// Outputs of several files, with a fault at each renaming. The linker sends the product's calls through here.
extern "C" {
int realRename(const char* from, const char* to) asm("__real_rename");
int wrappedRename(const char* from, const char* to) asm("__wrap_rename");
int realLink(int fromFolder, const char* from, int toFolder, const char* to, int flags) asm("__real_linkat");
int wrappedLink(int fromFolder, const char* from, int toFolder, const char* to, int flags) asm("__wrap_linkat");
}

namespace {

enum class Fault { kill, fullDisk };

struct Faults {
  int soundRenames = -1;
  Fault fault = Fault::kill;
  bool noLinks = false;
} faults;

int failWith(int code) {
  errno = code;
  return -1;
}

}  // namespace

int wrappedRename(const char* from, const char* to) {
  if (faults.soundRenames != 0) {
    --faults.soundRenames;
    return realRename(from, to);
  }
  if (faults.fault == Fault::kill) std::raise(SIGKILL);
  return failWith(ENOSPC);
}

int wrappedLink(int fromFolder, const char* from, int toFolder, const char* to, int flags) {
  return faults.noLinks ? failWith(EPERM) : realLink(fromFolder, from, toFolder, to, flags);
}

namespace diptych::test {
namespace {

namespace fs = std::filesystem;

Description map(std::int64_t width, const std::string& crs) {
  return {.kind = Kind::elevation,
          .grid = {{width, 2, 1}, Affine::scaling({1, -1, 1}), Space::ground, crs.empty() ? Crs{} : parseCrs(crs)}};
}

struct Replacement {
  std::string name, oldCrs, newCrs;
};

class Replacing : public testing::TestWithParam<Replacement> {
 protected:
  ~Replacing() override { faults = {}; }

  void saveOld() const { save(path, map(3, GetParam().oldCrs), counting(6), {.overwrite = true}); }
  void saveNew() const { save(path, map(5, GetParam().newCrs), Values(10, 0), {.overwrite = true}); }

  /// Commits the new files in a process of their own. False if that got to its end.
  bool isStoppedBy(const Faults& chosen) const {
    const Description description = map(5, GetParam().newCrs);
    const OpenSink open = createSink(path, description, {.overwrite = true});
    open.sink->write(description.whole(), std::vector<std::byte>(40).data());
    open.sink->finish({});
    const pid_t child = fork();
    if (child == 0) {
      faults = chosen;
      _exit(errorOf([&] { open.sink->commit(); }).empty() ? 0 : 1);
    }
    int status = 0;
    waitpid(child, &status, 0);
    return status != 0;
  }

  TemporaryFolder folder;
  fs::path path = folder / GetParam().name;
};

INSTANTIATE_TEST_SUITE_P(, Replacing,
                         testing::Values(Replacement{"a.mhd"}, Replacement{"a.nhdr"},
                                         Replacement{"a.asc", "EPSG:32610", "EPSG:32611"},
                                         Replacement{"a.asc", "EPSG:32610", ""},
                                         Replacement{"a.asc", "", "EPSG:32611"}));

TEST_P(Replacing, LeavesAllOldOrAllNewFilesWhereverItIsStopped) {
  saveNew();
  const auto fresh = contentsOf(folder.path());
  saveOld();
  const auto old = contentsOf(folder.path());
  for (const Fault fault : {Fault::kill, Fault::fullDisk}) {
    int soundRenames = 0;
    for (; isStoppedBy({soundRenames, fault}); ++soundRenames) {
      auto left = contentsOf(folder.path());
      std::erase_if(left, [](const auto& file) { return file.first.starts_with('.'); });
      EXPECT_THAT(left, testing::AnyOf(old, fresh)) << soundRenames;

      saveOld();
      EXPECT_EQ(contentsOf(folder.path()), old) << "the next run clears up after " << soundRenames;
      for (const auto& entry : fs::directory_iterator(folder.path())) EXPECT_FALSE(entry.is_symlink()) << entry;
    }
    EXPECT_GE(soundRenames, 2);
    EXPECT_EQ(contentsOf(folder.path()), fresh);
    saveOld();
  }
}

TEST_P(Replacing, NeedsNoLinks) {
  saveNew();
  const auto fresh = contentsOf(folder.path());
  saveOld();
  EXPECT_FALSE(isStoppedBy({.noLinks = true}));
  EXPECT_EQ(contentsOf(folder.path()), fresh);
}

}  // namespace
}  // namespace diptych::test
