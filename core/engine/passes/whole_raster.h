#pragma once

#include <functional>
#include <vector>

#include "core/data/job.h"
#include "core/engine/cache/store.h"
#include "core/engine/passes/pass.h"

namespace diptych {

class Engine;

namespace detail {

/// What work on a whole raster is given. It must write every cell of its `result`, and may read that back.
class WholeRasterJob {
 public:
  WholeRasterJob(Engine& engine, const std::vector<PassPtr>& inputs, Store& store, const Job& asked)
      : result(store), job(asked), engine_(engine), inputs_(inputs) {}

  /// Hands over an input's pages in host memory, one at a time and in order, while the next are being computed.
  /// `part` of the job hears of the progress.
  void forEachPage(std::size_t input, const Job& part, const std::function<void(const Tile&)>& use) const;

  Store& result;
  const Job& job;

 private:
  Engine& engine_;
  const std::vector<PassPtr>& inputs_;
};

using WholeRasterWork = std::function<void(const WholeRasterJob&)>;

/// A result that cannot be had region by region. The work runs when a value is first needed, and the result is then a
/// source like any other, in the description's encoding. With an engine, later plans find it under its key.
PassPtr wholeRasterPass(Engine* engine, Key key, const Description& output, std::vector<PassPtr> inputs,
                        WholeRasterWork work);

/// True for such a pass until its work has run.
bool isStillToBeMade(const Pass& pass);

/// Runs the work that some passes are waiting for, and returns the part of the job that is left for the passes.
Job makeWholeRasters(Engine& engine, const std::vector<const Pass*>& passes, const Job& job);

/// The same values, for a sweep over all of them. Where pages would compute the margins of a long chain over and over,
/// results along it are stored.
PassPtr withStores(Engine& engine, const PassPtr& pass);

}  // namespace detail

}  // namespace diptych
