#include "core/view/frame.h"

#include <algorithm>
#include <chrono>

#include "core/data/file_windows.h"
#include "core/data/names.h"
#include "core/data/text.h"
#include "core/steps/terrain/carried_contours.h"
#include "core/view/composite.h"
#include "core/view/contours_in_view.h"
#include "core/view/difference.h"
#include "core/view/label_picture.h"
#include "core/view/label_source.h"
#include "core/view/sides.h"

namespace diptych {
namespace {

std::vector<std::string> compareNames() { return {"wipe", "side", "difference", "checkerboard", "result"}; }

/// The engine's requests, and the slice that each is for.
struct Order {
  std::vector<ViewRequest> requests;
  std::vector<std::size_t> slices;
  Recipe recipe;
  /// If the result is labels that lie over an image: for each slice that shows them, the request for that.
  std::map<std::size_t, std::size_t> underlays;
  /// A side's contours, and the request for their heights.
  BySide<std::pair<std::shared_ptr<const detail::Contours>, std::size_t>> contours;
};

Order orderFor(const Inputs& inputs, const FrameRequest& request) {
  const Outline planned = outline(inputs, request.recipe);
  const BySide<Description> sides = detail::describeSides(inputs, planned, request.layers);
  // Tints would be taken for changes.
  const bool tints = request.labels && request.compare != Compare::difference;
  const auto source =
      tints && request.layers.after.empty() ? detail::underlayOfLabels(planned, request.recipe) : std::nullopt;
  Order order{.recipe = source ? source->recipe : request.recipe};
  for (std::size_t slice = 0; slice < request.slices.size(); ++slice) {
    for (const Side side : bothSides) {
      if (!request.slices[slice].wanted[side]) continue;
      const Description& data = sides[side];
      const auto add = [&](Layer layer) {
        order.requests.push_back({.side = side,
                                  .layer = layer,
                                  .viewport = request.slices[slice].camera.viewport(),
                                  .frame = std::min(request.frame, data.frames - 1),
                                  .wavelength = std::min(request.wavelength, data.wavelengths - 1),
                                  .name = request.layers[side]});
        order.slices.push_back(slice);
      };
      add(Layer::values);
      if (data.contours && (side == Side::after || !request.layers[side].empty())) {
        order.contours[side] = {data.contours, order.requests.size()};
        add(Layer::values);
        order.requests.back().name = detail::contourHeightsOf(request.layers[side]);
        // A line needs no corner at every pixel.
        order.requests.back().viewport = request.slices[slice].camera.refined(0.5).viewport();
      }
      // The labels and the warp belong to the image, and say nothing of another layer.
      if (!request.layers[side].empty()) continue;
      if (source && side == Side::after) {
        order.underlays[slice] = order.requests.size();
        add(Layer::values);
        order.requests.back().name = source->layer;
      } else if (tints && inputs.labels) {
        add(Layer::labels);
      }
      if (request.gridSpacing > 0 && side == Side::after) add(Layer::displacement);
    }
  }
  return order;
}

std::shared_ptr<const Picture> pictureFor(const Patch& patch, const Colouring& colouring, const FrameRequest& request,
                                          std::size_t slice, Side side) {
  const Camera& camera = request.slices[slice].camera;
  Picture picture = colouring.method == Colouring::Method::labels
                        ? detail::toLabelPicture(patch, colouring.channel, request.labelLook, camera)
                        : toPicture(patch, colouring, camera.normal());
  if (request.compare == Compare::checkerboard && side == Side::after) {
    constexpr int squaresAcross = 10;
    cutCheckerboard(picture, divideUp(std::max({picture.width, picture.height, 1}), squaresAcross));
  }
  return std::make_shared<Picture>(std::move(picture));
}

void takePatches(const Preview& preview, const Order& order, Frame& frame) {
  for (std::size_t i = 0; i < order.requests.size(); ++i) {
    const Camera& camera = frame.request.slices[order.slices[i]].camera;
    Panel& panel = frame.slices[order.slices[i]][order.requests[i].side];
    const std::shared_ptr<const Patch>& patch = preview.patches[i];
    switch (order.requests[i].layer) {
      case Layer::values:
        if (!panel.patch) panel.patch = patch;
        break;
      case Layer::labels:
        panel.labels = pictureFor(*patch, {.method = Colouring::Method::labels}, frame.request, order.slices[i],
                                  order.requests[i].side);
        break;
      case Layer::displacement: panel.grid = deformedGrid(*patch, camera, frame.request.gridSpacing); break;
    }
  }
}

void subtractBefore(Frame& frame) {
  for (auto& [before, after] : frame.slices) {
    if (!before.patch || !after.patch) continue;
    const int channel = shownChannel(after.patch->full, frame.request.channel);
    after.patch = std::make_shared<Patch>(differenceOf(*before.patch, *after.patch, channel));
  }
}

std::vector<const Patch*> patchesOf(const Frame& frame, Side side) {
  std::vector<const Patch*> patches;
  for (const BySide<Panel>& slice : frame.slices) {
    if (slice[side].patch) patches.push_back(slice[side].patch.get());
  }
  return patches;
}

Legend surveySide(const Frame& frame, Side side, const Frame* previous) {
  const std::vector<const Patch*> patches = patchesOf(frame, side);
  if (patches.empty()) return {};
  const Description& data = patches.front()->full;
  if (previous != nullptr && previous->request.channel == frame.request.channel &&
      patchesOf(*previous, side) == patches) {
    const Legend& known = previous->legends[side];
    return {.description = data, .histogram = known.histogram, .channelHistograms = known.channelHistograms};
  }
  Legend legend{.description = data, .histogram = histogramOf(patches, shownChannel(data, frame.request.channel))};
  for (int c = 0; c < data.channels && detail::isComposite(data, frame.request.channel); ++c)
    legend.channelHistograms.push_back(histogramOf(patches, c));
  return legend;
}

std::shared_ptr<const Picture> pictureOf(const Frame& frame, std::size_t slice, Side side, const Frame* previous) {
  const std::shared_ptr<const Patch>& patch = frame.slices[slice][side].patch;
  if (!patch) return nullptr;
  const Colouring& colouring = frame.legends[side].colouring;
  if (colouring.method == Colouring::Method::labels) previous = nullptr;
  if (previous != nullptr && slice < previous->slices.size() && previous->slices[slice][side].patch == patch &&
      previous->legends[side].colouring == colouring && previous->request.compare == frame.request.compare) {
    return previous->slices[slice][side].picture;
  }
  return pictureFor(*patch, colouring, frame.request, slice, side);
}

/// The image is coloured as the side before is, if it shows the same.
void layLabelsOverImage(const Preview& preview, const Order& order, Frame& frame) {
  std::vector<const Patch*> patches;
  patches.reserve(order.underlays.size());
  for (const auto& [slice, request] : order.underlays) patches.push_back(preview.patches[request].get());
  if (patches.empty()) return;
  const Description& image = patches.front()->full;
  const Legend& before = frame.legends.before;
  const auto nameOf = [&](const Description& data) {
    const int channel = std::max(shownChannel(data, frame.request.channel), 0);
    return data.channelNames.empty() ? std::to_string(channel) : data.channelNames[channel];
  };
  const bool isSame = subjectOf(image) == before.subject && nameOf(image) == nameOf(before.description) &&
                      isColour(image) == isColour(before.description) && image.encoding == before.description.encoding;
  const auto look = frame.request.looks.find(subjectOf(image));
  const Interval automatic =
      isSame && before.histogram.count > 0
          ? before.automatic
          : automaticRange(image, histogramOf(patches, shownChannel(image, frame.request.channel)));
  const bool isSameComposite = std::ssize(before.colouring.channels) == image.channels;
  const Colouring colouring = isSameComposite
                                  ? before.colouring
                                  : colouringOf(image, look == frame.request.looks.end() ? Look{} : look->second,
                                                automatic, frame.request.channel);
  for (const auto& [slice, request] : order.underlays) {
    Panel& panel = frame.slices[slice].after;
    panel.labels = std::exchange(panel.picture,
                                 pictureFor(*preview.patches[request], colouring, frame.request, slice, Side::after));
  }
}

void traceContours(const Preview& preview, const Order& order, const Frame* previous, const Job& job, Frame& frame) {
  for (const Side side : bothSides) {
    const auto& [asked, request] = order.contours[side];
    frame.legends[side].description.contours =
        asked ? detail::contoursInView(
                    *asked, preview.patches[request], frame.request.slices[order.slices[request]].camera,
                    previous != nullptr ? previous->legends[side].description.contours : nullptr, job.stop)
              : nullptr;
  }
}

std::string subjectOfSide(const BySide<Legend>& legends, Side side, const FrameRequest& request) {
  const Description &data = legends[side].description,
                    &other = legends[side == Side::after ? Side::before : Side::after].description;
  // Colours that a step painted must not take the range of the scan or the grey picture that they were painted from.
  const bool hasGreyKin = data.kind != Kind::picture || (other.kind == Kind::picture && !isColour(other));
  std::string subject = subjectOf(data) + (isColour(data) && data.hasAlpha && hasGreyKin ? "/colours" : "");
  if (detail::isComposite(data, request.channel))
    subject += "/composite of " + std::to_string(data.channels) + " " + join(data.channelNames, ",");
  const std::string& layer = request.layers[side];
  return request.linked || layer.empty() ? subject : detail::ownSubject(subject, layer);
}

/// A channel without a chosen range takes the held one, or that of before, or else one that suits its values.
void chooseChannelRanges(BySide<Legend>& legends, Side side, const Look& look, const FrameRequest& request) {
  Legend& legend = legends[side];
  const Legend& surveyed =
      legend.subject == legends.before.subject && legends.before.histogram.count > 0 ? legends.before : legend;
  for (int c = 0; c < std::ssize(legend.colouring.channels); ++c) {
    if (detail::channelLookOf(legend.description, look, c).range) continue;
    if (const auto held = request.heldRanges.find(detail::channelSubject(legend.subject, c));
        held != request.heldRanges.end()) {
      legend.colouring.channels[c].range = held->second;
    } else if (c < std::ssize(surveyed.channelHistograms)) {
      legend.colouring.channels[c].range = automaticRange(surveyed.description, surveyed.channelHistograms[c]);
    }
  }
}

}  // namespace

std::string toText(Compare compare) { return compareNames()[static_cast<int>(compare)]; }
Compare parseCompare(const std::string& name) { return parseName<Compare>(name, compareNames(), "comparison"); }

bool shareLook(const BySide<Legend>& legends) {
  return subjectOf(legends.before.description) == subjectOf(legends.after.description) &&
         legends.before.colouring == legends.after.colouring;
}

void chooseColourings(BySide<Legend>& legends, const FrameRequest& request) {
  for (const Side side : bothSides) {
    Legend& legend = legends[side];
    legend.layer = request.layers[side];
    legend.subject = subjectOfSide(legends, side, request);
    const std::string& subject = legend.subject;
    const auto held = request.heldRanges.find(subject);
    legend.automatic = automaticRange(legend.description, legend.histogram);
    // Steps pass a file's windows on with its other notes, whatever they do to the values.
    const std::vector<detail::FileWindow> windows = detail::windowsOf(legend.description);
    if (side == Side::before && legend.layer.empty() && !windows.empty()) legend.automatic = windows.front().range;
    if (!legend.description.display.range && held != request.heldRanges.end()) {
      legend.automatic = held->second;
    } else if (subject == legends.before.subject && legends.before.histogram.count > 0 &&
               legend.description.display == legends.before.description.display) {
      legend.automatic = legends.before.automatic;
    }
    const Look look = request.looks.contains(subject) ? request.looks.at(subject) : Look{};
    legend.colouring = colouringOf(legend.description, look, legend.automatic, request.channel);
    chooseChannelRanges(legends, side, look, request);
  }
}

void makeFrames(Engine& engine, const Inputs& inputs, const FrameRequest& request,
                std::shared_ptr<const Frame> previous, const std::function<void(std::shared_ptr<const Frame>)>& show,
                const Job& job) {
  const auto start = std::chrono::steady_clock::now();
  const Order order = orderFor(inputs, request);
  const auto colour = [&](const Preview& preview) {
    const auto frame = std::make_shared<Frame>(Frame{.request = request,
                                                     .steps = preview.steps,
                                                     .final = preview.final,
                                                     .complete = preview.complete,
                                                     .done = preview.done});
    frame->steps.resize(request.recipe.steps.size());
    frame->slices.resize(request.slices.size());
    takePatches(preview, order, *frame);
    if (request.compare == Compare::difference) subtractBefore(*frame);
    frame->legends = {surveySide(*frame, Side::before, previous.get()),
                      surveySide(*frame, Side::after, previous.get())};
    chooseColourings(frame->legends, request);
    for (std::size_t slice = 0; slice < frame->slices.size(); ++slice) {
      for (const Side side : bothSides) {
        frame->slices[slice][side].picture = pictureOf(*frame, slice, side, previous.get());
      }
    }
    layLabelsOverImage(preview, order, *frame);
    traceContours(preview, order, previous.get(), job, *frame);
    frame->begun = start;
    frame->ready = std::chrono::steady_clock::now();
    previous = frame;
    show(frame);
  };
  preview(engine, inputs, order.recipe, order.requests, colour, job);
}

std::shared_ptr<const Frame> finalFrame(Engine& engine, const Inputs& inputs, const FrameRequest& request,
                                        const Job& job) {
  std::shared_ptr<const Frame> last;
  Job toTheEnd = job;
  toTheEnd.superseded = {};
  makeFrames(engine, inputs, request, nullptr, [&](auto frame) { last = std::move(frame); }, toTheEnd);
  return last;
}

}  // namespace diptych
