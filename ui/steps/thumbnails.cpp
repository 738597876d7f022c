#include "ui/steps/thumbnails.h"

#include "core/view/thumbnail.h"
#include "ui/controls/tile_list.h"
#include "ui/model/jobs.h"
#include "ui/style/messages.h"

namespace diptych {

void fillTiles(Jobs& jobs, TileList* tiles, const Inputs& inputs, const std::vector<Recipe>& recipes) {
  const QSize size = tiles->thumbnailSize();
  // Replies for an earlier list of tiles may still be on their way, and go with their receiver.
  delete tiles->findChild<QObject*>("filling");
  auto* filling = new QObject(tiles);
  filling->setObjectName("filling");
  jobs.ask(Channel::thumbnails, filling, [=](Engine& engine, const Job& job, const Send& send) {
    for (int row = 0; row < std::ssize(recipes); ++row) {
      try {
        const Thumbnail thumbnail = makeThumbnail(engine, inputs, recipes[row], size.width(), size.height(), job);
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
