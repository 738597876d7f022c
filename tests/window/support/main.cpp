#include <gtest/gtest.h>

#include <QApplication>

#include "tests/support/decimal_comma.h"
#include "tests/support/files.h"
#include "ui/window/application.h"

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  // Settings, thumbnails and autosaves, also of the programs that tests start, stay away from the user's.
  const diptych::test::TemporaryFolder home;
  for (const char* variable : {"XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"}) {
    qputenv(variable, (home / variable).c_str());
  }
  // Qt adopts the user's locale, so all tests run in one that shows a number which is read or written by it.
  for (const std::string& setting : diptych::test::decimalCommaSettings(home.path())) {
    const std::size_t equals = setting.find('=');
    qputenv(setting.substr(0, equals).c_str(), setting.substr(equals + 1));
  }
  QApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
  const std::unique_ptr<QApplication> application = diptych::makeApplication(argc, argv);
  return RUN_ALL_TESTS();
}
