#include "ui/figure/figure_painting.h"

#include <QBuffer>
#include <QPdfWriter>
#include <QSvgGenerator>
#include <algorithm>

#include "core/data/contours.h"
#include "core/data/microscopic.h"
#include "kernels/runtime/error.h"
#include "ui/figure/figure_layout.h"
#include "ui/figure/figure_scales.h"
#include "ui/style/text.h"
#include "ui/views/contour_lines.h"
#include "ui/views/marks.h"
#include "ui/views/slice_scene.h"
#include "ui/views/solid_axes.h"

namespace diptych {
namespace {

double pixelsPerUnit(const Figure& figure) { return figure.options.dpi / figureUnitsPerInch; }

QImage paperOf(const Figure& figure, QSizeF size) {
  QImage image((size * pixelsPerUnit(figure)).toSize(), QImage::Format_RGB32);
  if (image.isNull()) throw usageError("there is too little memory for the figure; give it fewer dpi.");
  image.fill(figureColours(figure.options.dark).paper);
  return image;
}

SliceScene sceneOf(const Figure& figure, const FigurePanel& panel) {
  const BySide<bool> sides{figure.isCompared() || panel.side == Side::before, panel.side == Side::after};
  SliceScene scene{.size = panel.area.size(),
                   .camera = panel.camera,
                   .grid = figure.views[panel.view].grid,
                   .halves = arrangeHalves(panel.area.size(), sides, figure.request.compare, figure.settings.wipe),
                   .frame = figure.frame,
                   .slice = panel.view,
                   .labelOpacity = figure.settings.labelOpacity};
  scene.isFigure = true;
  if (figure.request.compare == Compare::wipe && scene.halves.size() == 2)
    scene.wipeX = scene.halves.back().area.left();
  return scene;
}

/// One opaque image, since readers of PDF and SVG differ in how they enlarge and blend.
QImage pictureOf(const Figure& figure, const SliceScene& scene) {
  QImage image = paperOf(figure, scene.size);
  QPainter painter(&image);
  painter.scale(pixelsPerUnit(figure), pixelsPerUnit(figure));
  for (const Quad& quad : scene.quads()) {
    painter.save();
    painter.setClipRect(quad.clip);
    painter.setTransform(quad.toView, true);
    painter.setOpacity(quad.opacity);
    painter.setRenderHint(QPainter::SmoothPixmapTransform, quad.smooth);
    const auto* bytes = reinterpret_cast<const uchar*>(quad.picture->pixels.get());
    painter.drawImage(QRectF(0, 0, 1, 1),
                      QImage(bytes, quad.picture->width, quad.picture->height, QImage::Format_RGBA8888));
    painter.restore();
  }
  return image;
}

void paintLines(QPainter& painter, const Figure& figure, const FigurePanel& panel, const SliceScene& scene) {
  painter.save();
  painter.setClipRect(QRectF({}, scene.size));
  painter.setFont(figureFont(Lettering::small));
  paintContours(painter, scene);
  paintDeformedGrid(painter, scene);
  std::vector<Overlay> overlays;
  for (const StepOutcome& step : figure.frame->steps) {
    std::ranges::copy_if(step.overlays, std::back_inserter(overlays), [&](const Overlay& overlay) {
      const bool isEdgeOfResult = overlay.side == Side::after && overlay.shape == Overlay::Shape::box;
      return !isEdgeOfResult && figure.settings.overlays && figure.request.layers[overlay.side].empty();
    });
  }
  paintOverlays(painter, scene, overlays);
  if (figure.comparable || panel.side == Side::after) {
    paintMarks(painter, scene, figure.marks, std::nullopt);
    painter.setPen(QPen(Qt::white, 1.2));
    painter.setBrush(QColor(0xe5, 0x39, 0x35));
    for (const Vec3 pin : figure.pins) painter.drawEllipse(scene.toView(scene.halves.back(), pin), 3.5, 3.5);
  }
  if (scene.wipeX) painter.fillRect(QRectF(*scene.wipeX - 0.6, 0, 1.2, scene.size.height()), Qt::white);
  painter.restore();
}

void paintPanel(QPainter& painter, const Figure& figure, const FigurePanel& panel) {
  const FigureView& view = figure.views[panel.view];
  const QRectF area({}, panel.area.size());
  if (view.isSolid()) {
    painter.setRenderHint(QPainter::SmoothPixmapTransform);
    painter.drawImage(area, view.solids[panel.side]);
    painter.setFont(figureFont(Lettering::small));
    constexpr double arm = 13;
    return paintSolidAxes(painter, area.bottomLeft() + QPointF(2 * arm, -2 * arm), arm, figure.settings.orbit,
                          view.grid);
  }
  const SliceScene scene = sceneOf(figure, panel);
  painter.drawImage(area, pictureOf(figure, scene));
  paintLines(painter, figure, panel, scene);
  if (detail::hasSidesOfBody(view.grid)) paintSidesOfBody(painter, panel.camera);
  painter.drawRect(area);
  if (hasTicks(figure, view)) paintTicks(painter, view.grid, panel.camera);
}

void paintFigure(QPaintDevice& device, double scale, const Figure& figure, const FigureLayout& layout) {
  const FigureColours colours = figureColours(figure.options.dark);
  QPainter painter(&device);
  painter.setRenderHints(QPainter::Antialiasing | QPainter::TextAntialiasing | QPainter::LosslessImageRendering);
  painter.scale(scale, scale);
  // A PDF's page is rounded to whole points.
  painter.fillRect(QRectF({}, layout.size).adjusted(-1, -1, 1, 1), colours.paper);
  painter.setPen(QPen(colours.ink, figureHairline, Qt::SolidLine, Qt::FlatCap, Qt::MiterJoin));
  const auto paintAt = [&](QPointF corner, const std::function<void(QPainter&)>& paint) {
    painter.save();
    painter.translate(corner);
    paint(painter);
    painter.restore();
  };
  for (const FigurePanel& panel : layout.panels)
    paintAt(panel.area.topLeft(), [&](QPainter& moved) { paintPanel(moved, figure, panel); });
  for (const auto& [corner, item] : layout.items) paintAt(corner, item.paint);
}

void writePdf(QIODevice& file, const Figure& figure) {
  const FigureLayout layout = layOut(figure);
  QPdfWriter pdf(&file);
  pdf.setTitle(toQt(figure.options.title));
  pdf.setCreator("Diptych");
  pdf.setResolution(figureUnitsPerInch);
  pdf.setPageSize(QPageSize(layout.size / figureUnitsPerInch, QPageSize::Inch, {}, QPageSize::ExactMatch));
  pdf.setPageMargins({});
  paintFigure(pdf, 1, figure, layout);
}

void writeSvg(QIODevice& file, const Figure& figure) {
  const FigureLayout layout = layOut(figure);
  // Only this version can clip. Its size is in whole dots, so they are made fine.
  constexpr int dotsPerUnit = 100;
  QSvgGenerator svg(QSvgGenerator::SvgVersion::Svg11);
  svg.setOutputDevice(&file);
  svg.setTitle(toQt(figure.options.title));
  svg.setDescription("Made with Diptych");
  svg.setResolution(figureUnitsPerInch * dotsPerUnit);
  svg.setSize((layout.size * dotsPerUnit).toSize());
  svg.setViewBox(QRectF({}, layout.size));
  paintFigure(svg, 1, figure, layout);
}

}  // namespace

QImage figureImage(const Figure& figure) {
  const FigureLayout layout = layOut(figure);
  QImage image = paperOf(figure, layout.size);
  paintFigure(image, pixelsPerUnit(figure), figure, layout);
  const int dotsPerMetre = qRound(figure.options.dpi * 1000 / detail::millimetresPerInch);
  image.setDotsPerMeterX(dotsPerMetre);
  image.setDotsPerMeterY(dotsPerMetre);
  return image;
}

std::string figureFile(const Figure& figure, detail::FigureFormat format) {
  QBuffer file;
  file.open(QIODevice::WriteOnly);
  switch (format) {
    case detail::FigureFormat::png: figureImage(figure).save(&file, "PNG"); break;
    case detail::FigureFormat::pdf: writePdf(file, figure); break;
    case detail::FigureFormat::svg: writeSvg(file, figure); break;
  }
  return file.data().toStdString();
}

std::vector<std::string> figureWarnings(const Figure& figure) {
  std::vector<std::string> warnings;
  if (figure.options.parts->scaleBar && figure.views.front().isSolid())
    warnings.emplace_back("only flat views get a scale bar.");
  for (const Side side : bothSides) {
    const auto& contours = figure.frame->legends[side].description.contours;
    const auto isOnMap = [side](const FigureView& view) { return view.sides[side] && !view.isSolid(); };
    if (!contours || !contours->isThinned || std::ranges::none_of(figure.views, isOnMap)) continue;
    warnings.push_back("contours are drawn every " +
                       withUnit(numberText(contours->levels.interval, 7), contours->unit).toStdString() +
                       ", since at this size closer ones would run into each other.");
  }
  return warnings;
}

}  // namespace diptych
