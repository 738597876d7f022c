#include "core/io/tags.h"

#include <gtest/gtest.h>

#include "tests/support/files.h"

namespace diptych::test {
namespace {

std::string tagOf(const std::string& file, const std::string& name) {
  for (const detail::Tag& tag : detail::tagsOf(realFile(file))) {
    if (tag.name == name) return tag.value;
  }
  return "missing";
}

TEST(Tags, AreWhatTheFilesHold) {
  SKIP_WITHOUT_REAL_FILES();
  EXPECT_EQ(tagOf("volumes/BrainProtonDensity3Slices.mha", "DimSize"), "181 217 3");
  EXPECT_EQ(tagOf("volumes/BallBinary30x30x30_gz.nrrd", "sizes"), "30 30 30");
  EXPECT_EQ(tagOf("volumes/example4d.nii.gz", "dim"), "4 128 96 24 2 1 1 1");
  EXPECT_EQ(tagOf("pictures/Landscape_6.jpg", "EXIF_Orientation"), "6");
  EXPECT_EQ(tagOf("terrain/nz_elev.tif", "AREA_OR_POINT"), "Area");
  EXPECT_EQ(tagOf("photoacoustic/patato_Scan_9.hdf5", "any"), "missing");
}

}  // namespace
}  // namespace diptych::test
