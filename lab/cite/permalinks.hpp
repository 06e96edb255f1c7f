// Links to lines of our sources, in the form that the repository's host understands.
#pragma once

#include <optional>
#include <string>
#include <utility>

namespace fjlab::cite {

struct Forge;

class Repository {
 public:
  // From `git@host:path.git`, `ssh://git@host:22/path` or `https://user@host/path`. Nothing for
  // anything else, such as a directory.
  static std::optional<Repository> at(std::string remote);

  [[nodiscard]] std::string linkTo(const std::string& commit, const std::string& file, int first,
                                   int last) const;

 private:
  Repository(const Forge& forge, std::string page) : forge_(&forge), page_(std::move(page)) {}

  const Forge* forge_;
  std::string page_;
};

}  // namespace fjlab::cite
