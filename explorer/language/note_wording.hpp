// The interpreter's notes, as a narrative tells them.
#pragma once

#include <string>
#include <string_view>

namespace forkjoin::scenario {

// For `Trace::setNoteWording`.
std::string wordingOfNote(std::string_view note);

// Whether it tells of a failed `expect`, or of an exception that ends an outside thread.
bool isSurprise(std::string_view note);

}  // namespace forkjoin::scenario
