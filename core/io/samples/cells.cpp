#include "core/io/notes.h"
#include "core/io/samples/generators.h"
#include "core/io/samples/noise.h"
#include "kernels/runtime/parallel.h"

// A confocal stack of stained nuclei in their cytoplasm. Some have just divided and still touch, and some have a dark
// nucleolus. Lengths are micrometres in here.
namespace diptych {
namespace {

constexpr std::array<std::int64_t, 3> size{360, 336, 24};
constexpr Vec3 spacing{0.4, 0.4, 1};
/// Each site of a lattice holds one nucleus, and every fifth a pair.
constexpr int columns = 7, rows = 7, pairEvery = 5;
constexpr double siteWidth = size[0] * spacing.x / columns, siteHeight = size[1] * spacing.y / rows;

struct Nucleus {
  Vec3 centre, along, radii;
  float brightness, cytoplasm;
  bool hasNucleolus;

  /// 1 on its surface.
  double reachOf(Vec3 point) const {
    const Vec3 v = point - centre;
    return length({dot(v, along) / radii.x, cross(along, v).z / radii.y, v.z / radii.z});
  }
};

std::vector<Nucleus> nucleiOfSite(int column, int row) {
  const auto draw = [&](int which, double low, double high) {
    return std::lerp(low, high, 1. * hashed(column, row, which));
  };
  const bool isPair = (row * columns + column) % pairEvery == 2;
  const double angle = draw(1, 0, std::numbers::pi), wander = isPair ? 1.2 : 3.2;
  const Vec3 along{std::cos(angle), std::sin(angle), 0};
  const Vec3 middle{(column + 0.5) * siteWidth + draw(2, -wander, wander),
                    (row + 0.5) * siteHeight + draw(3, -wander, wander), draw(4, 9.5, 13.5)};
  const auto at = [&](Vec3 centre, Vec3 radii, int which) {
    return Nucleus{centre,
                   along,
                   radii,
                   static_cast<float>(draw(which, 1700, 2500)),
                   static_cast<float>(draw(which + 1, 400, 1800)),
                   !isPair && draw(which + 2, 0, 1) < 0.4};
  };
  if (isPair) return {at(middle - along * 3.3, {3.7, 3.7, 3.7}, 10), at(middle + along * 3.3, {3.7, 3.7, 3.7}, 20)};
  const double radius = draw(5, 3.5, 4.6);
  return {at(middle, {radius * draw(6, 1, 1.2), radius, radius}, 10)};
}

std::vector<std::vector<Nucleus>> nucleiBySite() {
  std::vector<std::vector<Nucleus>> sites(std::size_t{columns} * rows);
  for (int site = 0; site < columns * rows; ++site) sites[site] = nucleiOfSite(site % columns, site / columns);
  return sites;
}

std::array<float, 2> stainsAt(Vec3 point, const std::vector<Nucleus>& near) {
  constexpr float background = 140;
  const float grain = smoothNoise(point.x / 1.3 + point.z / 2, point.y / 1.3 - point.z / 3, 7);
  std::array<float, 2> stains{};
  for (const Nucleus& nucleus : near) {
    const auto reach = static_cast<float>(nucleus.reachOf(point));
    const float inside = 1 - smoothStep(0.88F, 1.12F, reach);
    const float chromatin = nucleus.hasNucleolus ? mix(0.2F, 1, smoothStep(0.2F, 0.36F, reach)) : 1;
    const float body = 1 - smoothStep(1.1F, 1.55F, reach + 0.1F * grain);
    stains[0] = std::max(stains[0], nucleus.brightness * inside * chromatin * (1 + 0.12F * grain));
    stains[1] = std::max(stains[1], nucleus.cytoplasm * body * (1 - 0.6F * inside));
  }
  return {stains[0] + background, stains[1] + background};
}

std::vector<std::uint16_t> generateStack() {
  constexpr float deviationPerRoot = 5, hotShare = 0.001F, brightest = 4095;
  const auto sites = nucleiBySite();
  std::vector<std::uint16_t> values(size[0] * size[1] * size[2] * 2);
  parallelFor(size[1] * size[2], 64, [&](std::int64_t first, std::int64_t last) {
    for (std::int64_t row = first; row < last; ++row) {
      const std::int64_t z = row / size[1];
      for (std::int64_t x = 0; x < size[0]; ++x) {
        const Vec3 point{x * spacing.x, row % size[1] * spacing.y, z * spacing.z};
        const auto stains = stainsAt(point, sites[int(point.y / siteHeight) * columns + int(point.x / siteWidth)]);
        for (int c = 0; c < 2; ++c) {
          // Three even draws add up to nearly a normal one, with half its deviation.
          const float normal = 2 * (hashed(x, row, c) + hashed(x, row, c + 2) + hashed(x, row, c + 4) - 1.5F);
          const float noisy = stains[c] + deviationPerRoot * std::sqrt(stains[c]) * normal;
          const bool isHot = hashed(x, row, c + 6) < hotShare;
          values[(row * size[0] + x) * 2 + c] =
              static_cast<std::uint16_t>(isHot ? brightest : std::clamp(noisy, 0.F, brightest));
        }
      }
    }
  });
  return values;
}

}  // namespace

Inputs detail::cellsSample() {
  constexpr double millimetresPerMicron = 1e-3;
  std::size_t nuclei = 0;
  for (const std::vector<Nucleus>& site : nucleiBySite()) nuclei += site.size();
  const Description stack{.kind = Kind::volume,
                          .grid = {size, Affine::scaling(spacing * millimetresPerMicron), Space::patient},
                          .channels = 2,
                          .encoding = {.type = ValueType::uint16},
                          .display = {.range = Interval{0, 3200}},
                          .metadata = {{lengthUnitKey, "micron"}, {"nuclei", std::to_string(nuclei)}},
                          .channelNames = {"nuclei", "cytoplasm"}};
  return {generatedDataset(stack, generateStack)};
}

}  // namespace diptych
