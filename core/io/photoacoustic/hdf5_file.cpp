#include "core/io/photoacoustic/hdf5_file.h"

#include <hdf5.h>
#include <highfive/H5File.hpp>

#include <map>
#include <mutex>

#include "core/io/storage/raw_array.h"

namespace diptych {
namespace {

constexpr std::size_t mostSmallValues = 1 << 25;

[[nodiscard]] std::unique_lock<std::mutex> lockLibrary() {
  static std::mutex mutex;
  std::unique_lock lock(mutex);
  H5dont_atexit();  // Its clean-up crashes on a file that could not be closed.
  H5Eset_auto(H5E_DEFAULT, nullptr, nullptr);
  HighFive::register_logging_callback([](auto&&...) {});
  H5PLset_loading_state(0);
  return lock;
}

/// Network file systems often have no locks.
struct NoFileLocks {
  static void apply(hid_t list) { H5Pset_file_locking(list, false, true); }
};

/// Room at once, unfilled, and without time stamps, so that the same values give the same bytes.
struct BareRoom {
  static void apply(hid_t list) {
    H5Pset_obj_track_times(list, false);
    H5Pset_alloc_time(list, H5D_ALLOC_TIME_EARLY);
    H5Pset_fill_time(list, H5D_FILL_TIME_NEVER);
  }
};

template <class List, class Property>
List listWith(Property property) {
  List list;
  list.add(property);
  return list;
}

HighFive::DataType dataTypeOf(ValueType type) {
  return withType(type, []<class T>(T) { return HighFive::create_datatype<T>(); });
}

bool isNumeric(const HighFive::DataType& type) {
  return type.getClass() == HighFive::DataTypeClass::Integer || type.getClass() == HighFive::DataTypeClass::Float;
}

std::vector<std::size_t> sizesOf(const Hdf5File::Shape& shape) { return {shape.begin(), shape.end()}; }

/// Of a dataset or an attribute.
template <class Stored>
std::vector<double> numbersIn(const Stored& stored, const std::string& name, const std::filesystem::path& path) {
  if (!isNumeric(stored.getDataType())) return {};
  const std::size_t count = stored.getSpace().getElementCount();
  if (count > mostSmallValues) throw fileError(path, "has too many values in " + name + ".");
  std::vector<double> values(count);
  if (count > 0) stored.read_raw(values.data());
  return values;
}

/// The name of a dataset's first filter that is not built into HDF5, or nothing.
std::string missingFilterOf(const HighFive::DataSet& stored) {
  static const std::map<H5Z_filter_t, std::string> names{{307, "bzip2"}, {32000, "LZF"},        {32001, "Blosc"},
                                                         {32004, "LZ4"}, {32008, "Bitshuffle"}, {32015, "Zstandard"}};
  const HighFive::DataSetCreateProps creation = stored.getCreatePropertyList();
  for (int i = 0; i < H5Pget_nfilters(creation.getId()); ++i) {
    const H5Z_filter_t filter = H5Pget_filter2(creation.getId(), i, nullptr, nullptr, nullptr, 0, nullptr, nullptr);
    if (H5Zfilter_avail(filter) <= 0)
      return names.contains(filter) ? names.at(filter) : "filter " + std::to_string(filter);
  }
  return {};
}

}  // namespace

template <class Work>
auto Hdf5File::guarded(const std::string& name, Work work) const {
  const auto lock = lockLibrary();
  try {
    return work();
  } catch (const HighFive::Exception&) {
    if (mode_ == Mode::create) throw fileError(path_, "cannot be written.", {"Is the disk full?"});
    throw cutShortError(path_, "HDF5 cannot read " + name);
  }
}

template <class Work>
auto Hdf5File::withDataset(const std::string& name, Work work) const {
  return guarded(name, [&] {
    if (!file_->exist(name)) throw fileError(path_, "has no " + name + ".");
    const HighFive::DataSet stored = file_->getDataSet(name);
    try {
      return work(stored);
    } catch (const HighFive::Exception&) {
      const std::string filter = missingFilterOf(stored);
      if (filter.empty()) throw;
      throw fileError(path_,
                      "compresses " + name + " with " + filter + ", and filters that need a plug-in are not loaded.",
                      {"Save it with gzip compression, or none."});
    }
  });
}

Hdf5File::Hdf5File(std::filesystem::path path, Mode mode) : path_(std::move(path)), mode_(mode) {
  guarded("it", [&] {
    file_ = std::make_unique<HighFive::File>(path_,
                                             mode == Mode::read ? HighFive::File::ReadOnly : HighFive::File::Truncate,
                                             listWith<HighFive::FileAccessProps>(NoFileLocks{}));
  });
}

Hdf5File::~Hdf5File() {
  const auto lock = lockLibrary();
  file_.reset();
}

void Hdf5File::close() {
  guarded("it", [&] {
    if (mode_ == Mode::create) file_->flush();
    file_.reset();
  });
}

void Hdf5File::requireStored(const std::string& dataset) const {
  withDataset(dataset, [&](const HighFive::DataSet& stored) {
    const HighFive::DataSetCreateProps creation = stored.getCreatePropertyList();
    if (H5Pget_external_count(creation.getId()) > 0 || H5Pget_layout(creation.getId()) == H5D_VIRTUAL)
      throw fileError(path_, "keeps the values of " + dataset + " in other files.", {"Save them in the file itself."});
    H5D_space_status_t status = H5D_SPACE_STATUS_ERROR;
    H5Dget_space_status(stored.getId(), &status);
    if (status != H5D_SPACE_STATUS_ALLOCATED) throw cutShortError(path_, "some of " + dataset + " was never written");
  });
}

bool Hdf5File::has(const std::string& name) const {
  return guarded(name, [&] { return file_->exist(name); });
}

std::vector<std::string> Hdf5File::namesIn(const std::string& group) const {
  if (!has(group)) return {};
  return guarded(group, [&] { return file_->getGroup(group).listObjectNames(); });
}

template <class Fits>
std::vector<std::string> Hdf5File::datasetsOfType(Fits fits) const {
  return guarded("its list of contents", [&] {
    std::vector<std::string> names;
    const auto note = [](hid_t, const char* name, const H5O_info2_t* object, void* list) -> herr_t {
      if (object->type == H5O_TYPE_DATASET) static_cast<std::vector<std::string>*>(list)->emplace_back(name);
      return 0;
    };
    if (H5Ovisit3(file_->getId(), H5_INDEX_NAME, H5_ITER_INC, note, &names, H5O_INFO_BASIC) < 0)
      throw cutShortError(path_, "HDF5 cannot read its list of contents");
    std::erase_if(names, [&](const std::string& name) { return !fits(file_->getDataSet(name).getDataType()); });
    return names;
  });
}

std::vector<std::string> Hdf5File::numericDatasets() const { return datasetsOfType(isNumeric); }

std::vector<std::string> Hdf5File::compoundDatasets() const {
  return datasetsOfType(
      [](const HighFive::DataType& type) { return type.getClass() == HighFive::DataTypeClass::Compound; });
}

Hdf5File::Shape Hdf5File::shape(const std::string& dataset) const {
  const std::vector<std::size_t> sizes =
      withDataset(dataset, [](const HighFive::DataSet& stored) { return stored.getDimensions(); });
  return {sizes.begin(), sizes.end()};
}

ValueType Hdf5File::valueType(const std::string& dataset) const {
  return withDataset(dataset, [&](const HighFive::DataSet& stored) {
    const HighFive::DataType type = stored.getDataType();
    if (!isNumeric(type)) throw fileError(path_, "has no plain numbers in " + dataset + ".");
    const bool real = type.getClass() == HighFive::DataTypeClass::Float;
    const char kind = real ? 'f' : H5Tget_sign(type.getId()) == H5T_SGN_NONE ? 'u' : 'i';
    const int bytes = static_cast<int>(type.getSize());
    return bytes >= 8 ? ValueType::float64 : StoredType{kind, bytes}.valueType().value_or(ValueType::float64);
  });
}

std::vector<double> Hdf5File::numbers(const std::string& dataset) const {
  if (!has(dataset)) return {};
  return withDataset(dataset, [&](const HighFive::DataSet& stored) { return numbersIn(stored, dataset, path_); });
}

std::vector<double> Hdf5File::attribute(const std::string& object, const std::string& name) const {
  if (!has(object)) return {};
  return guarded(name, [&] {
    const auto of = [&](const auto& owner) {
      return owner.hasAttribute(name) ? numbersIn(owner.getAttribute(name), name, path_) : std::vector<double>();
    };
    const bool isGroup = file_->getObjectType(object) == HighFive::ObjectType::Group;
    return isGroup ? of(file_->getGroup(object)) : of(file_->getDataSet(object));
  });
}

void Hdf5File::read(const std::string& dataset, const Shape& start, const Shape& count, ValueType type,
                    std::byte* values) const {
  withDataset(dataset, [&](const HighFive::DataSet& stored) {
    stored.select(sizesOf(start), sizesOf(count)).read_raw(values, dataTypeOf(type));
  });
}

void Hdf5File::writeNumbers(const std::string& dataset, const std::vector<double>& values, const Shape& shape) {
  if (values.empty()) return;
  reserve(dataset, shape.empty() ? Shape{std::ssize(values)} : shape, ValueType::float64);
  guarded(dataset, [&] { file_->getDataSet(dataset).write_raw(values.data()); });
}

void Hdf5File::writeNumber(const std::string& dataset, double value) {
  guarded(dataset, [&] { file_->createDataSet(dataset, value, listWith<HighFive::DataSetCreateProps>(BareRoom{})); });
}

void Hdf5File::writeWholeNumbers(const std::string& dataset, const Shape& values) {
  guarded(dataset, [&] { file_->createDataSet(dataset, values, listWith<HighFive::DataSetCreateProps>(BareRoom{})); });
}

void Hdf5File::writeText(const std::string& dataset, const std::string& text) {
  guarded(dataset, [&] {
    const HighFive::FixedLengthStringType type(text.size() + 1, HighFive::StringPadding::NullTerminated,
                                               HighFive::CharacterSet::Utf8);
    file_
        ->createDataSet(dataset, HighFive::DataSpace::Scalar(), type,
                        listWith<HighFive::DataSetCreateProps>(BareRoom{}))
        .write_raw(text.c_str(), type);
  });
}

std::int64_t Hdf5File::reserve(const std::string& dataset, const Shape& shape, ValueType type) {
  return guarded(dataset, [&] {
    const HighFive::DataSet stored =
        file_->createDataSet(dataset, HighFive::DataSpace(sizesOf(shape)), dataTypeOf(type),
                             listWith<HighFive::DataSetCreateProps>(BareRoom{}));
    return static_cast<std::int64_t>(stored.getOffset());
  });
}

}  // namespace diptych
