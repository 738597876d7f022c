#pragma once

#include <QString>
#include <functional>
#include <string>

namespace diptych {

struct Workbench;

/// Writes a small file in the background and says how that went. The user has agreed to its replacement, but it is
/// never written over an open input. `contents` runs in the background too, and may throw `Error`.
void saveFile(Workbench& workbench, const QString& path, const std::function<std::string()>& contents,
              const std::function<void()>& saved = {});

}  // namespace diptych
