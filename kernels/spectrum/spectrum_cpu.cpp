#include "kernels/runtime/parallel.h"
#include "kernels/spectrum/fft.h"
#include "kernels/spectrum/spectrum_math.h"

namespace diptych::kernels {
namespace {

constexpr int linesTogether = 16;
using LineFft = Fft<float, linesTogether>;
using Values = std::vector<LineFft::Value>;

// Swapping the real and imaginary parts before and after a forward transform makes it the inverse.
DIPTYCH_VECTORISED void convolve(const LineFft& fft, const std::complex<float>* response, Values& values,
                                 Values& spare) {
  fft.forward(values, spare);
  for (LineFft::Value& value : values) {
    const LineFft::Value product = LineFft::multiplyAdd(value, *response++);
    value = {product.imaginary, product.real};
  }
  fft.forward(values, spare);
}

DIPTYCH_VECTORISED void readLine(const Lines& lines, std::int64_t line, int slot, Values& values) {
  const std::int64_t start = lines.start(lines.input, line), pitch = lines.pitch(lines.input);
  const float first = lines.input.load(start);
  for (int n = 0; n < lines.length(); ++n) values[n].real[slot] = lines.input.load(start + n * pitch) - first;
}

DIPTYCH_VECTORISED void writeLine(const Lines& lines, std::int64_t line, int slot, const Values& values) {
  const View& output = lines.output;
  const std::int64_t start = lines.start(output, line), pitch = lines.pitch(output);
  const float first = lines.input.load(lines.start(lines.input, line));
  for (int n = output.box.begin[lines.axis]; n < output.box.end[lines.axis]; ++n) {
    output.store(start + n * pitch, lines.result(values[n].imaginary[slot], values[n].real[slot], first));
  }
}

}  // namespace

Spectrum fourierTransform(const Spectrum& values, bool inverse) {
  using Exact = Fft<double, 1>;
  const double sign = inverse ? -1 : 1, scale = inverse ? 1. / values.size() : 1;
  std::vector<Exact::Value> line(values.size()), spare(values.size());
  for (std::size_t i = 0; i < values.size(); ++i) line[i] = {{values[i].real()}, {sign * values[i].imag()}};
  Exact(values.size()).forward(line, spare);
  Spectrum result(values.size());
  for (std::size_t i = 0; i < values.size(); ++i)
    result[i] = {scale * line[i].real[0], scale * sign * line[i].imaginary[0]};
  return result;
}

void filterSpectrum(Stream& stream, const View& input, const View& output, const SpectralFilter& filter) {
  if (output.box.cells() == 0) return;
  const Lines lines(input, output, filter);
  if (stream.isGpu()) return filterSpectrumOnGpu(stream, lines, filter);

  const LineFft fft(lines.length());
  parallelFor((lines.count() + linesTogether - 1) / linesTogether, 2, [&](std::int64_t first, std::int64_t last) {
    Values values, spare(lines.length());
    for (std::int64_t line = first * linesTogether; line < last * linesTogether; line += linesTogether) {
      const int count = smaller<std::int64_t>(linesTogether, lines.count() - line);
      values.assign(lines.length(), {});
      for (int slot = 0; slot < count; ++slot) readLine(lines, line + slot, slot, values);
      convolve(fft, filter.response.data(), values, spare);
      for (int slot = 0; slot < count; ++slot) writeLine(lines, line + slot, slot, values);
    }
  });
}

}  // namespace diptych::kernels
