#include "core/io/microscopy/zarr_array.h"

#include <cpl_string.h>

#include <algorithm>

#include "kernels/runtime/parallel.h"

namespace diptych::detail {
namespace {

using DataType = std::unique_ptr<GDALExtendedDataTypeHS, decltype(&GDALExtendedDataTypeRelease)>;

ValueType valueTypeOf(GDALDataType stored) {
  for (int number = 0; number <= static_cast<int>(ValueType::float64); ++number) {
    if (gdalTypeOf(static_cast<ValueType>(number)) == stored) return static_cast<ValueType>(number);
  }
  return stored == GDT_Float16 ? ValueType::float32 : ValueType::float64;
}

}  // namespace

ZarrArray::ZarrArray(std::filesystem::path folder, std::vector<int> axes)
    : folder_(std::move(folder)), axes_(std::move(axes)) {
  const Handle array = lease();
  const DataType type(GDALMDArrayGetDataType(array.get()), GDALExtendedDataTypeRelease);
  const GDALDataType stored = GDALExtendedDataTypeGetNumericDataType(type.get());
  if (stored == GDT_Unknown || GDALDataTypeIsComplex(stored) != 0)
    throw fileError(folder_, "holds no plain real numbers.");
  description_.encoding.type = valueTypeOf(stored);
  if (GDALMDArrayGetDimensionCount(array.get()) != axes_.size())
    throw fileError(folder_, "has another number of axes than its image names.");

  std::size_t count = 0;
  GDALDimensionH* dimensions = GDALMDArrayGetDimensions(array.get(), &count);
  const std::unique_ptr<GUInt64, decltype(&VSIFree)> chunk(GDALMDArrayGetBlockSize(array.get(), &count), VSIFree);
  for (std::size_t i = 0; i < axes_.size(); ++i) {
    const std::int64_t size =
        std::min<GUInt64>(GDALDimensionGetSize(dimensions[i]), axes_[i] == channelAxis ? 1 << 30 : 1ULL << 40);
    setSize(description_, axes_[i], size);
    if (axes_[i] != channelAxis) chunk_[axes_[i]] = std::max<std::int64_t>(std::min<GUInt64>(chunk.get()[i], size), 1);
  }
  GDALReleaseDimensions(dimensions, axes_.size());
  idle_.push_back(array);
}

ZarrArray::Handle ZarrArray::lease() const {
  if (const std::scoped_lock lock(mutex_); !idle_.empty()) {
    Handle array = std::move(idle_.back());
    idle_.pop_back();
    return array;
  }
  startGdal();

  CPLErrorReset();
  const std::array<const char*, 2> zarrAlone{"Zarr", nullptr};
  const GdalDataset store(GDALOpenEx(std::filesystem::absolute(folder_).c_str(), GDAL_OF_MULTIDIM_RASTER,
                                     zarrAlone.data(), nullptr, nullptr));
  const std::shared_ptr<GDALGroupHS> root(store ? GDALDatasetGetRootGroup(store.get()) : nullptr, GDALGroupRelease);
  const CPLStringList names(root ? GDALGroupGetMDArrayNames(root.get(), nullptr) : nullptr);
  GDALMDArrayH array = names.empty() ? nullptr : GDALGroupOpenMDArray(root.get(), names[0], nullptr);
  if (array == nullptr)
    throw fileError(folder_, "is no Zarr array that can be read" +
                                 (CPLGetLastErrorType() == CE_Failure ? ": " + gdalCause() : "") + ".");
  return {array, [root](GDALMDArrayH done) { GDALMDArrayRelease(done); }};
}

void ZarrArray::readPart(GDALMDArrayH array, const Region& part, const Region& region, std::byte* values) const {
  std::vector<GUInt64> start;
  std::vector<std::size_t> count;
  std::vector<GPtrDiff_t> strides;
  for (const int axis : axes_) {
    const bool isChannel = axis == channelAxis;
    start.push_back(isChannel ? 0 : part.begin[axis]);
    count.push_back(isChannel ? description_.channels : part.size(axis));
    strides.push_back(isChannel ? 1 : description_.channels);
    for (int faster = 0; faster < axis && !isChannel; ++faster) strides.back() *= region.size(faster);
  }
  const DataType type(GDALExtendedDataTypeCreate(gdalTypeOf(description_.encoding.type)), GDALExtendedDataTypeRelease);
  CPLErrorReset();
  if (GDALMDArrayRead(array, start.data(), count.data(), nullptr, strides.data(), type.get(),
                      values + region.offsetOf(part.begin) * description_.cellBytes(), nullptr, 0) == 0 ||
      CPLGetLastErrorType() == CE_Failure) {
    throw cutShortError(folder_, gdalCause());
  }
}

void ZarrArray::read(const Region& region, std::byte* values, const std::stop_token& stop) const {
  Index first, across;
  std::int64_t chunks = 1;
  for (int axis = 0; axis < axisCount; ++axis) {
    first[axis] = region.begin[axis] / chunk_[axis];
    chunks *= across[axis] = divideUp(region.end[axis], chunk_[axis]) - first[axis];
  }
  parallelFor(chunks, 1, [&](std::int64_t begin, std::int64_t end) {
    Handle array = lease();
    for (std::int64_t i = begin; i < end; ++i) {
      throwIfStopped(stop);
      Region chunk;
      for (std::int64_t axis = 0, rest = i; axis < axisCount; rest /= across[axis++]) {
        const std::int64_t start = (first[axis] + rest % across[axis]) * chunk_[axis];
        chunk = chunk.with(static_cast<int>(axis), start, start + chunk_[axis]);
      }
      readPart(array.get(), intersection(chunk, region), region, values);
    }
    const std::scoped_lock lock(mutex_);
    idle_.push_back(std::move(array));
  });
}

}  // namespace diptych::detail
