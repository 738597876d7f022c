#pragma once

#include <QString>
#include <exception>
#include <vector>

#include "kernels/runtime/message.h"

// Errors and warnings as the window puts them: with its own controls as the remedies, where a command has options.
namespace diptych {

/// Whose file a message is about. Each is opened again from another menu.
enum class About { input, layer };

QString sentence(const Message& message, About about = About::input);
QString sentence(const std::exception& error, About about = About::input);
/// One to a line.
QString sentences(const std::vector<Message>& messages, About about = About::input);

}  // namespace diptych
