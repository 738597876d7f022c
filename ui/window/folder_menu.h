#pragma once

namespace diptych {

class FolderBrowser;
struct WindowParts;

void addFolderMenu(const WindowParts& parts, FolderBrowser& browser);

}  // namespace diptych
