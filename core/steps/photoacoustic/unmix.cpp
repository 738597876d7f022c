#include <algorithm>
#include <numeric>

#include "core/steps/photoacoustic/absorbers.h"
#include "core/steps/photoacoustic/choose.h"
#include "core/steps/photoacoustic/signals.h"
#include "kernels/photoacoustic/cells.h"
#include "kernels/runtime/for_each_cell.h"

namespace diptych {
namespace {

using Vector = std::vector<double>;

/// They are the first two absorbers.
constexpr unsigned bothHaemoglobins = 0b11;

double product(const Vector& a, const Vector& b) { return std::inner_product(a.begin(), a.end(), b.begin(), 0.); }

Vector plus(Vector a, double factor, const Vector& b) {
  std::ranges::transform(a, b, a.begin(), [factor](double x, double y) { return x + factor * y; });
  return a;
}

/// The weights that give one absorber's least-squares amount: the part of its spectrum that the others cannot
/// explain, over that part's squared length.
Vector weightsFor(std::vector<Vector> spectra, std::size_t wanted) {
  std::swap(spectra[wanted], spectra.back());
  for (std::size_t i = 0; i < spectra.size(); ++i) {
    const double before = product(spectra[i], spectra[i]);
    for (std::size_t j = 0; j < i; ++j) {
      spectra[i] = plus(spectra[i], -product(spectra[i], spectra[j]) / product(spectra[j], spectra[j]), spectra[j]);
    }
    if (!(product(spectra[i], spectra[i]) > 1e-12 * before)) {
      refuse("the absorbers cannot be told apart at these wavelengths.");
    }
  }
  return plus(Vector(spectra.back().size()), 1 / product(spectra.back(), spectra.back()), spectra.back());
}

/// A file's absorber of the same name replaces a built-in one.
std::vector<Absorber> absorbersOf(StepContext& step) {
  std::vector<Absorber> absorbers = haemoglobins();
  if (!step.arguments.has("spectra")) return absorbers;
  for (Absorber& added : loadAbsorbers(step.file("spectra"))) {
    const auto same = std::ranges::find(absorbers, added.name, &Absorber::name);
    (same == absorbers.end() ? absorbers.emplace_back() : *same) = std::move(added);
  }
  return absorbers;
}

struct Mixture {
  std::vector<std::int64_t> wavelengths;
  Vector weights, divisorWeights;
  std::optional<float> threshold;  ///< Makes it a ratio.
};

PassPtr mixturePass(Key key, const PassPtr& images, const Description& output, const Mixture& mixture) {
  Pass pass{
      .key = key, .description = output, .inputs = {images}, .needs = allOf(images->description, {wavelengthAxis})};
  pass.run = [mixture](Stream& stream, const Tiles& inputs, const Tile& tile) {
    const std::int64_t layerValues = boxOf(inputs[0].layout).cells();
    std::vector<kernels::Unmix::Term> terms(mixture.wavelengths.size());
    for (std::size_t i = 0; i < terms.size(); ++i) {
      terms[i] = {mixture.wavelengths[i] * layerValues, static_cast<float>(mixture.weights[i]),
                  static_cast<float>(mixture.divisorWeights[i])};
    }
    const kernels::Unmix::Term* onDevice = stream.send(terms);
    forEachImage(tile.region, [&](std::int64_t, std::int64_t frame) {
      const kernels::View result = tile.view(0, frame);
      kernels::forEachCell(stream, result.box,
                           kernels::Unmix{inputs[0].view(0, frame), result, onDevice, static_cast<int>(terms.size()),
                                          mixture.threshold.has_value(), mixture.threshold.value_or(0)});
    });
  };
  return std::make_shared<Pass>(std::move(pass));
}

/// For each choice of absorbers, as `UnmixNonNegative` wants them. The product of two absorbers' weights is an entry of
/// the inverse of their spectra's products.
Vector inversesFor(const std::vector<Vector>& spectra) {
  Vector inverses;
  for (unsigned choice = 1; choice < 1U << spectra.size(); ++choice) {
    std::vector<Vector> chosen, weights(spectra.size(), Vector(spectra.front().size()));
    for (std::size_t a = 0; a < spectra.size(); ++a) {
      if ((choice >> a & 1) != 0) chosen.push_back(spectra[a]);
    }
    for (std::size_t a = 0, place = 0; a < spectra.size(); ++a) {
      if ((choice >> a & 1) != 0) weights[a] = weightsFor(chosen, place++);
    }
    for (const Vector& row : weights) {
      for (const Vector& column : weights) inverses.push_back(product(row, column));
    }
  }
  return inverses;
}

struct Unmixing {
  PassPtr images;
  Description output;
  std::vector<std::int64_t> wavelengths;
  std::vector<Vector> spectra;
};

/// The sum of some absorbers, as bits; with a threshold, its share of the haemoglobin.
PassPtr leastSquaresPass(Key key, const Unmixing& unmixing, unsigned summed, std::optional<float> threshold) {
  const auto weightsOf = [&](unsigned absorbers) {
    Vector sum(unmixing.wavelengths.size());
    for (std::size_t a = 0; absorbers >> a != 0; ++a) {
      if ((absorbers >> a & 1) != 0) sum = plus(sum, 1, weightsFor(unmixing.spectra, a));
    }
    return sum;
  };
  return mixturePass(key, unmixing.images, unmixing.output,
                     {unmixing.wavelengths, weightsOf(summed), weightsOf(bothHaemoglobins), threshold});
}

PassPtr nonNegativePass(Key key, const Unmixing& unmixing, unsigned summed, std::optional<float> threshold) {
  using kernels::detail::UnmixNonNegative;
  const int absorbers = static_cast<int>(unmixing.spectra.size());
  if (absorbers > UnmixNonNegative::mostAbsorbers) refuse("method=non-negative takes at most 8 absorbers.");
  Vector spectra;
  for (const Vector& spectrum : unmixing.spectra) spectra.insert(spectra.end(), spectrum.begin(), spectrum.end());
  Pass pass{.key = key,
            .description = unmixing.output,
            .inputs = {unmixing.images},
            .needs = allOf(unmixing.images->description, {wavelengthAxis}),
            .effortPerCell = 1. * absorbers * absorbers * (1 << absorbers)};
  pass.run = [=, wavelengths = unmixing.wavelengths, inverses = inversesFor(unmixing.spectra)](
                 Stream& stream, const Tiles& inputs, const Tile& tile) {
    std::vector<std::int64_t> offsets = wavelengths;
    for (std::int64_t& offset : offsets) offset *= boxOf(inputs[0].layout).cells();
    UnmixNonNegative cell{.layerOffsets = stream.send(offsets),
                          .spectra = stream.send(spectra),
                          .inverses = stream.send(inverses),
                          .wavelengths = static_cast<int>(offsets.size()),
                          .absorbers = absorbers,
                          .summed = summed,
                          .divides = threshold.has_value(),
                          .threshold = threshold.value_or(0)};
    forEachImage(tile.region, [&](std::int64_t, std::int64_t frame) {
      cell.input = inputs[0].view(0, frame);
      cell.output = tile.view(0, frame);
      kernels::forEachCell(stream, cell.output.box, cell);
    });
  };
  return std::make_shared<Pass>(std::move(pass));
}

void warnOfUnevenEnergies(StepContext& step, const std::vector<std::int64_t>& wavelengths) {
  const Description& input = step.input;
  if (!input.acquisition || std::ssize(input.acquisition->pulseEnergies) != input.frames * input.wavelengths) return;
  double widest = 1;
  for (std::int64_t frame = 0; frame < input.frames; ++frame) {
    const auto energyAt = [&](std::int64_t index) {
      return input.acquisition->pulseEnergies[frame * input.wavelengths + index];
    };
    const auto [least, most] = std::ranges::minmax(wavelengths, {}, energyAt);
    widest = std::max(widest, energyAt(most) / energyAt(least));
  }
  if (widest < 1.01) return;
  step.warn("the pulses' energies differ by up to " + toText(std::round(100 * (widest - 1))) +
            "% between the wavelengths, which bends every spectrum; put `correct-energy` before the reconstruction.");
}

void build(StepContext& step) {
  const std::vector<Absorber> absorbers = absorbersOf(step);
  const std::vector<std::int64_t> wavelengths = chosenWavelengths(step);
  if (wavelengths.size() < absorbers.size()) {
    refuse(toText(absorbers.size()) + " absorbers need as many wavelengths, and there are " +
           toText(wavelengths.size()) + ".");
  }
  if (absorbers.size() > 31) refuse("there may be at most 31 absorbers.");
  std::vector<Vector> spectra;
  std::vector<std::string> names;
  for (const Absorber& absorber : absorbers) {
    names.push_back(absorber.name);
    Vector& spectrum = spectra.emplace_back();
    for (const std::int64_t index : wavelengths)
      spectrum.push_back(absorber.at(step.input.wavelengthsNanometres[index]));
  }

  const std::string wanted = lowercase(step.arguments.text("output"));
  const std::size_t absorber = std::ranges::find(names, wanted == "so2" ? "hbo2" : wanted) - names.begin();
  if (absorber == names.size() && wanted != "thb") {
    refuse("output must be one of so2, thb, " + join(names, ", ") + ", not '" + wanted + "'.");
  }
  warnOfUnevenEnergies(step, wavelengths);

  Description output = filtered(step.input, wanted == "so2" ? "sO2" : wanted);
  output.wavelengths = 1;
  output.wavelengthsNanometres.clear();
  output.display = wanted == "so2" ? DisplayHint{"oxygenation", Interval{0, 1}} : DisplayHint{"magma"};
  if (output.acquisition) {
    auto acquisition = std::make_shared<Acquisition>(*output.acquisition);
    acquisition->pulseEnergies.clear();
    output.acquisition = std::move(acquisition);
  }

  const Unmixing unmixing{step.chain.image(), output, wavelengths, spectra};
  const auto passOf = step.arguments.is("method", "non-negative") ? nonNegativePass : leastSquaresPass;
  std::optional<float> threshold;
  if (wanted == "so2") {
    threshold = step.arguments.number("threshold");
    if (step.arguments.text("threshold").ends_with('%')) {
      const Key key = unmixing.images->key.with("blood", wavelengths, spectra, step.arguments.text("method"));
      threshold = step.percentile(passOf(key, unmixing, bothHaemoglobins, {}), step.arguments.number("threshold"));
    }
  }
  step.chain.continueFrom(
      passOf(step.chain.key(), unmixing, wanted == "thb" ? bothHaemoglobins : 1U << absorber, threshold));
}

}  // namespace

StepType unmixStep() {
  return {.name = "unmix",
          .title = "Unmix",
          .family = "photoacoustic",
          .help = "Haemoglobin and its oxygen saturation, by least squares over the wavelengths",
          .kinds = {Kind::volume},
          .parameters = {{.name = "output",
                          .type = ParameterType::text,
                          .help = "One of these, or an absorber of the spectra",
                          .initial = "so2",
                          .choices = {"so2", "thb", "hb", "hbo2"}},
                         {.name = "threshold",
                          .help = "sO2 is hidden where total haemoglobin is below this value or percentile",
                          .initial = "0",
                          .takesPercent = true},
                         choiceOf("method", "With no amount below 0, sO2 stays within 0 to 1",
                                  {"least-squares", "non-negative"}),
                         listParameter("wavelengths", "Those to use, as values and spans; by default all", "nm"),
                         {.name = "spectra",
                          .type = ParameterType::file,
                          .help = "A CSV table of further absorbers: a heading, then nm and one column for each",
                          .advanced = true}},
          .telling = always({{"threshold", "92%"}}),
          .objection = [](const Description& input) -> std::string {
            const bool suits = input.wavelengthsNanometres.size() > 1 && input.channels == 1;
            return suits ? "" : "it needs images at two or more known wavelengths, one for each absorber.";
          },
          .build = build};
}

}  // namespace diptych
