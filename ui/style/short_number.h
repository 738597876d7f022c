#pragma once

#include <cmath>

#include "ui/style/text.h"

namespace diptych {

/// For the ends of a range, which have little room: from ten million on as "5.1e8".
inline QString shortNumberText(double number, int digits = 3) {
  if (!(std::abs(number) >= 1e7)) return numberText(number, digits);
  return QString::number(number, 'g', 3).replace("e+0", "e").replace("e+", "e").replace("-", "−");
}

}  // namespace diptych
