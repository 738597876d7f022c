#pragma once

#include "core/io/arrays/array_axes.h"
#include "core/io/arrays/variables.h"
#include "core/io/photoacoustic/hdf5_file.h"

// Bare arrays in HDF5, which MATLAB 7.3 writes too, with their axes the other way round.
namespace diptych::detail {

bool isMatlabHdf5(const std::filesystem::path& path);

std::vector<Variable> hdf5VariablesIn(const Hdf5File& file);

struct Hdf5Array {
  std::string dataset;
  DescribedArray array;  ///< With its axes in the file's order.
};

Hdf5Array describeHdf5Array(const Hdf5File& file, const OpenOptions& options);

}  // namespace diptych::detail
