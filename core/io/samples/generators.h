#pragma once

#include "core/data/dataset.h"
#include "core/io/storage/decoded_source.h"

namespace diptych {

Inputs terrainSample();
Inputs photoSample();
Inputs headSample();
Inputs photoacousticSample();

namespace detail {
Inputs cellsSample();
}

/// A dataset whose values `generate` returns as a vector, when they are first needed.
template <class Generate>
Dataset generatedDataset(const Description& description, const Generate& generate) {
  const auto decode = [generate](const std::stop_token& /*stop*/) {
    const auto owner = std::make_shared<decltype(generate())>(generate());
    return Bytes(owner, reinterpret_cast<std::byte*>(owner->data()));
  };
  return {description, decodedOnce(description, decode)};
}

}  // namespace diptych
