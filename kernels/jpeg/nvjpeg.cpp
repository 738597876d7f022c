#include "kernels/jpeg/nvjpeg.h"

#include <dlfcn.h>
#include <nvjpeg.h>

#include <condition_variable>
#include <list>
#include <mutex>

#include "kernels/runtime/error.h"

namespace diptych::kernels::detail {
namespace {

std::string libraryName() { return "libnvjpeg.so." + std::to_string(NVJPEG_VER_MAJOR); }

void* library() {
  static void* const loaded = dlopen(libraryName().c_str(), RTLD_NOW);
  return loaded;
}

#define DIPTYCH_NVJPEG(function)                                                                    \
  [] {                                                                                              \
    static const auto found = reinterpret_cast<decltype(&(function))>(dlsym(library(), #function)); \
    return found;                                                                                   \
  }()

/// Other failures are the file's.
bool succeeded(nvjpegStatus_t status) {
  if (status == NVJPEG_STATUS_ALLOCATOR_FAILURE) throw Error(ErrorCode::outOfMemory, "nvJPEG ran out of memory.");
  return status == NVJPEG_STATUS_SUCCESS;
}

void check(nvjpegStatus_t status) {
  if (succeeded(status)) return;
  throw Error(ErrorCode::device, "nvJPEG failed with status " + std::to_string(status) + ". Choose the CPU's decoder.");
}

struct Backend {
  nvjpegHandle_t handle = nullptr;
  bool isHardware = false;
};

/// For the current device.
Backend newBackend() {
  Backend backend;
  const auto create = [&](nvjpegBackend_t kind) {
    return DIPTYCH_NVJPEG(nvjpegCreateEx)(kind, nullptr, nullptr, NVJPEG_FLAGS_UPSAMPLING_WITH_INTERPOLATION,
                                          &backend.handle);
  };
  backend.isHardware = succeeded(create(NVJPEG_BACKEND_HARDWARE));
  if (!backend.isHardware) check(create(NVJPEG_BACKEND_DEFAULT));
  return backend;
}

const unsigned char* bytesIn(const JpegTask& task) { return reinterpret_cast<const unsigned char*>(task.file.data()); }

nvjpegImage_t imageOf(const JpegTask& task) {
  return {{reinterpret_cast<unsigned char*>(task.pixels)}, {task.rowBytes}};
}

/// One thread's share of a backend.
class Decoder {
 public:
  explicit Decoder(Backend backend) : backend_(backend) {
    check(DIPTYCH_NVJPEG(nvjpegJpegStateCreate)(backend_.handle, &state_));
    check(DIPTYCH_NVJPEG(nvjpegJpegStreamCreate)(backend_.handle, &header_));
  }

  bool takes(const JpegTask& task) {
    int unsupported = 0;
    return !backend_.isHardware ||
           (succeeded(DIPTYCH_NVJPEG(nvjpegJpegStreamParseHeader)(backend_.handle, bytesIn(task), task.file.size(),
                                                                  header_)) &&
            succeeded(DIPTYCH_NVJPEG(nvjpegDecodeBatchedSupported)(backend_.handle, header_, &unsupported)) &&
            unsupported == 0);
  }

  void decode(Stream& stream, std::span<JpegTask* const> tasks) {
    if (backend_.isHardware && tasks.size() > 1 && decodeTogether(stream, tasks)) return;
    // One by one, a bad file spoils no other.
    for (JpegTask* const& task : tasks) {
      if (backend_.isHardware) {
        decodeTogether(stream, {&task, 1});
        continue;
      }
      nvjpegImage_t image = imageOf(*task);
      task->decoded = succeeded(DIPTYCH_NVJPEG(nvjpegDecode)(backend_.handle, state_, bytesIn(*task), task->file.size(),
                                                             NVJPEG_OUTPUT_RGBI, &image, stream.cuda()));
      stream.wait();
    }
  }

 private:
  bool decodeTogether(Stream& stream, std::span<JpegTask* const> tasks) {
    std::vector<const unsigned char*> files;
    std::vector<std::size_t> sizes;
    std::vector<nvjpegImage_t> images;
    for (const JpegTask* task : tasks) {
      files.push_back(bytesIn(*task));
      sizes.push_back(task->file.size());
      images.push_back(imageOf(*task));
    }
    if (readyFor_ != tasks.size()) {
      check(DIPTYCH_NVJPEG(nvjpegDecodeBatchedInitialize)(backend_.handle, state_, static_cast<int>(tasks.size()), 1,
                                                          NVJPEG_OUTPUT_RGBI));
    }
    const nvjpegStatus_t status = DIPTYCH_NVJPEG(nvjpegDecodeBatched)(backend_.handle, state_, files.data(),
                                                                      sizes.data(), images.data(), stream.cuda());
    stream.wait();
    readyFor_ = status == NVJPEG_STATUS_SUCCESS ? tasks.size() : 0;
    for (JpegTask* task : tasks) task->decoded = succeeded(status);
    return readyFor_ > 0;
  }

  Backend backend_;
  nvjpegJpegState_t state_ = nullptr;
  nvjpegJpegStream_t header_ = nullptr;
  std::size_t readyFor_ = 0;
};

/// A device's decoders, which are dear to start, and so last as long as the process.
class Decoders {
 public:
  std::shared_ptr<Decoder> borrow() {
    // A few keep the hardware busy, and more only get in each other's way.
    constexpr std::size_t mostOnHardware = 6;
    std::unique_lock lock(mutex_);
    returned_.wait(lock, [&] {
      return !idle_.empty() || (!isStartingOne_ && (!backend_.isHardware || all_.size() < mostOnHardware));
    });
    if (idle_.empty()) startOne(lock);
    Decoder* decoder = idle_.back();
    idle_.pop_back();
    return {decoder, [this](Decoder* used) {
              const std::scoped_lock again(mutex_);
              idle_.push_back(used);
              returned_.notify_one();
            }};
  }

 private:
  /// The others go on working meanwhile.
  void startOne(std::unique_lock<std::mutex>& lock) {
    std::list<Decoder> started;
    {
      isStartingOne_ = true;
      const std::shared_ptr<void> ending(nullptr, [&](void*) {
        lock.lock();
        isStartingOne_ = false;
        returned_.notify_all();
      });
      lock.unlock();
      started.emplace_back(backend_);
    }
    idle_.push_back(&started.front());
    all_.splice(all_.end(), started);
  }

  const Backend backend_ = newBackend();
  std::mutex mutex_;
  std::condition_variable returned_;
  std::list<Decoder> all_;
  std::vector<Decoder*> idle_;
  bool isStartingOne_ = false;
};

Decoders& decodersOf(Stream& stream) {
  static std::mutex mutex;
  static auto* const all = new std::map<Device, Decoders>;
  stream.cuda();  // Makes its device the current one.
  const std::scoped_lock lock(mutex);
  return (*all)[stream.device()];
}

}  // namespace

std::string whyNoNvjpeg() { return library() ? "" : libraryName() + " was not found"; }

void decodeJpegs(Stream& stream, std::span<JpegTask> tasks) {
  if (!library()) throw Error(ErrorCode::device, whyNoNvjpeg() + ". Install nvJPEG, or choose the CPU's decoder.");
  const std::shared_ptr<Decoder> decoder = decodersOf(stream).borrow();
  std::vector<JpegTask*> taken;
  for (JpegTask& task : tasks) {
    if (decoder->takes(task)) taken.push_back(&task);
  }
  decoder->decode(stream, taken);
}

}  // namespace diptych::kernels::detail
