// Programs for `forkjoin::explore` whose tokens the releases pin.
#pragma once

#include <functional>
#include <map>
#include <string>

using Bodies = std::map<std::string, std::function<void()>>;

Bodies bodiesFor(bool jdk7, bool exact);
