#include "ui/views/solid_canvas.h"

#include <vtkActor.h>
#include <vtkCamera.h>
#include <vtkCellArray.h>
#include <vtkFloatArray.h>
#include <vtkGPUVolumeRayCastMapper.h>
#include <vtkLight.h>
#include <vtkMatrix4x4.h>
#include <vtkOpenGLState.h>
#include <vtkPiecewiseFunction.h>
#include <vtkPolyData.h>
#include <vtkPolyDataMapper.h>
#include <vtkProperty.h>
#include <vtkRenderer.h>
#include <vtkTexture.h>
#include <vtkTypeInt32Array.h>
#include <vtkVolume.h>
#include <vtkVolumeProperty.h>

#include <algorithm>

#include "core/view/surface_picking.h"
#include "ui/views/vtk_data.h"
#include "ui/views/vtk_widget.h"

namespace diptych {
namespace {

constexpr double viewAngleDegrees = 24;

/// VTK's ray caster shows next to nothing of a volume as small as a micrograph is in millimetres.
double magnificationFor(double radius) { return radius > 0 && radius < 1 ? 100 / radius : 1; }

vtkSmartPointer<vtkVolume> volumeOf(const Voxels& voxels, double radius) {
  const Affine indexToScene = Affine::scaling(Vec3{1, 1, 1} * magnificationFor(radius)) * voxels.indexToScene;
  radius *= magnificationFor(radius);
  // The image carries the spacing, which sampling and shading need, and the matrix carries the rest.
  const vtkSmartPointer<vtkImageData> image = imageOver(voxels.colours.data(), voxels.size);
  const Vec3 spacing = Grid{.indexToWorld = indexToScene}.spacing();
  image->SetSpacing(spacing.x, spacing.y, spacing.z);
  vtkNew<vtkMatrix4x4> placement;
  for (int row = 0; row < 3; ++row) {
    for (int axis = 0; axis < 3; ++axis) {
      placement->SetElement(row, axis, indexToScene.axes[axis][row] / spacing[axis]);
    }
    placement->SetElement(row, 3, indexToScene.origin[row]);
  }

  vtkNew<vtkGPUVolumeRayCastMapper> mapper;
  mapper->SetInputData(image);
  mapper->AutoAdjustSampleDistancesOff();
  mapper->SetSampleDistance(radius / 130);
  mapper->UseJitteringOn();

  vtkNew<vtkPiecewiseFunction> opacity;
  for (const auto& [density, value] : {std::pair{0.0, 0.0}, {0.14, 0.0}, {0.4, 0.08}, {1.0, 0.85}}) {
    opacity->AddPoint(255 * density, value);
  }
  auto volume = vtkSmartPointer<vtkVolume>::New();
  volume->SetMapper(mapper);
  volume->SetUserMatrix(placement);
  vtkVolumeProperty* property = volume->GetProperty();
  property->IndependentComponentsOff();
  property->SetScalarOpacity(opacity);
  property->SetScalarOpacityUnitDistance(radius / 100);
  property->SetInterpolationTypeToLinear();
  property->ShadeOn();
  property->SetAmbient(0.55);
  property->SetDiffuse(0.85);
  property->SetSpecular(0.1);
  return volume;
}

vtkSmartPointer<vtkActor> actorOf(const Surface& surface) {
  vtkNew<vtkPoints> points;
  points->SetData(arrayOver<vtkFloatArray>(surface.points.data(), surface.points.size(), 3));
  vtkNew<vtkCellArray> triangles;
  triangles->SetData(3, arrayOver<vtkTypeInt32Array>(surface.triangles.data(), surface.triangles.size(), 1));
  vtkNew<vtkPolyData> mesh;
  mesh->SetPoints(points);
  mesh->SetPolys(triangles);
  mesh->GetPointData()->SetNormals(arrayOver<vtkFloatArray>(surface.normals.data(), surface.normals.size(), 3));
  mesh->GetPointData()->SetTCoords(arrayOver<vtkFloatArray>(surface.drapeAt.data(), surface.drapeAt.size(), 2));
  vtkNew<vtkPolyDataMapper> mapper;
  mapper->SetInputData(mesh);

  vtkNew<vtkTexture> drape;
  drape->SetInputData(imageOver(surface.drape.pixels.get(), {surface.drape.width, surface.drape.height, 1}));
  drape->SetColorModeToDirectScalars();
  drape->SetWrap(vtkTexture::ClampToEdge);
  drape->InterpolateOn();
  drape->MipmapOn();

  auto actor = vtkSmartPointer<vtkActor>::New();
  actor->SetMapper(mapper);
  actor->SetTexture(drape);
  actor->ForceOpaqueOn();
  actor->GetProperty()->SetAmbient(0.68);
  actor->GetProperty()->SetDiffuse(0.5);
  return actor;
}

/// One side's part of the window.
struct Stage {
  vtkNew<vtkRenderer> renderer;
  vtkSmartPointer<vtkVolume> volume;
  vtkSmartPointer<vtkActor> terrain;

  void set(const Solid& solid, double radius) {
    renderer->RemoveAllViewProps();
    renderer->RemoveAllLights();
    volume = solid.voxels.colours.empty() ? nullptr : volumeOf(solid.voxels, radius);
    terrain = solid.surface.triangles.empty() ? nullptr : actorOf(solid.surface);
    vtkNew<vtkLight> light;
    light->SetLightType(terrain ? VTK_LIGHT_TYPE_SCENE_LIGHT : VTK_LIGHT_TYPE_HEADLIGHT);
    light->SetPosition(-1, 1, 1.4);  // From the north-west, as on maps.
    renderer->AddLight(light);
    if (volume) {
      renderer->AddVolume(volume);
      volume->GetMapper()->AddObserver(vtkCommand::VolumeMapperRenderStartEvent, this, &Stage::stopClipping);
    }
    if (terrain) renderer->AddActor(terrain);
  }

  /// With fewer rays than pixels, VTK casts them into the corner of a buffer, but still clips to the stage's place.
  void stopClipping() {
    vtkOpenGLRenderWindow::SafeDownCast(renderer->GetRenderWindow())->GetState()->vtkglDisable(GL_SCISSOR_TEST);
  }

  void setPixelsPerRay(float pixels) {
    if (volume) vtkGPUVolumeRayCastMapper::SafeDownCast(volume->GetMapper())->SetImageSampleDistance(pixels);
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
    if (terrain) terrain->SetScale(1, 1, settings.exaggeration);
    if (volume) radius *= magnificationFor(radius);

    // The corners of a box are mostly empty, so the sphere around it need not quite fit.
    const double aspect = settings.size.width() * (settings.wipes ? 1 : right - left) / settings.size.height();
    const double reach = radius * (terrain ? std::max(0.7, 1.08 / aspect) : 0.85 / std::min(aspect, 1.0));
    const Vec3 eye = settings.towardsEye * (reach / std::tan(viewAngleDegrees / 2 * radiansPerDegree));
    vtkCamera* camera = renderer->GetActiveCamera();
    camera->SetPosition(eye.x, eye.y, eye.z);
    camera->SetViewUp(0, 0, 1);
    camera->SetViewAngle(viewAngleDegrees / settings.zoom);
    camera->SetWindowCenter(settings.wipes ? (left + right - 1) / (right - left) : 0, 0);
    camera->SetClippingRange(length(eye) / 10, length(eye) + 4 * radius);
  }
};

}  // namespace

struct SolidCanvas::State {
  std::shared_ptr<const Solids> solids;  ///< Owns the arrays that VTK reads.
  Settings settings;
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

void SolidCanvas::show(const std::shared_ptr<const Solids>& solids, const Settings& settings) {
  if (solids == state_->solids && settings == state_->settings) return;
  const Solids none;
  const Solids& shown = solids ? *solids : none;
  if (solids != state_->solids) {
    for (const Side side : bothSides) state_->stages[side].set(shown.sides[side], shown.radius);
  }
  state_->solids = solids;
  state_->settings = settings;
  state_->stages.before.aim(settings, shown.radius, 0, settings.split);
  state_->stages.after.aim(settings, shown.radius, settings.split, 1);
  // Without a GPU the rays are counted, since the window waits for every one.
  const double pixels = settings.size.width() * settings.size.height() * std::pow(widget()->devicePixelRatio(), 2);
  const double affordableRays = !state_->widget->isEmulated() ? pixels : settings.hasty ? 2e4 : 1e5;
  for (const Side side : bothSides)
    state_->stages[side].setPixelsPerRay(std::sqrt(std::max(pixels / affordableRays, 1.0)));
  state_->widget->renderSoon();
}

}  // namespace diptych
