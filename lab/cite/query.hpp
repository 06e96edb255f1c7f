// One line of what a reviewer typed or pasted.
#pragma once

#include <string>
#include <string_view>

namespace fjlab::cite {

// A name, a place such as `ForkJoinPool.java:2040`, or a stack frame, which has both.
struct Query {
  explicit Query(std::string_view text);

  std::string name;  // normalized, and without its package
  std::string file;  // in lower case; a Java file has no directory
  int line = 0;
  bool namesModule = false;  // as the frames of JDK 9 and later do
};

// `WorkQueue::push`, `WorkQueue#push()` and `workqueue.push` are all the same. So are
// `blocking-io` and `Blocking IO`.
std::string normalized(std::string_view name);

// Whether each class or namespace in front of the wanted name is one of `classes`, extends one of
// them, or is a namespace of the port. `CompletableFuture.join` is no method of ours.
bool isQualifiedBy(const std::string& wanted, const std::string& classes);

std::string lowerCase(std::string_view text);
std::string lastPartOf(const std::string& name);

}  // namespace fjlab::cite
