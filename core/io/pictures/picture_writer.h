#pragma once

#include "core/io/image_writer.h"

namespace diptych {

/// For formats that hold one plane of unsigned levels. Other values are stretched to 8 bits.
class PictureWriter : public WholeImageWriter {
 protected:
  struct Abilities {
    bool sixteenBits = false;
    bool alpha = false;
    bool lossy = false;
  };
  struct Pixels {
    std::int64_t width = 0, height = 0;
    int channels = 1;
    ValueType type = ValueType::uint8;
    std::byte* values = nullptr;

    std::int64_t rowBytes() const { return width * channels * bytesOf(type); }
  };

  explicit PictureWriter(Abilities abilities) : abilities_(abilities) {}
  virtual void encodePixels(const Pixels& pixels, std::stop_token stop) = 0;

 private:
  bool writesWorldFile() const;
  WritePlan plan() final;
  void encode(std::byte* values, std::stop_token stop) final;

  Abilities abilities_;
};

}  // namespace diptych
