#pragma once

#include "core/data/acquisition.h"
#include "core/io/photoacoustic/time_axis.h"
#include "core/steps/declare.h"
#include "kernels/spectrum/spectrum.h"

// What the photoacoustic steps have in common.
namespace diptych {

/// Refuses signals that do not say how they were recorded.
const Acquisition& acquisitionOf(const Description& signals);

/// The same data as float32, once a step has changed its scale.
Description filtered(const Description& input, std::string quantity = "filtered signal");

/// Makes a `Pass::needs` for a kernel that reads all of some axes.
decltype(Pass::needs) allOf(const Description& input, std::vector<int> axes);

/// The frequency of each bin of a transform, in the FFT's order; the Nyquist bin is negative.
std::vector<double> binFrequencies(std::int64_t length, double samplingHertz);
/// 1 from `low` to `high`, falling to 0 at (1 - taper) low and (1 + taper) high.
kernels::Spectrum trapezoid(const std::vector<double>& frequencies, double low, double high, double taper);
/// Turns a real line into its analytic signal.
kernels::Spectrum analyticResponse(std::int64_t length);
/// Moves the middle of some values to their start, as NumPy's fftshift does.
kernels::Spectrum shifted(const std::vector<double>& values);

struct LineFilter {
  int axis = xAxis;
  kernels::ComplexPart part = kernels::ComplexPart::real;
  /// Called once, and only if the pass is ever computed.
  std::function<kernels::Spectrum()> design;
  std::vector<double> divisors;  ///< [frame][wavelength], or empty.
};

void addLineFilter(StepContext& step, const Description& output, LineFilter filter);

/// The pulses' energies to divide by, which `output` then no longer lists. Empty if the file has none.
std::vector<double> takeEnergies(Description& output);

Parameter frequencyParameter(std::string name, std::string help, std::string initial);
/// The step's `low` and `high`.
Interval passBand(StepContext& step);

namespace detail {

/// Makes a step for traces take raster scans too, whose depth is time.
StepType alsoForRasterScans(StepType type);

/// Notes that after a step the traces are no longer the pressure that a model of the sound would predict.
void markAsDerived(Description& signals, const std::string& step);
/// The step that did so, or nothing.
std::string derivedBy(const Description& signals);
void forgetDerivation(Description& image);

/// The same passes, with those of `ubp-filter` among them told the time of the traces' first sample.
PassPtr withDelay(const PassPtr& signals, double microseconds);

/// As `StepContext::remembered`, for a search that depends on nothing but a key, whatever else the step is given.
Finding rememberedBy(StepContext& step, Key key, const std::function<Finding()>& search);

}  // namespace detail

}  // namespace diptych
