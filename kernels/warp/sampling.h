#pragma once

namespace diptych {

/// Nearest rounds halves up; cubic is Keys' kernel with a = -0.5.
enum class Interpolation { nearest, linear, cubic };

/// What lies beyond `a b c d`: a constant, `d d d`, `d c b`, `c b a` or `a b c`.
enum class Border { constant, nearest, reflect, mirror, wrap };

}  // namespace diptych
