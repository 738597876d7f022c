#pragma once

#include <vtkActor.h>
#include <vtkSmartPointer.h>
#include <vtkVolume.h>

#include "core/view/solid.h"

// What VTK draws for a solid. Each reads the solid's memory where it is.
namespace diptych {

/// `scale` takes the scene's lengths to VTK's. Its sampling and opacity are left to be set.
vtkSmartPointer<vtkVolume> volumeOf(const Voxels& voxels, double scale);
vtkSmartPointer<vtkActor> actorOf(const Surface& surface);
vtkSmartPointer<vtkActor> actorOf(const detail::LabelSurface& surface, double scale);
vtkSmartPointer<vtkActor> contoursActorOf(const Surface& surface, bool major);

}  // namespace diptych
