#pragma once

namespace diptych::detail {

/// Lets `itk::ImageFileReader` and `itk::ImageFileWriter` use these formats, after those that ITK was given before.
/// Opening or writing anything does so too.
void registerWithItk();

}  // namespace diptych::detail
