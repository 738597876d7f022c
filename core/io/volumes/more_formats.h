#pragma once

#include "core/io/formats.h"

namespace diptych::detail {

ReaderHandle newGiplReader();
ReaderHandle newJpeg2000Reader();
ReaderHandle newMghReader();
ReaderHandle newMincReader();
ReaderHandle newMrcReader();
ReaderHandle newVtkReader();

WriterHandle newMrcWriter();
WriterHandle newVtkWriter();

}  // namespace diptych::detail
