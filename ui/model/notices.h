#pragma once

#include <QObject>
#include <functional>

namespace diptych {

/// A line for the user, perhaps with something to do about it.
struct Notice {
  enum class Level { news, warning, error };

  Level level = Level::news;
  QString text;
  QString actionText;
  std::function<void()> action;
};

/// Carries notices from whoever has them to whoever shows them.
class Notices : public QObject {
  Q_OBJECT

 public:
  void tell(const QString& text) { Q_EMIT posted({Notice::Level::news, text}); }
  void warn(const QString& text) { Q_EMIT posted({Notice::Level::warning, text}); }
  void fail(const QString& text) { Q_EMIT posted({Notice::Level::error, text}); }

 Q_SIGNALS:
  void posted(const diptych::Notice& notice);
  /// The user has moved on, so what went wrong earlier no longer needs saying.
  void outdated();
};

}  // namespace diptych
