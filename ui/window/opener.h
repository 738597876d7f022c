#pragma once

#include <QString>
#include <optional>

#include "core/workspace/workspace.h"

class QWidget;

namespace diptych {

struct Workbench;

struct OpenRequest {
  InputNames names;
  std::optional<std::vector<Step>> steps;  ///< Without them, the steps that suit the data.
  Recipe settings;                         ///< The seed, the sample and the sampling.
  std::optional<Compare> compare;
};

/// Opens things in the background, and hands them to the document.
class Opener {
 public:
  Opener(Workbench& workbench, QWidget* window) : workbench_(workbench), window_(window) {}

  /// A file, a folder or a sample.
  void open(const QString& name);
  void open(OpenRequest request);

 private:
  Workbench& workbench_;
  QWidget* window_;
};

}  // namespace diptych
