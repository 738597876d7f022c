#pragma once

#include "core/data/description.h"
#include "core/data/text.h"

// The ranges in which a file asks to be shown, which its metadata holds as "-160 to 240 SOFT; -500 to 1300 BONE".

namespace diptych::detail {

constexpr const char* windowsKey = "windows";

struct FileWindow {
  Interval range;
  std::string title;  ///< May be empty.
};

inline void addWindow(Description& data, const FileWindow& window) {
  std::string& text = data.metadata[windowsKey];
  text += (text.empty() ? "" : "; ") +
          trimmed(toText(window.range.low) + " to " + toText(window.range.high) + " " + window.title);
}

inline std::vector<FileWindow> windowsOf(const Description& data) {
  std::vector<FileWindow> windows;
  if (!data.metadata.contains(windowsKey)) return windows;
  for (const std::string& entry : split(data.metadata.at(windowsKey), "; ")) {
    const std::vector<std::string> words = split(entry, " ");
    if (words.size() < 3) continue;
    const std::optional<double> low = toNumber(words[0]), high = toNumber(words[2]);
    if (low && high) windows.push_back({{*low, *high}, join({words.begin() + 3, words.end()}, " ")});
  }
  return windows;
}

}  // namespace diptych::detail
