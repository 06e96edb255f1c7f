// Which lines the named scenarios reach, measured by running them.
#pragma once

#include <map>
#include <set>
#include <string>

namespace fjlab::cite {

class Reach {
 public:
  // Runs each scenario once, with seed 1.
  explicit Reach(const std::string& variant);

  // Those that make a step between these lines, inclusive.
  [[nodiscard]] std::set<std::string> scenariosIn(const std::string& file, int first,
                                                  int last) const;

 private:
  // By `path:line`.
  std::map<std::string, std::set<std::string>> scenariosAt_;
};

}  // namespace fjlab::cite
