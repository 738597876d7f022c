#include <itkVTKImageIO.h>

#include <span>

#include "core/data/text.h"
#include "core/io/storage/text_file.h"
#include "core/io/volumes/itk_reader.h"
#include "core/io/volumes/itk_writer.h"
#include "core/io/volumes/more_formats.h"

namespace diptych::detail {
namespace {

class VtkReader final : public ItkReader {
 public:
  VtkReader() : ItkReader(itk::VTKImageIO::New()) {}

 private:
  /// ITK leaves the values that a text lacks as it found the memory.
  void requireWords(const File& file, std::int64_t start, std::int64_t count) const {
    const auto mapped = mapFile(file);
    bool inWord = false;
    for (const std::byte letter : std::span(mapped.get() + start, mapped.get() + file.size())) {
      const bool isBlank = static_cast<unsigned char>(letter) <= ' ';
      count -= !std::exchange(inWord, !isBlank) && !isBlank;
    }
    if (count > 0) throw cutShortError(path(), "it has fewer values than the header says");
  }

  Header readHeader() override {
    const File file(path());
    const std::string head = lowercase(file.head(2048));
    const auto has = [&](const char* word) { return head.find(word) != std::string::npos; };
    if (has("\ndataset ") && !has("structured_points")) {
      throw fileError(path(), "holds a mesh, and no image of structured points.",
                      {"Resample it to an image in ParaView."});
    }
    if (has("\ncell_data") && head.find("\ncell_data") < head.find("\npoint_data") && !has("\npoint_data")) {
      throw fileError(path(), "has its values on cells, which ITK does not read.",
                      {"Apply Cell Data to Point Data in ParaView."});
    }
    Header header{.description = readItkHeader(path())};
    const Description& data = header.description;
    const auto start = static_cast<std::int64_t>(static_cast<itk::VTKImageIO&>(io()).GetHeaderSize());
    if (start <= 0 || start > file.size()) throw cutShortError(path(), "it has no whole header");
    if (io().GetFileType() == itk::IOFileEnum::ASCII) {
      requireWords(file, start, data.whole().cells() * data.channels);
    } else {
      file.requireSize(denseLayout(data, start, false).end);
    }
    if (has("\ndirection ")) header.warnings.add({path(), "gives its axes directions, which ITK does not apply."});
    return header;
  }
};

class VtkWriter final : public WholeImageWriter {
  WritePlan plan() override {
    if (description().channels > 4) throw unsuitable("can hold four channels at most. Use .nrrd.");
    return planBareVolume(description(), path());
  }

  void encode(std::byte* values, std::stop_token /*stop*/) override {
    const auto io = itk::VTKImageIO::New();
    io->SetFileTypeToBinary();
    writeWithItk(*io, path(), description(), values);
    requireReadable(*newVtkReader(), path());
  }
};

}  // namespace

ReaderHandle newVtkReader() { return makeImageIO<VtkReader>(); }
WriterHandle newVtkWriter() { return makeImageIO<VtkWriter>(); }

}  // namespace diptych::detail
