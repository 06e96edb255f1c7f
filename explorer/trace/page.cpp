// A run as JSON, and the page that shows it. viewer/types.d.ts describes the data.
#include <forkjoin/trace.hpp>

#include "embedded.hpp"
#include "failure.hpp"
#include "java_place.hpp"
#include "json.hpp"
#include "summary.hpp"
#include "wording.hpp"

#include <map>
#include <ostream>
#include <set>

namespace forkjoin {
namespace tracing {
namespace {

template <class T, class Convert>
Json historyJson(const History<T>& history, Convert convert) {
  return Json::arrayOf(history.changes, [&](const auto& change) {
    return Json::array({change.first, convert(change.second)});
  });
}

Json threadJson(const Run& run, int number, const Lane& lane) {
  const auto name = [](Activity activity) { return Json(toString(activity)); };
  return Json::object({{"number", number},
                       {"name", lane.name},
                       {"javaName", lane.javaName},
                       {"origin", originOf(run, lane)},
                       {"startEvent", lane.startEvent},
                       {"activity", historyJson(lane.activity, name)}});
}

Json eventJson(const Run& run, const Event& event) {
  return Json::object({{"step", event.step},
                       {"thread", event.thread},
                       {"kind", toString(event.kind)},
                       {"other", event.other},
                       {"text", run.sentence(event)},
                       {"source", run.placeOf(event.step)},
                       {"method", run.at(event.step).method}});
}

Json textsJson(const std::vector<std::string>& texts) {
  return Json::arrayOf(texts, [](const std::string& text) { return text; });
}

Json failureJson(const Failure& failure) {
  const auto clue = [](const Clue& each) {
    return Json::object({{"step", each.step}, {"kind", each.kind}, {"text", each.text}});
  };
  return Json::object({{"step", failure.step},
                       {"state", textsJson(failure.state)},
                       {"clues", Json::arrayOf(failure.clues, clue)}});
}

std::vector<Json::Member> overviewOf(const Run& run) {
  const Summary summary = summarize(run);
  const auto landmark = [](const Landmark& first) {
    return Json::object({{"title", first.title}, {"step", first.step}});
  };
  const auto thread = [&](const auto& entry) { return threadJson(run, entry.first, entry.second); };
  const auto event = [&](const Event& each) { return eventJson(run, each); };
  const auto text = [](const Reason& reason) { return reason.text; };
  const auto kind = [](const Reason& reason) { return reason.kind; };
  std::vector<Json::Member> members = {{"version", kFormatVersion},
                                       {"title", run.title},
                                       {"outcome", run.outcome},
                                       {"steps", run.length()},
                                       {"peakThreads", summary.peakThreads},
                                       {"createdThreads", summary.createdThreads},
                                       {"spares", summary.spares},
                                       {"steals", summary.steals},
                                       {"headline", summary.headline},
                                       {"reasons", Json::arrayOf(summary.reasons, text)},
                                       {"reasonKinds", Json::arrayOf(summary.reasons, kind)},
                                       {"landmarks", Json::arrayOf(summary.landmarks, landmark)},
                                       {"threads", Json::arrayOf(run.lanes, thread)},
                                       {"events", Json::arrayOf(run.events, event)}};
  if (run.failure) members.emplace_back("failure", failureJson(*run.failure));
  return members;
}

Json queueJson(const Run& run, const Queue& queue) {
  const auto number = [](std::int64_t index) { return index; };
  const auto entry = [&](const Entry& each) {
    return Json::array({each.position, run.taskName(each.task), each.from, each.until, each.taker,
                        each.isPlaceholder ? 1 : 0});
  };
  return Json::object({{"name", queue.name},
                       {"owner", queue.owner},
                       {"from", queue.from},
                       {"base", historyJson(queue.base, number)},
                       {"top", historyJson(queue.top, number)},
                       {"entries", Json::arrayOf(queue.entries, entry)}});
}

Json poolJson(const Run& run, int number, const Pool& pool) {
  // As text, since JavaScript would round a 64-bit number.
  const auto decimal = [](std::int64_t word) { return std::to_string(word); };
  std::vector<Json::Member> words;
  std::vector<Json::Member> readings;
  for (const auto& [name, history] : pool.words) {
    const about::Word& layout = *pool.design->findWord(name);
    const auto read = [&](std::int64_t word) {
      return Json::array({digitsOf(layout, word), meaningOf(pool, layout, word)});
    };
    words.emplace_back(name, historyJson(history, decimal));
    readings.emplace_back(name, historyJson(history, read));
  }
  std::vector<Json> queues;
  for (const auto& [name, queue] : run.queues) {
    // A worker that never started has left its queue without a name.
    if (queue.pool == number && !queue.name.empty()) queues.push_back(queueJson(run, queue));
  }
  const auto change = [](const auto& each) { return Json::array({each.first, each.second}); };
  return Json::object({{"name", 'p' + std::to_string(number)},
                       {"title", pool.title},
                       {"jdk", pool.design->java},
                       {"parallelism", pool.parallelism},
                       {"words", Json::object(words)},
                       {"readings", Json::object(readings)},
                       {"idleChanges", Json::arrayOf(pool.idleChanges, change)},
                       {"queues", Json::array(queues)}});
}

// Many steps are told in the same words, so each gives only the index of those.
void addAccesses(const Run& run, std::vector<Json::Member>& members) {
  std::map<std::string, int> indices;
  std::vector<std::string> phrases;
  const auto indexOf = [&](const std::string& phrase) {
    const auto [entry, isNew] = indices.try_emplace(phrase, static_cast<int>(phrases.size()));
    if (isNew) phrases.push_back(phrase);
    return entry->second;
  };
  std::vector<Json> accesses;
  for (int step = 1; step <= run.length(); ++step) {
    const Access& each = run.at(step);
    accesses.push_back(
        Json::array({each.step.thread, each.site, run.lineOf(step), indexOf(each.method),
                     indexOf(deedOf(run, step)), indexOf(javaPlaceOf(run, step))}));
  }
  for (std::string& phrase : phrases) phrase = run.spellOut(phrase);
  members.emplace_back("accesses", Json::array(accesses));
  members.emplace_back("phrases", textsJson(phrases));
}

Json taskJson(const Run& run, int number, const Task& task) {
  return Json::object({{"number", number},
                       {"name", run.taskName(number)},
                       {"parent", task.parent},
                       {"thread", task.thread},
                       {"from", task.from},
                       {"begun", task.begun},
                       {"ended", task.ended},
                       {"outcome", task.outcome}});
}

Json detailedJson(const Run& run) {
  const auto task = [&](const auto& entry) { return taskJson(run, entry.first, entry.second); };
  const auto site = [](const Site& each) {
    return Json::array({each.file, each.line, printable(each.function)});
  };
  const auto pool = [&](const auto& entry) { return poolJson(run, entry.first, entry.second); };
  const auto label = [](const auto& entry) { return Json::array({entry.first, entry.second}); };
  std::vector<Json::Member> members = overviewOf(run);
  addAccesses(run, members);
  members.emplace_back("tasks", Json::arrayOf(run.tasks, task));
  members.emplace_back("neverRun",
                       Json::arrayOf(tasksNeverRun(run), [](int each) { return each; }));
  members.emplace_back("sites", Json::arrayOf(run.sites, site));
  members.emplace_back("pools", Json::arrayOf(run.pools, pool));
  members.emplace_back("labels", Json::arrayOf(run.labels, label));
  return Json::object(members);
}

// `path` starts at the project's root. Empty for a file that is not built in.
std::string_view embeddedFile(std::string_view path) {
  for (const embedded::File& file : embedded::viewerAndSources()) {
    if (file.path == path) return file.text;
  }
  return {};
}

// Only the library's own files: a page gets passed around, so it never holds the user's code.
Json sourcesJson(const std::vector<const Trace*>& traces) {
  std::set<std::string_view> files;
  for (const Trace* const trace : traces) {
    for (const Site& site : trace->run().sites) files.insert(site.file);
  }
  std::vector<Json::Member> sources;
  for (const std::string_view file : files) {
    if (!embeddedFile(file).empty()) sources.emplace_back(file, embeddedFile(file));
  }
  return Json::object(sources);
}

std::string_view viewerFile(std::string_view name) {
  return embeddedFile(std::string("explorer/viewer/").append(name));
}

}  // namespace
}  // namespace tracing

void writeJson(std::ostream& out, const Trace& trace) {
  out << tracing::Json::object(tracing::overviewOf(trace.run())).text() << '\n';
}

void writeHtml(std::ostream& out, const std::vector<const Trace*>& traces,
               std::string_view heading) {
  using tracing::Json;
  const auto run = [](const Trace* trace) { return tracing::detailedJson(trace->run()); };
  const Json data = Json::object({{"version", tracing::kFormatVersion},
                                  {"heading", tracing::printable(heading)},
                                  {"runs", Json::arrayOf(traces, run)},
                                  {"sources", tracing::sourcesJson(traces)}});

  // Each {{NAME}} in the page is the data or another of the viewer's files.
  std::string_view rest = tracing::viewerFile("page.html");
  for (auto open = rest.find("{{"); open != std::string_view::npos; open = rest.find("{{")) {
    const std::size_t close = rest.find("}}", open);
    const std::string_view name = rest.substr(open + 2, close - open - 2);
    out << rest.substr(0, open) << (name == "data" ? data.text() : tracing::viewerFile(name));
    rest.remove_prefix(close + 2);
  }
  out << rest;
}

}  // namespace forkjoin
