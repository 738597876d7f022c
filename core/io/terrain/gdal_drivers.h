#pragma once

namespace diptych::detail {

/// Registers the GDAL drivers that Diptych reads and writes with, and takes away their ways to reach the network or run
/// code. For `startGdal`, which calls it once.
void registerConfinedDrivers();

}  // namespace diptych::detail
