#pragma once

#include "core/io/photoacoustic/hdf5_file.h"
#include "core/io/photoacoustic/signals.h"

// The conventions by which HDF5 files hold traces.
namespace diptych {

constexpr const char* ipascArray = "/binary_time_series_data";
constexpr const char* patatoArray = "/raw_data";

Traces describeIpasc(const Hdf5File& file);
Traces describePatato(const Hdf5File& file);

}  // namespace diptych
