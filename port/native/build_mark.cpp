#include <forkjoin/port/native/build_mark.hpp>

const char forkjoin::port::FORKJOIN_BUILD_MARK = 0;
