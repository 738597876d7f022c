#include "core/io/arrays/hdf5_arrays.h"

#include <algorithm>

#include "core/io/storage/file.h"

namespace diptych::detail {
namespace {

/// MATLAB keeps other things in arrays of numbers too.
bool isMatlabArray(const Hdf5File& file, const std::string& name) {
  const std::string parent = "/" + std::filesystem::path(name).parent_path().string();
  const std::vector<double> text = file.attribute(name, "MATLAB_int_decode");
  return !name.starts_with('#') && (text.empty() || text.front() != 2) &&
         file.attribute(name, "MATLAB_empty").empty() && file.attribute(name, "MATLAB_object_decode").empty() &&
         (parent == "/" || file.attribute(parent, "MATLAB_sparse").empty());
}

}  // namespace

bool isMatlabHdf5(const std::filesystem::path& path) {
  constexpr std::size_t userBlock = 512;
  const std::string head = File(path).head(userBlock + 4);
  return head.starts_with("MATLAB 7.3") || (head.starts_with("MATLAB") && head.ends_with("\x89HDF"));
}

std::vector<Variable> hdf5VariablesIn(const Hdf5File& file) {
  const bool isMatlab = isMatlabHdf5(file.path());
  std::vector<Variable> variables;
  for (const std::string& name : file.numericDatasets()) {
    if (isMatlab && !isMatlabArray(file, name)) continue;
    Variable& variable = variables.emplace_back(name, file.shape(name));
    if (!isMatlab) continue;
    std::ranges::replace(variable.name, '/', '.');
    std::ranges::reverse(variable.shape);
  }
  return variables;
}

Hdf5Array describeHdf5Array(const Hdf5File& file, const OpenOptions& options) {
  const bool isMatlab = isMatlabHdf5(file.path());
  const Variable variable = chooseVariable(hdf5VariablesIn(file), options.variable, file.path());
  std::string dataset = "/" + variable.name;
  if (isMatlab) std::ranges::replace(dataset, '.', '/');
  DescribedArray array = describeArray(variable.shape, file.valueType(dataset), options, file.path());
  array.description.metadata[variableKey] = variable.name;
  if (isMatlab && options.variable.empty()) {
    for (const std::string& name : file.compoundDatasets()) {
      if (isMatlabArray(file, name)) array.warnings.add(complexPassedOver(file.path(), name, variable.name));
    }
  }
  if (isMatlab) std::ranges::reverse(array.axes);
  return {dataset, array};
}

}  // namespace diptych::detail
