#include "app/commands/commands.h"

namespace diptych {

const std::vector<Command>& commands() {
  static const std::vector<Command> all{
      {"view", "INPUT [STEP...]", "open the window with these steps",
       "  diptych view sample:terrain hillshade azimuth=270 --compare side\n", nullptr},
      {"apply", "INPUT [STEP...] -o OUTPUT [STEP... -o OUTPUT]...", "run steps and write the results",
       "Each -o ends a chain, and the next chain starts from the input again. With no step, the input is converted.\n"
       "--labels-out, --displacement-out and --record belong to the nearest -o before them.\n\n"
       "  diptych apply dem.tif slope -o slope.tif hillshade azimuth=270 -o shade.tif\n",
       runApply},
      {"batch", "INPUT... --out-dir DIR (--recipe FILE | --preset NAME | -- STEP...)", "run steps over many inputs",
       "An INPUT may also be a folder of files, or a .txt or .csv that lists them. Run again, a batch makes what is "
       "missing.\n"
       "--device also takes all.\n\n"
       "  diptych batch photos --out-dir augmented --count 10 -- rotate angle=-30..30 hue angle=-20..20\n",
       runBatchCommand},
      {"stats", "INPUT... [--regions FILE] [-o CSV] [-- STEP...]", "statistics per region or label, frame and channel",
       "With --regions, inputs open as the workspace's did; with no steps, its recipe is applied first.\n\n"
       "  diptych stats day1.nii.gz day2.nii.gz --regions tumour.diptych -o tumour.csv\n"
       "  diptych stats ct.nii.gz --with organs=seg.nii.gz --zones organs\n",
       runStats},
      {"compare", "A B [-o CSV]", "Dice and Hausdorff distance of labels, or the differences of values",
       "A and B are files on the same cells, or folders of them that are paired by name. Files of few whole numbers "
       "in\n"
       "large patches are taken for labels, unless --kind says what they are.\n\n"
       "  diptych compare predicted labelsTr --kind labels -o scores.csv\n",
       runCompare},
      {"gallery", "INPUT -o PNG", "a captioned sheet: the input, and each step that suits it",
       "  diptych gallery sample:photo -o gallery.png\n", runGallery},
      {"info", "INPUT", "kind, size, spacing, type, range, georeferencing", "  diptych info dem.tif --json\n", runInfo},
      {"ops", "[NAME]", "the steps and presets, or one of them in full", "  diptych ops hillshade\n", runOps},
      {"devices", "", "the CPU and the GPUs", "  diptych devices --json\n", runDevices},
      {"manual", "", "the manual page, for man", "  diptych manual\n", runManual},
      {"completion", "", "a script that makes Bash complete these commands", "  diptych completion\n", runCompletion},
  };
  return all;
}

}  // namespace diptych
