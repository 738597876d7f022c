#include "core/io/dicom/moment.h"

#include <algorithm>
#include <chrono>
#include <numeric>

#include "core/data/text.h"

namespace diptych::detail::dicom {
namespace {

constexpr std::size_t dateLength = 8;

/// From "YYYYMMDDHHMMSS.FFFFFF", with or without a time zone.
std::optional<double> secondsIn(std::string stamp) {
  using namespace std::chrono;
  std::erase(stamp, ':');
  stamp = stamp.substr(0, stamp.find_first_of("+-"));
  if (stamp.size() < dateLength + 6) return std::nullopt;
  const auto part = [&](std::size_t at, std::size_t count) {
    const double value = toNumber(stamp.substr(at, count)).value_or(0);
    return value > 0 && value < 10000 ? value : 0;
  };
  const year_month_day date{year(static_cast<int>(part(0, 4))), month(static_cast<unsigned>(part(4, 2))),
                            day(static_cast<unsigned>(part(6, 2)))};
  // From a recent day, so that microseconds are kept.
  const double whole = date.ok() ? (sys_days(date) - sys_days(2020y / 1 / 1)).count() : 0;
  return ((whole * 24 + part(8, 2)) * 60 + part(10, 2)) * 60 + part(12, std::string::npos);
}

std::optional<double> acquiredSeconds(const FrameFields& fields) {
  if (const auto own = secondsIn(fields.text(frameContent, frameDateTime))) return own;
  if (const auto whole = secondsIn(fields.top.text(acquisitionDateTime))) return whole;
  std::string date = fields.top.text(acquisitionDate);
  std::erase(date, '.');
  date.resize(dateLength, '0');
  return secondsIn(date + fields.top.text(acquisitionTime));
}

std::optional<double> inSeconds(std::optional<double> milliseconds) {
  return milliseconds ? std::optional(*milliseconds / 1000) : std::nullopt;
}

/// By one of the clocks. Empty unless it runs on from each frame to the next.
std::vector<double> elapsed(const Planes& frames, std::optional<double> Moment::* clock) {
  std::vector<double> seconds;
  const std::optional<double> start = frames.front().moment.*clock;
  for (const Plane& plane : frames) {
    const std::optional<double> now = plane.moment.*clock;
    if (!start || !now) return {};
    seconds.push_back(std::round((*now - *start) * 1e6) / 1e6);
  }
  return std::ranges::adjacent_find(seconds, std::greater_equal()) == seconds.end() ? seconds : std::vector<double>{};
}

}  // namespace

Moment momentOf(const FrameFields& fields) {
  const DataSet& top = fields.top;
  const auto either = [&](Field group, Field enhanced, Field classic) {
    const std::optional<double> own = fields.number(group, enhanced);
    return own ? own : top.number(classic);
  };
  const std::optional<double> petMilliseconds = top.number(frameReferenceTime);
  const DataSet diffusion = fields.holderOf(mrDiffusion, bValue);
  const auto siemensB = top.number(top.privateField("SIEMENS MR HEADER", {0x0019100C}));
  Moment moment{
      .timeIndex = either(frameContent, temporalIndex, temporalPosition).value_or(petMilliseconds.value_or(0)),
      .echoMilliseconds = either(mrEcho, effectiveEchoTime, echoTime).value_or(0),
      .instance = top.number(instanceNumber).value_or(0),
      .dimensions = fields.numbers(frameContent, dimensionIndices),
      .weighting = {top.number(inversionTime).value_or(0), diffusion.number(bValue).value_or(siemensB.value_or(0))},
      .secondsIntoRun =
          inSeconds(petMilliseconds ? petMilliseconds : either(cardiacSynchronisation, triggerDelay, triggerTime)),
      .acquiredSeconds = acquiredSeconds(fields),
      .repetitionSeconds = inSeconds(fields.number(mrTiming, repetitionTime))};
  const DataSet gradient = diffusion.has(gradientDirection) ? diffusion.item(gradientDirection) : diffusion;
  for (const double cosine : gradient.numbers(gradientOrientation))
    moment.weighting.push_back(std::round(cosine * 100));
  return moment;
}

std::vector<double> clipSeconds(const DataSet& top, std::int64_t frames) {
  std::vector<double> steps = top.numbers(frameTimeVector);
  if (std::ssize(steps) != frames) {
    const double step = top.number(frameTime).value_or(0);
    if (step <= 0) return {};
    steps.assign(frames, step);
  }
  steps.front() = 0;
  std::partial_sum(steps.begin(), steps.end(), steps.begin());
  for (double& step : steps) step /= 1000;
  return steps;
}

std::vector<double> secondsOf(const Planes& frames) {
  const Moment& first = frames.front().moment;
  const auto differs = [&](auto member) {
    return std::ranges::any_of(frames, [&](const Plane& plane) { return plane.moment.*member != first.*member; });
  };
  if (frames.size() == 1 || differs(&Moment::echoMilliseconds)) return {};
  if (std::vector<double> stated = elapsed(frames, &Moment::secondsIntoRun); !stated.empty()) return stated;

  const std::vector<double> acquired = elapsed(frames, &Moment::acquiredSeconds);
  const double repetition = first.repetitionSeconds.value_or(0);
  std::vector<double> repeated(frames.size());
  for (std::size_t i = 0; i < frames.size(); ++i) repeated[i] = i * repetition;
  // Clock times jitter about the repetition time. A short one is that of a line of the image, and not of a volume.
  constexpr double jitter = 0.05, shortestVolumeSeconds = 0.1;
  const auto agree = [&](double a, double b) { return std::abs(a - b) <= jitter * repetition; };
  const bool repeats = acquired.empty() ? repetition >= shortestVolumeSeconds && !differs(&Moment::weighting) &&
                                              !differs(&Moment::repetitionSeconds)
                                        : std::ranges::equal(acquired, repeated, agree);
  return repeats ? repeated : acquired;
}

}  // namespace diptych::detail::dicom
