#include <forkjoin/jdk8.hpp>

const void* commonPoolOfPlugin() { return &forkjoin::jdk8::ForkJoinPool::commonPool(); }
