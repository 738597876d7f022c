#pragma once

#include <memory>

class QApplication;

namespace diptych {

/// The Qt application, ready for VTK and in the window's style. The arguments must outlive it.
std::unique_ptr<QApplication> makeApplication(int& argc, char** argv);

}  // namespace diptych
