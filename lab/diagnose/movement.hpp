// Whether anything has happened between two looks. Empty if they cannot tell.
#pragma once

#include <optional>

#include "diagnose/evidence.hpp"

namespace fjlab::diagnose {

bool hasMoved(const Thread& before, const Thread& now);

// Between the last two.
std::optional<bool> haveStacksMoved(const Pool& pool);
std::optional<bool> hasMoved(const Pool& pool);

}  // namespace fjlab::diagnose
