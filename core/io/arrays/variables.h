#pragma once

#include "core/io/formats.h"
#include "kernels/runtime/message.h"

// The arrays of a MATLAB or HDF5 file.
namespace diptych::detail {

struct Variable {
  std::string name;                 ///< With a dot before each field of a struct, and a slash after each group.
  std::vector<std::int64_t> shape;  ///< As the program that wrote it lists it.
};

/// In the metadata of such an array.
constexpr const char* variableKey = "variable";

/// Those that have more than one plain number, the largest first. None for a file of another format.
std::vector<Variable> variablesIn(const std::filesystem::path& path);

/// The one that is named, or else the largest. Throws if there is none.
Variable chooseVariable(std::vector<Variable> variables, const std::string& name, const std::filesystem::path& path);

/// For the versions before 7.3, which is HDF5.
ReaderHandle newMatlabReader();
std::vector<Variable> matlabVariablesIn(const std::filesystem::path& path);

Message complexPassedOver(const std::filesystem::path& path, const std::string& complex, const std::string& opened);

}  // namespace diptych::detail
