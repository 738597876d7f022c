#include <gmock/gmock.h>

#include "core/workspace/folder/listing.h"
#include "core/workspace/folder/naming.h"
#include "tests/support/files.h"

namespace diptych::test {
namespace {

namespace fs = std::filesystem;

class FolderPairs : public testing::Test {
 protected:
  void touch(const std::vector<std::string>& names) {
    for (const std::string& name : names) {
      fs::create_directories((folder / name).parent_path());
      writeFile(folder / name, "");
    }
  }

  TemporaryFolder folder;
  Warnings warnings;
};

TEST_F(FolderPairs, AreThoseOfABatch) {
  touch({"in/cats/1.jpg", "in/cats/2.jpg", "in/dogs/1.jpg", "in/dogs/v1.2.jpg", "in/ct_0000.nii.gz",
         "in/ct_0001.nii.gz", "labels/cats/1.png", "labels/dogs/1.TIF", "labels/dogs/v1.2.png", "labels/ct.nii.gz"});
  const std::vector<BatchItem> items =
      detail::findItems({.inputs = {folder / "in"}, .labelsFolder = folder / "labels"}, warnings);
  ASSERT_EQ(items.size(), 5);
  const detail::Naming naming = detail::namingOf(folder / "labels/cats/1.png", items.front()).value();
  EXPECT_TRUE(naming.suitsBatch(folder / "in"));
  for (const BatchItem& item : items) {
    const std::string partner = naming.partnerOf(item);
    EXPECT_EQ(inputExists(partner) ? partner : "", item.labels) << item.name;
  }
}

TEST_F(FolderPairs, NeverGiveOneSubfoldersPartnerToAnother) {
  touch({"in/cats/1.jpg", "in/dogs/1.jpg", "labels/1.png"});
  const detail::Listing listing = detail::listFolder(folder / "in", warnings);
  const detail::Naming naming = detail::namingOf(folder / "labels/1.png", listing.items[0]).value();
  EXPECT_FALSE(inputExists(naming.partnerOf(listing.items[1])));
  EXPECT_FALSE(naming.suitsBatch(folder / "in"));
  EXPECT_FALSE(detail::namingOf(folder / "labels/12.png", listing.items[0]));
}

TEST_F(FolderPairs, AreListedBesideAFileWithoutItsPartnersOrSubfolders) {
  touch({"a10.png", "a9.png", "a9_mask.png", "a9.pgw", "notes.txt", "slice.dcm", "below/b.png"});
  const detail::Listing listing =
      detail::listBeside({.image = folder / "a9.png", .labels = folder / "a9_mask.png"}, {});
  EXPECT_THAT(listing.items, testing::ElementsAre(testing::Field(&BatchItem::name, "a9.png"),
                                                  testing::Field(&BatchItem::name, "a10.png")));
}

}  // namespace
}  // namespace diptych::test
