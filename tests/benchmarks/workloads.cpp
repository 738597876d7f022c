#include "tests/benchmarks/workloads.h"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>

#include "core/data/text.h"
#include "core/engine/paging/evaluator.h"
#include "core/run/plan.h"
#include "kernels/runtime/parallel.h"

namespace diptych::bench {
namespace {

using Clock = std::chrono::steady_clock;
constexpr int timedRuns = 15;

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

/// Registers timed work on the device that `name` begins with.
bool addTimed(const std::string& name, std::function<void(benchmark::State&, Device)> work) {
  const auto onDevice = [gpu = name.starts_with("gpu"), work = std::move(work)](benchmark::State& state) {
    if (gpu && !listDevices().whyNoGpu.empty()) return state.SkipWithMessage(listDevices().whyNoGpu);
    work(state, findDevice(gpu ? "auto" : "cpu"));
  };
  return benchmark::RegisterBenchmark(name, onDevice)->UseManualTime()->Iterations(1)->Unit(benchmark::kMillisecond);
}

std::ofstream fileFor(std::string name, const std::string& suffix) {
  const char* folder = std::getenv("DIPTYCH_BENCH_FILES");
  if (!folder) return {};
  std::ranges::replace(name, '/', '-');
  return std::ofstream(std::filesystem::path(folder) / (name + suffix), std::ios::binary);
}

void save(const std::string& name, const Workload& workload, const std::vector<Plan>& plans, Stream& stream,
          const Tiles& outputs) {
  std::ofstream in = fileFor(name, ".in"), out = fileFor(name, ".out"), records = fileFor(name, ".steps");
  if (!in.is_open()) return;
  std::vector<Dataset> inputs = workload.inputs;
  for (const auto& named : workload.layers) inputs.push_back(named.second);
  for (const Dataset& input : inputs) {
    in.write(reinterpret_cast<const char*>(input.source->resident({})),
             input.description.whole().cells() * input.description.cellBytes());
  }
  for (const Tile& tile : outputs) {
    out.write(stream.receive(reinterpret_cast<const char*>(tile.memory.get()), tile.bytes()).data(), tile.bytes());
  }
  for (const Plan& plan : plans) records << join(toWords(plan.record), " ") << '\n';
}

void timeWorkload(benchmark::State& state, Device device, const std::string& name, Workload workload) {
  Engine engine({device});
  Evaluator evaluator(engine, Purpose::sweep);
  std::vector<Plan> plans(workload.inputs.size());
  std::vector<PassPtr> passes(plans.size());
  Tiles outputs;
  double planning = 0, kernels = 0;
  const auto run = [&] {
    // One entry that takes all the room pushes out the rasters of the run before.
    EngineState& held = engine.state();
    if (workload.isWholeRaster) held.stores.keep(Key{}, std::make_shared<int>(), held.budget.storeBytes);
    const auto planned = Clock::now();
    for (std::size_t i = 0; i < plans.size(); ++i) {
      workload.recipes[i].sample += workload.drawsAnew ? 1 : 0;
      plans[i] = makePlan(engine, {.image = workload.inputs[i], .layers = workload.layers}, workload.recipes[i]);
      passes[i] = rounded(plans[i].image);
    }
    planning = secondsSince(planned);
    outputs.clear();
    const double computedBefore = engine.timings().computing;
    const auto start = Clock::now();
    outputs = evaluator.allOnDevice(passes);
    const double seconds = secondsSince(start);
    kernels = engine.timings().computing - computedBefore;
    return planning + seconds;
  };

  run();
  state.counters["upload_ms"] = 1e3 * engine.timings().moving;
  run();
  std::vector<double> totals, launches;
  for (int i = 0; i < timedRuns; ++i) {
    totals.push_back(run());
    launches.push_back(kernels);
  }
  for ([[maybe_unused]] auto iteration : state) state.SetIterationTime(median(totals));
  state.counters["kernels_ms"] = 1e3 * median(launches);
  state.counters["planning_ms"] = 1e3 * planning;
  save(name, workload, plans, evaluator.stream(), outputs);
}

void timeCopy(benchmark::State& state, Device device) {
  constexpr std::size_t bytes = 1 << 30;
  Stream stream(device);
  const Buffer from = stream.allocate(bytes), to = stream.allocate(bytes);
  const Dataset values = hills({.grid = {{16384, 16384, 1}}}, 1000);
  stream.copy(from.get(), values.source->resident({}), bytes);
  std::vector<double> seconds;
  for (int i = 0; i < timedRuns; ++i) {
    stream.wait();
    const auto start = Clock::now();
    stream.copy(to.get(), from.get(), bytes);
    stream.wait();
    seconds.push_back(secondsSince(start));
  }
  for ([[maybe_unused]] auto iteration : state) state.SetIterationTime(median(seconds));
}

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): benchmarks register before main
const bool added = addTimed("gpu/copy", timeCopy) && addTimed("cpu/copy", timeCopy);

}  // namespace

bool addWorkload(const std::string& name, std::function<Workload()> make) {
  return addTimed(name, [name, make = std::move(make)](benchmark::State& state, Device device) {
    timeWorkload(state, device, name, make());
  });
}

Dataset hills(const Description& description, double height, std::uint64_t seed) {
  const std::int64_t width = description.grid.size[0] * description.channels, rows = description.grid.size[1];
  const std::int64_t allRows = description.whole().cells() / description.grid.size[0];
  const Buffer values = allocateOnHost(allRows * width * bytesOf(description.encoding.type));
  std::vector<float> across(width);
  for (std::int64_t x = 0; x < width; ++x) across[x] = std::sin(x / 97.) + 0.3 * std::sin(x / 23. + seed);
  parallelFor(allRows, 64, [&](std::int64_t first, std::int64_t last) {
    withType(description.encoding.type, [&]<class T>(T) {
      for (std::int64_t row = first; row < last; ++row) {
        const std::int64_t y = row % rows, z = row / rows;
        const float down = std::cos(y / 71. + z / 41.);
        std::uint64_t random = Key{}.with(seed, row).value();
        T* cells = reinterpret_cast<T*>(values.get()) + row * width;
        for (std::int64_t x = 0; x < width; ++x) {
          random = random * 6364136223846793005 + 1442695040888963407;
          cells[x] = static_cast<T>(height * (0.49F + 0.37F * across[x] * down + (random >> 40) * 0x1p-24F * 0.02F));
        }
      }
    });
  });
  return datasetInMemory(description, values);
}

}  // namespace diptych::bench
