#include "core/io/photoacoustic/hdf5_file.h"

#include <hdf5.h>

#include <mutex>
#include <utility>

#include "core/io/storage/raw_array.h"

namespace diptych {
namespace {

constexpr std::int64_t mostSmallValues = 1 << 25;

[[nodiscard]] std::unique_lock<std::recursive_mutex> lockLibrary() {
  static std::recursive_mutex mutex;
  std::unique_lock lock(mutex);
  H5dont_atexit();  // Its clean-up crashes on a file that could not be closed.
  H5Eset_auto(H5E_DEFAULT, nullptr, nullptr);
  H5PLset_loading_state(0);
  return lock;
}

hid_t nativeType(ValueType type) {
  const std::array types{H5T_NATIVE_UINT8,  H5T_NATIVE_INT8,  H5T_NATIVE_UINT16, H5T_NATIVE_INT16,
                         H5T_NATIVE_UINT32, H5T_NATIVE_INT32, H5T_NATIVE_FLOAT,  H5T_NATIVE_DOUBLE};
  return types[static_cast<int>(type)];
}

bool isNumeric(hid_t type) { return H5Tget_class(type) == H5T_INTEGER || H5Tget_class(type) == H5T_FLOAT; }

std::vector<hsize_t> sizesOf(const Hdf5File::Shape& shape) { return {shape.begin(), shape.end()}; }

hid_t newSpace(const Hdf5File::Shape& shape) {
  return H5Screate_simple(static_cast<int>(shape.size()), sizesOf(shape).data(), nullptr);
}

}  // namespace

/// Releases any kind of identifier.
class Hdf5File::Id {
 public:
  explicit Id(hid_t id) : id_(id) {}
  Id(const Id&) = delete;
  Id& operator=(const Id&) = delete;
  ~Id() {
    if (id_ >= 0) H5Idec_ref(id_);
  }
  operator hid_t() const { return id_; }

 private:
  hid_t id_;
};

Hdf5File::Hdf5File(std::filesystem::path path, Mode mode) : path_(std::move(path)), mode_(mode) {
  const auto lock = lockLibrary();
  const Id access(H5Pcreate(H5P_FILE_ACCESS));
  H5Pset_file_locking(access, false, true);  // Network file systems often have no locks.
  file_ = checked(mode == Mode::read ? H5Fopen(path_.c_str(), H5F_ACC_RDONLY, access)
                                     : H5Fcreate(path_.c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access),
                  "it");
}

Hdf5File::~Hdf5File() {
  const auto lock = lockLibrary();
  if (file_ >= 0) H5Fclose(file_);
}

void Hdf5File::close() {
  const auto lock = lockLibrary();
  checked(H5Fclose(std::exchange(file_, -1)), "it");
}

std::int64_t Hdf5File::checked(std::int64_t result, const std::string& name) const {
  if (result >= 0) return result;
  if (mode_ == Mode::create) throw fileError(path_, "cannot be written.", {"Is the disk full?"});
  throw cutShortError(path_, "HDF5 cannot read " + name);
}

Hdf5File::Id Hdf5File::open(const std::string& dataset) const {
  if (!has(dataset)) throw fileError(path_, "has no " + dataset + ".");
  return Id(checked(H5Dopen(file_, dataset.c_str(), H5P_DEFAULT), dataset));
}

void Hdf5File::requireStored(const std::string& dataset) const {
  const auto lock = lockLibrary();
  const Id stored = open(dataset);
  const Id creation(H5Dget_create_plist(stored));
  if (H5Pget_external_count(creation) > 0 || H5Pget_layout(creation) == H5D_VIRTUAL) {
    throw fileError(path_, "keeps the values of " + dataset + " in other files.", {"Save them in the file itself."});
  }
  H5D_space_status_t status = H5D_SPACE_STATUS_ERROR;
  H5Dget_space_status(stored, &status);
  if (status != H5D_SPACE_STATUS_ALLOCATED) throw cutShortError(path_, "some of " + dataset + " was never written");
}

bool Hdf5File::has(const std::string& name) const {
  const auto lock = lockLibrary();
  return H5Oexists_by_name(file_, name.c_str(), H5P_DEFAULT) > 0;
}

std::vector<std::string> Hdf5File::namesIn(const std::string& group) const {
  const auto lock = lockLibrary();
  std::vector<std::string> names;
  const auto collect = [](hid_t, const char* name, const H5L_info_t*, void* list) {
    static_cast<std::vector<std::string>*>(list)->emplace_back(name);
    return 0;
  };
  if (has(group)) {
    checked(H5Literate_by_name(file_, group.c_str(), H5_INDEX_NAME, H5_ITER_INC, nullptr, collect, &names, H5P_DEFAULT),
            group);
  }
  return names;
}

Hdf5File::Shape Hdf5File::shape(const std::string& dataset) const {
  const auto lock = lockLibrary();
  const Id space(H5Dget_space(open(dataset)));
  std::vector<hsize_t> sizes(checked(H5Sget_simple_extent_ndims(space), dataset));
  H5Sget_simple_extent_dims(space, sizes.data(), nullptr);
  return {sizes.begin(), sizes.end()};
}

ValueType Hdf5File::valueType(const std::string& dataset) const {
  const auto lock = lockLibrary();
  const Id type(H5Dget_type(open(dataset)));
  if (!isNumeric(type)) throw fileError(path_, "has no plain numbers in " + dataset + ".");
  const char kind = H5Tget_class(type) == H5T_FLOAT ? 'f' : H5Tget_sign(type) == H5T_SGN_NONE ? 'u' : 'i';
  const int bytes = static_cast<int>(H5Tget_size(type));
  return bytes >= 8 ? ValueType::float64 : StoredType{kind, bytes}.valueType().value_or(ValueType::float64);
}

std::vector<double> Hdf5File::numbers(const std::string& dataset) const {
  const auto lock = lockLibrary();
  if (!has(dataset)) return {};
  const Id values = open(dataset);
  if (!isNumeric(Id(H5Dget_type(values)))) return {};
  const std::int64_t count = checked(H5Sget_simple_extent_npoints(Id(H5Dget_space(values))), dataset);
  if (count > mostSmallValues) throw fileError(path_, "has too many values in " + dataset + ".");
  std::vector<double> result(count);
  if (count > 0) checked(H5Dread(values, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, result.data()), dataset);
  return result;
}

std::vector<double> Hdf5File::attribute(const std::string& object, const std::string& name) const {
  const auto lock = lockLibrary();
  const Id value(H5Aopen_by_name(file_, object.c_str(), name.c_str(), H5P_DEFAULT, H5P_DEFAULT));
  if (value < 0 || !isNumeric(Id(H5Aget_type(value)))) return {};
  const std::int64_t count = checked(H5Sget_simple_extent_npoints(Id(H5Aget_space(value))), name);
  if (count == 0 || count > mostSmallValues) return {};
  std::vector<double> result(count);
  checked(H5Aread(value, H5T_NATIVE_DOUBLE, result.data()), name);
  return result;
}

void Hdf5File::read(const std::string& dataset, const Shape& start, const Shape& count, ValueType type,
                    std::byte* values) const {
  const auto lock = lockLibrary();
  const Id stored = open(dataset);
  const Id space(H5Dget_space(stored));
  checked(H5Sselect_hyperslab(space, H5S_SELECT_SET, sizesOf(start).data(), nullptr, sizesOf(count).data(), nullptr),
          dataset);
  checked(H5Dread(stored, nativeType(type), Id(newSpace(count)), space, H5P_DEFAULT, values),
          dataset + "; filters that need a plug-in are not loaded");
}

namespace {

/// Without time stamps, so that the same values give the same bytes.
hid_t newCreationList() {
  const hid_t list = H5Pcreate(H5P_DATASET_CREATE);
  H5Pset_obj_track_times(list, false);
  H5Pset_alloc_time(list, H5D_ALLOC_TIME_EARLY);
  H5Pset_fill_time(list, H5D_FILL_TIME_NEVER);
  return list;
}

}  // namespace

void Hdf5File::writeNumbers(const std::string& dataset, const std::vector<double>& values, const Shape& shape) {
  const auto lock = lockLibrary();
  if (values.empty()) return;
  reserve(dataset, shape.empty() ? Shape{std::ssize(values)} : shape, ValueType::float64);
  checked(H5Dwrite(open(dataset), H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, values.data()), dataset);
}

void Hdf5File::writeText(const std::string& dataset, const std::string& text) {
  const auto lock = lockLibrary();
  const Id type(H5Tcopy(H5T_C_S1));
  H5Tset_size(type, text.size() + 1);
  H5Tset_cset(type, H5T_CSET_UTF8);
  const Id stored(H5Dcreate(file_, dataset.c_str(), type, Id(H5Screate(H5S_SCALAR)), H5P_DEFAULT, Id(newCreationList()),
                            H5P_DEFAULT));
  checked(H5Dwrite(stored, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, text.c_str()), dataset);
}

std::int64_t Hdf5File::reserve(const std::string& dataset, const Shape& shape, ValueType type) {
  const auto lock = lockLibrary();
  const Id stored(H5Dcreate(file_, dataset.c_str(), nativeType(type), Id(newSpace(shape)), H5P_DEFAULT,
                            Id(newCreationList()), H5P_DEFAULT));
  return checked(static_cast<std::int64_t>(H5Dget_offset(stored)), dataset);
}

}  // namespace diptych
