#include "core/engine/paging/pass_graph.h"

#include <algorithm>
#include <map>

namespace diptych::detail {
namespace {

void listInputsFirst(const Pass& pass, std::map<Key, std::size_t>& places, std::vector<const Pass*>& passes) {
  if (places.contains(pass.key)) return;
  for (const PassPtr& input : pass.inputs) listInputsFirst(*input, places, passes);
  places[pass.key] = passes.size();
  passes.push_back(&pass);
}

Region hull(const Region& a, const Region& b) {
  Region both;
  std::ranges::transform(a.begin, b.begin, both.begin.begin(), std::ranges::min);
  std::ranges::transform(a.end, b.end, both.end.begin(), std::ranges::max);
  return both;
}

/// Regions far apart, such as a page and its mirror image, stay apart: their hull could be the whole raster.
void request(std::vector<PassGraph::Need>& needs, PassGraph::Need need) {
  const auto liesNear = [&](const PassGraph::Need& other) {
    return hull(need.region, other.region).cells() <= need.region.cells() + other.region.cells();
  };
  for (auto near = std::ranges::find_if(needs, liesNear); near != needs.end();
       near = std::ranges::find_if(needs, liesNear)) {
    need.region = hull(need.region, near->region);
    need.uses += near->uses;
    needs.erase(near);
  }
  needs.push_back(need);
}

}  // namespace

PassGraph::PassGraph(const Pass& result) {
  std::map<Key, std::size_t> places;
  listInputsFirst(result, places, passes_);
  std::ranges::reverse(passes_);
  for (const Pass* pass : passes_) {
    std::vector<std::size_t>& inputs = inputs_.emplace_back();
    for (const PassPtr& input : pass->inputs) inputs.push_back(passes_.size() - 1 - places.at(input->key));
  }
}

std::vector<PassGraph::Need> PassGraph::needs(const Region& region,
                                              const std::function<bool(const Need&)>& isAtHand) const {
  std::vector<std::vector<Need>> byPass(passes_.size());
  byPass.front().push_back({passes_.front(), region});
  std::vector<Need> all;
  for (std::size_t place = 0; place < passes_.size(); ++place) {
    const Pass& pass = *passes_[place];
    for (const Need& need : byPass[place]) {
      if (isAtHand && isAtHand(need)) continue;
      all.push_back(need);
      for (std::size_t i = 0; i < pass.inputs.size(); ++i) {
        Region needed = pass.neededOf(i, need.region);
        if (pass.framesPerFetch > 0) {
          needed.end[frameAxis] = std::min(needed.end[frameAxis], needed.begin[frameAxis] + pass.framesPerFetch);
        }
        request(byPass[inputs_[place][i]], {passes_[inputs_[place][i]], needed});
      }
    }
  }
  return all;
}

bool hasBranches(const Pass& result) {
  const Pass* pass = &result;
  while (pass->inputs.size() == 1) pass = pass->inputs.front().get();
  return !pass->inputs.empty();
}

}  // namespace diptych::detail
