// A scenario's arithmetic, which the reader and the interpreter both do.
#pragma once

#include <cstdint>
#include <optional>

#include "operations.hpp"

namespace forkjoin::scenario {

// As Java does it: results wrap, and a shift counts modulo 64. Empty for a division by zero.
inline std::optional<std::int64_t> arithmetic(Op op, std::int64_t left, std::int64_t right) {
  const auto a = static_cast<std::uint64_t>(left);
  const auto b = static_cast<std::uint64_t>(right);
  const auto wrap = [](std::uint64_t value) { return static_cast<std::int64_t>(value); };
  if ((op == Op::divide || op == Op::remainder) && right == 0) return std::nullopt;
  // clang-format off
  switch (op) {
    case Op::add: return wrap(a + b);
    case Op::subtract: return wrap(a - b);
    case Op::multiply: return wrap(a * b);
    case Op::divide: return right == -1 ? wrap(0 - a) : left / right;
    case Op::remainder: return right == -1 ? 0 : left % right;
    case Op::bitAnd: return left & right;
    case Op::bitOr: return left | right;
    case Op::bitXor: return left ^ right;
    case Op::shiftLeft: return wrap(a << (b % 64));
    case Op::shiftRight: return left >> (b % 64);
    case Op::equal: return left == right ? 1 : 0;
    default: return left < right ? 1 : 0;
  }
  // clang-format on
}

}  // namespace forkjoin::scenario
