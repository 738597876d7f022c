#include "core/run/scheduler.h"

#include <gmock/gmock.h>

#include <latch>
#include <thread>

namespace diptych {
namespace {

using testing::ElementsAre;

Scheduler::Observer keepIn(JobStatus& last) {
  return [&last](const JobStatus& status) { last = status; };
}

TEST(Scheduler, RunsOnlyTheNewestWaitingPreviewAndTellsTheRunningOne) {
  std::vector<int> ran;
  JobStatus dropped;
  std::latch started(1), release(1);
  Scheduler scheduler;
  scheduler.preview(0, [&](Engine&, const Job& job) {
    started.count_down();
    release.wait();
    EXPECT_TRUE(job.superseded.stop_requested());
    EXPECT_FALSE(job.stop.stop_requested());
    ran.push_back(1);
  });
  started.wait();
  scheduler.preview(0, [&](Engine&, const Job&) { ran.push_back(2); }, keepIn(dropped));
  scheduler.preview(0, [&](Engine&, const Job&) { ran.push_back(3); });
  release.count_down();
  scheduler.waitUntilIdle();
  EXPECT_THAT(ran, ElementsAre(1, 3));
  EXPECT_EQ(dropped.state, JobState::cancelled);
}

TEST(Scheduler, RunsAPreviewAndALoadWhileAnExportIsBusy) {
  std::latch others(2);
  JobStatus exported;
  Scheduler scheduler;
  scheduler.compute(
      "export",
      [&](Engine&, const Job& job) {
        EXPECT_TRUE(job.giveWay);
        others.wait();
      },
      keepIn(exported));
  scheduler.preview(0, [&](Engine&, const Job&) { others.count_down(); });
  scheduler.load("open", [&](const Job&) { others.count_down(); });
  scheduler.waitUntilIdle();
  EXPECT_EQ(exported.state, JobState::done);
}

void runUntilCancelled(const Job& job) {
  for (;; std::this_thread::yield()) job.checkpoint();
}

TEST(Scheduler, CancelsRunningAndWaitingWork) {
  JobStatus running, waiting;
  std::latch started(1);
  Scheduler scheduler;
  const JobId first = scheduler.compute(
      "a",
      [&](Engine&, const Job& job) {
        job.report(0.25);
        started.count_down();
        runUntilCancelled(job);
      },
      keepIn(running));
  const JobId second = scheduler.compute("b", [](Engine&, const Job&) { ADD_FAILURE(); }, keepIn(waiting));
  started.wait();
  scheduler.cancel(second);
  scheduler.cancel(first);
  scheduler.waitUntilIdle();
  EXPECT_EQ(running.state, JobState::cancelled);
  EXPECT_EQ(running.fraction, 0.25);
  EXPECT_EQ(waiting.state, JobState::cancelled);
}

TEST(Scheduler, ReportsAFailedDeviceAndGoesOnWithAnother) {
  JobStatus failed, next;
  Scheduler scheduler({.device = {99}});
  scheduler.compute("a", [](Engine&, const Job&) {}, keepIn(failed));
  scheduler.setDevice({});
  scheduler.compute("b", [](Engine&, const Job&) {}, keepIn(next));
  scheduler.waitUntilIdle();
  EXPECT_EQ(failed.state, JobState::failed);
  EXPECT_EQ(failed.errorCode, ErrorCode::device);
  EXPECT_EQ(next.state, JobState::done);
}

TEST(Scheduler, EndsEveryJobOnceWhateverSeveralThreadsAsk) {
  constexpr int threads = 3, jobsEach = 300;
  std::vector<int> endings(std::size_t{threads} * jobsEach);
  Scheduler scheduler;
  const auto ask = [&](int first) {
    const auto work = [](Engine&, const Job& job) {
      const std::jthread lane([&] { job.report(0.25); });
      job.report(0.5);
      job.checkpoint();
    };
    for (int i = first; i < first + jobsEach; ++i) {
      const auto count = [&ends = endings[i]](const JobStatus& status) { ends += status.state > JobState::running; };
      const JobId id = i % 3 == 0   ? scheduler.preview(i % 2, work, count)
                       : i % 3 == 1 ? scheduler.compute("", work, count)
                                    : scheduler.load("", [](const Job& job) { job.report(1); }, count);
      if (i % 5 == 0) scheduler.cancel(id - i % 2);
      if (i % 50 == 0) scheduler.setDevice({i % 100 == 0 ? 99 : -1});
    }
  };
  {
    std::vector<std::jthread> askers(threads);
    for (int thread = 0; thread < threads; ++thread) askers[thread] = std::jthread(ask, thread * jobsEach);
  }
  scheduler.waitUntilIdle();
  EXPECT_THAT(endings, testing::Each(1));
}

TEST(Scheduler, CancelsWhatRunsWhenItGoes) {
  JobStatus status;
  Scheduler().load("endless", runUntilCancelled, keepIn(status));
  EXPECT_EQ(status.state, JobState::cancelled);
}

}  // namespace
}  // namespace diptych
