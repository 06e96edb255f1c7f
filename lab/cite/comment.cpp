// A topic as a review comment: the claim, why it is so, and the fix in the reader's language.
#include <fmt/format.h>

#include <cctype>

#include "cite/cite.hpp"
#include "cite/places.hpp"
#include "cite/query.hpp"

namespace fjlab::cite {
namespace {

// A reader of C++ knows the method, but not Java's nested classes.
std::string methodText(const std::string& name, const View& view) {
  const std::string method = lastPartOf(name);
  if (method != "<init>") return fmt::format("`{}`", view.reader == "cpp" ? method : name);
  return fmt::format("the constructor of `{}`", name.substr(0, name.rfind('.')));
}

// A comment has one link. For a reader of C++ it leads to the port, if that has permalinks.
std::string placesOf(const Json& citation, const View& view) {
  const Json& proof = citation["proof"];
  if (view.reader == "java" || citation["source"].empty()) return javaText(proof);
  const Json& place = citation["source"].front();
  if (view.reader.empty()) return placeText(place) + "; " + javaText(proof);
  return placeText(place) + (place.contains("url") ? "" : ", ported from " + javaText(proof));
}

std::string seeAlsoText(const Json& proof, const View& view) {
  if (!proof.contains("seeAlso")) return "";
  const Json& other = proof["seeAlso"];
  const std::string file = textAt(other["java"], "file");
  const std::string place = fmt::format(" (`{}:{}`)", file.substr(file.rfind('/') + 1),
                                        joined(other["java"], "lines", ", ", plain));
  return fmt::format("`{}`{} {}.", lastPartOf(other["name"]), view.reader == "cpp" ? "" : place,
                     textAt(other, "why"));
}

std::string remarkOnCode(const Json& citation, const View& view) {
  const bool isForJava7 =
      view.reader == "java" && textAt(citation["proof"]["java"], "release").starts_with('7');
  const bool hasLambda = textAt(citation, "code").find("->") != std::string::npos;
  return isForJava7 && hasLambda ? "The example is written in Java 8, for brevity." : "";
}

}  // namespace

std::string proofOf(const Json& citation, const View& view) {
  const Json& proof = citation["proof"];
  return joined({fmt::format("Why: {} ({}) {}.", methodText(proof["name"], view),
                             placesOf(citation, view), textAt(proof, "why")),
                 seeAlsoText(proof, view)},
                " ");
}

std::string toComment(const Json& citation, const View& view) {
  std::string title = citation["title"];
  title.front() = static_cast<char>(std::toupper(title.front() & 0xff));
  return joined(
      {fmt::format("**{}.** {}", title, textAt(citation, "summary")),
       labelled("- ", joined(citation, "cases", "\n- ", plain)),
       joined({proofOf(citation, view), textAt(citation, "verdict")}, " "),
       joined({"Instead: " + textAt(citation, "instead"), remarkOnCode(citation, view)}, " "),
       fmt::format("```{}\n{}\n```\n", view.reader, textAt(citation, "code"))},
      "\n\n");
}

}  // namespace fjlab::cite
