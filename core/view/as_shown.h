#pragma once

#include "core/run/export.h"
#include "core/view/look.h"

// A result in the colours of a view, at its own resolution.
namespace diptych::detail {

struct AsShown {
  Colouring colouring;
  std::int64_t frame = 0, wavelength = 0;
  bool operator==(const AsShown&) const = default;
};

/// As `--as-shown` spells it: "map=viridis,range=0..40".
std::string toText(const AsShown& shown);
/// Throws a usage error.
AsShown parseAsShown(const std::string& text);

/// What is written for a result: one frame and wavelength of 8-bit colours on its grid, with opacity if it may need it.
Description describeAsShown(const Description& result);

/// Writes the output's `path`, page by page. It takes no type and no further files. Throws `Error`.
ExportReport exportAsShown(Engine& engine, const Inputs& inputs, const Output& output, const AsShown& shown,
                           WriteOptions options, const Job& job = {});

}  // namespace diptych::detail
