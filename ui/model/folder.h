#pragma once

#include "core/workspace/folder/listing.h"
#include "core/workspace/folder/pairing.h"
#include "ui/model/work.h"

namespace diptych {

/// The files that a work steps through.
struct Folder {
  std::shared_ptr<const detail::Listing> listing;
  std::shared_ptr<detail::RecentInputs> recent;
  detail::LabelSearch labels;                    ///< As of the last step.
  std::map<std::string, Message> missingLayers;  ///< By the names that their files would have.
};

/// Makes a work one of a listing's, if its input is. With `keyed`, its random draws become those of a batch.
void joinFolder(Work& work, detail::Listing listing, bool keyed);

/// How a work's other files are to be opened. `withHistory` includes the layers that undo could bring back.
detail::Pairing pairingOf(const Work& work, bool withHistory);

/// Gives a work another file of its folder, and keeps all else. The item was opened with the work's history.
void moveInFolder(Work& work, std::size_t place, const detail::OpenedItem& opened);

/// Which partners of its file a work is without. Empty outside a folder.
std::vector<Message> missingPartners(const Work& work);

/// Files that nobody has asked for are computed only if that is soon done.
bool isQuickToShow(const Description& data);

}  // namespace diptych
