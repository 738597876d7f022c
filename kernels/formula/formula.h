#pragma once

#include <span>
#include <vector>

#include "kernels/formula/operation.h"
#include "kernels/runtime/stream.h"
#include "kernels/runtime/view.h"

// A formula as a straight list of instructions, each of which fills one slot with a value for every cell.
namespace diptych::kernels::detail {

/// As many as a warp can have in any GPU's shared memory.
inline constexpr int mostSlots = 24;

struct Operand {
  static constexpr int noSlot = -1;
  int slot = noSlot;
  float constant = 0;  ///< Without a slot.
};

/// An input's value at an offset from the cell. Beyond the input's box its edge is repeated.
struct Reading {
  int input = 0, channel = 0;
  bool perChannel = false;  ///< The channel that is being computed is added to `channel`.
  Int3 offset{};

  DIPTYCH_PORTABLE int channelFor(int computed) const { return perChannel ? channel + computed : channel; }
  auto operator<=>(const Reading&) const = default;
};

/// A linear function of the cell's index, in double precision and rounded once.
struct Ramp {
  std::array<double, 3> perCell{};
  double atOrigin = 0;

  DIPTYCH_PORTABLE float at(int x, int y, int z) const {
    return static_cast<float>(fma(1. * x, perCell[0], fma(1. * y, perCell[1], fma(1. * z, perCell[2], atOrigin))));
  }
  bool isConstant() const { return perCell == std::array<double, 3>{}; }
};

struct Instruction {
  enum class Action : std::uint8_t { calculate, read, ramp };
  Action action = Action::calculate;
  Operation operation{};
  int target = 0;  ///< May be an operand's slot.
  std::array<Operand, 3> operands;
  Reading reading;
  Ramp ramp;
};

struct Program {
  std::vector<Instruction> instructions;  ///< The last one gives the result.
  int slots = 1;
  int firstChannel = 0, channels = 1;  ///< Those of the output that it computes.
};

/// A result that is not finite becomes nodata.
void evaluate(Stream& stream, const Program& program, std::span<const View> inputs, const View& output);

}  // namespace diptych::kernels::detail
