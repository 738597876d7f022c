#include <algorithm>

#include "kernels/formula/formula_math.h"
#include "kernels/runtime/cuda_check.h"
#include "kernels/runtime/tiling.h"

namespace diptych::kernels::detail {
namespace {

// A thread takes each instruction for a patch of 4 by 4 cells, which shares out the cost of choosing it and keeps
// enough loads in flight to fill the bus. Registers cannot be indexed at run time, so slots are in shared memory.
constexpr int patchWidth = 4, patchHeight = 4;
constexpr int lanes = 32, mostWarps = 4;

template <class T>
struct alignas(std::min<std::size_t>(patchWidth * sizeof(T), 16)) Quad {
  std::array<T, patchWidth> values;
};

constexpr std::size_t bytesPerWarpAndSlot = sizeof(Quad<float>) * patchHeight * lanes, sharedBytes = 48 << 10;
static_assert(mostSlots * bytesPerWarpAndSlot <= sharedBytes);

/// One thread's patch in one slot. Its rows alternate with those of the warp's other lanes, so no banks conflict.
struct Patch {
  Quad<float>* first;
  __device__ __forceinline__ Quad<float>& operator[](int row) const { return first[std::ptrdiff_t{row} * lanes]; }
};

/// An instruction with all that it needs at hand.
struct BoundInstruction {
  Instruction instruction;
  View input;
  bool readsQuads = false;
};

struct Launch {
  const BoundInstruction* instructions;
  int count, slots, resultSlot, firstChannel, channels;
  View output;
  bool writesQuads;
  Tiling tiling;
};

template <class T>
__device__ __forceinline__ Quad<T> loadQuad(const T* first) {
  __builtin_assume(__isGlobal(first));
  if constexpr (sizeof(T) == 8) {
    return {first[0], first[1], first[2], first[3]};
  } else {
    using Wide = std::conditional_t<sizeof(T) == 4, uint4, std::conditional_t<sizeof(T) == 2, uint2, unsigned>>;
    return bitCast<Quad<T>>(__ldg(reinterpret_cast<const Wide*>(first)));
  }
}

template <class T>
__device__ __forceinline__ void read(const BoundInstruction& bound, const Int3& corner, int channel, Patch target) {
  const View& view = bound.input;
  const Reading& reading = bound.instruction.reading;
  const Box box = view.box;
  const int x = corner[0] + reading.offset[0], y = corner[1] + reading.offset[1];
  const T* slice = view.as<T>() + (box.hold(2, corner[2] + reading.offset[2]) - box.begin[2]) * view.slicePitch;
  const auto row = [&](int j) { return slice + (box.hold(1, y + j) - box.begin[1]) * view.rowPitch; };

  std::array<Quad<T>, patchHeight> stored;
  if (bound.readsQuads && x >= box.begin[0] && x + patchWidth <= box.end[0]) {
    repeat<patchHeight>([&](int j) { stored[j] = loadQuad(row(j) + (x - box.begin[0])); });
  } else {
    repeat<patchWidth>([&](int i) {
      const std::int64_t at =
          std::int64_t{box.hold(0, x + i) - box.begin[0]} * view.channels + reading.channelFor(channel);
      repeat<patchHeight>([&](int j) { stored[j].values[i] = __ldg(row(j) + at); });
    });
  }

  const auto decodeAll = [&](auto decode) {
    repeat<patchHeight>([&](int j) {
      const auto& [a, b, c, d] = stored[j].values;
      target[j] = {decode(a), decode(b), decode(c), decode(d)};
    });
  };
  const Codec codec = view.codec;
  if (codec.isScaled) return decodeAll([&](T value) { return codec.decode(value); });
  decodeAll([&](T value) { return static_cast<float>(codec.unscaled(value)); });
}

__device__ __forceinline__ void fillRamp(const Ramp ramp, const Int3& corner, Patch target) {
  for (int j = 0; j < patchHeight; ++j) {
    Quad<float> quad;
    repeat<patchWidth>([&](int i) { quad.values[i] = ramp.at(corner[0] + i, corner[1] + j, corner[2]); });
    target[j] = quad;
  }
}

/// Those whose code is too long to repeat for each row of a patch.
constexpr bool isLengthy(Operation operation) {
  using enum Operation;
  return (operation >= sqrt && operation <= atan) || operation == divide || operation == power || operation == atan2 ||
         operation == hypot;
}

template <Operation operation, class Slots>
__device__ __forceinline__ void calculatePatch(const std::array<Operand, 3> operands, Slots slot, Patch target) {
  constexpr int rowsTogether = isLengthy(operation) ? 1 : patchHeight;
#pragma unroll rowsTogether
  for (int j = 0; j < patchHeight; ++j) {
    std::array<Quad<float>, 3> given{};
    repeat<operandCount(operation)>([&](int k) {
      const auto [number, constant] = operands[k];
      given[k] = {constant, constant, constant, constant};
      if (number != Operand::noSlot) given[k] = slot(number)[j];
    });
    Quad<float> result;
    repeat<patchWidth>([&](int i) {
      result.values[i] = calculate<operation>(given[0].values[i], given[1].values[i], given[2].values[i]);
    });
    target[j] = result;
  }
}

__device__ __forceinline__ void write(const Launch& launch, const Int3& corner, int channel, Patch result) {
  const View& output = launch.output;
  const int columns = smaller(output.box.end[0] - corner[0], patchWidth);
  const int rows = smaller(output.box.end[1] - corner[1], patchHeight);
  const std::int64_t first = output.offset(corner[0], corner[1], corner[2]) + channel;
  if (launch.writesQuads && columns == patchWidth) {
    repeat<patchHeight>([&](int j) {
      Quad<float> quad = result[j];
      for (float& value : quad.values) value = output.codec.encode<float>(finiteOrNodata(value));
      auto* row = reinterpret_cast<float4*>(output.as<float>() + first + j * output.rowPitch);
      if (j < rows) __stwt(row, bitCast<float4>(quad));  // The compiler splits a plain assignment into four.
    });
    return;
  }
  withType(output.codec.type, [&]<class T>(T) {
    DIPTYCH_ROLLED
    for (int j = 0; j < rows; ++j) {
      const Quad<float> quad = result[j];
      T* row = output.as<T>() + first + j * output.rowPitch;
      repeat<patchWidth>([&](int i) {
        if (i < columns)
          row[std::int64_t{i} * output.channels] = output.codec.encode<T>(finiteOrNodata(quad.values[i]));
      });
    }
  });
}

__global__ void __launch_bounds__(lanes* mostWarps, 7) formulaKernel(const __grid_constant__ Launch launch) {
  extern __shared__ Quad<float> allSlots[];
  Int3 corner = launch.tiling.corner(blockIdx.x);
  corner[0] += threadIdx.x * patchWidth;
  corner[1] += threadIdx.y * patchHeight;
  if (corner[0] >= launch.output.box.end[0] || corner[1] >= launch.output.box.end[1]) return;
  constexpr int quadsPerSlot = patchHeight * lanes;
  const int own = threadIdx.y * launch.slots * quadsPerSlot + threadIdx.x;
  const auto slot = [own](int number) { return Patch{&allSlots[own + number * quadsPerSlot]}; };

  for (int channel = launch.firstChannel; channel < launch.firstChannel + launch.channels; ++channel) {
    for (int next = 0; next < launch.count; ++next) {
      const BoundInstruction* bound = launch.instructions + next;
      __builtin_assume(__isGlobal(bound));
      const Instruction& instruction = bound->instruction;
      const Patch target = slot(instruction.target);
      if (instruction.action == Instruction::Action::calculate) {
        withOperation(instruction.operation, [&](auto operation) {
          calculatePatch<decltype(operation)::value>(instruction.operands, slot, target);
        });
      } else if (instruction.action == Instruction::Action::read) {
        withType(bound->input.codec.type, [&]<class T>(T) { read<T>(*bound, corner, channel, target); });
      } else {
        fillRamp(instruction.ramp, corner, target);
      }
    }
    write(launch, corner, channel, slot(launch.resultSlot));
  }
}

/// Whether column `x`, and every fourth after it, starts an aligned quad on each row.
bool holdsQuads(const View& view, int x) {
  const std::int64_t first = reinterpret_cast<std::uintptr_t>(view.data) / bytesOf(view.codec.type);
  return view.channels == 1 && (first + x - view.box.begin[0]) % patchWidth == 0 && view.rowPitch % patchWidth == 0 &&
         view.slicePitch % patchWidth == 0;
}

}  // namespace

void evaluateOnGpu(Stream& stream, const Program& program, std::span<const View> inputs, const View& output) {
  const int x = output.box.begin[0];
  std::vector<BoundInstruction> instructions;
  for (const Instruction& instruction : program.instructions) {
    BoundInstruction& bound = instructions.emplace_back(BoundInstruction{.instruction = instruction});
    if (instruction.action != Instruction::Action::read) continue;
    bound.input = inputs[instruction.reading.input];
    bound.readsQuads = holdsQuads(bound.input, x + instruction.reading.offset[0]);
  }
  const std::size_t bytesPerWarp = program.slots * bytesPerWarpAndSlot;
  const int warps = std::min<int>(mostWarps, sharedBytes / bytesPerWarp);
  const Launch launch{.instructions = stream.send(instructions),
                      .count = static_cast<int>(instructions.size()),
                      .slots = program.slots,
                      .resultSlot = program.instructions.back().target,
                      .firstChannel = program.firstChannel,
                      .channels = program.channels,
                      .output = output,
                      .writesQuads = output.codec.type == ValueType::float32 && holdsQuads(output, x),
                      .tiling = {output.box, {lanes * patchWidth, warps * patchHeight, 1}}};
  formulaKernel<<<launch.tiling.bricks(), dim3(lanes, warps), warps * bytesPerWarp, stream.cuda()>>>(launch);
  checkLaunch();
}

}  // namespace diptych::kernels::detail
