#pragma once

#include <cstring>
#include <map>
#include <string>
#include <vector>

#include "kernels/runtime/buffer.h"
#include "kernels/runtime/device.h"

struct CUstream_st;

namespace diptych {

/// A queue of work on one device, used by one thread at a time. On the CPU, work is done before its call returns.
class Stream {
 public:
  explicit Stream(Device device);
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  ~Stream();

  Device device() const { return device_; }
  bool isGpu() const { return device_.isGpu(); }
  /// Makes the device current for this thread, and gives the CUDA stream.
  CUstream_st* cuda() const;

  /// Memory on the device, which may outlive the stream.
  Buffer allocate(std::size_t bytes);

  /// Memory on the device that lasts until the next `wait`.
  template <class T>
  T* scratch(std::size_t count) {
    return reinterpret_cast<T*>(scratch_.emplace_back(allocate(count * sizeof(T))).get());
  }

  /// Memory that the host fills and kernels read, until the next `wait`: `sendLetter` takes it from one to the other.
  struct Letter {
    std::byte *onHost, *onDevice;
    std::size_t bytes;
  };
  Letter newLetter(std::size_t bytes);
  void sendLetter(const Letter& letter);

  /// A copy on the device that lasts until the next `wait`; null if there are no values.
  template <class T>
  const T* send(const std::vector<T>& values) {
    if (values.empty()) return nullptr;
    const Letter letter = newLetter(values.size() * sizeof(T));
    std::memcpy(letter.onHost, values.data(), letter.bytes);
    sendLetter(letter);
    return reinterpret_cast<const T*>(letter.onDevice);
  }

  /// A place for something that belongs to this stream and is dear to make, such as an FFT plan.
  std::shared_ptr<void>& attachment(const std::string& name) { return attachments_[name]; }

  /// Waits, and gives values that were on the device.
  template <class T>
  std::vector<T> receive(const T* onDevice, std::size_t count) {
    std::vector<T> values(count);
    copy(values.data(), onDevice, count * sizeof(T));
    wait();
    return values;
  }

  /// Copies within the device, or between it and the host.
  void copy(void* target, const void* source, std::size_t bytes);
  void copyRows(void* target, std::size_t targetPitch, const void* source, std::size_t sourcePitch,
                std::size_t rowBytes, std::size_t rows);
  void fill(void* target, unsigned char byte, std::size_t bytes);

  /// Waits for all work, and throws if any failed.
  void wait();

 private:
  Device device_;
  CUstream_st* cuda_ = nullptr;
  std::vector<Buffer> scratch_;
  /// Small letters go through these, which spares a GPU an allocation and a staged copy for each.
  Buffer hostMail_, deviceMail_;
  std::size_t mailUsed_ = 0;
  std::map<std::string, std::shared_ptr<void>> attachments_;
};

}  // namespace diptych
