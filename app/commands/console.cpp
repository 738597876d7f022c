#include "app/commands/console.h"

#include <semaphore.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <iostream>
#include <set>
#include <thread>

#include "core/data/text.h"

namespace diptych {
namespace {

/// In characters, of UTF-8.
std::size_t widthOf(const std::string& text) {
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
}

std::string durationText(double seconds) {
  const auto whole = static_cast<std::int64_t>(std::min(seconds, 1e9)) + 1;
  if (whole < 120) return std::to_string(whole) + " s";
  if (whole < 7200) return std::to_string(whole / 60) + " min";
  return toText(whole / 3600.0, 2) + " h";
}

void draw(const std::string& text) {
  std::fputs(text.c_str(), stderr);
  std::fflush(stderr);
}

}  // namespace

void printWarnings(const std::vector<std::string>& warnings) {
  std::set<std::string> printed;
  for (const std::string& warning : warnings) {
    if (printed.insert(warning).second) printError("warning: " + warning);
  }
}

void printTimings(const Timings& timings, std::chrono::steady_clock::time_point start) {
  const auto row = [](const char* name, double seconds) {
    return std::vector<std::string>{name, toText(seconds, 3) + " s"};
  };
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  std::cout << columns({row("planning", timings.planning), row("reading", timings.reading),
                        row("moving", timings.moving), row("computing", timings.computing),
                        row("writing", timings.writing), row("elapsed", elapsed.count())});
}

void writeTable(const std::string& path, const std::string& csv, const WriteOptions& options) {
  if (path != "-") return writeTextFile(path, csv, options);
  std::cout << csv;
}

std::string columns(const std::vector<std::vector<std::string>>& rows, int indent) {
  std::vector<std::size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t i = 0; i + 1 < row.size(); ++i) widths[i] = std::max(widths[i], widthOf(row[i]));
  }
  std::string text;
  for (const auto& row : rows) {
    text.append(indent, ' ');
    for (std::size_t i = 0; i < row.size(); ++i) {
      text += printable(row[i]);
      if (i + 1 < row.size()) text.append(widths[i] - widthOf(row[i]) + 2, ' ');
    }
    text += '\n';
  }
  return text;
}

std::stop_token interruption() {
  // A signal handler may do little more than post a semaphore, so a thread waits for that and makes the request.
  static sem_t signalled;
  static const std::stop_token token = [] {
    sem_init(&signalled, 0, 0);
    const std::stop_source source;
    std::thread([source] {
      while (sem_wait(&signalled) != 0) continue;
      source.request_stop();
      while (sem_wait(&signalled) != 0) continue;
      _exit(130);
    }).detach();
    const auto post = [](int) { sem_post(&signalled); };
    std::signal(SIGINT, post);
    std::signal(SIGTERM, post);
    if (std::signal(SIGHUP, post) == SIG_IGN) std::signal(SIGHUP, SIG_IGN);  // As under nohup.
    return source.get_token();
  }();
  return token;
}

ProgressBar::ProgressBar(bool quiet, std::int64_t things)
    : enabled_(!quiet && isatty(STDERR_FILENO)), things_(things) {}

void ProgressBar::show(double fraction) {
  constexpr int width = 30;
  const std::scoped_lock lock(mutex_);
  const Clock::time_point now = Clock::now();
  if (!enabled_ || fraction <= 0 || now - drawn_ < std::chrono::milliseconds(200)) return;
  drawn_ = now;
  visible_ = true;

  const double seconds = std::chrono::duration<double>(now - start_).count();
  const int filled = static_cast<int>(std::min(fraction, 1.0) * width);
  std::string line = "\r[" + std::string(filled, '#') + std::string(width - filled, '.') + "] " +
                     std::to_string(static_cast<int>(100 * fraction)) + "%  ";
  if (things_ > 0) line += toText(fraction * things_ / seconds, 3) + " a second  ";
  line += durationText(seconds * (1 - fraction) / fraction) + " left\x1b[K";
  draw(line);
}

void ProgressBar::clear() {
  const std::scoped_lock lock(mutex_);
  if (visible_) draw("\r\x1b[K");
  visible_ = false;
}

}  // namespace diptych
