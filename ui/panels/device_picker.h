#pragma once

#include <QToolButton>

namespace diptych {

class Jobs;

/// Names the device that computes, and offers the others or says why there is no GPU.
class DevicePicker : public QToolButton {
 public:
  explicit DevicePicker(Jobs& jobs);

 private:
  void refresh();

  Jobs& jobs_;
};

}  // namespace diptych
