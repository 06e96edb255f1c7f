// Makes it a link error to mix code with and without -fsanitize=thread. ThreadSanitizer reports
// false races unless it sees every atomic access, both the library's and those inlined from it.
#pragma once

#if defined(__SANITIZE_THREAD__)
#define FORKJOIN_THREAD_SANITIZER
#elif defined(__has_feature)
#if __has_feature(thread_sanitizer)
#define FORKJOIN_THREAD_SANITIZER
#endif
#endif

// The library defines only the one that fits how it was compiled. The name is the message.
#ifdef FORKJOIN_THREAD_SANITIZER
#define FORKJOIN_BUILD_MARK \
  this_code_has_fsanitize_thread_so_link_the_tsan_build_such_as_forkjoin_jdk8_tsan
#else
#define FORKJOIN_BUILD_MARK \
  this_code_lacks_fsanitize_thread_so_add_it_or_link_a_build_without_tsan_such_as_forkjoin_jdk8
#endif

namespace forkjoin::inline native::port {

extern const char FORKJOIN_BUILD_MARK;

template <bool Needed>
[[gnu::used, gnu::retain]] inline const char* const kUseOfBuildMark = &FORKJOIN_BUILD_MARK;

// A template, so that merely including a header does not call for the library.
template <class User>
[[gnu::always_inline]] inline void requireMatchingBuild() {
  static_cast<void>(&kUseOfBuildMark<sizeof(User) != 0>);
}

}  // namespace forkjoin::inline native::port
