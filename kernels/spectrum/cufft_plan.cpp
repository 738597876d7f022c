#include "kernels/spectrum/cufft_plan.h"

#include <cufft.h>
#include <dlfcn.h>

#include <string>

#include "kernels/runtime/error.h"

namespace diptych::kernels {
namespace {

template <class Function>
Function* find(const char* name) {
  static void* const library = dlopen(("libcufft.so." + std::to_string(CUFFT_VER_MAJOR)).c_str(), RTLD_NOW);
  void* function = library ? dlsym(library, name) : nullptr;
  if (!function) {
    throw Error(ErrorCode::device, "filters on the GPU need libcufft.so." + std::to_string(CUFFT_VER_MAJOR) +
                                       ", which was not found. Install it, or choose the CPU.");
  }
  return reinterpret_cast<Function*>(function);
}

#define DIPTYCH_CUFFT(function) find<decltype(function)>(#function)

void check(cufftResult status) {
  if (status == CUFFT_SUCCESS) return;
  throw Error(status == CUFFT_ALLOC_FAILED ? ErrorCode::outOfMemory : ErrorCode::device,
              "cuFFT failed with status " + std::to_string(status) + ". Choose the CPU to go on without it.");
}

}  // namespace

CufftPlan::CufftPlan(Stream& stream, int length) {
  cudaStream_t cuda = stream.cuda();
  check(DIPTYCH_CUFFT(cufftPlan1d)(&handle_, length, CUFFT_C2C, lines));
  check(DIPTYCH_CUFFT(cufftSetStream)(handle_, cuda));
}

// NOLINTNEXTLINE(bugprone-exception-escape): the library was found, or there would be no plan
CufftPlan::~CufftPlan() { DIPTYCH_CUFFT(cufftDestroy)(handle_); }

void CufftPlan::transform(void* values, bool inverse) const {
  auto* complex = static_cast<cufftComplex*>(values);
  check(DIPTYCH_CUFFT(cufftExecC2C)(handle_, complex, complex, inverse ? CUFFT_INVERSE : CUFFT_FORWARD));
}

}  // namespace diptych::kernels
