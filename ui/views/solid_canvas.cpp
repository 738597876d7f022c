#include "ui/views/solid_canvas.h"

#include <vtkCamera.h>
#include <vtkGPUVolumeRayCastMapper.h>
#include <vtkLight.h>
#include <vtkMapper.h>
#include <vtkMatrix4x4.h>
#include <vtkOpenGLState.h>
#include <vtkPiecewiseFunction.h>
#include <vtkPlane.h>
#include <vtkProperty.h>
#include <vtkRenderer.h>
#include <vtkVolumeProperty.h>

#include <algorithm>

#include "core/view/opacity.h"
#include "core/view/surface_picking.h"
#include "ui/views/solid_axes.h"
#include "ui/views/solid_props.h"
#include "ui/views/vtk_widget.h"

namespace diptych {
namespace {

using Settings = SolidCanvas::Settings;

constexpr double viewAngleDegrees = 24;
/// VTK's ray caster goes by absolute lengths, so a volume is given this radius, be it a cell or a body.
constexpr double volumeRadius = 100;

/// Half of the view's height before any zoom, in radii. The corners of a box are mostly empty, so the sphere around it
/// need not quite fit.
double reachOf(bool isGround, double aspect) {
  return isGround ? std::max(0.7, 1.08 / aspect) : 0.85 / std::min(aspect, 1.0);
}

/// One side's part of the window.
struct Stage {
  vtkNew<vtkRenderer> renderer;
  vtkSmartPointer<vtkVolume> volume;
  vtkSmartPointer<vtkActor> terrain;
  std::vector<vtkSmartPointer<vtkActor>> contours, labels;
  double finestSpacing = 0;  ///< Of the volume, in VTK's lengths.

  void set(const Solid& solid, double radius) {
    const double scale = volumeRadius / radius;
    renderer->RemoveAllViewProps();
    renderer->RemoveAllLights();
    volume = solid.voxels.colours.empty() ? nullptr : volumeOf(solid.voxels, scale);
    terrain = solid.surface.triangles.empty() ? nullptr : actorOf(solid.surface);
    contours.clear();
    if (terrain) contours = {contoursActorOf(solid.surface, false), contoursActorOf(solid.surface, true)};
    labels.clear();
    for (const detail::LabelSurface& surface : solid.labelSurfaces) labels.push_back(actorOf(surface, scale));

    vtkNew<vtkLight> light;
    light->SetLightType(terrain ? VTK_LIGHT_TYPE_SCENE_LIGHT : VTK_LIGHT_TYPE_HEADLIGHT);
    light->SetPosition(-1, 1, 1.4);  // From the north-west, as on maps.
    renderer->AddLight(light);
    if (volume) {
      const Vec3 spacing = Grid{.indexToWorld = solid.voxels.indexToScene}.spacing();
      finestSpacing = scale * std::min({spacing.x, spacing.y, spacing.z});
      renderer->AddVolume(volume);
      volume->GetMapper()->AddObserver(vtkCommand::VolumeMapperRenderStartEvent, this, &Stage::stopClipping);
    }
    if (terrain) renderer->AddActor(terrain);
    for (const auto& actor : contours) renderer->AddActor(actor);
    for (const auto& actor : labels) renderer->AddActor(actor);
  }

  /// None of this sends the voxels to the graphics card again.
  void setLook(const SolidLook& look, const Solids& solids, Side side) {
    for (const auto& actor : labels) clip(*actor->GetMapper(), look, solids);
    if (!volume) return;
    clip(*volume->GetMapper(), look, solids);
    const bool projects = look.style == SolidLook::Style::maximum;
    // The brightest voxel of a ray has its colour in the slices, unless it lies below the contrast's range.
    const detail::OpacityCurve curve = projects ? detail::OpacityCurve{{0, 0}, {0.02, 1}, {1, 1}}
                                                : detail::opacityCurveOf(look, solids.legends[side].description);
    vtkNew<vtkPiecewiseFunction> opacity;
    for (const auto& [density, value] : curve) opacity->AddPoint(255 * density, value);
    volume->GetProperty()->SetScalarOpacity(opacity);
    volume->GetProperty()->SetScalarOpacityUnitDistance(volumeRadius / 100);
    volume->GetProperty()->SetShade(!projects);
    rayCaster().SetBlendMode(projects ? vtkVolumeMapper::MAXIMUM_INTENSITY_BLEND : vtkVolumeMapper::COMPOSITE_BLEND);
  }

  static void clip(vtkAbstractMapper& mapper, const SolidLook& look, const Solids& solids) {
    mapper.RemoveAllClippingPlanes();
    for (int axis = 0; axis < 3; ++axis) {
      for (const auto& [share, inward] : {std::pair(look.clip[axis].low, 1), {look.clip[axis].high, -1}}) {
        if (share == (inward > 0 ? 0 : 1)) continue;
        Vec3 origin, normal;
        origin[axis] = std::lerp(solids.box[axis].low, solids.box[axis].high, share) * volumeRadius / solids.radius;
        normal[axis] = inward;
        vtkNew<vtkPlane> plane;
        plane->SetOrigin(origin.x, origin.y, origin.z);
        plane->SetNormal(normal.x, normal.y, normal.z);
        mapper.AddClippingPlane(plane);
      }
    }
  }

  vtkGPUVolumeRayCastMapper& rayCaster() const { return *vtkGPUVolumeRayCastMapper::SafeDownCast(volume->GetMapper()); }

  /// With fewer rays than pixels, VTK casts them into the corner of a buffer, but still clips to the stage's place.
  void stopClipping() {
    vtkOpenGLRenderWindow::SafeDownCast(renderer->GetRenderWindow())->GetState()->vtkglDisable(GL_SCISSOR_TEST);
  }

  /// Without a GPU the rays and their steps are counted, since the window waits for every one.
  void setSampling(SolidCanvas::Care care, double pixels, bool isEmulated) const {
    if (!volume) return;
    const auto level = static_cast<int>(care);
    constexpr std::array emulatedRays{2e4, 1e5, 1e6}, emulatedSteps{130.0, 130.0, 260.0}, steps{400.0, 1500.0, 1500.0};
    rayCaster().SetImageSampleDistance(isEmulated ? std::sqrt(std::max(pixels / emulatedRays[level], 1.0)) : 1);
    rayCaster().SetSampleDistance(isEmulated
                                      ? volumeRadius / emulatedSteps[level]
                                      : std::clamp(finestSpacing / 2, volumeRadius / steps[level], volumeRadius / 260));
  }

  /// From a surface's points to the view's pixels, with the depth as z.
  std::function<Vec3(const float*)> projection(const SolidCanvas::Settings& settings) const {
    const double *port = renderer->GetViewport(), left = port[0] * settings.size.width();
    const QSizeF size((port[2] - port[0]) * settings.size.width(), settings.size.height());
    std::array<double, 16> matrix{};
    vtkMatrix4x4::DeepCopy(matrix.data(), renderer->GetActiveCamera()->GetCompositeProjectionTransformMatrix(
                                              size.width() / size.height(), -1, 1));
    return [=](const float* point) {
      std::array<double, 4> at{point[0], point[1], point[2] * settings.exaggeration, 1};
      vtkMatrix4x4::MultiplyPoint(matrix.data(), at.data(), at.data());
      return Vec3{left + (1 + at[0] / at[3]) / 2 * size.width(), (1 - at[1] / at[3]) / 2 * size.height(), at[3]};
    };
  }

  /// `left` and `right` are shares of the window's width.
  void aim(const SolidCanvas::Settings& settings, double radius, double left, double right) {
    renderer->SetDraw((right - left) * settings.size.width() >= 1);
    if (!renderer->GetDraw()) return;
    renderer->SetViewport(left, 0, right, 1);
    renderer->SetBackground(settings.background.redF(), settings.background.greenF(), settings.background.blueF());
    const double aspect = settings.size.width() * (settings.wipes ? 1 : right - left) / settings.size.height();
    if (!terrain) radius = volumeRadius;
    const double reach = radius * reachOf(terrain, aspect);
    const double distance = reach / std::tan(viewAngleDegrees / 2 * radiansPerDegree);
    const EyeAxes axes = eyeAxesOf(settings.orbit);
    if (terrain) terrain->SetScale(1, 1, settings.exaggeration);
    for (const auto& lines : contours) {
      // Towards the eye, out of the ground that they lie in.
      const Vec3 lift = axes.towardsEye * (radius / 250);
      lines->SetScale(1, 1, settings.exaggeration);
      lines->SetPosition(lift.x, lift.y, lift.z);
      constexpr double usualHeight = 700;
      lines->GetProperty()->SetLineWidth((lines == contours.back() ? 1.6 : 1) *
                                         std::max(settings.size.height() / usualHeight, 1.0));
    }

    const Vec3 focus = settings.orbit.pan * radius, eye = focus + axes.towardsEye * distance;
    vtkCamera* camera = renderer->GetActiveCamera();
    camera->SetFocalPoint(focus.x, focus.y, focus.z);
    camera->SetPosition(eye.x, eye.y, eye.z);
    camera->SetViewUp(axes.up.x, axes.up.y, axes.up.z);
    // Without perspective, one scale bar holds for all of a volume.
    camera->SetParallelProjection(!terrain);
    camera->SetParallelScale(reach / settings.orbit.zoom);
    camera->SetViewAngle(viewAngleDegrees / settings.orbit.zoom);
    camera->SetWindowCenter(settings.wipes ? (left + right - 1) / (right - left) : 0, 0);
    camera->SetClippingRange(distance / 10, distance + 4 * radius + length(focus));
  }
};

}  // namespace

struct SolidCanvas::State {
  std::shared_ptr<const Solids> solids;  ///< Owns the arrays that VTK reads.
  Settings settings;
  std::optional<detail::SolidRoom> room;
  BySide<Stage> stages;
  std::unique_ptr<VtkWidget> widget;
};

SolidCanvas::SolidCanvas(QWidget* parent) : state_(std::make_unique<State>()) {
  state_->widget = std::make_unique<VtkWidget>(parent);
  for (const Side side : bothSides) state_->widget->renderWindow()->AddRenderer(state_->stages[side].renderer);
}

SolidCanvas::~SolidCanvas() = default;

QWidget* SolidCanvas::widget() const { return state_->widget.get(); }

std::optional<QPointF> SolidCanvas::groundToView(Side side, Vec3 world) const {
  const Stage& stage = state_->stages[side];
  if (!stage.terrain || !stage.renderer->GetDraw()) return std::nullopt;
  const Surface& surface = state_->solids->sides[side].surface;
  const Vec3 at = stage.projection(state_->settings)(&surface.points[3 * detail::pointNearest(surface, world)]);
  return QPointF(at.x, at.y);
}

std::optional<Vec3> SolidCanvas::groundAt(Side side, QPointF point) const {
  const Stage& stage = state_->stages[side];
  if (!stage.terrain || !stage.renderer->GetDraw()) return std::nullopt;
  return detail::groundSeenAt(state_->solids->sides[side].surface, stage.projection(state_->settings), point.x(),
                              point.y());
}

std::optional<detail::SolidRoom> SolidCanvas::room() const {
  VtkWidget& widget = *state_->widget;
  if (!widget.isValid() || widget.isEmulated()) return std::nullopt;
  if (state_->room) return state_->room;
  widget.makeCurrent();
  const auto ask = [&](GLenum name) {
    GLint value = 0;
    widget.context()->functions()->glGetIntegerv(name, &value);
    return value;
  };
  // Only NVIDIA's and Mesa's drivers tell their memory. Half is left for the desktop and for computing.
  constexpr GLenum kilobytesOfCard = 0x9047;
  constexpr std::size_t leastKilobytes = 2 << 20;
  const bool tells = widget.context()->hasExtension("GL_NVX_gpu_memory_info");
  state_->room = {.graphicsBytes = (tells ? ask(kilobytesOfCard) : leastKilobytes) * 1024 / 2,
                  .longestVolumeSide = ask(GL_MAX_3D_TEXTURE_SIZE),
                  .longestPictureSide = std::min(ask(GL_MAX_TEXTURE_SIZE), 8192)};
  widget.doneCurrent();
  return state_->room;
}

double SolidCanvas::radiiPerPixel() const {
  const Settings& settings = state_->settings;
  const double share = settings.wipes ? 1 : std::max(settings.split, 1 - settings.split);
  const bool isGround = state_->stages.before.terrain || state_->stages.after.terrain;
  const double height = settings.size.height();
  return 2 * reachOf(isGround, settings.size.width() * share / height) / settings.orbit.zoom / height;
}

void SolidCanvas::show(const std::shared_ptr<const Solids>& solids, const Settings& settings) {
  if (solids == state_->solids && settings == state_->settings) return;
  const Solids none;
  const Solids& shown = solids ? *solids : none;
  const double pixels = settings.size.width() * settings.size.height() * std::pow(widget()->devicePixelRatio(), 2);
  for (const Side side : bothSides) {
    Stage& stage = state_->stages[side];
    if (solids != state_->solids) stage.set(shown.sides[side], shown.radius);
    if (solids != state_->solids || settings.look != state_->settings.look) stage.setLook(settings.look, shown, side);
    stage.setSampling(settings.care, pixels, state_->widget->isEmulated());
  }
  state_->solids = solids;
  state_->settings = settings;
  state_->stages.before.aim(settings, shown.radius, 0, settings.split);
  state_->stages.after.aim(settings, shown.radius, settings.split, 1);
  state_->widget->renderSoon();
}

QImage SolidCanvas::picture(Settings settings) {
  constexpr int longestSide = 8192;
  const Settings onScreen = state_->settings;
  const QSize size = widget()->size();
  settings.size.scale(settings.size.boundedTo({longestSide, longestSide}), Qt::KeepAspectRatio);
  settings.size = (settings.size / widget()->devicePixelRatio()).expandedTo({1, 1});
  widget()->resize(settings.size);
  show(state_->solids, settings);
  const QImage image = state_->widget->grabFramebuffer();
  widget()->resize(size);
  show(state_->solids, onScreen);
  return image.convertToFormat(QImage::Format_RGB32);
}

}  // namespace diptych
