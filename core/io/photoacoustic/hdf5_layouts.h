#pragma once

#include "core/io/formats.h"
#include "core/io/photoacoustic/hdf5_file.h"
#include "core/io/photoacoustic/signals.h"

// The conventions by which HDF5 files hold traces.
namespace diptych {

constexpr const char* ipascArray = "/binary_time_series_data";
constexpr const char* patatoArray = "/raw_data";

namespace detail {

/// What IPASC has no field for.
constexpr const char *ownDelay = "/diptych/delay_microseconds", *ownResponse = "/diptych/impulse_response",
                     *ownFrameZ = "/diptych/frame_z_millimetres";

WriterHandle newIpascWriter();

}  // namespace detail

Traces describeIpasc(const Hdf5File& file);
Traces describePatato(const Hdf5File& file);

}  // namespace diptych
