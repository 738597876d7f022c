#include "tests/commands/support/program.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>

#include <iomanip>
#include <sstream>
#include <thread>

namespace diptych::test {
namespace {

std::vector<char*> pointersTo(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  return pointers;
}

}  // namespace

std::ostream& operator<<(std::ostream& stream, const Result& result) {
  return stream << "status " << result.status << "\n" << result.out << result.err;
}

testing::Matcher<Result> failsWith(int status, const std::string& text) {
  return testing::AllOf(testing::Field(&Result::status, status), testing::Field(&Result::err, HasSubstr(text)));
}

testing::Matcher<Result> succeeds() { return testing::Field(&Result::status, 0); }

pid_t Program::start(const std::string& words, const std::vector<std::string>& environment) const {
  std::vector<std::string> arguments{DIPTYCH_PROGRAM};
  std::istringstream stream(words);
  for (std::string word; stream >> std::quoted(word, '\'');) {
    arguments.push_back(word.starts_with("real:") ? std::filesystem::absolute(realFile(word.substr(5))).string()
                                                  : word);
  }
  return spawn(std::move(arguments), environment);
}

Result Program::runInShell(const std::string& script) const {
  const std::string programs = std::filesystem::path(DIPTYCH_PROGRAM).parent_path();
  return wait(spawn({"/bin/sh", "-ec", script}, {"PATH=" + programs + ":/usr/bin:/bin"}));
}

pid_t Program::spawn(std::vector<std::string> arguments, const std::vector<std::string>& environment) const {
  std::vector<std::string> variables = environment;
  for (const std::string name :
       {"LD_LIBRARY_PATH", "CUDA_VISIBLE_DEVICES", "TMPDIR", "ASAN_OPTIONS", "LSAN_OPTIONS", "UBSAN_OPTIONS"}) {
    if (const char* value = std::getenv(name.c_str())) variables.push_back(std::string(name).append("=").append(value));
  }

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, 1, (streams_ / "out").c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0600);
  posix_spawn_file_actions_addopen(&actions, 2, (streams_ / "err").c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0600);
  // The C library that the programs are built against has no action for this.
  const std::filesystem::path before = std::filesystem::current_path();
  std::filesystem::current_path(folder.path());
  pid_t process = 0;
  const int failure = posix_spawn(&process, arguments.front().c_str(), &actions, nullptr, pointersTo(arguments).data(),
                                  pointersTo(variables).data());
  std::filesystem::current_path(before);
  posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) throw std::runtime_error("cannot start " + arguments.front());
  return process;
}

Result Program::wait(pid_t process) const {
  int status = 0;
  waitpid(process, &status, 0);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status), readFile(streams_ / "out"),
          readFile(streams_ / "err")};
}

Result Program::run(const std::string& words, const std::vector<std::string>& environment) const {
  return wait(start(words, environment));
}

bool Program::appears(const std::string& name, pid_t process) const {
  while (!std::filesystem::exists(folder / name)) {
    siginfo_t ended{};
    if (waitid(P_PID, process, &ended, WEXITED | WNOHANG | WNOWAIT) != 0 || ended.si_pid != 0) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return true;
}

Raster Program::applied(const std::string& words) const {
  const Result result = run("apply " + words + " -o applied.tif --overwrite");
  if (result.status != 0) throw std::runtime_error("apply " + words + " failed: " + result.err);
  return readRaster(folder / "applied.tif");
}

}  // namespace diptych::test
