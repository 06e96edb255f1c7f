#include "frame.hpp"

#include <forkjoin/port/base/finally.hpp>
#include <forkjoin/sim/simulation.hpp>

#include "arithmetic.hpp"
#include "text.hpp"

namespace forkjoin::scenario {
namespace {

constexpr std::int64_t kMaxEvaluations = 1'000'000;
constexpr int kMaxNesting = 500;

std::int64_t calculate(Op op, std::int64_t left, std::int64_t right) {
  const std::optional<std::int64_t> result = arithmetic(op, left, right);
  if (!result) throw Thrown("DivisionByZero");
  return *result;
}

// What `body` threw, if anything. The handler is over before the caller makes its next step.
template <class Body>
std::optional<std::string> thrownBy(const Body& body) {
  try {
    body();
    return std::nullopt;
  } catch (const std::exception&) {
    return kindOf(std::current_exception());
  }
}

}  // namespace

Frame::Frame(Program& program, std::string name, Handle self, std::function<void()> baseHook)
    : program_(program),
      name_(std::move(name)),
      self_(std::move(self)),
      baseHook_(std::move(baseHook)),
      nesting_(program.nestingOfThread_[sim::currentThreadNumber()]) {}

void Frame::spendEvaluation() {
  if (++program_.evaluations_ > kMaxEvaluations) throw Thrown("TooLong");
}

std::int64_t Frame::number(const Expr& expr) {
  const Value value = evaluate(expr);
  return std::holds_alternative<std::int64_t>(value) ? std::get<std::int64_t>(value) : 0;
}

std::int64_t Frame::sequence(std::span<const Expr> steps) {
  std::int64_t last = 0;
  for (const Expr& step : steps) last = number(step);
  return last;
}

Value Frame::evaluate(const Expr& expr) {
  if (expr.op == Op::self) return self_;
  if (expr.op == Op::variable) return variables_.at(expr.name);
  if (expr.op == Op::sharedTask) return program_.sharedTask(expr.name);
  if (expr.op >= Op::number) return expr.number;

  spendEvaluation();
  if (nesting_ == kMaxNesting) throw Thrown("TooDeep");
  ++nesting_;
  const port::Finally leave([this] { --nesting_; });
  ++program_.observations_.operationCounts[static_cast<std::size_t>(expr.op)];
  const Group group = operation(expr.op).group;
  if (group == Group::control) return control(expr);
  if (group != Group::arithmetic) return callAndNote(expr);
  const std::int64_t left = number(expr.arguments[0]);
  return calculate(expr.op, left, number(expr.arguments[1]));
}

Value Frame::control(const Expr& expr) {
  const Steps& parts = expr.arguments;
  switch (expr.op) {
    case Op::sequence:
      return sequence(parts);
    case Op::branch: {
      const std::size_t chosen = number(parts[0]) != 0 ? 1 : 2;
      return chosen < parts.size() ? number(parts[chosen]) : 0;
    }
    case Op::loop:
      return loop(expr);
    case Op::let:
      bind(parts[0].name, evaluate(parts[1]));
      return 0;
    case Op::attempt:
      return thrownBy([&] { sequence(parts); }) ? 1 : 0;
    case Op::expect:
      return expect(expr);
    case Op::raise:
      throw Thrown("Boom" + std::to_string(number(parts[0])));
    case Op::create:
      return program_.newTask(newJob(expr), nullptr);
    case Op::createChild:
      return program_.newTask(newJob(expr), self_.task.get());
    default:
      return callAndNote(expr);
  }
}

std::int64_t Frame::loop(const Expr& expr) {
  const std::int64_t first = number(expr.arguments[1]);
  const std::int64_t end = number(expr.arguments[2]);
  std::int64_t sum = 0;
  for (std::int64_t index = first; index < end; ++index) {
    spendEvaluation();
    bind(expr.arguments[0].name, index);
    sum = calculate(Op::add, sum, sequence(std::span(expr.arguments).subspan(3)));
  }
  return sum;
}

std::int64_t Frame::expect(const Expr& expr) {
  std::string outcome;
  const auto thrown = thrownBy([&] { outcome = textOf(evaluate(expr.arguments[0])); });
  if (thrown) outcome = *thrown;

  const bool onJdk8 = variantOf(*program_.options_.design) == Variant::jdk8;
  const Expr& given = onJdk8 ? expr.arguments.back() : expr.arguments[1];
  const std::string expected = given.op == Op::number ? std::to_string(given.number) : given.name;
  const bool met = sameIgnoringCase(outcome, expected);
  if (!met) {
    const Expr& step = expr.arguments[0];
    const std::string subject = step.op < Op::number ? " from " + operationName(step) : "";
    program_.observations_.unexpected.push_back(name_ + " expected " + expected + subject +
                                                ", but got " + outcome);
  }
  sim::note(met ? "expected" : "unexpected", outcome);
  return met ? 1 : 0;
}

Job& Frame::newJob(const Expr& expr) {
  std::vector<std::int64_t> numbers;
  for (const Expr& argument : std::span(expr.arguments).subspan(1))
    numbers.push_back(number(argument));
  return program_.newJob(expr.arguments[0].name, std::move(numbers));
}

// A body that the pool is to wrap travels as a handle with no task.
std::vector<Value> Frame::arguments(const Expr& expr) {
  const std::string_view letters = operation(expr.op).arguments;
  if (letters.starts_with('D')) return {Handle{.job = &newJob(expr)}};
  std::vector<Value> values;
  for (const Expr& argument : expr.arguments) {
    const bool isBody = argument.op == Op::name && letters.find('C') != std::string_view::npos;
    values.push_back(isBody ? Handle{.job = &program_.newJob(argument.name, {})}
                            : evaluate(argument));
  }
  return values;
}

Value Frame::callAndNote(const Expr& expr) {
  const Call call{expr, arguments(expr), scheduled_};
  auto& pending = program_.pendingCalls_;
  const auto entry = pending.insert(pending.end(), {name_, call});
  Value result;
  const auto thrown = thrownBy([&] {
    if (expr.op == Op::callBase) {
      baseHook_();
    } else {
      result = program_.dispatch(call);
    }
  });
  pending.erase(entry);
  if (thrown) {
    sim::noteException(operationName(expr), *thrown);
    throw Thrown(*thrown);
  }
  sim::note(operationName(expr), textOf(result));
  return result;
}

}  // namespace forkjoin::scenario
