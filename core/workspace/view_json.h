#pragma once

#include "core/recipe/json_text.h"
#include "core/workspace/workspace.h"

// The parts of a workspace file that say how its work is looked at.

namespace diptych::detail {

Json pointJson(Vec3 point);
Vec3 readPoint(const Json& json);
/// The object under a key, or an empty one.
Json section(const Json& json, const char* key);

Json looksJson(const Looks& looks);
Looks readLooks(const Json& json);

Json viewJson(const ViewSettings& view);
/// A setting out of range takes the nearest value that makes sense: a view is not worth refusing a file for.
ViewSettings readView(const Json& json);

}  // namespace diptych::detail
