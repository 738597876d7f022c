#pragma once

#include <map>
#include <optional>
#include <string>

#include "core/data/dataset.h"
#include "core/io/file_format.h"

namespace diptych {

/// How a picture's red, green and blue spell a height.
enum class HeightColours { none, terrainRgb, terrarium };

/// What the user supplies or overrides about an input.
struct OpenOptions {
  std::optional<Kind> kind;
  std::string crs;
  std::optional<double> nodata;
  /// The budget for all data buffers, or 0 for the default. A reader keeps its own within a quarter of it, and
  /// decodes a larger whole-file format into a mapped temporary file.
  std::size_t memoryBytes = 0;
  Layout layout = Layout::channelsLast;  ///< For a .npy whose last axis is too long to be channels.
  bool ignoreExif = false;               ///< Leaves a JPEG as it is stored, instead of turning it upright.
  bool joinChannels = false;  ///< Opens "case_0000.nii.gz" with "case_0001.nii.gz" and the rest as its channels.
  std::string series;         ///< One of `listSeries`: its id, or its place from 1.
  std::filesystem::path
      detectors;  ///< With `samplingHertz`, makes a .npy photoacoustic traces. A table in millimetres.
  double samplingHertz = 0;
  int band = 0;  ///< Opens one band of a raster alone, counted from 1 as GDAL does.
  HeightColours heightColours = HeightColours::none;
  bool resampleUneven = false;  ///< Puts unevenly spaced DICOM slices on their finest step, instead of refusing them.
  std::string variable;         ///< The array of a MATLAB or HDF5 file; by default the largest.
  std::optional<int> timeAxis;  ///< Which axis of bare traces is time, counted from 0.
  std::optional<double> delayMicroseconds;    ///< The time of a trace's first sample after the pulse.
  std::vector<double> wavelengthsNanometres;  ///< Of traces whose file does not name them.
  std::filesystem::path impulseResponse;      ///< Likewise.
  std::string field;  ///< The attribute that gives a file's polygons their labels; by default each has its own.
};

/// As `--heights` spells it; empty for none.
std::string toText(HeightColours colours);
/// Throws a usage error for an unknown name.
HeightColours parseHeightColours(const std::string& name);

/// Opens a file, a folder or a built-in sample. It reads headers only, and throws `Error` for what it cannot use.
Dataset openDataset(const std::string& name, const OpenOptions& options = {});

/// Opens an image with its labels: the ones named, or else those that a sample comes with.
Inputs openInputs(const std::string& name, const std::string& labelsName, const OpenOptions& options = {});

std::vector<FileFormat> readableFormats();

/// True if there is something to open by this name: a sample, a file, a folder, or the channels of a case.
bool inputExists(const std::string& name);

/// One of those of `readableFormats`.
bool hasReadableExtension(const std::filesystem::path& path);

/// True for a file with such an extension, and for a folder that is one scan: DICOM or iThera.
bool isDataset(const std::filesystem::path& path);

/// Opens georeferenced tiles on one lattice as one raster. What they leave uncovered is nodata.
Dataset openMosaic(const std::vector<std::filesystem::path>& tiles, const std::string& name,
                   const OpenOptions& options = {});

struct SeriesChoice {
  std::string title;
  std::string id;  ///< For `OpenOptions::series`. Unlike its place, it stays the same when other series are added.
};

/// The series of a DICOM folder, or the images of a file that holds several. With several, opening needs a choice.
std::vector<SeriesChoice> listSeries(const std::filesystem::path& folder);

/// A further input of a recipe. The options of the main input are not its own.
struct LayerFile {
  std::string name;  ///< As for `openDataset`. In a batch it may be a folder that holds one for each input.
  OpenOptions options;
};

/// By the names that steps know them by.
using LayerFiles = std::map<std::string, LayerFile>;

/// For `Inputs::layers`.
std::map<std::string, Dataset> openLayers(const LayerFiles& files);

}  // namespace diptych
