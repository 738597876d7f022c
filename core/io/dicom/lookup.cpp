#include "core/io/dicom/lookup.h"

#include <algorithm>
#include <cmath>

#include "core/io/storage/file.h"

// PS3.3, C.7.6.3.1.5, C.7.9.2 and C.11.1.
namespace diptych::detail::dicom {
namespace {

using Entries = std::vector<std::uint16_t>;

struct Descriptor {
  std::size_t count = 0;
  std::int64_t first = 0;
  int bits = 16;
};

Entries wordsOf(const DataSet& set, Field field) {
  const std::string_view bytes = set.element(field).value;
  Entries words(bytes.size() / 2);
  for (std::size_t i = 0; i < words.size(); ++i) words[i] = unsignedIn(bytes.substr(2 * i, 2), set.bigEndian());
  return words;
}

Entries halvesOf(const Entries& words) {
  Entries halves;
  for (const std::uint16_t word : words) {
    halves.push_back(word & 0xFF);
    halves.push_back(word >> 8);
  }
  return halves;
}

Descriptor descriptorOf(const DataSet& set, Field field, const Pixels& pixels, const std::filesystem::path& path) {
  const Entries words = wordsOf(set, field);
  if (words.size() != 3) throw cutShortError(path, "its table of values is not described");
  return {words[0] == 0 ? 65536U : words[0], pixels.isSigned ? static_cast<std::int16_t>(words[1]) : words[1],
          words[2]};
}

/// Appends up to `segments` of them. GDCM's expansion reads past the end of a table that is too short.
void expand(const Entries& codes, std::size_t at, std::size_t segments, std::size_t count, bool mayJump,
            Entries& table) {
  enum Opcode { discrete, linear, indirect };
  for (; segments > 0 && at + 2 < codes.size() && table.size() < count; --segments) {
    const std::size_t opcode = codes[at], length = codes[at + 1];
    if (opcode == discrete && length > 0 && at + 2 + length <= codes.size()) {
      table.insert(table.end(), &codes[at + 2], &codes[at + 2] + length);
      at += 2 + length;
    } else if (opcode == linear && length > 0 && !table.empty()) {
      const double from = table.back(), to = codes[at + 2];
      for (std::size_t i = 1; i <= length; ++i) table.push_back(std::lrint(from + (to - from) * i / length));
      at += 3;
    } else if (opcode == indirect && mayJump && at + 3 < codes.size()) {
      expand(codes, (codes[at + 2] + 65536UL * codes[at + 3]) / 2, length, count, false, table);
      at += 4;
    } else {
      return;
    }
  }
}

Entries tableOf(const DataSet& set, Field plain, Field segmented, const Descriptor& descriptor,
                const std::filesystem::path& path) {
  Entries table = wordsOf(set, plain);
  if (table.empty()) {
    const Entries codes = descriptor.bits == 8 ? halvesOf(wordsOf(set, segmented)) : wordsOf(set, segmented);
    expand(codes, 0, codes.size(), descriptor.count, true, table);
  } else if (descriptor.bits == 8 && table.size() < descriptor.count) {
    table = halvesOf(table);
  }
  if (table.size() < descriptor.count) throw cutShortError(path, "its table of values ends early");
  table.resize(descriptor.count);
  return table;
}

Lookup paletteOf(const DataSet& top, const Pixels& pixels, const std::filesystem::path& path) {
  const Descriptor descriptor = descriptorOf(top, redDescriptor, pixels, path);
  Lookup palette{.first = descriptor.first, .channels = 3, .entries = Entries(3 * descriptor.count)};
  for (std::uint32_t c = 0; c < 3; ++c) {
    const Entries table = tableOf(top, {redPalette.tag + c}, {redSegmentedPalette.tag + c}, descriptor, path);
    for (std::size_t i = 0; i < table.size(); ++i) palette.entries[3 * i + c] = table[i];
  }
  // Colours of 8 bits are mostly stored in 16, with the low byte empty or a copy.
  const auto isOneByte = [](std::uint16_t entry) { return entry % 256 == 0 || entry % 257 == 0; };
  if (descriptor.bits == 8 && std::ranges::max(palette.entries) < 256) {
    palette.type = ValueType::uint8;
  } else if (pixels.bitsAllocated <= 8 && std::ranges::all_of(palette.entries, isOneByte)) {
    palette.type = ValueType::uint8;
    for (std::uint16_t& entry : palette.entries) entry >>= 8;
  }
  return palette;
}

}  // namespace

Lookup lookupOf(const DataSet& top, const Pixels& pixels, const std::filesystem::path& path) {
  // The palette of a label map only shows it.
  if (pixels.samples > 1 || pixels.isFloat || top.has(segmentationType)) return {};
  if (pixels.photometric == "PALETTE COLOR") return paletteOf(top, pixels, path);
  const DataSet table = top.item(modalityLut);
  if (!table.has(lutData)) return {};
  const Descriptor descriptor = descriptorOf(table, lutDescriptor, pixels, path);
  return {.first = descriptor.first, .entries = tableOf(table, lutData, lutData, descriptor, path)};
}

}  // namespace diptych::detail::dicom
