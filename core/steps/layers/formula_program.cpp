#include "core/steps/layers/formula_program.h"

#include <algorithm>
#include <bit>
#include <map>
#include <set>

namespace diptych::detail {
namespace {

using kernels::detail::Instruction;
using kernels::detail::Program;
using kernels::detail::Ramp;
using kernels::detail::Reading;

using Node = std::variant<Ramp, Reading, Calculation>;

std::optional<double> constantIn(const Node& node) {
  const auto* ramp = std::get_if<Ramp>(&node);
  return ramp && ramp->isConstant() ? std::optional(ramp->atOrigin) : std::nullopt;
}

/// Applies an operation to each coefficient, if that gives the same as applying it to the values.
std::optional<Ramp> linearResult(Operation operation, const Ramp& p, const Ramp& q) {
  const auto each = [&](auto combine) -> std::optional<Ramp> {
    Ramp result{.atOrigin = combine(p.atOrigin, q.atOrigin)};
    std::ranges::transform(p.perCell, q.perCell, result.perCell.begin(), combine);
    const auto isFinite = [](double number) { return std::isfinite(number); };
    if (!isFinite(result.atOrigin) || !std::ranges::all_of(result.perCell, isFinite)) return std::nullopt;
    return result;
  };
  using enum Operation;
  if (operation == negate) return each([](double own, double) { return -own; });
  if (operation == add) return each(std::plus{});
  if (operation == subtract) return each(std::minus{});
  if (operation == multiply && q.isConstant()) return each([&](double own, double) { return own * q.atOrigin; });
  if (operation == multiply && p.isConstant()) return each([&](double, double own) { return own * p.atOrigin; });
  if (operation == divide && q.isConstant()) return each([&](double own, double) { return own / q.atOrigin; });
  return std::nullopt;
}

/// The values that a formula computes, each after its operands.
class Graph {
 public:
  explicit Graph(bool sharesRepeats) : sharesRepeats_(sharesRepeats) {}

  const std::vector<Node>& nodes() const { return nodes_; }

  std::size_t add(const Ramp& ramp) {
    using Bits = std::array<std::uint64_t, 4>;
    return addOnce(ramps_, std::bit_cast<Bits>(ramp), ramp);
  }

  std::size_t add(const Reading& reading) { return addOnce(readings_, reading, reading); }

  std::size_t add(Operation operation, std::vector<std::size_t> operands) {
    const auto *p = std::get_if<Ramp>(&nodes_[operands.front()]), *q = std::get_if<Ramp>(&nodes_[operands.back()]);
    if (p && q) {
      if (const auto ramp = linearResult(operation, *p, *q)) return add(*ramp);
      // The sign of a difference survives rounding, where the order of two large coordinates would not.
      const bool compares = operation >= Operation::less && operation <= Operation::unequal;
      const auto difference = linearResult(Operation::subtract, *p, *q);
      if (compares && difference && !difference->isConstant()) operands = {add(*difference), add(Ramp{})};
    }
    if (operation == Operation::power && constantIn(nodes_[operands[1]]) == 2) {
      operation = Operation::multiply;
      operands[1] = operands[0];
    }
    return addOnce(calculations_, std::pair(operation, operands), Calculation{operation, operands});
  }

 private:
  template <class Key>
  std::size_t addOnce(std::map<Key, std::size_t>& known, const Key& key, Node node) {
    if (sharesRepeats_) {
      const auto [entry, isNew] = known.try_emplace(key, nodes_.size());
      if (!isNew) return entry->second;
    }
    nodes_.push_back(std::move(node));
    return nodes_.size() - 1;
  }

  bool sharesRepeats_;
  std::vector<Node> nodes_;
  std::map<std::array<std::uint64_t, 4>, std::size_t> ramps_;
  std::map<Reading, std::size_t> readings_;
  std::map<std::pair<Operation, std::vector<std::size_t>>, std::size_t> calculations_;
};

/// The nodes that a result needs, without its constants. The operand that needs most slots goes first, while no other
/// is waiting in one (Sethi and Ullman, 1970).
std::vector<std::size_t> orderOfWork(const std::vector<Node>& nodes, std::size_t result) {
  std::vector<std::vector<std::size_t>> operands(nodes.size());
  std::vector<std::size_t> slotsNeeded(nodes.size(), 1);
  for (std::size_t node = 0; node < nodes.size(); ++node) {
    const auto* calculation = std::get_if<Calculation>(&nodes[node]);
    if (!calculation) continue;
    std::vector<std::size_t>& own = operands[node] = calculation->operands;
    std::erase_if(own, [&](std::size_t operand) { return constantIn(nodes[operand]).has_value(); });
    std::ranges::stable_sort(own, std::greater{}, [&](std::size_t operand) { return slotsNeeded[operand]; });
    for (std::size_t waiting = 0; waiting < own.size(); ++waiting)
      slotsNeeded[node] = std::max(slotsNeeded[node], slotsNeeded[own[waiting]] + waiting);
  }

  std::vector<std::size_t> order, path{result};
  std::vector<bool> done(nodes.size());
  while (!path.empty()) {
    const std::size_t node = path.back();
    const auto next = std::ranges::find_if(operands[node], [&](std::size_t operand) { return !done[operand]; });
    if (next != operands[node].end()) {
      path.push_back(*next);
    } else {
      done[node] = true;
      order.push_back(node);
      path.pop_back();
    }
  }
  return order;
}

Program programFor(const std::vector<Node>& nodes, const std::vector<std::size_t>& order) {
  std::vector<std::size_t> usesLeft(nodes.size());
  for (const std::size_t node : order) {
    if (const auto* calculation = std::get_if<Calculation>(&nodes[node]))
      for (const std::size_t operand : calculation->operands) ++usesLeft[operand];
  }

  Program program{.slots = 0};
  std::vector<int> slotOf(nodes.size());
  std::set<int> freeSlots;
  const auto use = [&](std::size_t node) -> kernels::detail::Operand {
    if (const auto constant = constantIn(nodes[node])) return {.constant = static_cast<float>(*constant)};
    if (--usesLeft[node] == 0) freeSlots.insert(slotOf[node]);
    return {.slot = slotOf[node]};
  };
  for (const std::size_t node : order) {
    Instruction& instruction = program.instructions.emplace_back();
    if (const auto* ramp = std::get_if<Ramp>(&nodes[node])) {
      instruction = {.action = Instruction::Action::ramp, .ramp = *ramp};
    } else if (const auto* reading = std::get_if<Reading>(&nodes[node])) {
      instruction = {.action = Instruction::Action::read, .reading = *reading};
    } else {
      const auto& [operation, operands] = std::get<Calculation>(nodes[node]);
      instruction.operation = operation;
      for (std::size_t i = 0; i < operands.size(); ++i) instruction.operands[i] = use(operands[i]);
    }
    if (freeSlots.empty()) freeSlots.insert(program.slots++);
    instruction.target = slotOf[node] = freeSlots.extract(freeSlots.begin()).value();
  }
  return program;
}

}  // namespace

Program compile(const Terms& terms, const std::function<ValueSource(const Term&)>& sourceOf) {
  for (const bool sharesRepeats : {true, false}) {
    Graph graph(sharesRepeats);
    std::vector<std::size_t> nodeOf;
    for (const Term& term : terms) {
      if (const auto* number = std::get_if<double>(&term.content)) {
        nodeOf.push_back(graph.add(Ramp{.atOrigin = *number}));
      } else if (const auto* calculation = std::get_if<Calculation>(&term.content)) {
        std::vector<std::size_t> operands = calculation->operands;
        for (std::size_t& operand : operands) operand = nodeOf[operand];
        nodeOf.push_back(graph.add(calculation->operation, std::move(operands)));
      } else {
        nodeOf.push_back(std::visit([&](const auto& source) { return graph.add(source); }, sourceOf(term)));
      }
    }
    Program program = programFor(graph.nodes(), orderOfWork(graph.nodes(), nodeOf.back()));
    if (program.slots <= kernels::detail::mostSlots) return program;
  }
  throw usageError("the formula needs too many values at once.", {"Split it into two steps."});
}

}  // namespace diptych::detail
