#pragma once

#include "core/engine/paging/evaluator.h"

namespace diptych::detail {

/// Computes many small results with a few launches, one allocation and no wait in between. For one thread.
class Group {
 public:
  Group(Engine& engine, std::stop_token stop);
  Group(const Group&) = delete;
  Group& operator=(const Group&) = delete;
  ~Group();

  Evaluator& evaluator() { return evaluator_; }

  /// Reads what all of a pass needs. False, with nothing added, unless it is one line of passes that fits a page.
  bool add(const PassPtr& pass);
  /// Starts on what was added, and empties the group. The tiles are complete once the stream has been waited for, and
  /// last until the next launch.
  Tiles launch();

 private:
  struct Stage {
    const Pass* pass;
    Region region;
  };
  struct Line {
    PassPtr result;
    std::vector<Stage> stages;  ///< From the result back to the first that is not at hand.
    Tile source;
  };

  void makeRoom();

  Evaluator evaluator_;
  TileCache& cache_;
  double pageBytes_;
  std::vector<Line> lines_, launched_;
  Buffer arena_;
  std::size_t arenaBytes_ = 0;
};

}  // namespace diptych::detail
