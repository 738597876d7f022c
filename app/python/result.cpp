#include <mutex>

#include "app/arguments/settings.h"
#include "app/python/tensors.h"
#include "core/engine/engine_state.h"
#include "core/engine/paging/known_reductions.h"
#include "core/feed/delivery.h"
#include "core/io/arrays/array_axes.h"
#include "core/run/export.h"
#include "core/view/thumbnail.h"
#include "kernels/runtime/lending.h"

namespace diptych::python {
namespace {

using detail::KnownReductions;
using detail::Tensor;

/// All images on a device share its caches.
std::shared_ptr<Engine> engineFor(Device device, std::size_t memoryBytes) {
  static std::mutex mutex;
  static auto* const engines =
      new std::map<std::pair<Device, std::size_t>, std::shared_ptr<Engine>>;  // They outlast CUDA's own end.
  const std::scoped_lock lock(mutex);
  std::shared_ptr<Engine>& engine = (*engines)[{device, memoryBytes}];
  if (!engine) engine = std::make_shared<Engine>(EngineOptions{device, memoryBytes});
  return engine;
}

struct Result {
  std::shared_ptr<Engine> engine;
  Inputs inputs;
  Recipe recipe;
  std::optional<ValueType> type;
  Layout layout;
  Plan plan;
  KnownReductions reductions;

  OutputPass output(bool labels) const {
    if (!labels) return outputPassOf(plan, type);
    if (!plan.labels) throw usageError("the image has no labels.");
    return {plan.labels, plan.labels->description};
  }
};
using HeldResult = Held<const Result>;

HeldResult planned(const HeldInputs& inputs, const Recipe& recipe, const std::string& deviceName, const Words& words,
                   KnownReductions known) {
  const CommandLine line(words);
  const Device device = deviceNamed(deviceName);
  const auto result = std::make_shared<Result>(Result{.inputs = inputs->front(),
                                                      .recipe = recipe,
                                                      .layout = writeOptionsFrom(line).layout,
                                                      .reductions = std::move(known)});
  if (line.has("--type")) result->type = parseValueType(line.text("--type"));
  interruptibly([&](const Job& job) {
    result->engine = engineFor(device, memoryFrom(line));
    detail::withKnownReductions(result->reductions, [&] {
      result->plan = makePlan(*result->engine, result->inputs, recipe, job, result->type);
    });
  });
  return {result, inputs.lenders()};
}

Tensor arrayFor(const Result& result, const Description& data, const Region& region, Device device) {
  return Tensor::dense(device, kernels::detail::elementOf(detail::arrayEncodingOf(data).type),
                       detail::axesOfArray(data, result.layout), region, data.channels);
}

nb::dict describe(const HeldResult& result, bool labels) {
  const Description data = result->output(labels).description;
  const Tensor array = arrayFor(*result.shared(), data, data.whole(), {});
  const Encoding stored = detail::arrayEncodingOf(data);
  const Affine& place = data.grid.indexToWorld;
  std::string axes;
  for (const int axis : array.axes) axes += "xyzwtc"[axis];
  std::vector<std::array<double, 4>> affine;
  affine.reserve(3);
  for (int row = 0; row < 3; ++row)
    affine.push_back({place.axes[0][row], place.axes[1][row], place.axes[2][row], place.origin[row]});
  const Vec3 spacing = data.grid.spacing();
  nb::dict facts;
  facts["shape"] = array.shape;
  facts["axes"] = axes;
  facts["dtype"] = detail::toText(array.element);
  facts["kind"] = toText(data.kind);
  facts["spacing"] =
      data.dimensions() == 3 ? std::vector{spacing.x, spacing.y, spacing.z} : std::vector{spacing.x, spacing.y};
  facts["affine"] = affine;
  facts["crs"] = data.grid.crs.wkt;
  facts["nodata"] = stored.hasNodata ? std::optional(stored.nodata) : std::nullopt;
  facts["unit"] = data.unit;
  facts["extension"] = formatsFor(data).front().extensions.front();
  return facts;
}

/// The bounds are by the array's axes. All channels come, whatever they say.
nb::object fetch(const HeldResult& result, bool labels,
                 const std::vector<std::pair<std::int64_t, std::int64_t>>& bounds, bool onDevice) {
  const OutputPass output = result->output(labels);
  const Description& data = output.description;
  const std::vector<int> axes = detail::axesOfArray(data, result->layout);
  Region region = data.whole();
  for (std::size_t i = 0; i < bounds.size(); ++i) {
    if (axes.at(i) != channelAxis)
      region = intersection(region, region.with(axes[i], bounds[i].first, bounds[i].second));
  }
  Engine& engine = *result->engine;
  Tensor array = arrayFor(*result.shared(), data, region, onDevice ? engine.device() : Device{});
  bool fits = true;
  interruptibly([&](const Job& job) {
    array.memory = onDevice ? detail::allocateToLend(*engine.state().borrowStream(), array.denseBytes())
                            : allocateOnHost(array.denseBytes() + 1);
    fits = detail::computeInto(engine, output.pass, region, array, detail::arrayEncodingOf(data), job);
  });
  if (!fits) warn({detail::misfitWarning(array.element).text()});
  return lent(array);
}

void write(const HeldResult& result, bool labels, const std::string& path, const Words& words) {
  Output output{.recipe = result->recipe, .type = result->type};
  (labels ? output.labelsPath : output.path) = path;
  const WriteOptions options = writeOptionsFrom(CommandLine(words));
  Warnings warnings;
  interruptibly([&](const Job& job) {
    warnings = exportOutputs(*result->engine, result->inputs, {output}, options, job).warnings;
  });
  warn(warnings);
}

HeldInputs asInputs(const HeldResult& result, bool labels) {
  Inputs inputs{detail::datasetOver(result->engine, result->output(labels))};
  inputs.image.files = filesRead(result->inputs, result->plan.steps);
  if (!labels && result->plan.labels) inputs.labels = detail::datasetOver(result->engine, result->output(true));
  return {std::make_shared<const std::vector<Inputs>>(1, inputs), result.lenders()};
}

nb::object thumbnail(const HeldResult& result, bool labels, int side) {
  const auto picture = std::make_shared<Thumbnail>();
  interruptibly([&](const Job& job) {
    *picture = labels ? makeThumbnail(*result->engine, {detail::datasetOver(result->engine, result->output(true))}, {},
                                      side, side, job)
                      : makeThumbnail(*result->engine, result->inputs, result->recipe, side, side, job);
  });
  Tensor pixels = Tensor::dense({}, detail::Element::uint8, {yAxis, xAxis, channelAxis},
                                {.end = {picture->width, picture->height, 1, 1, 1}}, 4);
  pixels.memory = Buffer(picture, reinterpret_cast<std::byte*>(picture->pixels.data()));
  return lent(pixels);
}

std::map<std::string, double> findingsOf(const HeldResult& result) {
  std::map<std::string, double> found;
  for (const StepOutcome& step : result->plan.steps) {
    for (const Finding& finding : step.findings) found[finding.parameter] = finding.value;
  }
  return found;
}

std::vector<std::string> remarksOf(const HeldResult& result) {
  std::vector<std::string> remarks;
  for (const StepOutcome& step : result->plan.steps)
    remarks.insert(remarks.end(), step.remarks.begin(), step.remarks.end());
  return remarks;
}

}  // namespace

void bindResult(nb::module_& module) {
  nb::class_<HeldResult>(module, "Result")
      .def_static("plan", &planned)
      .def("describe", &describe)
      .def("fetch", &fetch)
      .def("write", &write)
      .def("as_inputs", &asInputs)
      .def("thumbnail", &thumbnail)
      .def("warn", [](const HeldResult& result) { warn(warningsOf(result->plan, result->recipe)); })
      .def_prop_ro("findings", &findingsOf)
      .def_prop_ro("remarks", &remarksOf)
      .def_prop_ro("record", [](const HeldResult& result) { return result->plan.record; })
      .def_prop_ro("reductions", [](const HeldResult& result) { return result->reductions; });
}

}  // namespace diptych::python
