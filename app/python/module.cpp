#include <future>
#include <thread>

#include "app/arguments/settings.h"
#include "app/python/binding.h"
#include "kernels/runtime/device_choice.h"

namespace diptych::python {
namespace {

nb::object errorsModule() { return nb::module_::import_("diptych._errors"); }

void raise(const Error& error) {
  constexpr std::array names{"UsageError", "FileError", "DeviceError", "OutOfMemoryError", "Error"};
  const nb::object text = nb::steal(PyUnicode_DecodeFSDefault(error.what()));
  PyErr_SetObject(errorsModule().attr(names[static_cast<int>(error.code())]).ptr(), text.ptr());
}

}  // namespace

WithoutGil::~WithoutGil() try { PyEval_RestoreThread(state_); } catch (...) {
  // At its exit Python unwinds a daemon thread that asks for the GIL, which C++ would answer with an abort.
  while (true) pause();
}

void interruptibly(const std::function<void(const Job&)>& work) {
  std::stop_source stop;
  std::future<void> done = std::async(std::launch::async, [&] { work({.stop = stop.get_token()}); });
  const auto endsSoon = [&] {
    const WithoutGil released;
    return done.wait_for(std::chrono::milliseconds(50)) == std::future_status::ready;
  };
  while (!endsSoon()) {
    if (PyErr_CheckSignals() == 0) continue;
    stop.request_stop();
    while (!endsSoon()) continue;
    throw nb::python_error();
  }
  done.get();
}

void release(std::shared_ptr<const void> held) {
  if (held.use_count() != 1) return;
  const WithoutGil released;
  std::thread([&] { held.reset(); }).join();
}

void warn(const Warnings& warnings) {
  for (const std::string& text : warnings)
    errorsModule().attr("warn")(nb::steal(PyUnicode_DecodeFSDefault(text.c_str())));
}

Device deviceNamed(const std::string& name) {
  if (name == "cpu") return {};
  detail::DeviceChoice choice;
  interruptibly([&](const Job&) {
    static std::optional<Device> best;
    static std::mutex mutex;
    const std::scoped_lock lock(mutex);
    if (name == "auto" && !best) best = (choice = detail::usableDevices(listDevices(), 1)).devices.front();
    choice.devices = {name == "auto" ? best.value_or(Device{}) : findDevice(name)};
  });
  warn(choice.warnings);
  return choice.devices.front();
}

OpenOptions openOptionsOf(const Words& words) { return openOptionsFrom(CommandLine(words)); }

}  // namespace diptych::python

NB_MODULE(_core, module) {  // NOLINT(performance-unnecessary-value-param)
  using namespace diptych;
  using namespace diptych::python;
  nb::set_leak_warnings(false);
  nb::register_exception_translator([](const std::exception_ptr& thrown, void*) {
    try {
      std::rethrow_exception(thrown);
    } catch (const Error& error) {
      raise(error);
    }
  });
  module.attr("version") = DIPTYCH_VERSION;
  module.def("device_named", [](const std::string& name) { return deviceNamed(name).id(); });
  bindRecipe(module);
  bindInputs(module);
  bindResult(module);
  bindLoader(module);
  bindSources(module);
}
