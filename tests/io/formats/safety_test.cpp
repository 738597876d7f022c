#include <sys/fsuid.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>

#include "core/io/crs.h"
#include "core/io/storage/staging.h"
#include "core/io/storage/text_file.h"
#include "tests/io/support/datasets.h"

namespace diptych::test {
namespace {

namespace fs = std::filesystem;

Description map() {
  return {.kind = Kind::elevation,
          .grid = {{300, 300, 1}, Affine::scaling({1, -1, 1}), Space::ground, parseCrs("EPSG:32610")}};
}

Values noise() {
  Values values = counting(90000);
  for (double& value : values) value = static_cast<float>(std::sin(value * value));
  return values;
}

/// Makes writes fail beyond a size, as they do on a full disk.
class FileSizeLimit {
 public:
  explicit FileSizeLimit(rlim_t bytes) : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
    getrlimit(RLIMIT_FSIZE, &before_);
    const rlimit limit{bytes, before_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &limit);
  }
  ~FileSizeLimit() {
    setrlimit(RLIMIT_FSIZE, &before_);
    std::signal(SIGXFSZ, handler_);
  }

 private:
  void (*handler_)(int);
  rlimit before_{};
};

void expectAFullDiskHarmsNothing(const fs::path& path, const Description& description, WriteOptions options = {}) {
  options.overwrite = true;
  save(path, description, noise(), options);
  rlim_t largest = 0;
  for (const auto& [name, bytes] : contentsOf(path.parent_path())) largest = std::max<rlim_t>(largest, bytes.size());
  save(path, description, counting(90000), options);
  const auto before = contentsOf(path.parent_path());
  for (const rlim_t room : {rlim_t{0}, rlim_t{100}, largest / 2, largest - 1}) {
    std::string message;
    {
      const FileSizeLimit limit(room);
      message = errorOf([&] { save(path, description, noise(), options); });
    }
    EXPECT_THAT(message, testing::AllOf(HasSubstr("cannot be written"), testing::Not(HasSubstr(".partial")))) << room;
    EXPECT_TRUE(contentsOf(path.parent_path()) == before) << room;
  }
}

class EveryOutput : public testing::TestWithParam<std::string> {
 protected:
  TemporaryFolder folder;
  std::string name = "ré sult." + GetParam();
  std::filesystem::path path = folder / name;
};

INSTANTIATE_TEST_SUITE_P(, EveryOutput,
                         testing::Values("tif", "asc", "PNG", "npy", "jpg", "bmp", "nii", "NII.GZ", "nrrd", "nhdr",
                                         "MHA", "mhd", "mrc", "vtk"),
                         [](const auto& test) { return test.param.substr(0, 3) + std::to_string(test.index); });

TEST_P(EveryOutput, LeavesNothingUnlessCommitted) {
  {
    const OpenSink open = createSink(path, map(), {});
    const std::vector<std::byte> values(360000);
    open.sink->write(map().whole(), values.data());
    open.sink->finish({});
    EXPECT_FALSE(std::filesystem::exists(path));
  }
  EXPECT_THAT(namesIn(folder.path()), IsEmpty());
}

TEST_P(EveryOutput, KeepsTheOldFileWhereverTheDiskFills) { expectAFullDiskHarmsNothing(path, map()); }

TEST_P(EveryOutput, IsRefusedByAReadOnlyFolder) {
  const Description description = map();  // Its CRS comes from a file that another user may be unable to read.
  writeFile(path, "old");
  fs::permissions(folder.path(), fs::perms(0555));
  // No permission binds root, so it acts as nobody for a moment.
  const int user = setfsuid(geteuid() == 0 ? 65534 : geteuid());
  const bool bound = setfsuid(-1) != 0;
  const std::string message = errorOf([&] { save(path, description, noise(), {.overwrite = true}); });
  setfsuid(user);
  fs::permissions(folder.path(), fs::perms::owner_all);
  if (!bound) GTEST_SKIP() << "root cannot act as another user here";
  EXPECT_THAT(message, HasSubstr(name + "' cannot be written: Permission denied"));
  EXPECT_THAT(contentsOf(folder.path()), ElementsAre(testing::Pair(name, "old")));
}

TEST_P(EveryOutput, IsWholeOrRefusedWhereverItIsCut) {
  save(path, map().cropped({.end = {5, 3, 1, 1, 1}}), counting(15));
  const Values whole = valuesOf(path);
  for (const auto& [file, bytes] : contentsOf(folder.path())) {
    if (file.ends_with(".prj")) continue;
    for (std::size_t kept = 0; kept < bytes.size(); ++kept) {
      writeFile(folder / file, bytes.substr(0, kept));
      const std::string message = errorOf([&] {
        const Dataset dataset = openDataset(path);
        EXPECT_TRUE(valuesOf(dataset) == whole || !dataset.warnings.empty()) << file << " at " << kept;
      });
      EXPECT_THAT(message, testing::AnyOf("", HasSubstr("ré sult."))) << file << " at " << kept;
    }
    writeFile(folder / file, bytes);
  }
}

TEST_P(EveryOutput, IsTheSameThroughATemporaryFile) {
  save(path, map(), noise());
  const std::filesystem::path spilled = folder / ("b." + GetParam());
  save(spilled, map(), noise(), {.memoryBytes = 4096});
  EXPECT_EQ(valuesOf(spilled, {.memoryBytes = 4096}), valuesOf(path));
}

TEST_P(EveryOutput, IsReadOrRefusedOnceDamaged) {
  save(path, map().cropped({.end = {9, 7, 1, 1, 1}}), counting(63));
  expectDamageIsSurvived(path);
}

TEST(Outputs, OfTheOtherWritersKeepTheOldFileWhereverTheDiskFills) {
  const Description image{.kind = Kind::volume, .grid = {.size = {100, 100, 9}, .space = Space::scanner}};
  expectAFullDiskHarmsNothing(TemporaryFolder() / "a.h5", image);
  expectAFullDiskHarmsNothing(TemporaryFolder() / "stack.tif", image);
  expectAFullDiskHarmsNothing(TemporaryFolder() / "stack.ome.tif", image);
  expectAFullDiskHarmsNothing(TemporaryFolder() / "cog.tif", map(), {.cloudOptimised = true});
}

TEST(Outputs, OfPolygonsKeepTheOldFileWhereverTheDiskFills) {
  for (const char* name : {"a.gpkg", "a.geojson", "a.shp"}) {
    const TemporaryFolder folder;
    Description labels = map().cropped({.end = {9, 7, 1, 1, 1}});
    labels.kind = Kind::labels;
    labels.encoding = {ValueType::uint8};
    save(folder / name, labels, Values(63, 1));
    const auto before = contentsOf(folder.path());
    for (const rlim_t room : {0, 1000}) {
      std::string message;
      {
        const FileSizeLimit limit(room);
        message = errorOf([&] { save(folder / name, labels, counting(63), {.overwrite = true}); });
      }
      EXPECT_THAT(message, testing::AllOf(HasSubstr("cannot be written"), testing::Not(HasSubstr(".partial"))));
      EXPECT_TRUE(contentsOf(folder.path()) == before) << name;
    }
  }
}

TEST(Outputs, WithDetachedHeadersDoNotShareTheirValues) {
  const TemporaryFolder folder;
  save(folder / "a.mhd", map(), noise());
  save(folder / "a.nhdr", map(), counting(90000), {.overwrite = true});
  EXPECT_EQ(valuesOf(folder / "a.mhd"), noise());
  EXPECT_EQ(valuesOf(folder / "a.nhdr"), counting(90000));
}

TEST(Outputs, SayWhenTheyLoseThePlace) {
  const TemporaryFolder folder;
  Description local = map();
  local.grid.crs = {};
  const Description scan{.kind = Kind::volume, .grid = {{2, 2, 2}, Affine::scaling({1, 1, 3}), Space::patient}};
  EXPECT_THAT(save(folder / "a.npy", local, noise()), HasSubstr("loses the georeferencing"));
  EXPECT_THAT(save(folder / "a.png", local, noise()), HasSubstr("loses the georeferencing"));
  EXPECT_THAT(save(folder / "b.npy", scan, counting(8)), HasSubstr("loses the spacing"));
  EXPECT_EQ(save(folder / "b.nii", scan, counting(8)), "");
}

TEST(Outputs, NeverReplaceAnInputEvenThroughALink) {
  const TemporaryFolder folder;
  writeFile(folder / "in.npy", "input");
  std::filesystem::create_symlink(folder / "in.npy", folder / "soft.npy");
  std::filesystem::create_hard_link(folder / "in.npy", folder / "hard.npy");
  for (const char* name : {"in.npy", "soft.npy", "hard.npy"}) {
    EXPECT_THAT(errorOf([&] { createSink(folder / name, map(), {true, {folder / "in.npy"}}); }),
                HasSubstr("is an input"));
  }
  writeFile(folder / "a.prj", "an input's CRS");
  EXPECT_THAT(errorOf([&] { save(folder / "a.asc", map(), noise(), {true, {folder / "a.prj"}}); }), HasSubstr("a.prj"));
  EXPECT_THAT(namesIn(folder.path()), ElementsAre("a.prj", "hard.npy", "in.npy", "soft.npy"));
}

TEST(Outputs, WrongNamesAreExplained) {
  const TemporaryFolder folder;
  const auto errorFor = [&](const std::string& name) { return errorOf([&] { createSink(folder / name, map(), {}); }); };
  writeFile(folder / "old.tif", "old");
  EXPECT_THAT(errorFor("old.tif"), HasSubstr("--overwrite"));
  EXPECT_THAT(errorFor("absent/a.tif"), HasSubstr("no folder"));
  EXPECT_THAT(errorFor("a.doc"), HasSubstr(".tif"));
  const OpenSink first = createSink(folder / "twice.tif", map(), {});
  EXPECT_THAT(errorFor("twice.tif"), HasSubstr("already being written"));
}

TEST(Outputs, ClearWhatAKilledRunLeft) {
  const TemporaryFolder folder;
  std::filesystem::create_directory(folder / ".a.txt.partial");
  writeFile(folder / ".a.txt.partial/stale", "");
  writeTextFile(folder / "a.txt", "text", {});
  EXPECT_THAT(namesIn(folder.path()), ElementsAre("a.txt"));
}

TEST(Outputs, AreRenamedOnlyByTheirOwnWriterWhereLocksHoldOnOneHost) {
  const TemporaryFolder folder;
  const std::filesystem::path shared = folder / ".a.txt.partial";
  std::optional<Staging> first(std::in_place, folder / "a.txt", WriteOptions{});
  writeFile(first->path(), "first");
  // The same contents under the same name, without the lock: that is what another host sees.
  std::filesystem::rename(shared, folder / "locked");
  std::filesystem::copy(folder / "locked", shared, std::filesystem::copy_options::recursive);
  Staging second(folder / "a.txt", {});
  writeFile(second.path(), "unfinished");
  EXPECT_THAT([&] { first->commit(); }, testing::ThrowsMessage<Error>(HasSubstr("another writer")));
  first.reset();
  EXPECT_FALSE(std::filesystem::exists(folder / "a.txt"));
  writeFile(second.path(), "second");
  second.commit();
  EXPECT_EQ(readFile(folder / "a.txt"), "second");
}

TEST(TextFiles, ComeAsUtf8WithoutAMark) {
  const TemporaryFolder folder;
  for (const std::string& bytes : {std::string("\xEF\xBB\xBFµ€"), std::string("\xFF\xFE\xB5\0\xAC\x20", 6),
                                   std::string("\xFE\xFF\0\xB5\x20\xAC", 6)}) {
    writeFile(folder / "a.txt", bytes);
    EXPECT_EQ(readTextFile(folder / "a.txt"), "µ€");
  }
}

}  // namespace
}  // namespace diptych::test
