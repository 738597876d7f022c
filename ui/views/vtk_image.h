#pragma once

#include <vtkImageData.h>
#include <vtkPointData.h>
#include <vtkSmartPointer.h>
#include <vtkUnsignedCharArray.h>

#include "core/view/picture.h"

namespace diptych {

/// An image that reads a picture's pixels where they are, so the picture must outlive its use.
inline vtkSmartPointer<vtkImageData> imageOver(const Picture& picture) {
  vtkNew<vtkUnsignedCharArray> pixels;
  pixels->SetNumberOfComponents(4);
  pixels->SetArray(reinterpret_cast<unsigned char*>(picture.pixels.get()),
                   vtkIdType{4} * picture.width * picture.height,
                   /*save=*/1);
  auto image = vtkSmartPointer<vtkImageData>::New();
  image->SetDimensions(picture.width, picture.height, 1);
  image->GetPointData()->SetScalars(pixels);
  return image;
}

}  // namespace diptych
