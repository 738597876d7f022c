#include "core/engine/water/seam_graph.h"

#include <unordered_map>

namespace diptych::detail {

using namespace kernels::detail;

ParcelWays::ParcelWays(const Padded& box, const Tile& directions, const Compass& compass)
    : cells(box), compass_(compass), codes_(cells.count(), missingFlow), fedDonors_(cells.count()) {
  Region padded = directions.region;
  for (const int axis : {xAxis, yAxis}) padded = padded.with(axis, cells.box.begin[axis] - 1, cells.box.end[axis] + 1);
  copyCells(directions.region, 1, directions.memory.get(), directions.layout,
            reinterpret_cast<std::byte*>(codes_.data()), padded);
  for (int place = 0; place < cells.rimCount(); ++place) {
    int cell = cells.rimCell(place);
    const int way = wayOf(codes_[cell]);
    const int x = cells.xOf(cell) + compass.cellsAlong(0, way), y = cells.yOf(cell) + compass.cellsAlong(1, way);
    if (!flows(cell) || !cells.box.contains(x, y, 0)) continue;
    inlets.push_back(cell);
    do {
      cell = below(cell);
    } while (fedDonors_[cell]++ == 0 && flows(cell) && !isExit(cell));
  }
}

std::vector<int> ParcelWays::donorsOf(int cell) const {
  std::vector<int> donors;
  for (int way = 0; way < wayCount; ++way) {
    const int other = cell + cells.stepOf(compass_, way);
    if (codes_[other] == codeOf(oppositeOf(way))) donors.push_back(other);
  }
  return donors;
}

void SeamGraph::add(const ParcelWays& ways, const std::function<bool(int, int)>& matters,
                    const std::function<bool(int, int)>& noteNode) {
  std::unordered_map<int, int> nodes;
  for (const int inlet : ways.inlets) {
    int node = parcels_.seamOf(ways.cells, inlet);
    for (int donor = inlet, cell = ways.below(inlet); ways.flows(cell); donor = cell, cell = ways.below(cell)) {
      const bool isExit = ways.isExit(cell);
      if (!isExit && ways.fedDonors(cell) == 1 && !matters(cell, donor)) continue;
      const auto [known, isNew] = nodes.try_emplace(cell, isExit ? parcels_.seamOf(ways.cells, cell) : below.size());
      if (isNew && !isExit) below.push_back(none);
      node = below[node] = known->second;
      if (!isNew || !noteNode(node, cell) || isExit) break;
    }
  }
}

std::vector<int> SeamGraph::nodesDownhill() const {
  std::vector<std::uint8_t> waiting(below.size());
  for (const int next : below) {
    if (next != none) ++waiting[next];
  }
  constexpr std::uint8_t listed = UINT8_MAX;
  std::vector<int> order;
  order.reserve(below.size());
  for (int start = 0; start < std::ssize(below); ++start) {
    for (int node = start; waiting[node] == 0;) {
      waiting[node] = listed;
      order.push_back(node);
      node = below[node];
      if (node == none) break;
      --waiting[node];
    }
  }
  return order;
}

}  // namespace diptych::detail
