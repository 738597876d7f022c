#pragma once

#include <nlohmann/json.hpp>

#include <iostream>

namespace diptych {

using Json = nlohmann::ordered_json;

/// A name that is not UTF-8 gets replacement characters instead of an exception.
inline void printJson(const Json& json) {
  std::cout << json.dump(2, ' ', false, Json::error_handler_t::replace) << "\n";
}

}  // namespace diptych
