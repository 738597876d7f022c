#pragma once

#include "core/engine/engine_state.h"
#include "core/engine/passes/pass.h"

namespace diptych {

/// What the results are for, which decides what is worth keeping.
enum class Purpose {
  sweep,      ///< Each region is wanted once.
  reduction,  ///< Once now, and again by the step that asked.
  view,       ///< Again and again, while later steps change.
};

namespace detail {

/// What a pass is to the one whose values were asked for.
enum class Standing {
  asked,
  shown,    ///< The recipe's result, which a view asks for in a shrunken form.
  earlier,  ///< Anything else that those rest on.
};

/// | Purpose   | asked    | shown | earlier, and sources                            |
/// |-----------|----------|-------|-------------------------------------------------|
/// | sweep     | not kept |       | brief                                           |
/// | reduction | brief    |       | lasting                                         |
/// | view      | lasting  | brief | lasting, and whole if that is not much more work |
///
/// What is shown is outdated by the next move of a slider, whereas the part of an earlier pass that it needs only
/// shifts. A pass too large to stay whole is always brief, or it would push out all that was made of it.
struct Caching {
  bool keeps = true;
  Retention retention = Retention::brief;
  bool takesWhole = false;  ///< All of the pass is made and kept, whatever part was asked for.
};

/// On the device.
Caching cachingOf(EngineState& state, Purpose purpose, Standing standing, const Pass& pass, const Region& region);
/// Of a source's decoded chunks, on the host.
Retention retentionOfChunks(const EngineState& state, Purpose purpose, const Pass& source);

}  // namespace detail

}  // namespace diptych
