#include "core/io/itk_factory.h"

#include <itkObjectFactoryBase.h>
#include <itkOutputWindow.h>
#include <itkVersion.h>

#include <algorithm>
#include <cmath>
#include <mutex>

#include "core/data/text.h"
#include "core/io/image_reader.h"

namespace diptych::detail {
namespace {

/// Any format that can be opened. ITK has no scale and no nodata, so such values become floats.
class AnyReader final : public ImageReader {
 public:
  static itk::SmartPointer<AnyReader> New() { return makeImageIO<AnyReader>().get(); }

  void readRegion(const Region& region, std::byte* values, std::stop_token stop) const override {
    const Encoding& stored = dataset_.description.encoding;
    if (stored == description().encoding) return dataset_.source->read(region, values, stop);
    withType(stored.type, [&]<class T>(T) {
      std::vector<T> raw(region.cells() * description().channels);
      dataset_.source->read(region, reinterpret_cast<std::byte*>(raw.data()), stop);
      std::ranges::transform(raw, reinterpret_cast<float*>(values), [&](T value) -> float {
        return stored.hasNodata && value == stored.nodata ? NAN : value * stored.scale + stored.offset;
      });
    });
  }

 private:
  Header readHeader() override {
    dataset_ = openDataset(path());
    for (const std::string& warning : dataset_.warnings) itk::OutputWindowDisplayWarningText(warning.c_str());
    Header header{.description = dataset_.description, .access = Access::random};
    Encoding& encoding = header.description.encoding;
    if (encoding.isScaled() || encoding.hasNodata) encoding = {};
    return header;
  }

  Dataset dataset_;
};

/// Any format that can be written, if it holds the image's own type.
class AnyWriter final : public itk::ImageIOBase {
 public:
  static itk::SmartPointer<AnyWriter> New() { return makeImageIO<AnyWriter>().get(); }

  bool SupportsDimension(unsigned long axes) override { return axes <= axisCount; }
  bool CanWriteFile(const char* name) override {
    try {
      checkFormat(name);
      return true;
    } catch (const Error&) {
      return false;
    }
  }
  void WriteImageInformation() override {}
  void Write(const void* buffer) override {
    Description data = describeFromItk(*this);
    classifyByGrid(data);
    const OpenSink open = createSink(m_FileName, data, {.overwrite = true});
    if (open.encoding.type != data.encoding.type ||
        GetComponentSize() != std::size_t{1} * bytesOf(data.encoding.type)) {
      throw fileError(m_FileName, "cannot hold this type. Cast the image to " + toText(open.encoding.type) + ".");
    }
    for (const std::string& warning : open.warnings) itk::OutputWindowDisplayWarningText(warning.c_str());
    open.sink->write(data.whole(), static_cast<const std::byte*>(buffer));
    open.sink->finish({});
    open.sink->commit();
  }

  bool CanReadFile(const char* /*name*/) override { return false; }
  void ReadImageInformation() override {}
  void Read(void* /*buffer*/) override { throw fileError(m_FileName, "is open for writing only."); }
};

class Factory final : public itk::ObjectFactoryBase {
 public:
  Factory() {
    RegisterOverride("itkImageIOBase", "DiptychReader", "Diptych's readers", true,
                     itk::CreateObjectFunction<AnyReader>::New());
    RegisterOverride("itkImageIOBase", "DiptychWriter", "Diptych's writers", true,
                     itk::CreateObjectFunction<AnyWriter>::New());
  }
  const char* GetITKSourceVersion() const override { return ITK_SOURCE_VERSION; }
  const char* GetDescription() const override { return "Diptych's file formats"; }
};

}  // namespace

void registerWithItk() {
  static std::once_flag registered;
  std::call_once(registered, [] { itk::ObjectFactoryBase::RegisterFactory(makeImageIO<Factory>().get()); });
}

}  // namespace diptych::detail
