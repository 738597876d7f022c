#pragma once

#include "kernels/runtime/error.h"
#include "kernels/runtime/strip_cpu.h"
#include "kernels/water/shared_cells.h"

namespace diptych::kernels::detail {

/// Memory on a stream's device that outlasts a wait, and is not let go of while a kernel may use it.
template <class T>
class DeviceArray {
 public:
  DeviceArray(Stream& stream, std::size_t count) : stream_(stream), memory_(stream.allocate(count * sizeof(T))) {}
  DeviceArray(Stream& stream, const std::vector<T>& values) : DeviceArray(stream, values.size()) {
    stream.copy(data(), values.data(), values.size() * sizeof(T));
  }
  DeviceArray(const DeviceArray&) = delete;
  DeviceArray& operator=(const DeviceArray&) = delete;

  ~DeviceArray() {
    try {
      stream_.wait();
    } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a device that has failed fails the next call too.
    }
  }

  T* data() const { return reinterpret_cast<T*>(memory_.get()); }

  /// With no `values`, every place gets `value`.
  void setRim(const Padded& cells, T value, const std::vector<T>& values = {}) const {
    forEachIndex(stream_, cells.rimCount(), SetRim<T>{cells, data(), stream_.send(values), value});
  }

  void put(const std::vector<AtCell<T>>& given) const {
    forEachIndex(stream_, static_cast<int>(given.size()), PutAtCells<T>{stream_.send(given), data()});
  }

  /// Waits.
  std::vector<T> take(const std::vector<int>& cells) const {
    T* taken = stream_.scratch<T>(cells.size());
    forEachIndex(stream_, static_cast<int>(cells.size()), TakeFromCells<T>{stream_.send(cells), data(), taken});
    return stream_.receive(taken, cells.size());
  }

 private:
  Stream& stream_;
  Buffer memory_;
};

/// With the rim as far as the heights reach.
template <class Real>
struct PaddedHeights : DeviceArray<Real> {
  PaddedHeights(Stream& stream, const Heights& heights, const Padded& cells)
      : DeviceArray<Real>(stream, cells.count()) {
    this->setRim(cells, bottomless<Real>);
    forEachStrip(stream, cells.reachedOf(heights.values.box), PadHeights<Real>{heights, cells, this->data()});
  }
};

}  // namespace diptych::kernels::detail
