// The JDK's own sources, on the user's machine. The program carries none of their text.
#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

namespace fjlab::cite {

class JavaSources {
 public:
  // Each is a JDK's folder, a src.zip, or a folder of sources. Without any, JDK7_HOME and JDK8_HOME
  // name them.
  explicit JavaSources(std::vector<std::string> places) : places_(std::move(places)) {}

  // Throws `std::invalid_argument` unless a place has the file exactly as it is in the release that
  // the design ports, apart from its line ends and a byte-order mark.
  const std::vector<std::string>& linesOf(const std::string& variant, const std::string& file);

 private:
  std::vector<std::string> places_;
  std::map<std::pair<std::string, std::string>, std::vector<std::string>> files_;
};

}  // namespace fjlab::cite
