#pragma once

// The columns that all rows of a step share, in pixels.
namespace diptych::row {

constexpr int labelWidth = 94, fieldWidth = 86, menuWidth = 20, spacing = 2;

}  // namespace diptych::row
