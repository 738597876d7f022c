#pragma once

#include <nlohmann/json.hpp>

#include <string>

namespace diptych {

using Json = nlohmann::ordered_json;

/// Parses within limits that keep any text quick to refuse. Throws a usage error that starts with "it".
Json parseJson(const std::string& text);

/// The library's message without its label, and cut to a line.
std::string causeOf(const Json::exception& error);

}  // namespace diptych
