#include "kernels/runtime/stream.h"

#include <cstdint>
#include <cstring>

#include "kernels/runtime/cuda_check.h"

namespace diptych {

Stream::Stream(Device device) : device_(device) {
  if (!isGpu()) return;
  check(cudaSetDevice(device.cudaIndex), "start");
  // By default the pool gives its memory back at every wait, and each page would pay for a fresh allocation.
  cudaMemPool_t pool = nullptr;
  std::uint64_t keepAll = UINT64_MAX;
  check(cudaDeviceGetDefaultMemPool(&pool, device.cudaIndex), "start");
  check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keepAll), "start");
  check(cudaStreamCreateWithFlags(&cuda_, cudaStreamNonBlocking), "start");
}

Stream::~Stream() {
  if (!cuda_) return;
  // A destructor has nobody to tell; a failed device fails the next call too.
  cudaStreamSynchronize(cuda_);
  attachments_.clear();
  cudaStreamDestroy(cuda_);
}

CUstream_st* Stream::cuda() const {
  check(cudaSetDevice(device_.cudaIndex), "start");
  return cuda_;
}

Buffer Stream::allocate(std::size_t bytes) {
  if (!isGpu()) return allocateOnHost(bytes);
  void* memory = nullptr;
  // In whole words, which is how some kernels read bytes.
  check(cudaMallocAsync(&memory, bytes / 4 * 4 + 4, cuda()), "allocate memory");
  return {static_cast<std::byte*>(memory), [index = device_.cudaIndex](std::byte* start) {
            if (cudaSetDevice(index) == cudaSuccess) cudaFreeAsync(start, nullptr);
          }};
}

Stream::Letter Stream::newLetter(std::size_t bytes) {
  constexpr std::size_t mailBytes = 1 << 20, alignment = 256;
  if (!isGpu() || mailUsed_ + bytes > mailBytes) {
    std::byte* onHost = scratch_.emplace_back(allocateOnHost(bytes)).get();
    return {onHost, isGpu() ? scratch<std::byte>(bytes) : onHost, bytes};
  }
  if (!deviceMail_) {
    hostMail_ = allocatePinned(mailBytes);
    deviceMail_ = allocate(mailBytes);
  }
  const Letter letter{hostMail_.get() + mailUsed_, deviceMail_.get() + mailUsed_, bytes};
  mailUsed_ += (bytes + alignment - 1) / alignment * alignment;
  return letter;
}

void Stream::sendLetter(const Letter& letter) {
  if (isGpu()) copy(letter.onDevice, letter.onHost, letter.bytes);
}

void Stream::copy(void* target, const void* source, std::size_t bytes) {
  if (bytes == 0) return;
  if (isGpu()) return check(cudaMemcpyAsync(target, source, bytes, cudaMemcpyDefault, cuda()), "copy");
  std::memcpy(target, source, bytes);
}

void Stream::copyRows(void* target, std::size_t targetPitch, const void* source, std::size_t sourcePitch,
                      std::size_t rowBytes, std::size_t rows) {
  if (targetPitch == rowBytes && sourcePitch == rowBytes) return copy(target, source, rowBytes * rows);
  if (isGpu()) {
    return check(cudaMemcpy2DAsync(target, targetPitch, source, sourcePitch, rowBytes, rows, cudaMemcpyDefault, cuda()),
                 "copy");
  }
  for (std::size_t row = 0; row < rows; ++row) {
    std::memcpy(static_cast<std::byte*>(target) + row * targetPitch,
                static_cast<const std::byte*>(source) + row * sourcePitch, rowBytes);
  }
}

void Stream::fill(void* target, unsigned char byte, std::size_t bytes) {
  if (isGpu()) return check(cudaMemsetAsync(target, byte, bytes, cuda()), "fill memory");
  std::memset(target, byte, bytes);
}

void Stream::wait() {
  if (isGpu()) check(cudaStreamSynchronize(cuda()), "compute");
  scratch_.clear();
  mailUsed_ = 0;
}

}  // namespace diptych
