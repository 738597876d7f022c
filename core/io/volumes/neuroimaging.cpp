#include <H5PLpublic.h>
#include <itkGiplImageIO.h>
#include <itkMGHImageIO.h>
#include <itkMINCImageIO.h>
#include <itkMetaDataObject.h>

#include "core/io/notes.h"
#include "core/io/storage/gzip.h"
#include "core/io/volumes/itk_reader.h"
#include "core/io/volumes/more_formats.h"

namespace diptych::detail {
namespace {

/// For a header of a fixed length and then the values, perhaps gzipped. ITK would leave what is missing as it was.
class PlainReader : public ItkReader {
 public:
  void readRegion(const Region& region, std::byte* values, std::stop_token stop) const override {
    if (const File file(path()); isGzipped(file)) {
      const auto count = static_cast<std::size_t>(denseLayout(description(), headerBytes_, false).end);
      gunzip(file, {allocateScratch(count, options().memoryBytes).get(), count}, stop);
    }
    ItkReader::readRegion(region, values, stop);
  }

 protected:
  PlainReader(itk::ImageIOBase* io, std::size_t headerBytes) : ItkReader(io), headerBytes_(headerBytes) {}

  Description readGuarded() const {
    if (gunzipHead(path(), headerBytes_).size() < headerBytes_) throw cutShortError(path(), "it has no whole header");
    Description data = readItkHeader(path());
    const File file(path());
    file.requireSize(std::floor(denseLayout(data, headerBytes_, false).end / (isGzipped(file) ? bestDeflateRatio : 1)));
    return data;
  }

 private:
  static bool isGzipped(const File& file) { return file.head(2) == "\x1F\x8B"; }

  std::size_t headerBytes_;
};

class MghReader final : public PlainReader {
 public:
  MghReader() : PlainReader(itk::MGHImageIO::New(), 284) {}

 private:
  Header readHeader() override {
    Description data = readGuarded();
    takeComponentsAsFrames(data);
    float repetitionMilliseconds = 0;
    itk::ExposeMetaData(io().GetMetaDataDictionary(), "TR", repetitionMilliseconds);
    data.frameSeconds = evenSeconds(data.frames, 0, repetitionMilliseconds / 1000.0);
    return {.description = data};
  }
};

class GiplReader final : public PlainReader {
 public:
  GiplReader() : PlainReader(itk::GiplImageIO::New(), 256) {}

 private:
  Header readHeader() override { return {.description = readGuarded()}; }
};

/// HDF5 itself notices a short file.
class MincReader final : public ItkReader {
 public:
  MincReader() : ItkReader(itk::MINCImageIO::New()) {}

 private:
  Header readHeader() override {
    if (File(path()).head(4) != "\x89HDF") {
      throw fileError(path(), "is not MINC 2, the only MINC that ITK reads.", {"Convert it: mincconvert -2 IN OUT."});
    }
    H5PLset_loading_state(0);
    Description data = readItkHeader(path());
    // ITK leaves MINC's world on its RAS axes.
    data.grid.indexToWorld = Affine::scaling({-1, -1, 1}) * data.grid.indexToWorld;
    classifyByGrid(data);
    const itk::MetaDataDictionary& items = io().GetMetaDataDictionary();
    if (double start = 0, step = 0; itk::ExposeMetaData(items, "tstep", step)) {
      itk::ExposeMetaData(items, "tstart", start);
      takeComponentsAsFrames(data);
      data.frameSeconds = evenSeconds(data.frames, start, step);
    }
    return {.description = data};
  }
};

}  // namespace

ReaderHandle newGiplReader() { return makeImageIO<GiplReader>(); }
ReaderHandle newMghReader() { return makeImageIO<MghReader>(); }
ReaderHandle newMincReader() { return makeImageIO<MincReader>(); }

}  // namespace diptych::detail
