#pragma once

#include <string>
#include <vector>

#include "core/data/description.h"

namespace diptych::detail {

/// In the metadata of microscopy: the unit that the file measures lengths in, which is written again.
constexpr const char* lengthUnitKey = "length unit";

/// What few formats have a field for, as one line of JSON in ASCII without blanks: the unit of the values, the names of
/// channels and labels, and the frames' times unless `fieldsHoldEvenTimes` and they are even. Empty if there is none.
std::string notesOf(const Description& description, bool fieldsHoldEvenTimes = true);
/// Takes those of them that fit the data, since another program may have carried them over to its result.
void applyNotes(const std::string& notes, Description& description);

/// Makes labels of one channel of whole numbers that a file has names for.
void nameLabels(std::map<std::int64_t, LabelName> names, Description& description);

/// Empty unless the step is positive.
std::vector<double> evenSeconds(std::int64_t frames, double start, double step);
/// The step between frames, if they have times that are even and rise.
std::optional<double> evenStep(const std::vector<double>& seconds);
/// Of a name such as "ms" or "minute"; nothing for any other word.
std::optional<double> secondsPerUnit(const std::string& name);

}  // namespace diptych::detail
