#pragma once

#include <QString>
#include <functional>
#include <string>

namespace diptych {

struct Workbench;

/// Writes a small file whose replacement the user has agreed to, though never over an open input, and says how that
/// went. `contents` may throw `Error`.
bool saveFile(Workbench& workbench, const QString& path, const std::function<std::string()>& contents);

}  // namespace diptych
