// Sharpness misleads: a false speed collapses a round body's near edge, or its far one, into a bright dot. Both scores
// here rest instead on the two edges agreeing.
#include "core/steps/photoacoustic/focus.h"

#include <algorithm>
#include <complex>
#include <map>
#include <numeric>

#include "core/data/acquisition.h"
#include "core/io/photoacoustic/array_shifts.h"
#include "core/steps/photoacoustic/focus_images.h"
#include "kernels/runtime/parallel.h"
#include "kernels/spectrum/self_convolution.h"

namespace diptych::detail {
namespace {

constexpr double slowest = 1350, fastest = 1650;
constexpr double mostPixels = 128, fewestPixels = 32;
/// The first window's pixels are at least this many samples, and each closer look halves them.
constexpr double firstSamplesPerPixel = 3, fewestSamplesPerPixel = 1.4;

/// A score, and a second opinion.
struct Scores {
  double main = 0, second = 0;
};

/// Opposite sectors see the same slopes of an object from either side, so their images agree only at the right speed.
Scores agreementOf(const Tile& images) {
  const std::int64_t cells = boxOf(images.region).cells();
  std::complex<double> products;
  double norms = 0;
  for (std::int64_t plane = 0; plane < images.region.size(wavelengthAxis); plane += 4) {
    const float* values = images.view(plane, 0).as<float>();
    double first = 0, second = 0;
    for (std::int64_t i = 0; i < cells; ++i) {
      const double a = values[i], b = values[cells + i], c = values[2 * cells + i], d = values[3 * cells + i];
      products += std::complex(a * c - b * d, a * d + b * c);
      first += a * a + b * b;
      second += c * c + d * d;
    }
    norms += std::sqrt(first * second);
  }
  const double score = norms > 0 ? std::abs(products) / norms : 0;
  return {score, score};
}

/// Seen from one side, a round or point-like absorber is symmetric about its centre only at the right speed. It then
/// gives a sharp peak when the image is convolved with itself: this is the kurtosis of that, and its highest value.
Scores symmetryOf(const Tile& image) {
  const std::int64_t cells = boxOf(image.region).cells(),
                     width = image.region.size(image.region.size(xAxis) > 1 ? xAxis : yAxis);
  std::vector<float> planes(image.firstView().as<float>(), image.firstView().as<float>() + 2 * cells);
  double energy = 0, sum = 0, squares = 0, highest = 0;
  for (const double value : planes) energy += value * value;
  if (!(energy > 0)) return {};
  for (float& value : planes) value /= std::sqrt(energy);
  for (const double power : kernels::detail::selfConvolutionPower(planes.data(), width, cells / width)) {
    sum += power;
    squares += power * power;
    highest = std::max(highest, power);
  }
  return {squares / (sum * sum), highest};
}

/// Of sixteen sectors around the window, the pairs that face each other; none unless the array surrounds it in its
/// plane.
Apertures oppositeSectors(const std::vector<Vec3>& detectors, const FocusWindow& window) {
  constexpr int sectorCount = 16;
  constexpr double of217Degrees = 0.5, mostMeanElevation = 0.1;
  const int across = static_cast<int>(std::ranges::min_element(window.size) - window.size.begin());
  Apertures sectors(sectorCount), pairs;
  Vec3 outward;
  double elevation = 0;
  for (int detector = 0; detector < std::ssize(detectors); ++detector) {
    const Vec3 away = detectors[detector] - window.centre;
    const Vec3 share = away * (1 / ((length(away) + 1e-9) * detectors.size()));
    outward = outward + share;
    elevation += std::abs(share[across]);
    const double turns = std::atan2(away[(across + 2) % 3], away[(across + 1) % 3]) / (2 * std::numbers::pi) + 1;
    sectors[static_cast<int>(turns * sectorCount) % sectorCount].push_back(detector);
  }
  for (int k = 0; k < sectorCount / 2 && length(outward) < of217Degrees && elevation < mostMeanElevation; ++k) {
    if (!sectors[k].empty() && !sectors[k + sectorCount / 2].empty())
      pairs.insert(pairs.end(), {sectors[k], sectors[k + sectorCount / 2]});
  }
  return pairs;
}

class Search {
 public:
  Search(const Reconstruction& reconstruction, const ReadPass& read)
      : reconstruction_(reconstruction), acquisition_(*reconstruction.signals->description.acquisition), read_(read) {
    const std::int64_t frame = reconstruction.image.frames / 2;
    pulse_ = read(reconstruction.signals,
                  reconstruction.signals->whole().with(wavelengthAxis, 0, 1).with(frameAxis, frame, frame + 1));
    const Grid& grid = reconstruction.image.grid;
    const std::vector<Vec3> shifts = arrayShiftsOf(reconstruction.signals->description);
    window_.centre = grid.indexToWorld(grid.centreIndex()) - (shifts.empty() ? Vec3{} : shifts[frame]);
    extent_ = grid.indexToWorld.direction(grid.centreIndex() * 2);
    extent_[std::ranges::min({1, 2, 0}, {}, [&](int axis) { return grid.size[axis]; })] = 0;
    setPixel(
        std::max(std::max({extent_.x, extent_.y, extent_.z}) / mostPixels, firstSamplesPerPixel * sampleMillimetres()));
    apertures_ = oppositeSectors(acquisition_.detectorsMillimetres, window_);
    surrounds_ = !apertures_.empty();
    everyDetector_.emplace_back(acquisition_.detectorsMillimetres.size());
    std::iota(everyDetector_.front().begin(), everyDetector_.front().end(), 0);
    if (!surrounds_) apertures_ = everyDetector_;
  }

  /// Halves the pixels, around the brightest place if the field then no longer fits. False if they are fine enough.
  bool lookCloser() {
    if (window_.pixelMillimetres / 2 < fewestSamplesPerPixel * sampleMillimetres()) return false;
    FocusWindow wide = window_;
    wide.pixelMillimetres /= 2;
    for (std::int64_t& size : wide.size) size = 2 * size - 1;
    const PassPtr pass = FocusImages(reconstruction_, pulse_, everyDetector_, wide).at(waterMetresPerSecond, wide);
    const Tile image = read_(pass, pass->whole());
    const float *real = image.view(0, 0).as<float>(), *imaginary = image.view(1, 0).as<float>();
    std::int64_t brightest = 0;
    for (std::int64_t i = 0; i < boxOf(image.region).cells(); ++i) {
      if (std::hypot(real[i], imaginary[i]) > std::hypot(real[brightest], imaginary[brightest])) brightest = i;
    }
    setPixel(wide.pixelMillimetres);
    for (int axis = 0; axis < 3; brightest /= wide.size[axis++]) {
      const double leeway = std::max(wide.size[axis] - window_.size[axis], std::int64_t{0}) / 2.;
      const double off = brightest % wide.size[axis] - (wide.size[axis] - 1) / 2.;
      window_.centre[axis] += std::clamp(off, -leeway, leeway) * wide.pixelMillimetres;
    }
    return true;
  }

  Focus run() {
    const FocusImages images(reconstruction_, pulse_, apertures_, window_);
    scores_.clear();
    std::vector<double> speeds;
    const double stride = this->stride();
    for (int i = 0; slowest + i * stride <= fastest; ++i) speeds.push_back(slowest + i * stride);
    score(images, speeds);
    std::vector<double> all(scores_.size());
    std::ranges::transform(scores_, all.begin(), [](const auto& tried) { return tried.second.main; });
    std::ranges::sort(all);
    const double usual = all[all.size() / 2];

    speeds.clear();
    for (const double best : {bestOf(&Scores::main), bestOf(&Scores::second)}) {
      for (int i = -4; i <= 4; ++i) speeds.push_back(std::clamp(best + i * stride / 5, slowest, fastest));
    }
    score(images, speeds);
    return judged(usual);
  }

 private:
  double sampleMillimetres() const { return 1e3 * waterMetresPerSecond / acquisition_.samplingHertz; }

  void setPixel(double millimetres) {
    window_.pixelMillimetres = millimetres;
    for (int axis = 0; axis < 3; ++axis)
      window_.size[axis] =
          extent_[axis] > 0 ? std::clamp(std::ceil(extent_[axis] / millimetres), fewestPixels, mostPixels) : 1;
  }

  /// Opposite images slide apart by the speed's error times the way across the array, and must stay within a pixel or
  /// two.
  double stride() const {
    const double radius = length(acquisition_.detectorsMillimetres.front() - window_.centre);
    return surrounds_ && waterMetresPerSecond * window_.pixelMillimetres / radius < 6 ? 2.5 : 5;
  }

  void score(const FocusImages& images, std::vector<double> speeds) {
    std::ranges::sort(speeds);
    speeds.erase(std::ranges::unique(speeds).begin(), speeds.end());
    std::erase_if(speeds, [&](double speed) { return scores_.contains(speed); });
    constexpr std::size_t together = 16;
    for (std::size_t first = 0; first < speeds.size(); first += together) {
      std::vector<std::pair<Tile, Scores*>> work;
      for (std::size_t i = first; i < std::min(first + together, speeds.size()); ++i) {
        const PassPtr pass = images.at(speeds[i], window_);
        work.emplace_back(read_(pass, pass->whole()), &scores_[speeds[i]]);
      }
      parallelFor(std::ssize(work), 1, [&](std::int64_t from, std::int64_t to) {
        for (std::int64_t i = from; i < to; ++i)
          *work[i].second = surrounds_ ? agreementOf(work[i].first) : symmetryOf(work[i].first);
      });
    }
  }

  double bestOf(double Scores::* score) const {
    return std::ranges::max_element(scores_, {}, [&](const auto& tried) { return tried.second.*score; })->first;
  }

  /// The highest hump beyond the slopes of the one at `best`.
  double rivalOf(double best) const {
    constexpr double samePeakWithin = 12;
    double rival = 0;
    for (auto at = std::next(scores_.begin()); std::next(at) != scores_.end(); ++at) {
      const bool isHump = at->second.main >= std::max(std::prev(at)->second.main, std::next(at)->second.main);
      if (isHump && std::abs(at->first - best) > samePeakWithin) rival = std::max(rival, at->second.main);
    }
    return rival;
  }

  Focus judged(double usual) const {
    // As shares of the best score: the median of all if it is clear or if there is any peak, and the highest rival.
    constexpr double clearUsual = 0.55, flatUsual = 0.85, clearRival = 0.85;
    constexpr double agreeWithin = 3, leastAgreement = 0.1;
    const double best = bestOf(&Scores::main), second = bestOf(&Scores::second), top = scores_.at(best).main;
    const bool agree = std::abs(best - second) <= agreeWithin;
    Focus focus{{"speed", agree ? (best + second) / 2 : best, "m/s", surrounds_ ? "agreement" : "symmetry"}};
    for (const auto& [speed, scores] : scores_) {
      focus.finding.tried.push_back(speed);
      focus.finding.scores.push_back(scores.main);
    }
    const bool isFaint = surrounds_ && top < leastAgreement;
    if (!(usual < flatUsual * top)) {
      focus.doubt = Focus::Doubt::noPeak;
      focus.finding.value = acquisition_.speedMetresPerSecond.value_or(waterMetresPerSecond);
    } else if (best == slowest || best == fastest) {
      focus.doubt = Focus::Doubt::atEnd;
    } else if (!agree || isFaint || usual > clearUsual * top || rivalOf(best) > clearRival * top) {
      focus.doubt = Focus::Doubt::vague;
    }
    return focus;
  }

  const Reconstruction& reconstruction_;
  const Acquisition& acquisition_;
  const ReadPass& read_;
  Tile pulse_;
  Vec3 extent_;  ///< Of the slice, in millimetres.
  FocusWindow window_;
  Apertures apertures_, everyDetector_;
  bool surrounds_ = false;
  std::map<double, Scores> scores_;
};

}  // namespace

Focus focusOf(const Reconstruction& reconstruction, const ReadPass& read) {
  Search search(reconstruction, read);
  Focus surest = search.run();
  // A wide window cannot hold the band of small absorbers, or of detectors that hear high frequencies only.
  while (surest.doubt != Focus::Doubt::none && search.lookCloser()) {
    if (Focus closer = search.run(); closer.doubt < surest.doubt) surest = std::move(closer);
  }
  return surest;
}

}  // namespace diptych::detail

diptych::Finding diptych::sharpestSpeed(const Reconstruction& reconstruction, const detail::ReadPass& read) {
  return detail::focusOf(reconstruction, read).finding;
}
