#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>
#include <unistd.h>

#include <functional>
#include <memory>

#include "core/data/job.h"
#include "core/feed/tensor.h"
#include "core/io/open.h"

// What the parts of the module `diptych._core` share. The package around it is what users see.
namespace diptych::python {

namespace nb = nanobind;
using Words = std::vector<std::string>;

/// Lets other threads run Python while it lives.
class WithoutGil {
 public:
  WithoutGil() = default;
  WithoutGil(const WithoutGil&) = delete;
  WithoutGil& operator=(const WithoutGil&) = delete;
  ~WithoutGil();

 private:
  PyThreadState* state_ = PyEval_SaveThread();
};

/// Runs work on a thread of its own, without the GIL; Ctrl-C stops it. The caller's thread keeps its CUDA device.
void interruptibly(const std::function<void(const Job&)>& work);

/// Likewise lets go of something that may hold a GPU's memory.
void release(std::shared_ptr<const void> held);

/// A value for Python to own, with the objects whose memory it uses.
template <class T>
class Held {
 public:
  Held(std::shared_ptr<T> value, nb::object lenders) : value_(std::move(value)), lenders_(std::move(lenders)) {}
  Held(const Held&) = delete;
  Held(Held&&) noexcept = default;
  Held& operator=(const Held&) = delete;
  Held& operator=(Held&&) = delete;
  /// A forked process has none of the threads that the value may wait for, and so never lets go of it.
  // NOLINTNEXTLINE(bugprone-unhandled-exception-at-new)
  ~Held() { isInherited() ? void(new std::shared_ptr<T>(std::move(value_))) : release(std::move(value_)); }

  bool isInherited() const { return process_ != getpid(); }

  T* operator->() const { return value_.get(); }
  const std::shared_ptr<T>& shared() const { return value_; }
  const nb::object& lenders() const { return lenders_; }

 private:
  std::shared_ptr<T> value_;
  nb::object lenders_;
  pid_t process_ = getpid();
};

/// One input, or the many of a stack.
using HeldInputs = Held<const std::vector<Inputs>>;

/// Issues them as Python's warnings.
void warn(const Warnings& warnings);

/// "auto" passes over GPUs that cannot be used.
Device deviceNamed(const std::string& name);
OpenOptions openOptionsOf(const Words& words);

void bindRecipe(nb::module_& module);
void bindInputs(nb::module_& module);
void bindResult(nb::module_& module);
void bindLoader(nb::module_& module);
void bindSources(nb::module_& module);

}  // namespace diptych::python
