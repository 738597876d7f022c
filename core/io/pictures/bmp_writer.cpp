#include <itkBMPImageIO.h>

#include "core/io/pictures/picture_writer.h"
#include "core/io/volumes/itk_writer.h"

namespace diptych {
namespace {

class BmpWriter final : public PictureWriter {
 public:
  BmpWriter() : PictureWriter({}) {}

 private:
  void encodePixels(const Pixels& pixels, std::stop_token /*stop*/) override {
    const Description plain{.grid = {.size = {pixels.width, pixels.height, 1}},
                            .channels = pixels.channels,
                            .encoding = {.type = pixels.type}};
    detail::writeWithItk(*itk::BMPImageIO::New(), path(), plain, pixels.values);
    const std::int64_t headerBytes = pixels.channels == 1 ? 54 + 1024 : 54;
    if (File(path()).size() < headerBytes + divideUp(pixels.rowBytes(), 4) * 4 * pixels.height)
      throw detail::incompleteError(path());
  }
};

}  // namespace

WriterHandle newBmpWriter() { return makeImageIO<BmpWriter>(); }

}  // namespace diptych
