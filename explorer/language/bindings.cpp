// Finds the design that a run is for.
#include <map>
#include <stdexcept>

#include "designs.hpp"
#include "program.hpp"

namespace forkjoin::scenario {
namespace bindings {
#define FORKJOIN_DESIGN(name) extern const Binding name;
#include "designs.inc"
#undef FORKJOIN_DESIGN
}  // namespace bindings

namespace {

const Binding& bindingOf(const about::Description& design) {
#define FORKJOIN_DESIGN(name) {#name, &bindings::name},
  static const std::map<std::string_view, const Binding*> kBindings = {
#include "designs.inc"  // NOLINT(readability-duplicate-include)
  };
  return *kBindings.at(design.name);
}

}  // namespace

Variant variantOf(const about::Description& design) {
  return design.hasCompletersAndCommonPool ? Variant::jdk8 : Variant::jdk7;
}

bool isDone(const Job& job, const about::Description& design) {
  return bindingOf(design).isDone(job);
}

std::unique_ptr<Interpreter> Interpreter::create(const Scenario& scenario,
                                                 const InterpreterOptions& options) {
  const about::Description& design = *options.design;
  if (!scenario.runsOn(variantOf(design))) {
    throw std::invalid_argument(std::string("the scenario uses API that ") + design.title +
                                " lacks");
  }
  return bindingOf(design).makeProgram(scenario, options);
}

}  // namespace forkjoin::scenario
