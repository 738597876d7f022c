#include "app/arguments/options.h"

#include <algorithm>

#include "core/data/text.h"

namespace diptych {

bool Option::appliesTo(const std::string& command) const {
  return commands.empty() || std::ranges::count(split(commands, " "), command) > 0;
}

const std::vector<Option>& options() {
  static const std::string writing = "apply batch";
  static const std::string stepping = writing + " view stats";
  static const std::string reading = stepping + " gallery info compare";
  static const std::vector<Option> all{
      {"-o", "FILE", "apply gallery stats compare", "The output; its extension picks the format, but tables are CSV."},
      {"--recipe", "FILE", stepping, "Stands for the steps in a recipe file."},
      {"--preset", "NAME", stepping, "Stands for the steps of a preset; `diptych ops` lists them."},
      {"--set", "STEP.KEY=VALUE", stepping, "Changes one value of a recipe or preset."},
      {"--seed", "N", stepping + " gallery", "Chooses the random draws (0)."},
      {"--sample", "K", "apply view", "Which of the seed's samples (0)."},
      {"--key", "TEXT", "apply view", "Also chooses the draws; a batch uses the input's relative name."},
      {"--interpolation", "nearest|linear|cubic", stepping, "How geometric steps sample (linear)."},
      {"--border", "constant|nearest|reflect|mirror|wrap", stepping, "What lies beyond the input (constant)."},
      {"--fill", "V", stepping, "The constant, or one for each channel: 0, a volume's minimum, or nodata."},
      {"--labels", "FILE", "apply view gallery stats", "A label map that moves with the input."},
      {"--with", "NAME=FILE", stepping,
       "Opens another input as a layer; in batch and stats, a folder is paired by name."},
      {"--label-interpolation", "nearest|vote", stepping, "How labels are sampled (nearest)."},
      {"--align-labels", "", stepping,
       "Puts labels that lie on another grid onto the input's, by their nearest cells."},
      {"--label-fill", "N", stepping, "The label beyond the input (0)."},

      {"--kind", "picture|volume|labels|elevation", reading, "Overrides what the input is taken for."},
      {"--crs", "CRS", reading, "Supplies or overrides the CRS: EPSG:4326, WKT or a PROJ string."},
      {"--nodata", "V", reading, "Supplies or overrides the stored value that means no data."},
      {"--exif", "apply|ignore", reading, "Whether a JPEG or TIFF is turned upright as its orientation asks (apply)."},
      {"--series", "N", reading, "Which series or image of several: its place in the list, or its UID."},
      {"--uneven", "refuse|resample", reading,
       "Whether unevenly spaced DICOM slices are put on their finest step (refuse)."},
      {"--band", "N", reading, "Opens one band of a raster alone, counted from 1."},
      {"--heights", "terrain-rgb|terrarium", reading, "Reads a picture's colours as heights, as web maps encode them."},
      {"--field", "ATTRIBUTE", reading,
       "Gives polygons their labels, by its numbers or its texts; else each has its own."},
      {"--join-channels", "", reading, "Opens case_0000.nii.gz with case_0001.nii.gz and the rest as its channels."},
      {"--variable", "NAME", reading, "Which array of a MATLAB or HDF5 file; by default the largest."},
      {"--detectors", "CSV", reading,
       "Makes an array traces: a table of x, y, z, or line:PITCH, ring:RADIUS[,DEGREES], raster:DX,DY; in mm."},
      {"--sampling-rate", "HZ", reading, "The rate of those traces, such as 40e6."},
      {"--time-axis", "N", reading, "Which axis of that array is time, counted from 0; by default the longest."},
      {"--delay", "MICROSECONDS", reading, "The time of the traces' first sample after the pulse (0)."},
      {"--wavelengths", "NM,NM...", reading, "Supplies or overrides the traces' wavelengths."},
      {"--impulse-response", "FILE", reading, "The detectors' response, at the same rate, with time 0 in its middle."},
      {"--layout", "hwc|chw", reading, "Whether channels come last or first in .npy (hwc)."},

      {"--type", "uint8|uint16|int16|float32", writing, "The output's type; integers round and saturate."},
      {"--as-shown", "LOOK", "apply",
       "Writes 8-bit colours as the window shows them, such as map=gray,range=-150..250."},
      {"--quality", "N", writing, "For JPEG, from 1 to 100 (95)."},
      {"--split-channels", "", writing, "Writes each channel to a file of its own: NAME_0000, NAME_0001 and so on."},
      {"--cog", "", writing, "Writes GeoTIFF cloud-optimised, with overviews."},
      {"--co", "NAME=VALUE", writing, "A GDAL creation option; may be repeated."},
      {"--labels-out", "FILE", "apply", "Writes the labels after the steps."},
      {"--displacement-out", "FILE", "apply", "Writes the geometric steps as an ITK displacement field."},
      {"--record", "FILE", "apply", "Writes the recipe with every draw filled in."},
      {"--overwrite", "", stepping + " gallery compare", "Replaces outputs that exist. An input is never replaced."},

      {"--out-dir", "DIR", "batch", "Receives the outputs, in the inputs' folder structure."},
      {"--count", "N", "batch", "Samples of each input, named <stem>_<sample>."},
      {"--format", "EXT", "batch", "The outputs' format; by default each input's, or .npy for pictures of floats."},
      {"--labels-dir", "DIR", "batch", "Holds a label map for each input, under the same relative name."},
      {"--labels-out-dir", "DIR", "batch", "Receives the labels after the steps."},
      {"--mosaic", "", "batch", "The inputs are tiles; each is computed with its neighbours."},
      {"--shard", "K/N", "batch", "This process's share, with K from 0; a Slurm job array sets it."},
      {"--decoder", "cpu|gpu", "batch", "Where JPEGs are decoded (cpu). A GPU's values differ slightly."},
      {"--annotations", "PATH", "batch", "COCO's JSON or YOLO's folder; the boxes are moved, and written alike."},
      {"--min-visible", "SHARE", "batch", "Drops a box of which less stays within the result (0)."},

      {"--regions", "FILE", "stats", "A workspace with the regions to measure; without it, all cells."},
      {"--integral", "", "stats", "Adds the sum of each value times its cell's area or volume."},
      {"--ratio-of-sums", "", "stats", "For sO2, adds each region's summed HbO2 over its summed THb."},
      {"--zones", "NAME", "stats", "A row for each label of a layer, with its name, size, median and centroid."},
      {"--percentiles", "P,P...", "stats", "Adds these percentiles, such as 0.5,50,99.5."},
      {"--pooled", "", "stats", "One row for each channel, over all frames, zones and inputs, which may be folders."},
      {"--compare", "result|wipe|side|difference", "view", "How before and after are shown."},
      {"--screenshot", "PNG", "view", "Saves the window once the result is final, and exits."},
      {"--figure", "FILE", "view", "Writes a figure as .png, .pdf or .svg, and exits. It needs no display."},
      {"--sides", "after|before|both|compared", "view", "Which the figure shows; compared is as --compare says."},
      {"--views", "NAME,NAME...", "view", "The figure's slices of a volume: axial, coronal, sagittal (all)."},
      {"--parts", "NAME,NAME...", "view", "Of legend, scale, north and ticks, or none; by default those that suit."},
      {"--title", "TEXT", "view", "The figure's title."},
      {"--size", "WIDTH[xHEIGHT]", "view", "The figure's size in mm (170, and as high as it needs)."},
      {"--dpi", "N", "view", "The resolution of the figure's pictures (300)."},
      {"--dark", "", "view", "Draws the figure on black."},
      {"--recipe-out", "FILE", "view", "Writes the recipe as it was left when the window closes."},
      {"--range", "", "info", "Measures the values even of a large input."},
      {"--json", "", "info ops devices", "Prints JSON."},
      {"--markdown", "", "ops", "Prints the reference page."},

      {"--device", "auto|cpu|cuda:N", reading, "Where to compute; auto takes the best GPU, else the CPU."},
      {"--memory", "SIZE", reading, "The budget for data on the host and on the device, such as 64M or 8G."},
      {"--threads", "N", reading, "How many CPU threads to use."},
      {"--timings", "", writing, "Prints the time spent reading, moving, computing and writing."},
      {"--quiet", "", "", "Shows no progress bar."},
      {"--help", "", "", "Prints this help."},
      {"--version", "", "", "Prints the versions of Diptych and its main libraries."},
  };
  return all;
}

}  // namespace diptych
