#include "kernels/photoacoustic/projector.h"

#include <algorithm>
#include <complex>
#include <numeric>

#include "tests/support/devices.h"

namespace diptych::kernels::detail {
namespace {

using ProjectorKernel = test::OnEachDevice;
ON_EACH_DEVICE(ProjectorKernel);

/// The filter: a few taps from lag -1 on.
constexpr std::array taps{0.5, -1., 0.25, 0.125};

/// Odd counts everywhere, detectors off the plane and among the pixels, and windows that miss some pixels.
AcousticModel awkwardModel(int lineLength, const Couplant& couplant = {}) {
  AcousticModel model{{37, 21, 1.7F, 2.2F, couplant, 19, 70, lineLength, 40}};
  for (int d = 0; d < model.shape.detectors; ++d) {
    const float radius = d == 3 ? 5 : 70;
    const Float3 at{30 + radius * std::cos(d / 3.F), 22 + radius * std::sin(d / 3.F), d % 2 * 3.F};
    model.windows.push_back({at, radius - 33.5F, 0, 2 + d % 3, 66 - d % 5, 1});
  }
  model.response.resize(lineLength);
  for (int k = 0; k < lineLength; ++k) {
    std::complex<double> gain;
    for (int i = 0; i < std::ssize(taps); ++i)
      gain += taps[i] * std::polar(1. / lineLength, -2 * M_PI * k * (i - 1) / lineLength);
    model.response[bitReversed(k, lineLength)] = {static_cast<float>(gain.real()), static_cast<float>(gain.imag())};
  }
  model.weighting = model.response;
  return model;
}

/// A, term by term in double precision.
std::vector<float> plainForward(const AcousticModel& model, const float* image) {
  const ModelShape& shape = model.shape;
  std::vector<float> windows;
  for (const TraceWindow& window : model.windows) {
    std::vector<double> spread(shape.windowLength);
    for (int y = 0; y < shape.height; ++y) {
      for (int x = 0; x < shape.width; ++x) {
        const auto [dx, dy, dz] = window.detector;
        const double delay = std::hypot(1. * x * shape.stepX - dx, 1. * y * shape.stepY - dy, 1. * dz) - window.start;
        for (int n = std::max<int>(delay, 1); n < shape.windowLength - 2 && n < delay + 1; ++n)
          spread[n] +=
              (1 - std::abs(delay - n)) * image[y * shape.width + x] / std::max<double>(window.start + n, shape.stepY);
      }
    }
    for (int n = 0; n < shape.windowLength; ++n) {
      double sum = 0;
      for (int i = 0; i < std::ssize(taps) && n >= window.begin && n < window.end; ++i)
        sum += taps[i] * spread[n - i + 1];
      windows.push_back(sum * std::sqrt(std::clamp((window.start + n) / shape.nearField, 0.F, 1.F)));
    }
  }
  return windows;
}

class Operator {
 public:
  Operator(Device device, const AcousticModel& model, int layers)
      : stream_(device),
        pixels_(layers * model.shape.pixels()),
        samples_(layers * model.shape.samples()),
        projector_(makeProjector(stream_, model, layers)) {}

  std::vector<float> forward(const std::vector<float>& images) {
    auto* rest = stream_.scratch<float>(samples_);
    projector_->explain(stream_.send(images), nullptr, rest);
    std::vector<float> windows = stream_.receive(rest, samples_);
    for (float& value : windows) value = -value;
    return windows;
  }

  std::vector<float> transposed(const std::vector<float>& windows) {
    const Descent descent{
        stream_.scratch<float>(pixels_), stream_.scratch<float>(pixels_), stream_.send(windows), true, 0, 1};
    projector_->descend(descent);
    return stream_.receive(descent.images, pixels_);
  }

 private:
  Stream stream_;
  std::size_t pixels_, samples_;
  std::unique_ptr<Projector> projector_;
};

double productOf(const std::vector<float>& a, const std::vector<float>& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.);
}

// The longest lines do not fit a GPU's shared memory, and those before need more than it gives unasked.
TEST_P(ProjectorKernel, MatchesThePlainSumAtAnyLengthOfLine) {
  for (const int lineLength : {256, 512, 8192, 32768}) {
    const AcousticModel model = awkwardModel(lineLength);
    const std::vector<float> image = test::randomValues(model.shape.pixels(), -1, 3);
    EXPECT_LT(test::largestDifference(Operator(device(), model, 1).forward(image), plainForward(model, image.data())),
              2e-4)
        << lineLength;
  }
}

TEST_P(ProjectorKernel, HasItsTranspose) {
  using Surface = Couplant::Surface;
  for (const Couplant& couplant : {Couplant{}, Couplant{Surface::plane, 1.1F, {0, 30, 0}, {0, -1, 0}},
                                   Couplant{Surface::sphere, 0.9F, {30, 22, 0}, {}, 25}}) {
    for (const int lineLength : {256, 32768}) {
      const AcousticModel model = awkwardModel(lineLength, couplant);
      Operator a(device(), model, 3);
      const std::vector<float> x = test::randomValues(3 * model.shape.pixels(), -1, 1, 1);
      const std::vector<float> r = test::randomValues(3 * model.shape.samples(), -1, 1, 2), ax = a.forward(x);
      EXPECT_NEAR(productOf(ax, r), productOf(x, a.transposed(r)),
                  1e-6 * std::sqrt(productOf(ax, ax) * productOf(r, r)));
      EXPECT_GT(std::abs(productOf(ax, r)), 1e-2);
    }
  }
}

TEST_P(ProjectorKernel, GivesALayerTheSameBitsAloneAsAmongOthers) {
  const AcousticModel model = awkwardModel(256);
  const std::ptrdiff_t pixels = model.shape.pixels(), samples = model.shape.samples();
  std::vector<float> images = test::randomValues(3 * pixels, -1, 1);
  images.front() = 1e6;
  Operator three(device(), model, 3), one(device(), model, 1);
  const std::vector<float> windows = three.forward(images), last(windows.end() - samples, windows.end());
  EXPECT_EQ(one.forward({images.end() - pixels, images.end()}), last);
  const std::vector<float> back = three.transposed(windows);
  EXPECT_EQ(one.transposed(last), std::vector(back.end() - pixels, back.end()));
}

}  // namespace
}  // namespace diptych::kernels::detail
