#include "cite/permalinks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>

#include "cite/query.hpp"

namespace fjlab::cite {

struct Forge {
  // A whole name or, if it ends with a dot, the start of one.
  std::string_view host;
  // These take the commit, the file, the first line, the last line and the line after the last.
  const char* file;
  const char* line;
  const char* lines;
};

namespace {

constexpr const char* kAzureLines = "&line={2}&lineEnd={4}&lineStartColumn=1&lineEndColumn=1";
constexpr Forge kForges[] = {
    {"bitbucket.org", "/src/{0}/{1}", "#lines-{2}", "#lines-{2}:{3}"},
    {"bitbucket.", "/browse/{1}?at={0}", "#{2}", "#{2}-{3}"},
    {"codeberg.org", "/src/commit/{0}/{1}", "#L{2}", "#L{2}-L{3}"},
    {"forgejo.", "/src/commit/{0}/{1}", "#L{2}", "#L{2}-L{3}"},
    {"gitea.", "/src/commit/{0}/{1}", "#L{2}", "#L{2}-L{3}"},
    {"dev.azure.com", "?path=/{1}&version=GC{0}", kAzureLines, kAzureLines},
    {"git.sr.ht", "/tree/{0}/item/{1}", "#L{2}", "#L{2}-{3}"},
    {"gitlab.", "/-/blob/{0}/{1}", "#L{2}", "#L{2}-{3}"}};
constexpr Forge kGitHub = {"github.com", "/blob/{0}/{1}", "#L{2}", "#L{2}-L{3}"};

const Forge& forgeAt(std::string_view host) {
  host = host.substr(0, host.find(':'));
  for (const Forge& forge : kForges) {
    if (forge.host.ends_with('.') ? host.starts_with(forge.host) : host == forge.host) return forge;
  }
  return kGitHub;
}

// These names are other ways in to the same service, and the first two serve no pages.
std::string webHostOf(const std::string& host) {
  for (const std::string_view door : {"ssh.", "altssh.", "www."}) {
    if (!host.starts_with(door)) continue;
    std::string service = host.substr(door.size());
    if (service == "gitlab.com" || service == forgeAt(service).host) return service;
  }
  return host;
}

// Two forges keep a repository's pages under another path than the one that git uses.
std::string webPathOf(const Forge& forge, std::string path) {
  if (forge.host == "dev.azure.com" && path.starts_with("v3/")) {
    return path.insert(path.rfind('/'), "/_git").substr(3);
  }
  const std::size_t name = path.rfind('/');
  if (forge.host != "bitbucket." || name == std::string::npos) return path;
  const std::size_t project = path.rfind('/', name - 1) + 1;
  std::string front = path.substr(0, project);
  if (front.ends_with("scm/")) front.resize(front.size() - 4);
  const std::string owner = path.substr(project, name - project);
  return fmt::format("{}{}/repos{}", front,
                     owner.starts_with('~') ? "users/" + owner.substr(1) : "projects/" + owner,
                     path.substr(name));
}

}  // namespace

std::optional<Repository> Repository::at(std::string remote) {
  remote.erase(remote.find_last_not_of("/ \t\r\n") + 1);
  const bool isPlain = std::all_of(remote.begin(), remote.end(), [](unsigned char letter) {
    return letter > ' ' &&
           std::string_view("()<>\"`\\").find(static_cast<char>(letter)) == std::string_view::npos;
  });
  const std::size_t separator = remote.find("://");
  const bool hasScheme = separator != std::string::npos;
  const std::string scheme = hasScheme ? lowerCase(remote.substr(0, separator)) : "ssh";
  const bool isWeb = scheme == "https" || scheme == "http";
  if (!isPlain || (!isWeb && !scheme.ends_with("ssh") && scheme != "git")) return std::nullopt;
  if (hasScheme) remote.erase(0, separator + 3);

  const std::size_t endOfHost = remote.find(hasScheme ? '/' : ':');
  if (endOfHost == std::string::npos) return std::nullopt;
  std::string host = lowerCase(remote.substr(0, endOfHost));
  host.erase(0, host.rfind('@') + 1);
  if (!isWeb) host = host.substr(0, host.find(':'));
  std::string path = remote.substr(endOfHost + 1);
  path = path.substr(0, path.find_first_of("?#"));
  path.erase(0, path.find_first_not_of('/'));
  if (constexpr std::string_view kEnding = ".git"; path.ends_with(kEnding)) {
    path.resize(path.size() - kEnding.size());
  }
  if (host.empty() || host.find('/') != std::string::npos || path.empty()) return std::nullopt;

  host = webHostOf(host);
  const Forge& forge = forgeAt(host);
  return Repository(
      forge, fmt::format("{}://{}/{}", isWeb ? scheme : "https", host, webPathOf(forge, path)));
}

std::string Repository::linkTo(const std::string& commit, const std::string& file, int first,
                               int last) const {
  const std::string form =
      std::string(forge_->file) + (first == last ? forge_->line : forge_->lines);
  return page_ + fmt::format(fmt::runtime(form), commit, file, first, last, last + 1);
}

}  // namespace fjlab::cite
