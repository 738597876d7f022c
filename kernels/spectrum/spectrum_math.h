#pragma once

#include "kernels/spectrum/spectrum.h"

namespace diptych::kernels {

/// The lines of a filter, numbered. Each is transformed less its first value, whose share is added back afterwards: a
/// digitiser's offset would otherwise use up the precision of a float.
struct Lines {
  View input, output;
  int axis;
  ComplexPart part;
  float gain, realAtZero, imaginaryAtZero;

  Lines(const View& from, const View& to, const SpectralFilter& filter)
      : input(from),
        output(to),
        axis(filter.axis),
        part(filter.part),
        gain(filter.gain),
        realAtZero(filter.response[0].real()),
        imaginaryAtZero(filter.response[0].imag()) {}

  DIPTYCH_PORTABLE int length() const { return input.box.size(axis); }
  DIPTYCH_PORTABLE std::int64_t count() const { return output.box.cells() / output.box.size(axis) * output.channels; }

  DIPTYCH_PORTABLE std::int64_t pitch(const View& view) const {
    return axis == 0 ? view.channels : axis == 1 ? view.rowPitch : view.slicePitch;
  }

  /// Where a line's value number 0 is, or would be.
  DIPTYCH_PORTABLE std::int64_t start(const View& view, std::int64_t line) const {
    const auto channel = static_cast<int>(line % view.channels);
    line /= view.channels;
    Int3 cell{};
    DIPTYCH_UNROLL
    for (int other = 0; other < 3; ++other) {
      if (other == axis) continue;
      cell[other] = output.box.begin[other] + static_cast<int>(line % output.box.size(other));
      line /= output.box.size(other);
    }
    return view.offset(cell[0], cell[1], cell[2]) + channel;
  }

  /// From the unscaled inverse transform.
  DIPTYCH_PORTABLE float result(float real, float imaginary, float first) const {
    const float scale = 1.F / length();
    real = fmaf(real, scale, first * realAtZero);
    imaginary = fmaf(imaginary, scale, first * imaginaryAtZero);
    if (part == ComplexPart::magnitude) return gain * sqrtf(fmaf(real, real, imaginary * imaginary));
    return gain * (part == ComplexPart::real ? real : imaginary);
  }
};

void filterSpectrumOnGpu(Stream& stream, const Lines& lines, const SpectralFilter& filter);

}  // namespace diptych::kernels
