// Times a peer that is a C++ library, and prints the median milliseconds.
//   peer-benchmarks gdaldem|ITK INPUT OUTPUT   with raw float32 arrays
//   peer-benchmarks libjpeg FOLDER
#include <gdal.h>
#include <gdal_utils.h>
#include <itkEuler3DTransform.h>
#include <itkImage.h>
#include <itkResampleImageFilter.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <functional>
#include <iostream>
#include <numbers>

// It needs <cstdio> before it.
#include <jpeglib.h>

#include "kernels/runtime/parallel.h"

namespace {

void printMedian(const std::function<void()>& work) {
  std::array<double, 5> milliseconds{};
  for (double& one : milliseconds) {
    const auto start = std::chrono::steady_clock::now();
    work();
    one = std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
  }
  std::ranges::sort(milliseconds);
  std::cout << milliseconds[milliseconds.size() / 2] << '\n';
}

void slopeByGdal(std::vector<float>& values) {
  constexpr int side = 8192;
  const auto transfer = [&](GDALDatasetH dataset, GDALRWFlag direction) {
    if (GDALRasterIO(GDALGetRasterBand(dataset, 1), direction, 0, 0, side, side, values.data(), side, side, GDT_Float32,
                     0, 0) != CE_None) {
      throw std::runtime_error(CPLGetLastErrorMsg());
    }
  };
  GDALAllRegister();
  GDALDatasetH dem = GDALCreate(GDALGetDriverByName("MEM"), "", side, side, 1, GDT_Float32, nullptr);
  std::array<double, 6> transform{0, 10, 0, 0, 0, -10};
  GDALSetGeoTransform(dem, transform.data());
  GDALSetRasterNoDataValue(GDALGetRasterBand(dem, 1), -9999);
  transfer(dem, GF_Write);

  std::array<const char*, 4> words{"-of", "MEM", "-compute_edges", nullptr};
  GDALDEMProcessingOptions* options = GDALDEMProcessingOptionsNew(const_cast<char**>(words.data()), nullptr);
  GDALDatasetH slope = nullptr;
  printMedian([&] {
    GDALClose(slope);
    slope = GDALDEMProcessing("", dem, "slope", nullptr, options, nullptr);
  });
  transfer(slope, GF_Read);
}

void rotateByItk(std::vector<float>& values) {
  using Volume = itk::Image<float, 3>;
  const auto volume = Volume::New();
  volume->SetRegions(Volume::SizeType::Filled(256));
  volume->GetPixelContainer()->SetImportPointer(values.data(), values.size());

  constexpr double degree = std::numbers::pi / 180;
  const auto motion = itk::Euler3DTransform<double>::New();
  motion->SetComputeZYX(true);
  motion->SetCenter(itk::MakeFilled<Volume::PointType>(127.5));
  motion->SetRotation(20 * degree, 30 * degree, 40 * degree);
  const auto filter = itk::ResampleImageFilter<Volume, Volume>::New();
  filter->SetInput(volume);
  filter->SetOutputParametersFromImage(volume);
  filter->SetTransform(motion->GetInverseTransform());
  printMedian([&] {
    filter->Modified();
    filter->Update();
  });
  std::copy_n(filter->GetOutput()->GetBufferPointer(), values.size(), values.data());
}

void decodeJpeg(const std::filesystem::path& path, std::vector<JSAMPLE>& pixels) {
  const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path.c_str(), "rb"), std::fclose);
  jpeg_error_mgr errors{};
  jpeg_decompress_struct jpeg{.err = jpeg_std_error(&errors)};
  jpeg_create_decompress(&jpeg);
  jpeg_stdio_src(&jpeg, file.get());
  jpeg_read_header(&jpeg, TRUE);
  jpeg_start_decompress(&jpeg);
  const std::size_t rowBytes = std::size_t{jpeg.output_width} * jpeg.output_components;
  pixels.resize(rowBytes * jpeg.output_height);
  while (jpeg.output_scanline < jpeg.output_height) {
    JSAMPROW row = &pixels[rowBytes * jpeg.output_scanline];
    jpeg_read_scanlines(&jpeg, &row, 1);
  }
  jpeg_destroy_decompress(&jpeg);
}

int decodeJpegs(const char* folder) {
  std::vector<std::filesystem::path> paths;
  for (const auto& entry : std::filesystem::directory_iterator(folder)) {
    if (entry.path().extension() == ".jpg") paths.push_back(entry.path());
  }
  printMedian([&] {
    diptych::parallelFor(std::ssize(paths), 16, [&](std::int64_t first, std::int64_t last) {
      std::vector<JSAMPLE> pixels;
      for (std::int64_t i = first; i < last; ++i) decodeJpeg(paths[i], pixels);
    });
  });
  return 0;
}

}  // namespace

int main(int count, char** words) try {
  if (count == 3) return decodeJpegs(words[2]);
  if (count != 4) throw std::runtime_error("usage: peer-benchmarks gdaldem|ITK INPUT OUTPUT");
  const bool gdal = std::string(words[1]) == "gdaldem";
  std::vector<float> values(gdal ? 1 << 26 : 1 << 24);
  auto* bytes = reinterpret_cast<char*>(values.data());
  const std::streamsize size = values.size() * sizeof(float);
  if (!std::ifstream(words[2], std::ios::binary).read(bytes, size)) throw std::runtime_error("the input is too short");
  (gdal ? slopeByGdal : rotateByItk)(values);
  return std::ofstream(words[3], std::ios::binary).write(bytes, size) ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
