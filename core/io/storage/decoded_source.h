#pragma once

#include <functional>

#include "core/data/dataset.h"
#include "core/io/storage/scratch.h"

namespace diptych {

using Decode = std::function<Bytes(std::stop_token)>;

/// A source whose values are all made when the first is needed. A failed or cancelled attempt is tried again.
std::shared_ptr<const Source> decodedOnce(const Description& description, Decode decode);

}  // namespace diptych
