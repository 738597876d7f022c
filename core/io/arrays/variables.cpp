#include "core/io/arrays/variables.h"

#include <algorithm>
#include <numeric>

#include "core/data/text.h"
#include "core/io/arrays/array_axes.h"
#include "core/io/arrays/hdf5_arrays.h"
#include "core/io/storage/file.h"

namespace diptych::detail {
namespace {

double countOf(const Variable& variable) {
  return std::reduce(variable.shape.begin(), variable.shape.end(), 1., std::multiplies());
}

std::vector<Variable> largestFirst(std::vector<Variable> variables) {
  std::erase_if(variables, [](const Variable& variable) { return countOf(variable) < 2; });
  std::ranges::stable_sort(variables, std::greater(), countOf);
  return variables;
}

}  // namespace

std::vector<Variable> variablesIn(const std::filesystem::path& path) {
  const std::string head = File(path).head(8);
  if (head.starts_with("\x89HDF") || isMatlabHdf5(path)) return largestFirst(hdf5VariablesIn(Hdf5File(path)));
  return head.starts_with("MATLAB") ? largestFirst(matlabVariablesIn(path)) : std::vector<Variable>();
}

Variable chooseVariable(std::vector<Variable> variables, const std::string& name, const std::filesystem::path& path) {
  variables = largestFirst(std::move(variables));
  if (variables.empty()) {
    throw fileError(
        path, "holds no array of real numbers.",
        {"Scalars, text, cells, and sparse or complex arrays are not read; save the values as a plain array."});
  }
  if (name.empty()) return variables.front();
  const auto named = std::ranges::find(variables, name.substr(name.starts_with('/') ? 1 : 0), &Variable::name);
  if (named != variables.end()) return *named;
  constexpr std::size_t mostListed = 10;
  std::vector<std::string> listed;
  for (std::size_t i = 0; i < std::min(variables.size(), mostListed); ++i)
    listed.push_back(variables[i].name + " (" + shapeText(variables[i].shape) + ")");
  throw Error({path, "has no array '" + name + "'. It has " + join(listed, ", ") +
                         (variables.size() > mostListed ? " and more." : ".")},
              ErrorCode::usage);
}

Message complexPassedOver(const std::filesystem::path& path, const std::string& complex, const std::string& opened) {
  return {path,
          "has complex numbers in '" + complex + "', which are not read; '" + opened + "' is opened instead.",
          {"If that is meant, name it with --variable."}};
}

}  // namespace diptych::detail
