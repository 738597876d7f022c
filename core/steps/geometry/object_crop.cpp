#include <algorithm>
#include <map>

#include "core/steps/geometry/region_crop.h"

namespace diptych {
namespace {

using kernels::Blob;
using Blobs = std::vector<const Blob*>;

bool lists(const Arguments& given, const std::string& name, double label) {
  return given.has(name) && std::ranges::count(given.numbers(name), label) > 0;
}

void checkClasses(const Arguments& given) {
  if (given.has("classes") && lists(given, "classes", given.number("background")))
    refuse("classes must not hold the background.");
  if (!given.has("weights")) return;
  if (given.flag("ignore-class")) refuse("weights have no meaning with ignore-class=true.");
  if (given.has("classes") && given.numbers("classes").size() != given.numbers("weights").size()) {
    refuse("weights needs one number for each of the classes.");
  }
}

/// Without `classes`, weights belong to the labels 0, 1, 2 and so on, less the background.
double weightOf(const Arguments& given, double label) {
  if (lists(given, "ignore", label) || (given.has("classes") && !lists(given, "classes", label))) return 0;
  if (!given.has("weights")) return 1;
  const double background = given.number("background");
  double index = label - (background >= 0 && label > background ? 1 : 0);
  if (given.has("classes"))
    index = std::ranges::find(given.numbers("classes"), label) - given.numbers("classes").begin();
  const std::vector<double>& weights = given.numbers("weights");
  return index >= 0 && index < weights.size() ? weights[index] : 0;
}

/// Those that are large enough, and of them the largest few.
Blobs eligible(Blobs blobs, const StepContext& step) {
  const Vec3 least = step.arguments.perAxis("min-size", step.input.dimensions(), 1);
  std::erase_if(blobs, [&](const Blob* blob) {
    return blob->box.size(0) < least.x || blob->box.size(1) < least.y || blob->box.size(2) < least.z;
  });
  if (!step.arguments.has("k-largest")) return blobs;
  std::ranges::stable_sort(blobs, std::greater{}, [](const Blob* blob) { return blob->box.cells(); });
  blobs.resize(std::min<std::size_t>(blobs.size(), step.arguments.number("k-largest")));
  return blobs;
}

/// Null if no class has an eligible blob. Leaving such classes out at once is the same as trying another after them.
const Blob* pickBlob(const std::vector<Blob>& blobs, const StepContext& step, Random random) {
  const bool together = step.arguments.flag("ignore-class");
  std::map<double, Blobs> byClass;
  for (const Blob& blob : blobs) {
    if (weightOf(step.arguments, blob.label) > 0) byClass[together ? 0 : blob.label].push_back(&blob);
  }
  std::map<double, Blobs> byRunningWeight;
  double total = 0;
  for (const auto& [label, members] : byClass) {
    Blobs left = eligible(members, step);
    if (!left.empty())
      byRunningWeight.emplace(total += together ? 1 : weightOf(step.arguments, label), std::move(left));
  }
  if (byRunningWeight.empty()) return nullptr;
  const Blobs& chosen = byRunningWeight.lower_bound(random.uniform(0, total))->second;
  return chosen[random.whole(0, std::ssize(chosen) - 1)];
}

/// As nnU-Net places it: centred on the cell, and moved only where it would start before the input.
bool cropAroundCell(StepContext& step, const PassPtr& labels, Vec3 size, Random random) {
  const auto cellsByLabel = step.labelCells(labels);
  std::map<double, const std::vector<Vec3>*> byRunningWeight;
  double total = 0;
  for (const auto& [label, cells] : *cellsByLabel) {
    const double weight = label == step.arguments.number("background") ? 0 : weightOf(step.arguments, label);
    if (weight > 0) byRunningWeight.emplace(total += weight, &cells);
  }
  if (byRunningWeight.empty()) return false;
  const std::vector<Vec3>& cells = *byRunningWeight.lower_bound(random.uniform(0, total))->second;
  const Vec3 centre = cells[random.whole(0, std::ssize(cells) - 1)];
  CellBox crop{.size = size};
  for (int axis = 0; axis < 3; ++axis) {
    const double earliest = std::min(std::floor((step.input.grid.size[axis] - size[axis]) / 2), 0.);
    crop.start[axis] = std::max(centre[axis] - std::floor(size[axis] / 2), earliest) + 0.;
  }
  addCrop(step, crop);
  step.recordAs({cropStepFor(crop, step.input.dimensions())});
  return true;
}

void addObjectCrop(StepContext& step) {
  const Arguments& given = step.arguments;
  const PassPtr labels = step.input.kind == Kind::labels ? step.chain.image() : step.labels();
  if (!labels) throw usageError("it needs labels.", {"Give them with --labels FILE.", Remedy::Setting::labels});
  checkClasses(given);
  const Vec3 size = given.perAxis("size", step.input.dimensions(), 1);
  given.perAxis("min-size", step.input.dimensions(), 1);

  const Random random = step.random();
  CellBox region{{}, sizeOf(step.input.grid)};
  const bool looks = random.named("foreground").uniform() < given.number("foreground"),
             byCell = given.is("around", "cell");
  for (const char* name : {"ignore-class", "min-size", "k-largest"}) {
    if (byCell && given.isGiven(name)) refuse(std::string(name) + " is about objects, and around=cell looks at none.");
  }
  if (looks && byCell && cropAroundCell(step, labels, size, random.named("cell"))) return;
  if (looks && !byCell) {
    const auto blobs = step.blobs(labels, given.number("background"));
    if (const Blob* blob = pickBlob(*blobs, step, random.named("blob"))) {
      for (int axis = 0; axis < 3; ++axis) {
        region.start[axis] = blob->box.begin[axis];
        region.size[axis] = blob->box.size(axis);
      }
      step.outcome.overlays.push_back(boxOverlay(step.input.grid, region, "label " + toText(blob->label)));
    }
  }
  addCropAround(step, region, size, true, random.named("place"));
}

void build(StepContext& step) {
  addObjectCrop(step);
  detail::applyPadding(step);
  if (step.arguments.has("fill")) step.recordValue("fill", step.arguments.text("fill"));
}

Parameter labelList(std::string name, std::string help) {
  return {.name = std::move(name), .type = ParameterType::integers, .help = std::move(help), .advanced = true};
}

}  // namespace

StepType objectCropStep() {
  return {
      .name = "object-crop",
      .title = "Crop around an object",
      .family = "geometry",
      .help = "A random crop that favours labelled objects",
      .kinds = movableKinds(),
      .parameters = {sizeParameter("The size of the result; a smaller input is padded evenly"),
                     {.name = "foreground",
                      .help = "The probability that an object is looked for",
                      .initial = "1",
                      .limits = {0, 1}},
                     choiceOf(
                         "around",
                         "The box of a random object, as in DALI; or a random cell of a random class, as in nnU-Net",
                         {"box", "cell"}),
                     flagOf("ignore-class", "Makes all objects equally likely, rather than all classes"),
                     labelList("classes", "The labels to look for; by default all"),
                     {.name = "weights",
                      .type = ParameterType::numbers,
                      .help = "How likely each of the classes is; without classes, each label from 1 on",
                      .limits = {0, 1e9},
                      .advanced = true},
                     labelList("ignore", "Labels never to look for"),
                     {.name = "background",
                      .type = ParameterType::integer,
                      .help = "The label of no object",
                      .initial = "0",
                      .slider = {0, 255},
                      .advanced = true},
                     {.name = "min-size",
                      .type = ParameterType::integers,
                      .help = "Passes over objects whose box is smaller on any axis",
                      .unit = "cells",
                      .initial = "1",
                      .slider = {1, 64},
                      .limits = {0, 1 << 28},
                      .count = 1,
                      .advanced = true,
                      .countsCells = true},
                     {.name = "k-largest",
                      .type = ParameterType::integer,
                      .help = "Keeps only this many of a class's objects, by the volume of their boxes",
                      .slider = {1, 10},
                      .limits = {1, 1e9},
                      .advanced = true},
                     detail::paddingParameter()},
      .telling = [](const Description& input) { return sizeShare(input, 0.4); },
      .build = build};
}

}  // namespace diptych
