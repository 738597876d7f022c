#pragma once

#include <filesystem>
#include <string>

#include "core/workspace/workspace.h"

namespace diptych {

/// Raised only when an older program would misread a file. Keys that a program does not know are passed over.
constexpr int workspaceFormat = 1;
constexpr const char* workspaceExtension = ".diptych";

bool isWorkspaceName(const std::string& name);

/// Paths are written relative to `folder`, and also as they are, for a workspace that is moved without its inputs.
std::string toJson(const Workspace& workspace, const std::filesystem::path& folder);

/// Paths come back absolute, whether or not their files exist. Throws a usage error.
Workspace workspaceFromJson(const std::string& json, const std::filesystem::path& folder);

/// As `workspaceFromJson`, with errors that name the file.
Workspace loadWorkspace(const std::filesystem::path& path);

}  // namespace diptych
