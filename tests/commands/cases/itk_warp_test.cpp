#include <itkAffineTransform.h>
#include <itkNearestNeighborInterpolateImageFunction.h>
#include <itkResampleImageFilter.h>

#include "tests/commands/support/program.h"
#include "tests/io/support/volumes.h"

namespace diptych::test {
namespace {

using Image = itk::Image<float, 3>;
using Transform = itk::AffineTransform<double, 3>;

Image::Pointer toItk(const Volume& volume) {
  const Image::Pointer image = Image::New();
  Image::SizeType size;
  Image::SpacingType spacing;
  Image::PointType origin;
  Image::DirectionType direction;
  for (int i = 0; i < 3; ++i) {
    size[i] = volume.size[i];
    spacing[i] = length(volume.indexToWorld.axes[i]);
    origin[i] = volume.indexToWorld.origin[i];
    for (int j = 0; j < 3; ++j) direction(j, i) = volume.indexToWorld.axes[i][j] / spacing[i];
  }
  image->SetRegions(size);
  image->SetSpacing(spacing);
  image->SetOrigin(origin);
  image->SetDirection(direction);
  image->Allocate();
  std::ranges::copy(volume.values, image->GetBufferPointer());
  return image;
}

/// From the output to the source, for the steps of the test.
Transform::Pointer backwards(const Image& image) {
  itk::ContinuousIndex<double, 3> middle;
  for (int i = 0; i < 3; ++i) middle[i] = (image.GetLargestPossibleRegion().GetSize(i) - 1) / 2.0;
  const Transform::Pointer forwards = Transform::New();
  forwards->SetCenter(image.TransformContinuousIndexToPhysicalPoint<double>(middle));
  for (int axis = 0; axis < 3; ++axis) {
    Transform::OutputVectorType about{};
    about[axis] = 1;
    forwards->Rotate3D(about, (20 + 10 * axis) * radiansPerDegree);
  }
  forwards->Scale(1.2);
  forwards->Translate(itk::MakeVector(1.5, -2.0, 0.5));
  const Transform::Pointer inverse = Transform::New();
  forwards->GetInverse(inverse);
  return inverse;
}

class ItkWarp : public Program, public testing::WithParamInterface<std::string> {};

INSTANTIATE_TEST_SUITE_P(, ItkWarp, testing::Values("linear", "nearest"), [](const auto& test) { return test.param; });

TEST_P(ItkWarp, MatchesInsideAnObliqueAnisotropicLeftHandedVolume) {
  Volume input{{40, 30, 16}, 1, "float", awkwardPlace(), counting(19200)};
  for (double& value : input.values) value = static_cast<float>(0.5 + 0.5 * std::sin(value * value));
  writeVolume(folder / "in.nrrd", input);
  ASSERT_THAT(run("apply in.nrrd rotate x=20 y=30 z=40 scale factor=1.2 translate x=1.5 y=-2 z=0.5 -o out.nii.gz "
                  "--displacement-out field.mha --interpolation " +
                  GetParam()),
              succeeds());
  const Volume output = readVolume(folder / "out.nii.gz");
  const Volume field = readVolume(folder / "field.mha");
  EXPECT_LT(largestDifference(output.indexToWorld, input.indexToWorld), 1e-5);

  const Image::Pointer image = toItk(input);
  const Transform::Pointer transform = backwards(*image);
  const auto filter = itk::ResampleImageFilter<Image, Image>::New();
  filter->SetInput(image);
  filter->SetOutputParametersFromImage(image);
  filter->SetTransform(transform);
  if (GetParam() == "nearest") filter->SetInterpolator(itk::NearestNeighborInterpolateImageFunction<Image>::New());
  filter->Update();

  int compared = 0;
  for (int cell = 0; cell < std::ssize(input.values); ++cell) {
    const auto place = image->TransformIndexToPhysicalPoint<double>(image->ComputeIndex(cell));
    const auto source = transform->TransformPoint(place);
    const auto index = image->TransformPhysicalPointToContinuousIndex<double>(source);
    bool clear = true;
    for (int i = 0; i < 3; ++i) {
      ASSERT_NEAR(field.values[3 * cell + i], source[i] - place[i], 1e-3);
      const bool tied = std::abs(index[i] - std::floor(index[i]) - 0.5) < 1e-4;
      clear = clear && index[i] >= 0 && index[i] <= input.size[i] - 1 && !tied;
    }
    if (!clear) continue;
    ASSERT_NEAR(output.values[cell], filter->GetOutput()->GetBufferPointer()[cell], 1e-4) << cell;
    ++compared;
  }
  EXPECT_GT(compared, 10000);
}

}  // namespace
}  // namespace diptych::test
