#pragma once

class QStatusBar;

namespace diptych {

struct Workbench;

/// The values under the cursor, the running jobs, and the device with its memory and its time for the last frame.
QStatusBar* makeStatusBar(Workbench& workbench);

}  // namespace diptych
