#pragma once

#include <vtkImageData.h>
#include <vtkPointData.h>
#include <vtkSmartPointer.h>
#include <vtkUnsignedCharArray.h>

#include <array>
#include <cstdint>

// VTK objects that read our memory where it is, so that memory must outlive their use.
namespace diptych {

template <class Array, class T>
vtkSmartPointer<Array> arrayOver(const T* values, std::size_t count, int components) {
  auto array = vtkSmartPointer<Array>::New();
  array->SetNumberOfComponents(components);
  array->SetArray(const_cast<T*>(values), static_cast<vtkIdType>(count), /*save=*/1);
  return array;
}

inline vtkSmartPointer<vtkImageData> imageOver(const std::uint32_t* pixels, std::array<std::int64_t, 3> size) {
  auto image = vtkSmartPointer<vtkImageData>::New();
  image->SetDimensions(size[0], size[1], size[2]);
  image->GetPointData()->SetScalars(arrayOver<vtkUnsignedCharArray>(reinterpret_cast<const unsigned char*>(pixels),
                                                                    4 * size[0] * size[1] * size[2], 4));
  return image;
}

}  // namespace diptych
