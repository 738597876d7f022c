#include <cmath>
#include <ranges>

#include "core/engine/water/parcel_work.h"
#include "core/engine/water/seam_graph.h"
#include "kernels/water/flow_rules.h"

// Several parcels are each solved twice: alone, for what they add to the graph of the seams, and with its answers.
namespace diptych::detail {
namespace {

using namespace kernels::detail;

using Survey = std::function<void(int parcel, const ParcelWays&)>;
using Solve = std::function<void(int parcel, const Tile& codes, const Tile& result)>;

void surveyParcels(SlabWork& work, const Parcels& parcels, const Compass& compass, const Survey& survey) {
  for (int parcel = 0; parcel < parcels.count() && parcels.count() > 1; ++parcel) {
    work.job.checkpoint();
    survey(parcel, {parcels.cellsOf(parcel), work.inputOnHost(parcels.withRim(parcel)), compass});
    work.job.report(0.5 * (parcel + 1) / parcels.count());
  }
}

void solveParcels(SlabWork& work, const Parcels& parcels, const Solve& solve) {
  for (int parcel = 0; parcel < parcels.count(); ++parcel) {
    const Tile codes = work.input(parcels.withRim(parcel)), result = work.roomFor(parcels[parcel]);
    solve(parcel, codes, result);
    work.keep(result);
    work.job.report(0.5 + 0.5 * (parcel + 1) / parcels.count());
  }
}

/// Turns what each node has gathered within its parcel into all that it passes on.
template <class Rule>
void flowDown(const SeamGraph& graph, std::vector<Flow>& states) {
  states.resize(graph.below.size());
  for (const int node : graph.nodesDownhill()) {
    states[node] = Rule::passed(states[node]);
    if (const int next = graph.below[node]; next != SeamGraph::none)
      states[next] = Rule::gathered(states[next], states[node]);
  }
}

template <class T>
std::vector<T> rimFrom(const Parcels& parcels, int parcel, const std::vector<T>& nodes, T beyond) {
  if (parcels.count() == 1) return {};
  return parcels.rimOf(parcel, beyond, [&](int seam) { return nodes[seam]; });
}

}  // namespace

void accumulateInParcels(SlabWork& work, const Compass& compass, const std::vector<Flow>& rowWeights, double unit) {
  const Parcels parcels(work.image, work.slabCells());
  SeamGraph graph(parcels);
  std::vector<Flow> sums(graph.below.size());
  surveyParcels(work, parcels, compass, [&](int parcel, const ParcelWays& ways) {
    const Tile codes = work.input(parcels.withRim(parcel));
    const std::vector<int> sides = sidesOf(ways.cells);
    std::vector<Flow> own;
    work.compute([&](Stream& stream) {
      own = accumulate(stream, {codes.firstView(), compass}, forRowsOf(parcels[parcel], rowWeights), unit, {}, sides,
                       {.box = ways.cells.box});
    });
    for (std::size_t side = 0; side < sides.size(); ++side) sums[parcels.seamOf(ways.cells, sides[side])] = own[side];
    graph.add(ways, [](int, int) { return false; }, [](int, int) { return true; });
  });
  flowDown<SumRule>(graph, sums);
  solveParcels(work, parcels, [&](int parcel, const Tile& codes, const Tile& result) {
    work.compute([&](Stream& stream) {
      accumulate(stream, {codes.firstView(), compass}, forRowsOf(result.region, rowWeights), unit,
                 rimFrom<Flow>(parcels, parcel, sums, 0), {}, result.firstView());
    });
  });
}

// Alone, a parcel takes its inlets for the first order. A tributary that does not raise that stream raises no larger
// one.
void orderInParcels(SlabWork& work, const Compass& compass) {
  const Parcels parcels(work.image, work.slabCells());
  SeamGraph graph(parcels);
  std::vector<Flow> states(graph.below.size());
  surveyParcels(work, parcels, compass, [&](int parcel, const ParcelWays& ways) {
    const Tile codes = work.input(parcels.withRim(parcel));
    const Tile alone = work.allocate(parcels[parcel], {ValueType::uint8});
    work.compute([&](Stream& stream) { orderStreams(stream, {codes.firstView(), compass}, {}, alone.firstView()); });
    const Tile onHost = work.onHost(alone);
    const kernels::View orders = onHost.firstView();
    const auto orderAt = [&](int cell) -> Flow {
      if (!ways.cells.isInside(cell)) return 1;
      return orders.as<std::uint8_t>()[orders.offset(ways.cells.xOf(cell), ways.cells.yOf(cell), 0)];
    };
    const auto start = [&](int node, int cell) {
      Flow state = 0;
      for (const int donor : ways.donorsOf(cell)) {
        if (!ways.isFed(donor)) state = StrahlerRule::gathered(state, orderAt(donor));
      }
      states.resize(graph.below.size());
      states[node] = state;
      return true;
    };
    for (const int cell : sidesOf(ways.cells)) {
      if (ways.flows(cell)) start(parcels.seamOf(ways.cells, cell), cell);
    }
    graph.add(ways, [&](int cell, int donor) { return orderAt(cell) > orderAt(donor); }, start);
  });
  flowDown<StrahlerRule>(graph, states);
  solveParcels(work, parcels, [&](int parcel, const Tile& codes, const Tile& result) {
    work.compute([&](Stream& stream) {
      orderStreams(stream, {codes.firstView(), compass}, rimFrom<Flow>(parcels, parcel, states, 0), result.firstView());
    });
  });
}

void carryInParcels(SlabWork& work, const Compass& compass, const Encoding& encoding) {
  const Parcels parcels(work.image, work.slabCells());
  const auto asMarks = [&](const Tile& tile) {
    kernels::View view = tile.firstView();
    view.codec = kernels::Codec(encoding);
    return view;
  };
  SeamGraph graph(parcels);
  std::vector<double> carried(graph.below.size(), NAN);
  surveyParcels(work, parcels, compass, [&](int parcel, const ParcelWays& ways) {
    const Tile tile = work.inputOnHost(parcels[parcel], 1);
    const kernels::View marks = asMarks(tile);
    const auto markAt = [&](int cell) {
      return marks.loadUnscaled(marks.offset(ways.cells.xOf(cell), ways.cells.yOf(cell), 0));
    };
    for (const int cell : sidesOf(ways.cells)) carried[parcels.seamOf(ways.cells, cell)] = markAt(cell);
    graph.add(
        ways, [&](int cell, int) { return !std::isnan(markAt(cell)); },
        [&](int node, int cell) {
          carried.resize(graph.below.size());
          return std::isnan(carried[node] = markAt(cell));
        });
    // The parcel that an inlet belongs to asks for the cell below it, which need not be a node.
    for (const int inlet : ways.inlets) {
      const int first = parcels.seamOf(ways.cells, ways.below(inlet)),
                next = graph.below[parcels.seamOf(ways.cells, inlet)];
      if (next != first) graph.below[first] = next;
    }
  });
  for (const int node : graph.nodesDownhill() | std::views::reverse) {
    if (std::isnan(carried[node]) && graph.below[node] != SeamGraph::none) carried[node] = carried[graph.below[node]];
  }
  solveParcels(work, parcels, [&](int parcel, const Tile& codes, const Tile& result) {
    const Tile marks = work.input(result.region, 1);
    work.compute([&](Stream& stream) {
      carryUpstream(stream, {codes.firstView(), compass}, asMarks(marks),
                    rimFrom<double>(parcels, parcel, carried, NAN), result.firstView());
    });
  });
}

}  // namespace diptych::detail
