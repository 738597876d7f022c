#include "core/feed/delivery.h"

#include <atomic>

#include "core/data/description_key.h"
#include "core/engine/paging/sweep.h"
#include "core/engine/passes/sources.h"
#include "core/engine/passes/whole_raster.h"

namespace diptych::detail {
namespace {

class ComputedSource final : public NamedSource {
 public:
  ComputedSource(std::shared_ptr<Engine> engine, OutputPass output)
      : NamedSource(output.pass->key.with(keyOf(output.description.encoding))),
        engine_(std::move(engine)),
        output_(std::move(output)) {}

  Access access() const override { return Access::random; }
  Index block() const override {
    return output_.description.dimensions() == 3 ? Index{128, 128, 64, 1, 1} : Index{1024, 1024, 1, 1, 1};
  }
  void read(const Region& region, std::byte* values, std::stop_token stop) const override {
    const Description& data = output_.description;
    Tensor tensor = Tensor::dense({}, kernels::detail::elementOf(data.encoding.type),
                                  {frameAxis, wavelengthAxis, zAxis, yAxis, xAxis, channelAxis}, region, data.channels);
    tensor.memory = Buffer(Buffer(), values);
    computeInto(*engine_, output_.pass, region, tensor, data.encoding, {.stop = stop});
  }

 private:
  std::shared_ptr<Engine> engine_;
  OutputPass output_;
};

}  // namespace

Encoding arrayEncodingOf(const Description& data) {
  const Encoding& own = data.encoding;
  if (isInteger(own.type) && !own.isScaled()) return own;
  return {.type = own.type == ValueType::float64 ? own.type : ValueType::float32};
}

bool computeInto(Engine& engine, const PassPtr& pass, const Region& region, const Tensor& tensor,
                 const Encoding& stored, const Job& job) {
  const PassPtr values = region == pass->whole() ? withStores(engine, pass) : pass;
  const Job rest = makeWholeRasters(engine, {values.get()}, job);
  const std::vector<Region> pages = splitIntoPages(engine.state(), {values}, region);
  std::atomic<bool> fits = true;
  const auto copy = [&](Stream& stream, const Tile& tile) {
    Copies copies;
    addCopies(tile, tensor, region.begin, stored, copies);
    if (!kernels::detail::rearrange(stream, copies)) fits = false;
  };
  sweep(engine, Purpose::sweep, pages.size(), rest, [&](Evaluator& evaluator, std::size_t page) {
    if (tensor.device == engine.device())
      return evaluator.visit(*values, pages[page], {}, [&](const Tile& tile) { copy(evaluator.stream(), tile); });
    Stream cpu({});
    copy(cpu, evaluator.onHost(*values, pages[page]));
  });
  return fits;
}

Dataset datasetOver(std::shared_ptr<Engine> engine, const OutputPass& output) {
  return {output.description, std::make_shared<ComputedSource>(std::move(engine), output), "result"};
}

Message misfitWarning(Element element) {
  return {.cause = "some values do not fit " + toText(element) + ", or are nodata, and were changed.",
          .remedy = {"float32 holds them."}};
}

}  // namespace diptych::detail
