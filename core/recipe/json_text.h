#pragma once

#include <nlohmann/json.hpp>

#include <string>

namespace diptych {

using Json = nlohmann::ordered_json;

/// Parses within limits that keep any text quick to refuse. Throws a usage error that starts with "it".
Json parseJson(const std::string& text);

/// On one line, or indented. A name that is not UTF-8 keeps its bytes, which `parseJson` restores.
std::string jsonText(const Json& json, int indent = -1);

/// The library's message without its label, and cut to a line.
std::string causeOf(const Json::exception& error);

}  // namespace diptych
