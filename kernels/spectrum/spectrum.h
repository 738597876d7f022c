#pragma once

#include <complex>
#include <vector>

#include "kernels/runtime/stream.h"
#include "kernels/runtime/view.h"

namespace diptych::kernels {

using Spectrum = std::vector<std::complex<double>>;

/// On the host, for designing filters. The inverse divides by the length.
Spectrum fourierTransform(const Spectrum& values, bool inverse = false);

enum class ComplexPart { real, imaginary, magnitude };

struct SpectralFilter {
  int axis = 0;
  std::vector<std::complex<float>> response;  ///< One gain per frequency of a line, in the FFT's order.
  ComplexPart part = ComplexPart::real;
  float gain = 1;
};

/// Multiplies the spectrum of every line along an axis. `input` holds whole lines; the output may be a part of them.
void filterSpectrum(Stream& stream, const View& input, const View& output, const SpectralFilter& filter);

}  // namespace diptych::kernels
