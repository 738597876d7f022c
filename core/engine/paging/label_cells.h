#pragma once

#include <map>

#include "core/data/job.h"
#include "core/engine/passes/pass.h"

namespace diptych {

class Engine;

namespace detail {

using LabelCells = std::map<double, std::vector<Vec3>>;

/// An even sample of each label's cells in the first frame: all of them, or else over 5000. It is remembered.
std::shared_ptr<const LabelCells> labelCellsOf(Engine& engine, const PassPtr& labels, const Job& job);

}  // namespace detail

}  // namespace diptych
