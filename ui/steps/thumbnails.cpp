#include "ui/steps/thumbnails.h"

#include "core/view/thumbnail.h"
#include "ui/controls/tile_list.h"
#include "ui/model/document.h"
#include "ui/model/jobs.h"
#include "ui/style/messages.h"

namespace diptych {

FrameRequest chosenLook(const Document& document) {
  const ViewSettings& view = document.view();
  return {.frame = view.frame,
          .wavelength = view.wavelength,
          .channel = view.channel,
          .looks = document.edits().looks,
          .labelLook = view.labelLook};
}

void fillTiles(Jobs& jobs, TileList* tiles, const Document& document, const std::vector<Recipe>& recipes) {
  const QSize size = tiles->thumbnailSize();
  // Replies for an earlier list of tiles may still be on their way, and go with their receiver.
  delete tiles->findChild<QObject*>("filling");
  auto* filling = new QObject(tiles);
  filling->setObjectName("filling");
  jobs.ask(
      Channel::thumbnails, filling,
      [=, inputs = document.inputs(), look = chosenLook(document)](Engine& engine, const Job& job, const Send& send) {
        for (int row = 0; row < std::ssize(recipes); ++row) {
          try {
            const Thumbnail thumbnail =
                detail::thumbnailLike(look, engine, inputs, recipes[row], size.width(), size.height(), job);
            send([=] { tiles->setThumbnail(row, thumbnail); });
          } catch (const Error& error) {
            if (error.code() == ErrorCode::cancelled || error.code() == ErrorCode::device) throw;
            const QString excuse = error.code() == ErrorCode::usage ? "Needs a setting" : "Failed";
            send([=, why = sentence(error)] { tiles->setExcuse(row, excuse, why); });
          }
        }
      });
}

}  // namespace diptych
