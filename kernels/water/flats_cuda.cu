#include "kernels/runtime/cuda_check.h"
#include "kernels/water/direction_math.h"

// A warp settles one square of a flat in shared memory, and wakes the squares whose rims it has changed.
namespace diptych::kernels::detail {
namespace {

constexpr int side = 32, warpsPerBlock = 4;
constexpr unsigned allLanes = 0xFFFFFFFF;
/// The host looks whether any square is still awake after this many launches.
constexpr int launchesPerLook = 8;

struct Squares {
  int across, down;
  int* awake;  ///< The last launch for which each has been woken.
  int* latest;
};

/// An odd stride keeps the cells of a column in different banks, as those of a row are.
constexpr int stride = side + 3;
/// Steps along a row, down a column, and on the diagonals that go down to the right and to the left.
using Steps = std::array<std::uint32_t, 4>;

__device__ Steps stepsOfRow(const Flats& flats, int y) {
  const WayLengths& lengths = flats.lengthsOf(flats.cells.box.hold(1, y));
  Steps steps{};
  repeat<4>([&](int way) {
    const int x = flats.compass.cellsAlong(0, way), down = flats.compass.cellsAlong(1, way);
    const int kind = down == 0 ? 0 : x == 0 ? 1 : x == down ? 2 : 3;
    repeat<4>([&](int each) { steps[each] = each == kind ? lengths.steps[way] : steps[each]; });
  });
  return steps;
}

__device__ unsigned bitsOfAllLanes(unsigned bits) {
  for (int apart = 1; apart < side; apart *= 2) bits |= __shfl_xor_sync(allLanes, bits, apart);
  return bits;
}

/// Each line takes from the three neighbours in the line before it. Bit n of `open` says that this lane's cell in line
/// n is on a flat. Returns true if a distance fell.
template <bool byRows, int way>
__device__ bool sweep(std::uint32_t* square, const Steps* steps, unsigned open) {
  constexpr int along = (byRows ? stride : 1) * way, aside = (byRows ? 1 : stride) * way;
  bool fell = false;
  for (unsigned lines = bitsOfAllLanes(open); lines != 0;) {
    const int line = way > 0 ? __ffs(lines) - 1 : 31 - __clz(lines);
    lines ^= 1U << line;
    const int row = byRows ? line : threadIdx.x;
    std::uint32_t* own = &square[(row + 1) * stride + (byRows ? threadIdx.x : line) + 1];
    if ((open >> line & 1) != 0) {
      const std::uint32_t least = min(own[-along] + steps[row][byRows ? 1 : 0],
                                      min(own[-along - aside] + steps[row][2], own[-along + aside] + steps[row][3]));
      fell |= least < *own;
      *own = min(least, *own);
    }
    __syncwarp();
  }
  return fell;
}

__global__ void __launch_bounds__(side* warpsPerBlock)
    settleSquares(const __grid_constant__ Flats flats, const Squares squares, int launch) {
  __shared__ std::uint32_t allSquares[warpsPerBlock][(side + 2) * stride];
  __shared__ Steps allSteps[warpsPerBlock][side];
  const int number = blockIdx.x * warpsPerBlock + threadIdx.y, lane = threadIdx.x;
  if (number >= squares.across * squares.down) return;
  if (__shfl_sync(allLanes, readShared(squares.awake[number]), 0) < launch) return;
  std::uint32_t* square = allSquares[threadIdx.y];
  Steps* steps = allSteps[threadIdx.y];
  const Box& box = flats.cells.box;
  const int column = number % squares.across, row = number / squares.across;
  const int left = box.begin[0] + column * side, top = box.begin[1] + row * side;
  const int width = min(side, box.end[0] - left), height = min(side, box.end[1] - top);
  const int first = flats.cells.at(left, top), gridStride = flats.cells.stride();

  unsigned openInColumn = 0, openInRow = 0;
#pragma unroll 8
  for (int y = 0; y < side; ++y) {
    const bool isOpen = lane < width && y < height && flats.codes[first + y * gridStride + lane] == noFlow;
    openInColumn |= (isOpen ? 1U : 0U) << y;
    const unsigned lanes = __ballot_sync(allLanes, isOpen);
    if (y == lane) openInRow = lanes;
  }
  if (__all_sync(allLanes, openInColumn == 0)) return;
  steps[lane] = stepsOfRow(flats, top + lane);
#pragma unroll 8
  for (int i = lane; i < (side + 2) * (side + 2); i += side) {
    const int x = i % (side + 2) - 1, y = i / (side + 2) - 1;
    const std::uint32_t known = x <= width && y <= height ? __ldcg(&flats.distances[first + y * gridStride + x]) : 0;
    square[(y + 1) * stride + x + 1] = known == offFlat ? unreachedFlat : known;
  }
  __syncwarp();

  bool fell = false;
  for (bool goesOn = true; goesOn; fell |= goesOn) {
    goesOn = sweep<true, 1>(square, steps, openInColumn);
    goesOn |= sweep<false, 1>(square, steps, openInRow);
    goesOn |= sweep<true, -1>(square, steps, openInColumn);
    goesOn |= sweep<false, -1>(square, steps, openInRow);
    goesOn = __any_sync(allLanes, goesOn);
  }
  if (!fell) return;

  // A bit for each of the nine squares, with this one in the middle.
  unsigned touched = 0;
#pragma unroll 8
  for (int y = 0; y < side; ++y) {
    if ((openInColumn >> y & 1) == 0) continue;
    std::uint32_t& known = flats.distances[first + y * gridStride + lane];
    const std::uint32_t distance = square[(y + 1) * stride + lane + 1];
    if (distance >= known) continue;
    known = distance;
    const unsigned columns = 2U | (lane == 0 ? 1U : 0U) | (lane == side - 1 ? 4U : 0U);
    touched |= columns << 3 | (y == 0 ? columns : 0U) | (y == side - 1 ? columns << 6 : 0U);
  }
  touched = bitsOfAllLanes(touched);
  const int x = column + lane % 3 - 1, y = row + lane / 3 - 1;
  if (lane == 4 || (touched >> lane & 1) == 0 || x < 0 || x >= squares.across || y < 0 || y >= squares.down) return;
  writeShared(squares.awake[y * squares.across + x], launch + 1);
  writeShared(*squares.latest, launch + 1);
}

}  // namespace

void spreadDistancesOnGpu(Stream& stream, const Flats& flats) {
  const int across = (flats.cells.box.size(0) - 1) / side + 1, down = (flats.cells.box.size(1) - 1) / side + 1;
  const int count = across * down;
  const Buffer memory = stream.allocate((count + 1) * sizeof(int));
  int* awake = reinterpret_cast<int*>(memory.get());
  stream.fill(awake, 0, (count + 1) * sizeof(int));
  const Squares squares{across, down, awake, awake + count};
  for (int launch = 0, latest = 0; latest >= launch; latest = stream.receive(squares.latest, 1).front()) {
    for (int i = 0; i < launchesPerLook; ++i) {
      settleSquares<<<(count - 1) / warpsPerBlock + 1, dim3(side, warpsPerBlock), 0, stream.cuda()>>>(flats, squares,
                                                                                                      launch++);
    }
    checkLaunch();
  }
}

}  // namespace diptych::kernels::detail
