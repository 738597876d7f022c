#include "kernels/labels/morphology_math.h"
#include "kernels/runtime/strip_cpu.h"

namespace diptych::kernels::detail {

void morphLabels(Stream& stream, const View& input, const View& output, const Ball& ball, bool dilates) {
  const LabelView labels(input);
  const Box rows = grown(narrowed(input.box, 0, output.box), {ball.reach[0], 0, 0});
  const auto padded = Plane<Label>::scratch(stream, rows);
  forEachStrip(stream, rows, PadLabels{labels, padded});

  const Morph morph = dilates ? Morph::dilate : labels.nodata == 0 ? Morph::erode : Morph::erodeAroundNodata;
  const int lastAxis = ball.reach[2] > 0 ? 2 : ball.reach[1] > 0 ? 1 : 0;
  BallAxis pass{padded, ball, 0, true, false, {padded.data}, {}, LabelView(output)};
  for (Box box = rows; pass.axis <= lastAxis; ++pass.axis) {
    box = narrowed(box, pass.axis, output.box);
    pass.isLast = pass.axis == lastAxis;
    pass.to = {padded.data};
    if (!pass.isLast && morph != Morph::erode)
      pass.to = {stream.scratch<Label>(rows.cells()), stream.scratch<float>(rows.cells())};
    if (!pass.isLast && morph != Morph::dilate) pass.to.other = stream.scratch<float>(rows.cells());
    switch (morph) {
      case Morph::dilate: forEachStrip(stream, box, MorphAlongAxis<Morph::dilate>{pass}); break;
      case Morph::erode: forEachStrip(stream, box, MorphAlongAxis<Morph::erode>{pass}); break;
      default: forEachStrip(stream, box, MorphAlongAxis<Morph::erodeAroundNodata>{pass});
    }
    pass.from = pass.to;
    pass.isFirst = false;
  }
}

}  // namespace diptych::kernels::detail
