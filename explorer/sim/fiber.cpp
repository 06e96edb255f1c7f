#include "fiber.hpp"

#include <cxxabi.h>
#include <sys/mman.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <system_error>

#if __has_include(<valgrind/memcheck.h>)
#include <valgrind/memcheck.h>
#else
#define VALGRIND_MAKE_MEM_UNDEFINED(begin, size)
#endif

// A sanitizer has to be told when the stack changes. Each of these is null unless the program has
// that sanitizer, however this library was compiled.
extern "C" {
[[gnu::weak]] void __sanitizer_start_switch_fiber(void** fakeStack, const void* bottom,
                                                  std::size_t size);
[[gnu::weak]] void __sanitizer_finish_switch_fiber(void* fakeStack, const void** oldBottom,
                                                   std::size_t* oldSize);
[[gnu::weak]] void __asan_unpoison_memory_region(const volatile void* address, std::size_t size);
[[gnu::weak]] void* __asan_addr_is_in_fake_stack(void* fakeStack, void* address, void** begin,
                                                 void** end);
[[gnu::weak]] void* __tsan_get_current_fiber();
[[gnu::weak]] void* __tsan_create_fiber(unsigned flags);
[[gnu::weak]] void __tsan_destroy_fiber(void* fiber);
[[gnu::weak]] void __tsan_switch_to_fiber(void* fiber, unsigned flags);
}

// The Itanium ABI has this function. libc++abi exports it, but its header leaves it out.
#ifdef _LIBCPPABI_VERSION
namespace __cxxabiv1 {
struct __cxa_eh_globals;
extern "C" __cxa_eh_globals* __cxa_get_globals();
}  // namespace __cxxabiv1
#endif

namespace forkjoin::sim {
namespace {

// As much as a native thread has on Linux. Only the pages that are touched cost memory.
constexpr std::size_t kDefaultStackSize = std::size_t{8} << 20;
constexpr std::size_t kGuardSize = std::size_t{64} << 10;

#ifdef __linux__
constexpr int kStackMapping = MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK | MAP_NORESERVE;
#else
constexpr int kStackMapping = MAP_PRIVATE | MAP_ANONYMOUS;
#endif

// Room in each mapping for the frames of abandoned fibers, which pile up at its top.
constexpr std::size_t kRoomForAbandoned = std::size_t{1} << 20;

struct Stack {
  char* bottom;
  std::size_t size;
};

// Mapping a stack costs more than a whole short run, so they are reused.
std::vector<Stack>& spareStacks() {
  static auto* const stacks = new std::vector<Stack>();
  return *stacks;
}

Stack allocateStack(std::size_t size) {
  while (!spareStacks().empty()) {
    const Stack spare = spareStacks().back();
    spareStacks().pop_back();
    if (spare.size >= size) return spare;
    // Rounded down, since abandoned frames may begin in the last page.
    munmap(spare.bottom - kGuardSize, kGuardSize + spare.size / kGuardSize * kGuardSize);
  }
  const std::size_t whole = kGuardSize + kRoomForAbandoned + size;
  void* const mapping = whole < size
                            ? MAP_FAILED
                            : mmap(nullptr, whole, PROT_READ | PROT_WRITE, kStackMapping, -1, 0);
  if (mapping == MAP_FAILED) {
    throw std::system_error(whole < size ? ENOMEM : errno, std::generic_category(),
                            "cannot start a thread");
  }
  mprotect(mapping, kGuardSize, PROT_NONE);
  return {static_cast<char*>(mapping) + kGuardSize, whole - kGuardSize};
}

// Apart, because g++ distrusts every local of a function that calls `getcontext`.
[[gnu::noinline]] void captureContext(ucontext_t& context) { getcontext(&context); }

void unpoison(const void* begin, std::size_t size) {
  if (&__asan_unpoison_memory_region != nullptr) __asan_unpoison_memory_region(begin, size);
}

void appendWords(std::vector<std::uintptr_t>& words, const void* begin, const void* end) {
  const auto size =
      static_cast<std::size_t>(static_cast<const char*>(end) - static_cast<const char*>(begin));
  const std::size_t count = size / sizeof(std::uintptr_t);
  unpoison(begin, size);
  words.resize(words.size() + count);
  std::memcpy(words.data() + words.size() - count, begin, count * sizeof(std::uintptr_t));
}

}  // namespace

Fiber::Fiber() {
  if (&__tsan_get_current_fiber != nullptr) tsanFiber_ = __tsan_get_current_fiber();
}

Fiber::Fiber(void (*entry)(), std::size_t stackSize) : ownsStack_(true) {
  captureContext(context_);
  const Stack stack = allocateStack(std::max(stackSize, kDefaultStackSize));
  stackBottom_ = stack.bottom;
  stackSize_ = stack.size;
  deepestInUse_ = stack.bottom + stack.size;
  // To Valgrind, what lies just under an abandoned frame has been popped.
  VALGRIND_MAKE_MEM_UNDEFINED(stack.bottom + stack.size - kGuardSize / 16, kGuardSize / 16);
  context_.uc_stack.ss_sp = stack.bottom;
  context_.uc_stack.ss_size = stackSize_;
  makecontext(&context_, entry, 0);
  if (&__tsan_create_fiber != nullptr) tsanFiber_ = __tsan_create_fiber(0);
}

Fiber::~Fiber() {
  if (!ownsStack_) return;
  if (&__tsan_destroy_fiber != nullptr) __tsan_destroy_fiber(tsanFiber_);

  // The frames that were never returned from are still marked.
  char* const stack = static_cast<char*>(const_cast<void*>(stackBottom_));
  const char* const marked =
      std::max<const char*>(stack, static_cast<const char*>(deepestInUse_) - kGuardSize / 16);
  unpoison(marked, static_cast<std::size_t>(stack + stackSize_ - marked));
  spareStacks().push_back({stack, stackSize_});
}

void Fiber::abandon() {
  constexpr std::size_t kAlignment = 16;
  const auto unused = static_cast<std::size_t>(static_cast<const char*>(deepestInUse_) -
                                               static_cast<const char*>(stackBottom_));
  stackSize_ = unused / kAlignment * kAlignment;
}

[[gnu::noinline]] void Fiber::depart(Fiber& next, bool forGood) {
  deepestInUse_ = __builtin_frame_address(0);
  next.cameFrom_ = this;
  void* const runtimeState = abi::__cxa_get_globals();
  std::memcpy(&exceptions_, runtimeState, sizeof exceptions_);
  std::memcpy(runtimeState, &next.exceptions_, sizeof exceptions_);
  if (&__sanitizer_start_switch_fiber != nullptr) {
    __sanitizer_start_switch_fiber(forGood ? nullptr : &asanFakeStack_, next.stackBottom_,
                                   next.stackSize_);
  }
}

// The first switch away from a real thread is how its stack's bounds become known.
void Fiber::arrive() {
  if (&__sanitizer_finish_switch_fiber != nullptr) {
    __sanitizer_finish_switch_fiber(asanFakeStack_, &cameFrom_->stackBottom_,
                                    &cameFrom_->stackSize_);
  }
}

// Not `swapcontext`, which AddressSanitizer intercepts only to warn and to forget the whole stack.
void Fiber::switchTo(Fiber& next) {
  volatile bool resumed = false;
  getcontext(&context_);
  if (!resumed) {
    resumed = true;
    depart(next, false);
    if (&__tsan_switch_to_fiber != nullptr) __tsan_switch_to_fiber(next.tsanFiber_, 0);
    setcontext(&next.context_);
  }
  arrive();
}

void Fiber::exitTo(Fiber& next) {
  ucontext_t* const target = &next.context_;
  void* const tsanTarget = next.tsanFiber_;
  depart(next, true);
  if (&__tsan_switch_to_fiber != nullptr) __tsan_switch_to_fiber(tsanTarget, 0);
  setcontext(target);
  std::abort();
}

std::vector<std::uintptr_t> Fiber::copyRoots() const {
  std::vector<std::uintptr_t> words;
  appendWords(words, &context_, &context_ + 1);
  appendWords(words, deepestInUse_, static_cast<const char*>(stackBottom_) + stackSize_);
  if (asanFakeStack_ == nullptr) return words;

  // AddressSanitizer may keep a frame's locals elsewhere, and the real frame then points to them.
  const std::size_t realWords = words.size();
  for (std::size_t i = 0; i < realWords; ++i) {
    void* begin = nullptr;
    void* end = nullptr;
    if (__asan_addr_is_in_fake_stack(asanFakeStack_, reinterpret_cast<void*>(words[i]), &begin,
                                     &end) != nullptr) {
      appendWords(words, begin, end);
    }
  }
  return words;
}

}  // namespace forkjoin::sim
