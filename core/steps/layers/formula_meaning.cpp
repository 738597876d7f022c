#include "core/steps/layers/formula_meaning.h"

#include <algorithm>
#include <cmath>

#include "core/io/crs.h"

namespace diptych::detail {
namespace {

/// A term as a weighted sum of values of one quantity, plus a constant. With neither field set, nothing is known.
struct Meaning {
  std::optional<double> constant;
  const Description* data = nullptr;
  double weight = 0;       ///< The sum of the weights: 1 for a mean, 0 for a difference.
  bool scaled = false;     ///< A factor may have changed the unit.
  bool unchanged = false;  ///< Each value is one of the data's own.
  bool absolute = false;   ///< It has lost its sign.

  bool isKnown() const { return constant || data; }
  bool isNodata() const { return constant && std::isnan(*constant); }
  bool weighs(double wanted) const { return data && std::abs(weight - wanted) < 1e-6; }
};

/// The better described of two that may be the same quantity in the same unit.
const Description* commonData(const Meaning& p, const Meaning& q) {
  if (!p.isKnown() || !q.isKnown()) return nullptr;
  if (!p.data || !q.data) return p.data ? p.data : q.data;
  const auto agree = [](const std::string& a, const std::string& b) { return a.empty() || b.empty() || a == b; };
  if (!agree(p.data->quantity, q.data->quantity) || !agree(p.data->unit, q.data->unit)) return nullptr;
  return p.data->unit.empty() && !q.data->unit.empty() ? q.data : p.data;
}

Meaning times(const Meaning& p, double factor) {
  if (p.constant) return {.constant = *p.constant * factor};
  if (factor == 0) return {.constant = 0};
  return {
      .data = p.data, .weight = p.weight * factor, .scaled = p.scaled || std::abs(factor) != 1, .absolute = p.absolute};
}

/// Heights that were multiplied into the unit of others count as those.
Meaning beside(const Meaning& p, const Meaning& other) {
  const auto isHeight = [](const Meaning& one) {
    return one.data && one.data->holdsHeights() && one.data->metresPerValue;
  };
  if (!isHeight(p) || !isHeight(other) || other.scaled) return p;
  const Meaning converted{.data = other.data,
                          .weight = p.weight * *other.data->metresPerValue / *p.data->metresPerValue};
  return p.scaled && (converted.weighs(1) || converted.weighs(-1)) ? converted : p;
}

Meaning sum(const Meaning& p, const Meaning& q) {
  if (p.constant && q.constant) return {.constant = *p.constant + *q.constant};
  return {.data = commonData(p, q),
          .weight = p.weight + q.weight,
          .scaled = p.scaled || q.scaled,
          .absolute = p.absolute || q.absolute};
}

Meaning either(const Meaning& p, const Meaning& q) {
  if (p.isNodata() || q.isNodata()) return p.isNodata() ? q : p;
  if (p.data && q.data && !p.weighs(q.weight)) return {};
  return {.data = commonData(p, q),
          .weight = p.data ? p.weight : q.weight,
          .scaled = p.scaled || q.scaled,
          .unchanged = p.unchanged && q.unchanged,
          .absolute = p.absolute || q.absolute};
}

Meaning meaningOf(const Calculation& calculation, const std::vector<Meaning>& earlier) {
  const auto operand = [&](std::size_t index) { return earlier[calculation.operands[index]]; };
  const Meaning p = operand(0), last = earlier[calculation.operands.back()];
  switch (calculation.operation) {
    case Operation::negate: return times(p, -1);
    case Operation::add: return sum(beside(p, last), beside(last, p));
    case Operation::subtract: return sum(beside(p, last), times(beside(last, p), -1));
    case Operation::multiply:
      if (p.constant) return times(last, *p.constant);
      return last.constant ? times(p, *last.constant) : Meaning{};
    case Operation::divide: return last.constant ? times(p, 1 / *last.constant) : Meaning{};
    case Operation::floor:
    case Operation::round: return {.data = p.data, .weight = p.weight, .scaled = p.scaled, .absolute = p.absolute};
    case Operation::abs: return {.data = p.data, .weight = p.weight, .scaled = p.scaled, .absolute = true};
    case Operation::min:
    case Operation::max: return either(p, last);
    case Operation::clamp: return either(either(p, operand(1)), last);
    case Operation::where: return either(operand(1), last);
    default: return {};
  }
}

/// Of each term.
std::vector<Meaning> meaningsOf(const Terms& terms, const std::function<Referent(const std::string&)>& referentOf) {
  std::vector<Meaning> meanings;
  for (const Term& term : terms) {
    Meaning meaning;
    if (const auto* number = std::get_if<double>(&term.content)) {
      meaning.constant = *number;
    } else if (const auto* calculation = std::get_if<Calculation>(&term.content)) {
      meaning = meaningOf(*calculation, meanings);
    } else if (const Referent referent = referentOf(std::get<NamedValue>(term.content).name); referent.index() > 0) {
      const auto* data = std::get_if<const Description*>(&referent);
      meaning = data ? Meaning{.data = *data, .weight = 1, .unchanged = true} : Meaning{std::get<double>(referent)};
    }
    meanings.push_back(meaning);
  }
  return meanings;
}

}  // namespace

void describeValues(const Terms& terms, const std::function<Referent(const std::string&)>& referentOf,
                    const std::string& unit, Description& result) {
  const Meaning meaning = meaningsOf(terms, referentOf).back();
  const Description* data = meaning.data;
  const bool isElevation = result.kind == Kind::elevation;
  const bool keepsUnit = data && (meaning.weighs(1) || !meaning.scaled);
  result.unit = keepsUnit ? data->unit : "";
  result.metresPerValue = keepsUnit ? data->metresPerValue : std::nullopt;
  if (!unit.empty()) {
    result.unit = unit;
    result.metresPerValue = isElevation ? metresPerHeightUnit(unit) : std::nullopt;
  }

  // Elevation data that names no quantity would pass for heights, and be coloured as land.
  result.quantity = isElevation ? "formula result" : "";
  result.display = {.colourMap = isElevation ? "viridis" : ""};
  if (meaning.weighs(0)) {
    // Heights that name no unit are in the CRS's, and a change in them has a volume.
    if (isElevation && keepsUnit && unit.empty() && !result.metresPerValue && data->quantity == heightQuantity) {
      result.metresPerValue = metresPerHeightUnit(result.unit);
    }
    result.quantity = meaning.absolute ? "absolute change" : "change";
    if (!data->quantity.empty()) result.quantity += " in " + data->quantity;
    if (!meaning.absolute) result.display = {.colourMap = "diverging", .centredOnZero = true};
  } else if (meaning.weighs(1) && result.unit == data->unit && data->kind != Kind::labels &&
             (meaning.unchanged || !data->display.cyclic)) {
    result.quantity = data->quantity;
    result.display = data->display;
    if (!meaning.unchanged) result.display.range.reset();
    if (meaning.absolute && data->display.centredOnZero) result.display = {.colourMap = "viridis"};
  } else if (result.metresPerValue && (!unit.empty() || (meaning.weight > 0 && data->holdsHeights()))) {
    result.quantity = heightQuantity;
    result.display = {};
  }
}

bool addsShadeToOther(const Terms& terms, const std::function<Referent(const std::string&)>& referentOf) {
  const std::vector<Meaning> meanings = meaningsOf(terms, referentOf);
  return std::ranges::any_of(terms, [&](const Term& term) {
    const auto* sum = std::get_if<Calculation>(&term.content);
    if (sum == nullptr || (sum->operation != Operation::add && sum->operation != Operation::subtract)) return false;
    const Meaning &p = meanings[sum->operands.front()], &q = meanings[sum->operands.back()];
    return p.unchanged && q.unchanged && p.data && q.data &&
           (p.data->quantity == shadeQuantity) != (q.data->quantity == shadeQuantity);
  });
}

}  // namespace diptych::detail
