#include "core/data/job.h"

#include "core/data/dataset.h"

namespace diptych {

void Job::checkpoint() const {
  if (giveWay) giveWay();
  throwIfStopped(stop);
}

void Job::report(double fraction) const {
  if (progress) progress(fraction);
}

Job Job::part(double from, double to) const {
  Job result = *this;
  if (progress) result.progress = [whole = progress, from, to](double done) { whole(from + done * (to - from)); };
  return result;
}

}  // namespace diptych
