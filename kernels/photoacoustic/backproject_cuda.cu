#include <algorithm>

#include "kernels/photoacoustic/launch.cuh"

namespace diptych::kernels {
namespace {

constexpr int pixelsPerBlock = 128, fewestLayersForGroups = 24;

/// Every method, from the traces as they lie: a thread per pixel, with a few layers sharing each delay.
template <int layers, bool interpolates, bool plain,
          detail::Couplant::Surface surface = detail::Couplant::Surface::none>
__global__ void __launch_bounds__(pixelsPerBlock) pixelKernel(const __grid_constant__ BackprojectLaunch launch) {
  const auto [x, y, z] = launch.pixel(threadIdx.x);
  if (!launch.image.box.contains(x, y, z)) return;
  const BackprojectParameters& given = launch.given;
  const Float3 pixel = pixelAt(given, x, y, z);
  const bool windowed = !plain && given.hasAperture;
  const Aperture aperture = windowed ? Aperture(given, pixel, launch.detectors, launch.detectorCount) : Aperture();

  const int firstLayer = blockIdx.y * layers;
  std::array<const float*, layers> traces;
  std::array<Sums, layers> sums;
#pragma unroll
  for (int i = 0; i < layers; ++i) traces[i] = launch.layers[min(firstLayer + i, launch.layerCount - 1)].signals;
#pragma unroll 4
  for (int d = 0; d < launch.detectorCount; ++d) {
    const Detector detector = launch.detectors[d];
    const Delay delay = delayOf<surface>(pixel, detector, given.firstSampleDelay, launch.length, given.couplant);
    const float weight = windowed ? aperture.weightOf(detector, given.apodization) : 1;
#pragma unroll
    for (int i = 0; i < layers; ++i) {
      sums[i].template add<plain>(weight *
                                  sampleOf<interpolates>(traces[i] + d * launch.tracePitch, launch.length, delay));
    }
  }
#pragma unroll
  for (int i = 0; i < layers; ++i) {
    if (firstLayer + i >= launch.layerCount) break;
    launch.layers[firstLayer + i].image[launch.image.offset(x, y, z)] =
        sums[i].result(given, windowed ? aperture.count : launch.detectorCount);
  }
}

void launchPixels(Stream& stream, BackprojectLaunch launch) {
  launch.setPixelsPerBlock(pixelsPerBlock);
  withVariant(launch.given, [&](auto interpolatesConstant, auto plainConstant) {
    constexpr bool interpolates = decltype(interpolatesConstant)::value, plain = decltype(plainConstant)::value;
    using Surface = detail::Couplant::Surface;
    const Surface surface = launch.given.couplant.surface;
    // Through a couplant the delay costs far more than the spare layers and sums.
    const int layers = launch.layerCount == 1 && surface == Surface::none ? 1 : 4;
    const auto kernel = surface == Surface::plane    ? pixelKernel<4, interpolates, false, Surface::plane>
                        : surface == Surface::sphere ? pixelKernel<4, interpolates, false, Surface::sphere>
                        : layers == 1                ? pixelKernel<1, interpolates, plain>
                                                     : pixelKernel<4, interpolates, plain>;
    const dim3 grid(launch.tiling.bricks(), (launch.layerCount + layers - 1) / layers);
    kernel<<<grid, pixelsPerBlock, 0, stream.cuda()>>>(launch);
  });
}

}  // namespace

void backprojectOnGpu(Stream& stream, const Backprojection& work) {
  std::vector<BackprojectLaunch::Layer> layers(work.images.size());
  for (std::size_t i = 0; i < layers.size(); ++i) layers[i] = {work.signals[i].as<float>(), work.images[i].as<float>()};
  const View &signals = work.signals.front(), &image = work.images.front();
  BackprojectLaunch launch{work.parameters,
                           stream.send(work.detectors),
                           stream.send(layers),
                           static_cast<int>(work.detectors.size()),
                           0,
                           signals.box.size(0),
                           signals.rowPitch,
                           image};

  constexpr std::size_t mostLayersPerLaunch = 32768;
  for (std::size_t done = 0; done < layers.size(); done += launch.layerCount, launch.layers += launch.layerCount) {
    launch.layerCount = std::min(layers.size() - done, mostLayersPerLaunch);
    if (launch.given.isPlainSum() && !launch.given.couplant.exists() && launch.layerCount >= fewestLayersForGroups) {
      sumInGroups(stream, work, launch);
    } else {
      launchPixels(stream, launch);
    }
    checkLaunch();
  }
}

}  // namespace diptych::kernels
