#include "ui/views/solid_props.h"

#include <vtkCellArray.h>
#include <vtkFloatArray.h>
#include <vtkGPUVolumeRayCastMapper.h>
#include <vtkMatrix4x4.h>
#include <vtkPolyData.h>
#include <vtkPolyDataMapper.h>
#include <vtkProperty.h>
#include <vtkTexture.h>
#include <vtkTypeInt32Array.h>
#include <vtkVolumeProperty.h>

#include <QPen>

#include "ui/views/contour_lines.h"
#include "ui/views/vtk_data.h"

namespace diptych {
namespace {

vtkSmartPointer<vtkPolyData> cloudOf(const std::vector<float>& coordinates) {
  vtkNew<vtkPoints> points;
  points->SetData(arrayOver<vtkFloatArray>(coordinates.data(), coordinates.size(), 3));
  auto cloud = vtkSmartPointer<vtkPolyData>::New();
  cloud->SetPoints(points);
  return cloud;
}

template <class Mesh>
vtkSmartPointer<vtkPolyData> meshOf(const Mesh& surface) {
  vtkNew<vtkCellArray> triangles;
  triangles->SetData(3, arrayOver<vtkTypeInt32Array>(surface.triangles.data(), surface.triangles.size(), 1));
  vtkSmartPointer<vtkPolyData> mesh = cloudOf(surface.points);
  mesh->SetPolys(triangles);
  mesh->GetPointData()->SetNormals(arrayOver<vtkFloatArray>(surface.normals.data(), surface.normals.size(), 3));
  return mesh;
}

vtkSmartPointer<vtkActor> actorOver(vtkPolyData* data) {
  vtkNew<vtkPolyDataMapper> mapper;
  mapper->SetInputData(data);
  auto actor = vtkSmartPointer<vtkActor>::New();
  actor->SetMapper(mapper);
  return actor;
}

}  // namespace

vtkSmartPointer<vtkVolume> volumeOf(const Voxels& voxels, double scale) {
  const Affine indexToScene = Affine::scaling({scale, scale, scale}) * voxels.indexToScene;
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
  mapper->UseJitteringOn();
  auto volume = vtkSmartPointer<vtkVolume>::New();
  volume->SetMapper(mapper);
  volume->SetUserMatrix(placement);
  vtkVolumeProperty* property = volume->GetProperty();
  property->IndependentComponentsOff();
  property->SetInterpolationTypeToLinear();
  property->SetAmbient(0.55);
  property->SetDiffuse(0.85);
  property->SetSpecular(0.1);
  return volume;
}

vtkSmartPointer<vtkActor> actorOf(const Surface& surface) {
  const vtkSmartPointer<vtkPolyData> mesh = meshOf(surface);
  mesh->GetPointData()->SetTCoords(arrayOver<vtkFloatArray>(surface.drapeAt.data(), surface.drapeAt.size(), 2));
  vtkNew<vtkTexture> drape;
  drape->SetInputData(imageOver(surface.drape.pixels.get(), {surface.drape.width, surface.drape.height, 1}));
  drape->SetColorModeToDirectScalars();
  drape->SetWrap(vtkTexture::ClampToEdge);
  drape->InterpolateOn();
  drape->MipmapOn();

  vtkSmartPointer<vtkActor> actor = actorOver(mesh);
  actor->SetTexture(drape);
  actor->ForceOpaqueOn();
  actor->GetProperty()->SetAmbient(0.68);
  actor->GetProperty()->SetDiffuse(0.5);
  return actor;
}

vtkSmartPointer<vtkActor> actorOf(const detail::LabelSurface& surface, double scale) {
  vtkSmartPointer<vtkActor> actor = actorOver(meshOf(surface));
  actor->SetScale(scale);
  const auto share = [&](int channel) { return (surface.colour >> 8 * channel & 255) / 255.0; };
  vtkProperty* property = actor->GetProperty();
  property->SetColor(share(0), share(1), share(2));
  property->SetAmbient(0.25);
  property->SetDiffuse(0.75);
  property->SetSpecularColor(1, 1, 1);
  property->SetSpecular(0.15);
  property->SetSpecularPower(25);
  return actor;
}

vtkSmartPointer<vtkActor> contoursActorOf(const Surface& surface, bool major) {
  const vtkSmartPointer<vtkPolyData> ends = cloudOf(major ? surface.majorContours : surface.minorContours);
  vtkNew<vtkCellArray> pieces;
  for (vtkIdType end = 0; end < ends->GetNumberOfPoints(); end += 2) pieces->InsertNextCell({end, end + 1});
  ends->SetLines(pieces);
  vtkSmartPointer<vtkActor> actor = actorOver(ends);
  const QColor colour = printedContourPen(major).color();
  actor->GetProperty()->SetColor(colour.redF(), colour.greenF(), colour.blueF());
  actor->GetProperty()->LightingOff();
  return actor;
}

}  // namespace diptych
