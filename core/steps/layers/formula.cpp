#include <algorithm>
#include <numbers>

#include "core/data/default_look.h"
#include "core/engine/passes/combining_pass.h"
#include "core/steps/layers/formula_meaning.h"
#include "core/steps/layers/formula_program.h"
#include "core/steps/terrain/terrain.h"
#include "kernels/formula/gradient.h"
#include "kernels/runtime/for_each_cell.h"

namespace diptych {
namespace {

using detail::NamedValue;
using detail::Term;
using kernels::View;
using kernels::detail::Instruction;
using kernels::detail::Program;
using kernels::detail::Ramp;
using kernels::detail::Reading;

constexpr std::array sliders{"a", "b", "c", "d"};

/// Each colour channel's eastward gradient, and then their northward ones.
PassPtr gradientsOf(const PassPtr& image, const Description& input) {
  Pass pass{.description = input, .needs = around(1, 1, 0)};
  pass.description.channels = 2 * input.colourChannels();
  pass.description.hasAlpha = false;
  const Ground ground(input);
  pass.run = eachImage([ground, size = input.grid.size](Stream& stream, const View& heights, const View& output) {
    kernels::TerrainParameters given{.width = static_cast<int>(size[0]), .height = static_cast<int>(size[1])};
    ground.prepare(given, stream, heights, output.box);
    kernels::forEachCell(stream, output.box, kernels::detail::GradientCell{heights, output, given});
  });
  return withInput(image, image->key.with("gradients", ground.heightScale(), input.hasAlpha), std::move(pass));
}

bool hasLevelSlices(const Grid& grid) {
  constexpr double largestTilt = 1e-3;
  const auto& axes = grid.indexToWorld.axes;
  return std::abs(axes[0].z) <= largestTilt * grid.spacing().x && std::abs(axes[1].z) <= largestTilt * grid.spacing().y;
}

/// What a formula's names stand for in one step, and what reading them asks of the pass.
class Scope {
 public:
  explicit Scope(StepContext& step) : inputs{step.chain.image()}, step_(step) {}

  std::vector<PassPtr> inputs;
  std::array<std::int64_t, 3> margin{};
  /// Of the values read channel by channel, the first with most channels.
  const Description* widest = nullptr;
  bool keepsAlpha = false;

  detail::Referent referentOf(const std::string& name) {
    if (name == "pi") return std::numbers::pi;
    if (name == "nodata") return std::numeric_limits<double>::quiet_NaN();
    if (std::ranges::find(sliders, name) != sliders.end()) return step_.arguments.number(name);
    if (name == "x" || name == "y" || name == "z" || name == "dzdx" || name == "dzdy") return {};
    return name == "v" ? &step_.input : &inputs[inputFor(name, [&] { return step_.layer(name); })]->description;
  }

  detail::ValueSource sourceOf(const Term& term) {
    const auto& value = std::get<NamedValue>(term.content);
    const detail::Referent referent = referentOf(value.name);
    if (const auto* constant = std::get_if<double>(&referent)) return Ramp{.atOrigin = *constant};
    if (const auto* data = std::get_if<const Description*>(&referent)) return cellsOf(term, **data);
    if (value.name == "dzdx" || value.name == "dzdy") return gradient(term, value.name == "dzdy");
    const auto& [axes, origin] = step_.input.grid.indexToWorld;
    const int axis = value.name[0] - 'x';
    return Ramp{{axes[0][axis], axes[1][axis], axes[2][axis]}, origin[axis]};
  }

 private:
  int inputFor(const std::string& name, const std::function<PassPtr()>& make) {
    if (!inputNumbers_.contains(name)) {
      inputs.push_back(make());
      inputNumbers_[name] = static_cast<int>(inputs.size()) - 1;
    }
    return inputNumbers_.at(name);
  }

  Reading cellsOf(const Term& term, const Description& data) {
    const auto& [name, channel, neighbour] = std::get<NamedValue>(term.content);
    if (channel >= data.channels) {
      refuse(term,
             "'" + name + "' has no channel " + toText(*channel) + "; its last is " + toText(data.channels - 1) + ".");
    }
    const kernels::Int3 offset = neighbour.value_or(kernels::Int3{});
    for (int axis = 0; axis < 3; ++axis) margin[axis] = std::max<std::int64_t>(margin[axis], std::abs(offset[axis]));
    return {inputNumbers_.at(name), channel.value_or(0), !channel && readsEachChannel(term, data), offset};
  }

  Reading gradient(const Term& term, bool northward) {
    const Description& input = step_.input;
    if (!hasLevelSlices(input.grid)) refuse(term, "A gradient needs slices that lie along the world's x and y.");
    const int number = inputFor("dzdx", [&] { return gradientsOf(inputs.front(), input); });
    return {number, northward ? input.colourChannels() : 0, readsEachChannel(term, input)};
  }

  /// False where one channel serves for all.
  bool readsEachChannel(const Term& term, const Description& data) {
    const int own = data.colourChannels(), others = widest ? widest->colourChannels() : 0;
    if (own > 1 && others > 1 && own != others) {
      refuse(term, "This has " + toText(own) + " channels and an earlier value " + toText(others) +
                       ". They need as many, or one that serves for all, such as v[0].");
    }
    if (own > others) widest = &data;
    keepsAlpha = keepsAlpha || (&data == &step_.input && data.hasAlpha);
    return own > 1;
  }

  [[noreturn]] void refuse(const Term& term, const std::string& cause) const {
    throw detail::errorFor({term.offset, term.end - term.offset, cause}, step_.arguments.text("value"));
  }

  StepContext& step_;
  std::map<std::string, int> inputNumbers_{{"v", 0}};
};

/// Without its quantity, unit and look.
Description layoutOf(const Description& input, const Scope& scope) {
  const Description* widest = scope.widest;
  Description output = input;
  output.hasAlpha = scope.keepsAlpha;
  if (widest == nullptr) output.channelNames.clear();
  output.channels = (widest ? widest->colourChannels() : 1) + (output.hasAlpha ? 1 : 0);
  if (widest && widest->kind == Kind::picture && output.channels > 1 && input.dimensions() == 2)
    output.kind = Kind::picture;
  if (output.kind == Kind::labels) {
    const bool isPlane = input.dimensions() == 2 && input.grid.space == Space::pixels;
    output.kind = input.grid.space == Space::ground ? Kind::elevation : isPlane ? Kind::picture : Kind::volume;
  }
  // A formula may well give -9999, but not this.
  const Encoding onMaps{.hasNodata = true, .nodata = std::numeric_limits<float>::lowest()};
  output.encoding = output.kind == Kind::elevation || input.grid.space == Space::ground ? onMaps : Encoding{};
  return output;
}

/// Passes the opacity on, which for floats runs from 0 to 1.
Program opacityProgram(const Description& input, const Description& output) {
  return {.instructions = {{.action = Instruction::Action::read, .reading = {.channel = input.channels - 1}},
                           {.operation = detail::Operation::divide,
                            .operands = {{{.slot = 0}, {.constant = fullOpacity(input)}}}}},
          .firstChannel = output.channels - 1};
}

void build(StepContext& step) {
  const std::string& formula = step.arguments.text("value");
  const std::vector<std::string> layers = step.layerNames();
  const auto parsed = detail::parseFormula(formula, &layers);
  if (const auto* mistake = std::get_if<FormulaMistake>(&parsed)) {
    Message message = detail::errorFor(*mistake, formula).message();
    // It is right but for its names.
    if (std::holds_alternative<detail::Terms>(detail::parseFormula(formula, nullptr))) {
      message.cause += "\n ";
      message.remedy = {"A layer comes from --with NAME=FILE, or from as=NAME on an earlier step.",
                        Remedy::Setting::layers};
    }
    throw Error(message, ErrorCode::usage);
  }
  const auto& terms = std::get<detail::Terms>(parsed);

  Scope scope(step);
  std::vector<Program> programs{detail::compile(terms, [&](const Term& term) { return scope.sourceOf(term); })};
  Description output = layoutOf(step.input, scope);
  const auto referentOf = [&](const std::string& name) { return scope.referentOf(name); };
  detail::describeValues(terms, referentOf, step.arguments.text("unit"), output);
  if (detail::addsShadeToOther(terms, referentOf)) {
    step.warn("it adds or subtracts a shade and other values; for heights, start it from a layer that has them.");
  }
  // A photograph keeps its levels, so that a darker one looks darker.
  if (isColour(output) && !output.display.range && !output.display.centredOnZero)
    output.display.range = fixedRange(*scope.widest);
  programs.front().channels = output.colourChannels();
  if (output.hasAlpha) programs.push_back(opacityProgram(step.input, output));

  // Whole quads of columns keep rows aligned for a GPU's wide loads.
  scope.margin[0] = (scope.margin[0] + 3) / 4 * 4;
  constexpr double effortPerInstruction = 2;
  const double effort = effortPerInstruction * programs.front().instructions.size() * output.channels;
  const auto kernel = [programs](Stream& stream, std::span<const View> inputs, const View& result) {
    for (const Program& program : programs) kernels::detail::evaluate(stream, program, inputs, result);
  };
  Pass pass = detail::combiningPass(scope.inputs, std::move(output), kernel, scope.margin);
  pass.effortPerCell = effort;
  step.combine(std::move(pass));
}

std::vector<Parameter> parameters() {
  std::vector<Parameter> all{{.name = "value",
                              .type = ParameterType::formula,
                              .help = "The expression, such as where(v > a, v - old, nodata)",
                              .initial = "v"}};
  for (const char* name : sliders)
    all.push_back({.name = name, .help = "A number for the expression to use", .initial = "1", .slider = {0, 10}});
  all.push_back({.name = "unit",
                 .type = ParameterType::text,
                 .help = "The result's unit; a length such as m or ft makes heights of elevation data"});
  return all;
}

}  // namespace

StepType formulaStep() {
  return {.name = "formula",
          .title = "Formula",
          .family = "layers",
          .help = "Computes each cell from its value, its neighbours, its place and other layers",
          .kinds = {Kind::picture, Kind::volume, Kind::elevation, Kind::labels, Kind::signals},
          .parameters = parameters(),
          .telling = always({{"value", "v(1,1) - v(-1,-1)"}}),
          .build = build};
}

}  // namespace diptych
