#include <gtest/gtest.h>

#include <QApplication>

#include "tests/support/files.h"
#include "ui/window/application.h"

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  // Settings, thumbnails and autosaves, also of the programs that tests start, stay away from the user's.
  const diptych::test::TemporaryFolder home;
  for (const char* variable : {"XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"}) {
    qputenv(variable, (home / variable).c_str());
  }
  QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
  const std::unique_ptr<QApplication> application = diptych::makeApplication(argc, argv);
  return RUN_ALL_TESTS();
}
