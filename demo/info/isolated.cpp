#include <sys/wait.h>
#include <unistd.h>

#include <cstring>

#include "report.hpp"

namespace cugfx::info {

namespace {

constexpr unsigned patience_seconds = 60;

Json problem(const std::string& why) { return {{"problem", why}}; }

Json attempt(const std::function<Json()>& probe) try { return probe(); } catch (const std::exception& error) {
  return problem(error.what());
}

}  // namespace

Json isolated(const std::function<Json()>& probe) {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) != 0) return problem(std::strerror(errno));
  const pid_t child = fork();
  if (child == 0) {
    alarm(patience_seconds);
    // Drivers print too, and the standard output is the report's.
    dup2(STDERR_FILENO, STDOUT_FILENO);
    _exit(dprintf(ends[1], "%s", to_text(attempt(probe)).c_str()) < 0 ? EXIT_FAILURE : EXIT_SUCCESS);
  }
  close(ends[1]);
  const std::unique_ptr<FILE, int (*)(FILE*)> answer(fdopen(ends[0], "r"), fclose);
  Json result = Json::parse(answer.get(), nullptr, false);
  int status = 0;
  if (child < 0 || waitpid(child, &status, 0) < 0) return problem(std::strerror(errno));
  if (!result.is_discarded()) return result;
  if (!WIFSIGNALED(status)) return problem("the driver ended the process");
  return problem(WTERMSIG(status) == SIGALRM ? "the driver hung"
                                             : std::string("the driver crashed: ") + strsignal(WTERMSIG(status)));
}

}  // namespace cugfx::info
