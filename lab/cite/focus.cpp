// Narrows an entry to one design, one language or one later JDK.
#include <fmt/format.h>

#include <algorithm>

#include "cite/cite.hpp"
#include "cite/places.hpp"

namespace fjlab::cite {
namespace {

void keepMethodsOf(const std::string& variant, Json& entry) {
  Json kept = Json::array();
  for (const Json& method : entry["methods"]) {
    if (belongsTo(method, variant)) kept.push_back(method);
  }
  entry["methods"] = kept;
}

void focusTopic(Json& topic, const View& view) {
  const std::string asked =
      !view.jdk.empty() || view.variant.empty() ? view.jdk : view.variant.substr(3);
  const bool hasProof = topic["proofs"].contains(asked);
  Json proof = topic["proofs"][hasProof ? asked : "8"];
  if (hasProof) {
    topic["verdict"] = proof["verdict"];
    keepMethodsOf("jdk" + asked, topic);
  } else if (!asked.empty()) {
    topic["verdict"] = fmt::format("JDK {} has no such thing, so this is about JDK 8.", asked);
  }
  // The examples are run on both designs of the port, whatever the JDKs do.
  if (view.reader == "cpp" && (hasProof || asked.empty())) topic["verdict"] = "";

  topic["source"] = proof.value("source", Json::array());
  topic["excerpt"] = proof.value("excerpt", Json());
  for (const char* const key : {"source", "excerpt", "verdict"}) proof.erase(key);
  topic["proof"] = proof;
  topic.erase("proofs");

  const Json advice = topic["advice"];
  topic.erase("advice");
  topic.update(advice[view.reader.empty() ? "java" : view.reader]);
  if (view.reader.empty()) {
    topic.erase("code");
    if (advice["cpp"]["instead"] != topic["instead"]) topic["inCpp"] = advice["cpp"]["instead"];
  }
}

// The later JDKs descend from JDK 8, so a member of JDK 7 goes by its counterpart.
Json laterPlacesOf(const Json& entry, const std::string& jdk) {
  const Json& later = details()["later"];
  const bool isMember = entry.contains("java") && entry["kind"] != "term";
  std::vector<std::string> names;
  if (isMember) names.push_back(textAt(entry, entry["variant"] == "jdk8" ? "name" : "counterpart"));
  for (const Json& method : isMember ? Json::array() : entry.value("methods", Json::array())) {
    if (method["variant"] == "jdk8") names.push_back(method["name"]);
  }
  Json places = Json::array();
  for (const std::string& name : names) {
    for (const Json& place : later.contains(name) ? later[name][jdk] : Json::array()) {
      if (std::find(places.begin(), places.end(), place) == places.end()) places.push_back(place);
    }
  }
  return places;
}

// Of a member, only what its scenarios show has been measured on the later JDKs.
void focusOnJdk(Json& entry, const std::string& jdk) {
  const auto sentence = [&](const Json& fact) { return textAt(fact["byJdk"], jdk.c_str()); };
  const std::string facts = joined(entry, "laterJdks", " ", sentence);
  if (facts.empty()) {
    entry["verdict"] = fmt::format("Whether this holds in JDK {} was not checked.", jdk);
  } else if (entry["kind"] == "fault") {
    entry["verdict"] = facts.substr(facts.rfind("In JDK " + jdk));
  } else {
    entry["verdict"] = fmt::format("This much was checked in JDK {}: {}", jdk, facts);
  }
  entry["laterPlaces"] = laterPlacesOf(entry, jdk);
}

}  // namespace

void focus(Json& entry, const View& view) {
  if (entry["kind"] == "topic") {
    focusTopic(entry, view);
  } else if (!view.jdk.empty()) {
    focusOnJdk(entry, view.jdk);
  }
}

}  // namespace fjlab::cite
