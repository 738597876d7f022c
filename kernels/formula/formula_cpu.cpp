#include <algorithm>

#include "kernels/formula/formula_math.h"
#include "kernels/runtime/parallel.h"
#include "kernels/runtime/rows.h"
#include "kernels/runtime/tiling.h"

namespace diptych::kernels::detail {
namespace {

// Long enough to hide the choosing of each instruction, and short enough for the slots to stay in the nearest cache.
constexpr int runLength = 512;
constexpr int rowsPerTask = 32;
struct alignas(64) Values : std::array<float, runLength> {};

/// The result may be one of the operands, cell for cell.
template <Operation operation>
DIPTYCH_VECTORISED void calculateRun(const float* p, const float* q, const float* r, int count, float* result) {
#ifndef __clang__
#pragma GCC ivdep
#endif
  for (int i = 0; i < count; ++i) result[i] = calculate<operation>(p[i], q[i], r[i]);
}

DIPTYCH_VECTORISED void rampRun(const Ramp ramp, const Int3 first, int count, float* result) {
  for (int i = 0; i < count; ++i) result[i] = ramp.at(first[0] + i, first[1], first[2]);
}

DIPTYCH_VECTORISED void keepFinite(float* values, int count) {
  for (int i = 0; i < count; ++i) values[i] = finiteOrNodata(values[i]);
}

void decodeChannel(const View& view, std::int64_t at, int count, float* values) {
  if (view.channels == 1) return decodeRun(view, at, count, values);
  withType(view.codec.type, [&]<class T>(T) {
    const Codec codec = view.codec;
    const T* stored = view.as<T>() + at;
    for (std::int64_t i = 0; i < count; ++i) values[i] = codec.decode(stored[i * view.channels]);
  });
}

void encodeChannel(const float* values, int count, const View& view, std::int64_t at) {
  if (view.channels == 1) return encodeRun(values, count, view, at);
  withType(view.codec.type, [&]<class T>(T) {
    const Codec codec = view.codec;
    T* stored = view.as<T>() + at;
    for (std::int64_t i = 0; i < count; ++i) stored[i * view.channels] = codec.encode<T>(values[i]);
  });
}

void readRun(const View& view, const Int3& offset, int channel, const Int3& first, int count, float* values) {
  const Box& box = view.box;
  const int x = first[0] + offset[0], y = box.hold(1, first[1] + offset[1]), z = box.hold(2, first[2] + offset[2]);
  const auto at = [&](int column) { return view.offset(box.hold(0, column), y, z) + channel; };
  const int begin = std::clamp(box.begin[0] - x, 0, count), end = std::clamp(box.end[0] - x, 0, count);
  if (begin > 0) std::fill(values, values + begin, view.load(at(x)));
  decodeChannel(view, at(x + begin), end - begin, values + begin);
  if (end < count) std::fill(values + end, values + count, view.load(at(x + end)));
}

class Interpreter {
 public:
  Interpreter(const Program& program, std::span<const View> inputs) : program_(program), inputs_(inputs) {}

  /// The result for `count` cells of a row, which lasts until the next call.
  const float* run(const Int3& first, int count, int channel) {
    float* target = nullptr;
    for (const Instruction& instruction : program_.instructions) {
      target = slots_[instruction.target].data();
      const Reading& reading = instruction.reading;
      switch (instruction.action) {
        case Instruction::Action::calculate: calculateInto(target, instruction, count); break;
        case Instruction::Action::ramp: rampRun(instruction.ramp, first, count, target); break;
        case Instruction::Action::read:
          readRun(inputs_[reading.input], reading.offset, reading.channelFor(channel), first, count, target);
      }
    }
    keepFinite(target, count);
    return target;
  }

 private:
  void calculateInto(float* target, const Instruction& instruction, int count) {
    const auto valuesOf = [&](int index) -> const float* {
      const Operand& operand = instruction.operands[index];
      if (operand.slot != Operand::noSlot) return slots_[operand.slot].data();
      if (index < operandCount(instruction.operation)) std::fill_n(constants_[index].data(), count, operand.constant);
      return constants_[index].data();
    };
    const float *p = valuesOf(0), *q = valuesOf(1), *r = valuesOf(2);
    withOperation(instruction.operation,
                  [&](auto operation) { calculateRun<decltype(operation)::value>(p, q, r, count, target); });
  }

  const Program& program_;
  std::span<const View> inputs_;
  std::vector<Values> slots_ = std::vector<Values>(program_.slots);
  std::array<Values, 3> constants_{};
};

}  // namespace

void evaluate(Stream& stream, const Program& program, std::span<const View> inputs, const View& output) {
  if (output.box.cells() == 0) return;
  if (stream.isGpu()) return evaluateOnGpu(stream, program, inputs, output);

  // Strips are as wide as the box, since reading along whole rows suits the prefetcher.
  const Tiling strips(output.box, {std::min(output.box.size(0), 16 * runLength), rowsPerTask, 1});
  parallelFor(strips.bricks(), 1, [&](std::int64_t first, std::int64_t last) {
    Interpreter interpreter(program, inputs);
    const auto computeRun = [&](const Int3& cell, int count) {
      const std::int64_t at = output.offset(cell[0], cell[1], cell[2]);
      for (int channel = program.firstChannel; channel < program.firstChannel + program.channels; ++channel)
        encodeChannel(interpreter.run(cell, count, channel), count, output, at + channel);
    };
    for (std::int64_t number = first; number < last; ++number) {
      const Box strip = strips.brick(number);
      for (int y = strip.begin[1]; y < strip.end[1]; ++y) {
        for (int x = strip.begin[0]; x < strip.end[0]; x += runLength)
          computeRun({x, y, strip.begin[2]}, std::min(runLength, strip.end[0] - x));
      }
    }
  });
}

}  // namespace diptych::kernels::detail
