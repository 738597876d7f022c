#include <matio.h>

#include <algorithm>
#include <mutex>

#include "core/data/text.h"
#include "core/io/arrays/array_axes.h"
#include "core/io/arrays/matlab_checks.h"
#include "core/io/arrays/variables.h"
#include "core/io/image_reader.h"
#include "core/io/storage/raw_array.h"

namespace diptych::detail {
namespace {

namespace fs = std::filesystem;
using Owned = std::unique_ptr<matvar_t, decltype(&Mat_VarFree)>;

/// The library passes over damage, and only tells its log.
thread_local std::string complaint;

class MatlabFile {
 public:
  explicit MatlabFile(fs::path path) : path_(std::move(path)) {
    static std::once_flag once;
    std::call_once(once,
                   [] { Mat_LogInitFunc("diptych", [](int /*level*/, const char* message) { complaint = message; }); });
    requireWholeVariables(path_);
    complaint.clear();
    file_.reset(Mat_Open(path_.c_str(), MAT_ACC_RDONLY));
    require(file_ != nullptr);
  }

  /// Without its values. Null after the last.
  Owned next() { return {Mat_VarReadNextInfo(file_.get()), Mat_VarFree}; }

  Owned read(const std::string& name) {
    Owned variable(Mat_VarRead(file_.get(), name.c_str()), Mat_VarFree);
    require(variable != nullptr);
    return variable;
  }

  void require(bool isWell) const {
    if (!isWell || !complaint.empty()) throw cutShortError(path_, trimmed(complaint));
  }

 private:
  fs::path path_;
  std::unique_ptr<mat_t, decltype(&Mat_Close)> file_{nullptr, Mat_Close};
};

std::optional<StoredType> storedTypeOf(const matvar_t& variable) {
  const int bytes = static_cast<int>(Mat_SizeOfClass(variable.class_type));
  if (variable.class_type < MAT_C_DOUBLE || variable.class_type > MAT_C_UINT64) return std::nullopt;
  if (variable.class_type <= MAT_C_SINGLE) return StoredType{'f', bytes};
  return StoredType{(variable.class_type - MAT_C_INT8) % 2 == 0 ? 'i' : 'u', bytes};
}

/// Calls `visit(variable, array)` for the arrays of numbers in a variable: itself, or the fields of one struct.
template <class Visit>
void forEachArray(const matvar_t* array, const std::string& name, const Visit& visit) {
  if (array == nullptr || array->dims == nullptr || array->rank < 1) return;
  const Variable variable{name, {array->dims, array->dims + array->rank}};
  if (storedTypeOf(*array)) return visit(variable, *array);
  if (array->class_type != MAT_C_STRUCT || std::ranges::count(variable.shape, 1) < array->rank) return;
  char* const* fields = Mat_VarGetStructFieldnames(array);
  for (unsigned i = 0; fields != nullptr && array->data != nullptr && i < Mat_VarGetNumberOfFields(array); ++i) {
    if (fields[i] != nullptr) forEachArray(Mat_VarGetStructFieldByIndex(array, i, 0), name + "." + fields[i], visit);
  }
}

template <class Visit>
void forEachArrayIn(const fs::path& path, const Visit& visit) {
  MatlabFile file(path);
  for (std::size_t place = 0; const Owned variable = file.next(); ++place) {
    const auto visitHere = [&](const Variable& each, const matvar_t& array) { visit(each, array, place); };
    // What has no name belongs to MATLAB's objects.
    if (variable->name != nullptr && *variable->name != 0) forEachArray(variable.get(), variable->name, visitHere);
    complaint.clear();
  }
  file.require(true);
}

class MatlabReader final : public ImageReader {
 public:
  void readRegion(const Region& region, std::byte* values, std::stop_token /*stop*/) const override {
    requireSoundValues(path(), place_);
    MatlabFile file(path());
    const std::string outermost = variable_.name.substr(0, variable_.name.find('.'));
    bool found = false;
    forEachArray(file.read(outermost).get(), outermost, [&](const Variable& variable, const matvar_t& array) {
      if (variable.name != variable_.name || array.data == nullptr || array.nbytes != layout_->end) return;
      readRaw(static_cast<const std::byte*>(array.data), path(), *layout_, region, values);
      found = true;
    });
    file.require(found);
  }

 private:
  Header readHeader() override {
    std::vector<Variable> variables, complex;
    std::map<std::string, std::pair<StoredType, std::size_t>> found;
    forEachArrayIn(path(), [&](const Variable& variable, const matvar_t& array, std::size_t place) {
      (array.isComplex ? complex : variables).push_back(variable);
      found[variable.name] = {*storedTypeOf(array), place};
    });
    const Remedy saveRealPart{"Save the real traces as an array of their own."};
    if (std::ranges::count(complex, options().variable, &Variable::name) > 0)
      throw fileError(path(), "has complex numbers in '" + options().variable + "', which are not read.", saveRealPart);
    variable_ = chooseVariable(std::move(variables), options().variable, path());
    const auto [type, place] = found[variable_.name];
    place_ = place;
    auto [data, axes, warnings, otherFiles] = describeArray(variable_.shape, *type.valueType(), options(), path());
    if (options().variable.empty() && !complex.empty())
      warnings.add(complexPassedOver(path(), complex.front().name, variable_.name));
    data.metadata[variableKey] = variable_.name;
    layout_.emplace(data, type, 0, axes);  // MATLAB's first axis is the fastest.
    return {.description = data, .otherFiles = otherFiles, .warnings = warnings};
  }

  Variable variable_;
  std::size_t place_ = 0;  ///< Among the file's variables.
  std::optional<RawLayout> layout_;
};

}  // namespace

ReaderHandle newMatlabReader() { return makeImageIO<MatlabReader>(); }

std::vector<Variable> matlabVariablesIn(const fs::path& path) {
  std::vector<Variable> variables;
  forEachArrayIn(path, [&](const Variable& variable, const matvar_t& array, std::size_t) {
    if (!array.isComplex) variables.push_back(variable);
  });
  return variables;
}

}  // namespace diptych::detail
