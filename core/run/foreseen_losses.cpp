#include "core/run/foreseen_losses.h"

#include "core/data/text.h"
#include "core/engine/passes/chain.h"
#include "core/io/format_losses.h"

namespace diptych::detail {
namespace {

/// Empty if every value that one can hold fits the other.
std::string lossOfType(const Encoding& from, ValueType type) {
  if (type == from.type) return "";
  const bool isWhole = isInteger(from.type) && !from.isScaled();
  if (!isInteger(type)) return bytesOf(from.type) >= bytesOf(type) ? "keeps only seven digits of each value." : "";
  const Interval held = rangeOf(from.type), holds = rangeOf(type);
  if (isWhole && held.low >= holds.low && held.high <= holds.high) return "";
  return "holds whole numbers from " + toText(holds.low) + " to " + toText(holds.high) + ", so " +
         (isWhole ? "any beyond are clipped." : "values are rounded, and any beyond are clipped.");
}

}  // namespace

std::vector<Message> foreseenLosses(const std::filesystem::path& path, const Description& result,
                                    std::optional<ValueType> type, const WriteOptions& options) {
  Description written = result;
  if (type) written.encoding = retyped(result.encoding, *type);
  std::vector<Message> losses = lossesOfFormat(path, written, options).messages();
  if (const std::string loss = type ? lossOfType(result.encoding, *type) : ""; !loss.empty())
    losses.insert(losses.begin(), {.cause = toText(*type) + " " + loss});
  return losses;
}

}  // namespace diptych::detail
