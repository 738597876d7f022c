#pragma once

#include <cstdint>
#include <string>
#include <vector>

// MATLAB's format of version 5, as MathWorks documents it.
namespace diptych::test::matlab {

template <class T>
std::string bytesOf(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

inline std::string element(std::uint32_t type, const std::string& bytes) {
  constexpr std::uint32_t compressed = 15;
  return bytesOf<std::uint32_t>({type, static_cast<std::uint32_t>(bytes.size())}) + bytes +
         std::string(type == compressed ? 0 : -bytes.size() % 8, '\0');
}

inline std::string array(const std::string& name, std::uint32_t classAndFlags, const std::vector<std::int32_t>& shape,
                         const std::string& contents) {
  return element(14, element(6, bytesOf<std::uint32_t>({classAndFlags, 0})) + element(5, bytesOf(shape)) +
                         element(1, name) + contents);
}

/// The first axis is the fastest.
inline std::string singles(const std::string& name, const std::vector<std::int32_t>& shape,
                           const std::vector<float>& values) {
  return array(name, 7, shape, element(7, bytesOf(values)));
}

inline std::string file(const std::string& elements) {
  std::string header = "MATLAB 5.0 MAT-file";
  header.resize(124, ' ');
  return header + std::string("\0\1IM", 4) + elements;
}

}  // namespace diptych::test::matlab
