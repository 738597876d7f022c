#include "core/run/samples.h"

#include "core/engine/paging/evaluator.h"
#include "core/run/output_file.h"
#include "core/run/output_pass.h"
#include "kernels/runtime/error.h"

namespace diptych {
namespace {

/// An image or its labels, on the way to a result.
struct Part {
  OutputPass output;
  SampleResult* sample;
  Dataset* target;
};

/// Runs work for one sample, and keeps what is wrong with that sample alone as its error.
void attempt(SampleResult& sample, const std::function<void()>& work) {
  try {
    work();
  } catch (const Error& error) {
    if (error.code() != ErrorCode::usage && error.code() != ErrorCode::file) throw;
    sample.error = error.what();
    sample.failure = error.message();
  }
}

void deliver(const Part& part, const Tile& onHost) {
  const Description& description = part.output.description;
  detail::Converter converter(description.encoding);
  *part.target = datasetInMemory(description, converter(onHost).memory);
  for (const Message& loss : converter.losses()) part.sample->warnings.add(loss);
}

void computeAlone(Engine& engine, const Part& part, const Job& job) {
  attempt(*part.sample, [&] { deliver(part, computeOnHost(engine, part.output.pass, job)); });
}

void computeTogether(Engine& engine, std::span<const Part> parts, const Job& job) {
  std::vector<PassPtr> passes(parts.size());
  for (std::size_t i = 0; i < parts.size(); ++i) passes[i] = parts[i].output.pass;
  Tiles tiles;
  try {
    Evaluator evaluator(engine, Purpose::sweep, job.stop);
    tiles = evaluator.keepOnHost(evaluator.allOnDevice(passes));
  } catch (const Error& error) {
    if (error.code() == ErrorCode::cancelled || error.code() == ErrorCode::device) throw;
    // One by one, a bad input shows whose it is, and a large one goes in pages.
    for (const Part& part : parts) computeAlone(engine, part, job);
    return;
  }
  for (std::size_t i = 0; i < parts.size(); ++i) deliver(parts[i], tiles[i]);
}

}  // namespace

std::vector<SampleResult> computeSamples(Engine& engine, std::span<const SampleRequest> requests, const Job& job) {
  std::vector<SampleResult> samples(requests.size());
  std::vector<Part> parts;
  for (std::size_t i = 0; i < requests.size(); ++i) {
    SampleResult& sample = samples[i];
    attempt(sample, [&] {
      const Plan plan = makePlan(engine, requests[i].inputs, requests[i].recipe, job.part(0, 0), requests[i].type);
      sample.record = plan.record;
      sample.warnings = warningsOf(plan, requests[i].recipe);
      parts.push_back({outputPassOf(plan, requests[i].type), &sample, &sample.image});
      if (plan.labels) parts.push_back({{plan.labels, plan.labels->description}, &sample, &sample.labels.emplace()});
    });
  }

  std::vector<Part> together;
  double bytes = 0;
  const auto flush = [&] {
    if (!together.empty()) computeTogether(engine, together, job);
    together.clear();
    bytes = 0;
  };
  for (const Part& part : parts) {
    job.checkpoint();
    const Pass& pass = *part.output.pass;
    if (!pass.addTasks || !fitsOnePage(engine.state(), pass, pass.whole())) {
      computeAlone(engine, part, job.part(0, 0));
      continue;
    }
    const double needed = workingBytes(engine.state(), pass, pass.whole());
    if (bytes + needed > engine.state().budget.pageBytes) flush();
    together.push_back(part);
    bytes += needed;
  }
  flush();
  return samples;
}

}  // namespace diptych
