#pragma once

#include "core/batch/annotations.h"
#include "core/batch/stamps.h"

// COCO's JSON and YOLO's folder of text files.
namespace diptych::detail {

struct AnnotationFiles {
  /// By the images' relative names without their extensions. A box is followed by its class, and one of COCO's
  /// keypoints by its visibility and the number of its box.
  std::map<std::string, Annotations> byStem;
  bool isCoco = false;
  std::vector<std::pair<std::int64_t, std::string>> classes;  ///< COCO's.
  std::string categories;                                     ///< COCO's JSON of them, which names the keypoints.
  Files files;
  Warnings warnings;

  /// Null for an image that COCO does not list. For YOLO an image without a file has no objects.
  const Annotations* find(const std::string& stem) const;
};

/// A folder is YOLO's, and a file COCO's.
AnnotationFiles readAnnotations(const std::filesystem::path& path);

/// An output of a batch, with its boxes in cells. A box's class is followed by its keypoints, as COCO has them.
struct AnnotatedOutput {
  std::string name;
  std::array<std::int64_t, 2> size{};
  Rows boxes;
  bool operator==(const AnnotatedOutput&) const = default;
};

/// As `moved` gives them, with the keypoints of each box that is left. One outside the result is unmarked.
Rows movedObjects(Engine& engine, const Plan& plan, Annotations annotations, double leastVisible, const Job& job);

/// In the format that was read: `annotations.json` in the folder, or a `.txt` beside each output.
void writeAnnotations(const std::filesystem::path& folder, const AnnotationFiles& read,
                      const std::vector<AnnotatedOutput>& outputs);

}  // namespace diptych::detail
