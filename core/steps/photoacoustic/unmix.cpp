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

void build(StepContext& step) {
  const std::vector<Absorber> absorbers = absorbersOf(step);
  const std::vector<std::int64_t> wavelengths = chosenWavelengths(step);
  if (wavelengths.size() < absorbers.size()) {
    refuse(toText(absorbers.size()) + " absorbers need as many wavelengths, and there are " +
           toText(wavelengths.size()) + ".");
  }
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
  const Vector total = plus(weightsFor(spectra, 0), 1, weightsFor(spectra, 1));
  Mixture mixture{wavelengths, wanted == "thb" ? total : weightsFor(spectra, absorber), total};

  Description output = filtered(step.input, wanted == "so2" ? "sO2" : wanted);
  output.wavelengths = 1;
  output.wavelengthsNanometres.clear();
  output.display = wanted == "so2" ? DisplayHint{"oxygenation", Interval{0, 1}} : DisplayHint{"magma"};
  const PassPtr images = step.chain.image();
  if (wanted == "so2") {
    mixture.threshold = step.arguments.number("threshold");
    if (step.arguments.text("threshold").ends_with('%')) {
      const PassPtr blood =
          mixturePass(images->key.with(wavelengths, total), images, output, {wavelengths, total, total});
      mixture.threshold = step.percentile(blood, step.arguments.number("threshold"));
    }
  }
  step.chain.continueFrom(mixturePass(step.chain.key(), images, output, mixture));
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
