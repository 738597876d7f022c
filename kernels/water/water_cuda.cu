#include "kernels/runtime/strip.cuh"
#include "kernels/water/direction_math.h"
#include "kernels/water/fill_math.h"
#include "kernels/water/flow_math.h"

namespace diptych::kernels::detail {

#define DIPTYCH_FOR_HEIGHTS(Real)             \
  DIPTYCH_STRIPS_ON_GPU(PadHeights<Real>);    \
  DIPTYCH_INDICES_ON_GPU(SetRim<Real>);       \
  DIPTYCH_INDICES_ON_GPU(PutAtCells<Real>);   \
  DIPTYCH_STRIPS_ON_GPU(LinkDownhill<Real>);  \
  DIPTYCH_INDICES_ON_GPU(OfferSaddles<Real>); \
  DIPTYCH_INDICES_ON_GPU(JoinBasins<Real>);   \
  DIPTYCH_STRIPS_ON_GPU(RaiseCells<Real>);    \
  DIPTYCH_STRIPS_ON_GPU(Descend<Real>);       \
  DIPTYCH_STRIPS_ON_GPU(CrossFlats<Real>)

DIPTYCH_FOR_HEIGHTS(float);
DIPTYCH_FOR_HEIGHTS(double);
DIPTYCH_STRIPS_ON_GPU(FindBasins);
DIPTYCH_STRIPS_ON_GPU(MarkDivides);

DIPTYCH_INDICES_ON_GPU(SetRim<int>);
DIPTYCH_INDICES_ON_GPU(SetRim<std::uint8_t>);
DIPTYCH_INDICES_ON_GPU(SetRim<std::uint32_t>);
DIPTYCH_INDICES_ON_GPU(PutAtCells<int>);
DIPTYCH_INDICES_ON_GPU(TakeFromCells<std::uint32_t>);
DIPTYCH_INDICES_ON_GPU(TakeFromCells<Flow>);

DIPTYCH_STRIPS_ON_GPU(CountDonors<SumRule>);
DIPTYCH_STRIPS_ON_GPU(CountDonors<StrahlerRule>);
DIPTYCH_INDICES_ON_GPU(StartRim<SumRule>);
DIPTYCH_INDICES_ON_GPU(StartRim<StrahlerRule>);
DIPTYCH_INDICES_ON_GPU(WalkDown<SumRule>);
DIPTYCH_INDICES_ON_GPU(WalkDown<StrahlerRule>);
DIPTYCH_STRIPS_ON_GPU(WriteSums);
DIPTYCH_STRIPS_ON_GPU(WriteOrders);

DIPTYCH_STRIPS_ON_GPU(LinkToMarks);
DIPTYCH_INDICES_ON_GPU(EndAtRim);
DIPTYCH_INDICES_ON_GPU(LengthenLinks);
DIPTYCH_STRIPS_ON_GPU(TakeMarks);

}  // namespace diptych::kernels::detail
