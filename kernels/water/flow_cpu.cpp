#include "kernels/water/arrays.h"
#include "kernels/water/flow_math.h"

namespace diptych::kernels::detail {
namespace {

/// What has reached each cell of a box by some rule.
template <class Rule>
struct Gathering {
  Gathering(Stream& stream, const Directions& directions, const Box& box, const std::vector<Flow>& rowStates,
            const std::vector<Flow>& rim)
      : codes(stream, Padded{box}.count()),
        words(stream, Padded{box}.count()),
        all{{box}, directions.compass, words.data()} {
    const Padded& cells = all.cells;
    const View known = directions.codes.within(cells.reachedOf(directions.codes.box));
    codes.setRim(cells, missingFlow);
    stream.copyRows(codes.data() + cells.at(known.box.begin[0], known.box.begin[1]), cells.stride(), known.data,
                    known.rowPitch, known.box.size(0), known.box.size(1));
    forEachStrip(stream, box, CountDonors<Rule>{all, codes.data(), stream.send(rowStates), rowStates.size() > 1});
    forEachIndex(stream, cells.rimCount(), StartRim<Rule>{all, codes.data(), stream.send(rim)});
    forEachIndex(stream, cells.count(), WalkDown<Rule>{all});
  }

  DeviceArray<std::uint8_t> codes;
  DeviceArray<typename Rule::Word> words;
  FlowWords<Rule> all;
};

}  // namespace

std::vector<Flow> accumulate(Stream& stream, const Directions& directions, const std::vector<Flow>& rowWeights,
                             double unit, const std::vector<Flow>& rimFlows, const std::vector<int>& asked,
                             const View& output) {
  const Gathering<SumRule> sums(stream, directions, output.box, rowWeights, rimFlows);
  if (output.data != nullptr) forEachStrip(stream, output.box, WriteSums{sums.all, output, unit});
  std::vector<Flow> taken = sums.words.take(asked);
  for (Flow& word : taken) word &= FlowWords<SumRule>::stateBits;
  return taken;
}

void orderStreams(Stream& stream, const Directions& directions, const std::vector<Flow>& rimOrders,
                  const View& output) {
  const Gathering<StrahlerRule> orders(stream, directions, output.box, {0}, rimOrders);
  forEachStrip(stream, output.box, WriteOrders{orders.all, orders.codes.data(), output});
  stream.wait();
}

void carryUpstream(Stream& stream, const Directions& directions, const View& marks, const std::vector<double>& rimMarks,
                   const View& output) {
  const Padded cells{output.box};
  const DeviceArray<int> links(stream, cells.count());
  forEachIndex(stream, cells.rimCount(), EndAtRim{cells, links.data()});
  forEachStrip(stream, cells.box, LinkToMarks{cells, directions, marks, links.data()});
  const std::int64_t usualWay = stream.isGpu() ? larger(cells.box.size(0), cells.box.size(1)) : 0;
  for (std::int64_t reach = 1; reach < usualWay; reach *= LengthenLinks::reach)
    forEachIndex(stream, cells.count(), LengthenLinks{links.data()});
  forEachStrip(stream, cells.box, TakeMarks{cells, links.data(), marks, stream.send(rimMarks), output});
  stream.wait();
}

}  // namespace diptych::kernels::detail
