#pragma once

#include <memory>

#include "core/io/open.h"
#include "core/io/write.h"

// The ImageIO classes, made without ITK's headers.
namespace diptych {

class ImageReader;
class ImageWriter;
using ReaderHandle = std::shared_ptr<ImageReader>;
using WriterHandle = std::shared_ptr<ImageWriter>;

ReaderHandle newAsciiGridReader();
ReaderHandle newDicomReader();
ReaderHandle newGdalReader();
/// Reads this XML in place of the file that it is given.
ReaderHandle newVrtReader(std::string xml);
ReaderHandle newHdf5Reader();
ReaderHandle newJpegReader();
ReaderHandle newMetaImageReader();
ReaderHandle newMsotReader();
ReaderHandle newNiftiReader();
ReaderHandle newNpyReader();
ReaderHandle newNrrdReader();
ReaderHandle newPngReader();

WriterHandle newAsciiGridWriter();
WriterHandle newBmpWriter();
WriterHandle newHdf5Writer();
WriterHandle newJpegWriter();
WriterHandle newMetaImageWriter();
WriterHandle newNiftiWriter();
WriterHandle newNpyWriter();
WriterHandle newNrrdWriter();
WriterHandle newPngWriter();
WriterHandle newTiffStackWriter();
WriterHandle newTiffWriter();

/// In the metadata of a picture that was turned upright.
constexpr const char* exifOrientationKey = "exif orientation";

/// Reads a header, and makes a thread-safe source over the reader.
Dataset datasetOver(const ReaderHandle& reader, const std::filesystem::path& path, const OpenOptions& options);

/// Starts a file under a temporary name, and makes a sink over the writer.
OpenSink sinkOver(const WriterHandle& writer, const std::filesystem::path& path, const Description& description,
                  const WriteOptions& options);

}  // namespace diptych
