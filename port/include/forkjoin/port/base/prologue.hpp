// The first line of each public header, which ends with epilogue.hpp. Between the two, the macros
// that other libraries give to names of ours are set aside. Both are read each time, and may nest.

// After an #error the compiler would go on, for a thousand lines. A missing file stops it.
#if __cplusplus < 202002L
#include "forkjoin needs C++20: compile with -std=c++20 or later"
#endif

// X11
#pragma push_macro("Status")
#undef Status
#pragma push_macro("index")
#undef index

// curses
#pragma push_macro("box")
#undef box
#pragma push_macro("clear")
#undef clear
#pragma push_macro("erase")
#undef erase
#pragma push_macro("move")
#undef move
#pragma push_macro("timeout")
#undef timeout

// Qt
#pragma push_macro("slots")
#undef slots

// Asio's coroutines
#pragma push_macro("fork")
#undef fork
#pragma push_macro("yield")
#undef yield

// PKCS #11
#pragma push_macro("count")
#undef count
#pragma push_macro("value")
#undef value

// Many a program and library
#pragma push_macro("check")
#undef check
#pragma push_macro("max")
#undef max
#pragma push_macro("min")
#undef min
