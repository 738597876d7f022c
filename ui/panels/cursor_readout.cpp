#include "ui/panels/cursor_readout.h"

#include <algorithm>
#include <cmath>

#include "core/data/microscopic.h"
#include "ui/controls/widgets.h"
#include "ui/model/workbench.h"
#include "ui/style/extents.h"
#include "ui/style/text.h"

namespace diptych {
namespace {

/// With as many decimals as tell neighbouring cells apart.
QString coordinateText(double value, const Grid& grid) {
  const double cell = std::min(grid.spacing().x, grid.spacing().y);
  const int decimals = std::clamp(static_cast<int>(std::ceil(-std::log10(cell / 2))), 0, 8);
  const bool roundsToZero = std::abs(value) * std::pow(10, decimals) < 0.5;
  return QString::number(roundsToZero ? 0 : value, 'f', decimals).replace('-', "−");
}

QString degreesText(LatitudeLongitude place) {
  return QString("%1° %2  %3° %4")
      .arg(std::abs(place.latitude), 0, 'f', 5)
      .arg(place.latitude < 0 ? 'S' : 'N')
      .arg(std::abs(place.longitude), 0, 'f', 5)
      .arg(place.longitude < 0 ? 'W' : 'E');
}

/// In a body, by the side that each coordinate points to; under a microscope, in micrometres.
QString scanPositionText(const Grid& grid, Vec3 world) {
  const bool isSmall = detail::isMicroscopic(grid), isBody = detail::hasSidesOfBody(grid);
  const double scale = isSmall ? detail::micronsPerMillimetre : 1;
  const Grid scaled{.indexToWorld = Affine::scaling({scale, scale, scale}) * grid.indexToWorld};
  const Vec3 index = grid.indexToWorld.inverse()(world);
  QStringList lengths, indices;
  for (int axis = 0; axis < 3; ++axis) {
    lengths << (isBody ? (world[axis] < 0 ? "RAI" : "LPS")[axis] + (" " + coordinateText(std::abs(world[axis]), grid))
                       : coordinateText(world[axis] * scale, scaled));
    if (axis < 2 || grid.size[2] > 1) indices << QString::number(std::lround(index[axis]));
  }
  return lengths.join(", ") + (isSmall ? " µm" : " mm") + (cellAt(grid, world) ? "    cell " + indices.join(", ") : "");
}

QString positionText(const Grid& grid, Vec3 world, const GlobeLocator& globe) {
  const QString x = coordinateText(world.x, grid), y = coordinateText(world.y, grid);
  switch (grid.space) {
    case Space::sinogram: return QString("%1 µs, detector %2").arg(x).arg(std::lround(world.y));
    case Space::pixels:
      return QString("x %1  y %2").arg(std::lround(world.x)).arg(std::lround(world.y)) +
             (grid.size[2] > 1 ? QString("  z %1").arg(std::lround(world.z)) : "");
    case Space::ground: {
      const std::optional<LatitudeLongitude> place = globe.locate(world);
      if (place && grid.crs.geographic) return degreesText(*place);
      return QString("E %1  N %2").arg(x, y) + (place ? "    " + degreesText(*place) : "");
    }
    default: return scanPositionText(grid, world);
  }
}

QString valueText(const std::vector<float>& channels, const std::string& unit) {
  if (std::ranges::all_of(channels, [](float value) { return std::isnan(value); })) return "no data";
  constexpr std::size_t mostChannels = 6;
  QStringList parts;
  for (std::size_t i = 0; i < std::min(channels.size(), mostChannels); ++i) parts << numberText(channels[i], 6);
  if (channels.size() > mostChannels) parts << "…";
  return withUnit(parts.join(", "), unit);
}

}  // namespace

CursorReadout::CursorReadout(Workbench& workbench)
    : workbench_(workbench), position_(makeLabel({}, "muted")), values_(makeLabel()) {
  position_->setObjectName("position");
  values_->setObjectName("values");
  setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  QHBoxLayout* row = makeRow(this, 22);
  row->setContentsMargins(10, 0, 0, 0);
  row->addWidget(position_);
  row->addWidget(values_, 1);
  connect(&workbench.document, &Document::inputsChanged, this, [this] {
    workbench_.jobs.cancel(Channel::cursor);
    workbench_.pointer.setSpot(std::nullopt);
  });
  connect(&workbench.pointer, &Pointer::moved, this, &CursorReadout::refresh);
  connect(&workbench.document, &Document::changed, this, &CursorReadout::refresh);
}

void CursorReadout::refresh() {
  const Document& document = workbench_.document;
  if (document.isOpen() && workbench_.pointer.spot()) return askForValues(*workbench_.pointer.spot());
  const Description& input = document.input();
  QStringList facts{titleOf(toText(input.kind)), sizeText(input), toQt(toText(input.encoding.type))};
  if (const QString crs = crsText(input.grid.crs); !crs.isEmpty()) facts << crs;
  position_->setText(document.isOpen() ? facts.join("  ·  ") : "");
  values_->clear();
}

std::shared_future<GlobeLocator> CursorReadout::globeFor(const Crs& crs) {
  if (std::exchange(globeCrs_, crs) != crs || !globe_.valid()) {
    globe_ = std::async(std::launch::deferred, [crs] { return GlobeLocator(crs); });
  }
  return globe_;
}

void CursorReadout::askForValues(const Spot& spot) {
  const Document& document = workbench_.document;
  const BySide<Description> described{document.shown(Side::before), document.shown(Side::after)};
  const BySide<std::string> layers = document.shownLayers();
  const bool isOneSided = spot.sides.after && document.sidesAreTheSame();
  std::vector<ProbeRequest> requests;
  for (const Side side : bothSides) {
    if (!spot.sides[side] || (side == Side::before && isOneSided)) continue;
    requests.push_back({side, Layer::values, spot.world, std::min(document.view().frame, described[side].frames - 1),
                        std::min(document.view().wavelength, described[side].wavelengths - 1), layers[side]});
    if (document.inputs().labels && layers[side].empty()) requests.push_back({side, Layer::labels, spot.world});
  }
  const Grid& grid = described[requests.front().side].grid;
  const auto work = [=, this, globe = globeFor(grid.crs), inputs = document.inputs(), recipe = document.shownRecipe()](
                        Engine& engine, const Job& job, const Send& send) {
    const QString position = positionText(grid, spot.world, globe.get());
    const std::vector<std::vector<float>> found = probe(engine, inputs, recipe, requests, job);
    QString values;
    for (std::size_t i = 0; i < requests.size(); ++i) {
      if (found[i].empty()) continue;
      const Side side = requests[i].side;
      if (requests[i].layer == Layer::values) {
        values +=
            "      " + (isOneSided ? "" : sideName(layers, side) + " ") + valueText(found[i], described[side].unit);
      } else if (found[i].front() != 0) {
        const auto& names = inputs.labels->description.labelNames;
        const auto named = names.find(std::llround(found[i].front()));
        values +=
            " (label " + valueText(found[i], "") + (named == names.end() ? "" : ", " + toQt(named->second.name)) + ")";
      }
    }
    send([=, this] {
      if (!workbench_.pointer.spot()) return;
      position_->setText(position);
      values_->setText(values.trimmed());
    });
  };
  // The preview reports whatever makes this fail.
  workbench_.jobs.ask(Channel::cursor, this, work, [this](const QString&) { values_->clear(); });
}

}  // namespace diptych
