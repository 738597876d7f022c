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

/// A scan in awkward cells around the same middle as another.
Volume scanAround(const Volume& other, const std::vector<std::int64_t>& size, double cellScale) {
  Volume scan{size, 1, "float", awkwardPlace() * Affine::scaling({cellScale, cellScale, cellScale}),
              counting(size[0] * size[1] * size[2])};
  const auto middleOf = [](const Volume& volume) {
    return volume.indexToWorld(Vec3{volume.size[0] - 1., volume.size[1] - 1., volume.size[2] - 1.} * 0.5);
  };
  scan.indexToWorld.origin = scan.indexToWorld.origin + middleOf(other) - middleOf(scan) + Vec3{11.3, -7.1, 3.7};
  return scan;
}

TEST_P(ItkWarp, ResampleLikeMatchesUpToTheEdge) {
  std::vector<std::string> scans{"sample:head"};
  if (std::filesystem::exists(realFile(""))) scans.emplace_back("real:volumes/mni152_t1.nii.gz");
  for (const std::string& scan : scans) {
    ASSERT_THAT(run("apply " + scan + " crop size=90,100,40 --type float32 --overwrite -o mr.nrrd"), succeeds());
    const Volume mr = readVolume(folder / "mr.nrrd"), ct = scanAround(mr, {70, 60, 30}, 1.6);
    writeVolume(folder / "ct.nrrd", ct);
    ASSERT_THAT(run("apply mr.nrrd --with ct=ct.nrrd resample like=ct filter=none --fill -5 --overwrite -o out.nrrd "
                    "--interpolation " +
                    GetParam()),
                succeeds());

    const auto filter = itk::ResampleImageFilter<Image, Image>::New();
    filter->SetInput(toItk(mr));
    filter->SetOutputParametersFromImage(toItk(ct));
    filter->SetDefaultPixelValue(-5);
    if (GetParam() == "nearest") filter->SetInterpolator(itk::NearestNeighborInterpolateImageFunction<Image>::New());
    filter->Update();
    const Volume ours = readVolume(folder / "out.nrrd");
    EXPECT_LT(largestDifference(ours.indexToWorld, ct.indexToWorld), 1e-9);
    ASSERT_EQ(ours.values.size(), ct.values.size());
    int different = 0, outside = 0;
    for (std::size_t i = 0; i < ours.values.size(); ++i) {
      different += std::abs(ours.values[i] - filter->GetOutput()->GetBufferPointer()[i]) > 0.05;
      outside += ours.values[i] == -5;
    }
    // A position within rounding of a cell's edge may find either neighbour.
    EXPECT_LE(different, GetParam() == "nearest" ? 10 : 0);
    EXPECT_GT(outside, 1000);
    EXPECT_LT(outside, 100000);
  }
}

}  // namespace
}  // namespace diptych::test
