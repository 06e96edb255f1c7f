// The checks of port/ by itself. Usage: weak_checks NAME|DESIGN.NAME SCHEDULES.
#include "checks.hpp"

#include <forkjoin/port/jvm/ref_field.hpp>
#include <forkjoin/port/jvm/registry.hpp>
#include <forkjoin/port/jvm/task_array.hpp>
#include <forkjoin/port/memory/counted_word.hpp>
#include <forkjoin/port/memory/hazard.hpp>
#include <forkjoin/thread.hpp>

#include <array>
#include <iostream>
#include <string>
#include <utility>

namespace {

namespace port = forkjoin::port;
using forkjoin::Thread;
using port::make;
using port::Ref;
using weak::Check;
using weak::require;

template <class Base>
struct Payload final : Base, port::Object {
  Payload() : Object(port::Kind::other) {}
  weak::Data data{1};
};

// One thread replaces the object twice, while two others read through `read`.
void replaceUnderReaders(auto replace, auto read) {
  replace();
  const auto reader = [&] {
    for (int attempt = 0; attempt < 2; ++attempt) {
      const auto object = read();
      require(!object || object->data.read() == 1, "a reader saw an unbuilt object");
    }
  };
  const Thread first(reader);
  const Thread second(reader);
  replace();
  replace();
}

void aPinnedReadKeepsItsObjectAlive() {
  using Object = Payload<port::Counted>;
  port::CountedWord<Object> word;
  replaceUnderReaders([&] { static_cast<void>(word.exchange(make<Object>())); },
                      [&] { return word.load(); });
}

void aGuardKeepsItsObjectAlive() {
  using Object = Payload<port::HazardObject>;
  port::Registry<Object> registry(1);
  replaceUnderReaders([&] { registry.setPlain(0, make<Object>()); },
                      [&] { return registry.protectPlain(0); });
}

void aKeptGuardKeepsItsObjectAlive() {
  using Object = Payload<port::HazardObject>;
  port::Registry<Object> registry(1);
  const auto replace = [&] { registry.setPlain(0, make<Object>()); };
  replace();
  const Thread reader([&] {
    const port::KeptHazards kept;
    for (int attempt = 0; attempt < 3; ++attempt) {
      require(registry.protectPlain(0)->data.read() == 1, "a reader saw an unbuilt object");
    }
  });
  replace();
  replace();
}

// Its destructor writes what its owners read, so one that is early races, and is counted.
struct Mortal final : port::Counted {
  friend bool isQuickToDelete(const Mortal& /*object*/) { return true; }
  explicit Mortal(weak::Data& deathsSoFar) : deaths(deathsSoFar) {}
  ~Mortal() override {
    data.write(0);
    deaths.write(deaths.read() + 1);
  }
  weak::Data data{1};
  weak::Data& deaths;
};
static_assert(port::DeletableInline<Mortal>);

void use(const Ref<Mortal>& owner) { require(!owner || owner->data.read() == 1, "it has died"); }

// A loan ends in a join or an early drop, and races with a thief, with a reader of the slot, and
// with a thread that had a reference before the loan.
template <bool kJoins, bool kShared>
void aLentObjectDiesOnceAndLast() {
  weak::Data deaths;
  port::CountedWord<Mortal> slot;
  port::becomeLender();
  {
    Ref<Mortal> own = make<Mortal>(deaths);
    const Thread other([&, earlier = kShared ? own : nullptr]() mutable {
      use(std::exchange(earlier, nullptr));
      use(slot.load());
    });
    const Thread thief([&] { use(slot.exchange(nullptr)); });
    slot.fill<std::memory_order_release>(Ref<Mortal>::lend(*own));
    if (kJoins && kShared) {  // the joiner has its reference back from the slot, as from a peek
      own = nullptr;
      own = slot.load();
    }
    if (Ref<Mortal> unpushed = kJoins ? slot.exchange(nullptr) : nullptr) {
      unpushed.giveBack();
      slot.fill<std::memory_order_release>(Ref<Mortal>::lend(*own));  // it may be lent again
    }
    use(std::exchange(own, nullptr));
  }
  use(slot.exchange(nullptr));
  require(deaths.read() == 1, "it has leaked, or died twice");
}

// The maker lets go last or first. It has lent nothing, so it may take the quick way to delete.
void aMakerDeletesOnlyWhatIsItsOwn() {
  weak::Data deaths;
  port::becomeLender();
  {
    Ref<Mortal> own = make<Mortal>(deaths);
    const Thread other([copy = own]() mutable { use(std::exchange(copy, nullptr)); });
    use(std::exchange(own, nullptr));
  }
  require(deaths.read() == 1, "it has leaked, or died twice");
}

using Entry = Payload<port::Counted>;

// An owner digs through its deque, and reads an entry that a thief may be taking and freeing.
void anEntryIsReadWhileItLives() {
  const auto array = port::TaskArray<Entry>::withLength(1);
  const Ref<Entry> sought = make<Entry>();
  array->at(0).putOrdered(make<Entry>());
  const Thread thief([&] { static_cast<void>(array->at(0).getAndClear()); });
  array->at(0).getPlainAndRead(
      *sought, [](const Entry& entry) { require(entry.data.read() == 1, "it has died"); });
}

// A thief stalls for a lap of the ring, and the same address comes back to the slot that it saw.
void aLappedThiefTakesNothing() {
  const port::Object ring(port::Kind::queue);
  port::Field<port::Int> base(ring, "base");
  const auto array = port::TaskArray<Entry>::withLength(1);
  const Ref<Entry> entry = make<Entry>();
  std::array<bool, 2> hasTaken{};
  const auto takeFirst = [&](bool& taken) {
    const auto seen = array->at(0).getVolatile();
    taken = seen && base.getVolatile() == 0 && array->at(0).compareAndClearAtBase(seen, base, 0);
    if (taken) base.setVolatile(1);
  };
  array->at(0).putOrdered(entry);
  {
    const Thread thief([&] { takeFirst(hasTaken[0]); });
    takeFirst(hasTaken[1]);
    if (hasTaken[1]) array->at(1).putOrdered(entry);
  }
  require(hasTaken[0] != hasTaken[1], "one position was taken twice, or never");
}

// The owner lets go of a finished task, while another thread clears the field or reads it.
void aFieldLetsGoOnce() {
  const port::Object queue(port::Kind::queue);
  port::RefField<Entry> field(queue, "currentSteal");
  field.setVolatile(make<Entry>());
  const Thread canceller([&] {
    if (const Ref<Entry> held = field.holdVolatile())
      require(held->data.read() == 1, "it has died");
    field.setVolatile(nullptr);
  });
  field.letGoIf([](const Entry& entry) { return entry.data.read() == 1; });
  require(!field.inspect(), "the field has kept a finished task");
}

// Wrong on purpose: each side stores and then loads, with no barrier between the two.
void aMissingBarrierIsFound() {
  std::array<port::Atomic<int>, 2> flags;
  std::array<int, 2> seen{};
  const auto announceAndLook = [&](std::size_t side) {
    flags[side].store(1, std::memory_order_release);
    seen[side] = flags[1 - side].load(std::memory_order_acquire);
  };
  {
    const Thread other([&] { announceAndLook(1); });
    announceAndLook(0);
  }
  require(seen[0] + seen[1] > 0, "a store was passed by a later load");
}

constexpr std::array kChecks = {
    Check{"canary", aMissingBarrierIsFound},
    Check{"pin", aPinnedReadKeepsItsObjectAlive},
    Check{"guard", aGuardKeepsItsObjectAlive},
    Check{"keptGuard", aKeptGuardKeepsItsObjectAlive},
    Check{"ownDeletion", aMakerDeletesOnlyWhatIsItsOwn},
    Check{"dig", anEntryIsReadWhileItLives},
    Check{"lap", aLappedThiefTakesNothing},
    Check{"letGo", aFieldLetsGoOnce},
    Check{"loan.join", aLentObjectDiesOnceAndLast<true, false>},
    Check{"loan.drop", aLentObjectDiesOnceAndLast<false, false>},
    Check{"loan.sharedJoin", aLentObjectDiesOnceAndLast<true, true>},
    Check{"loan.sharedDrop", aLentObjectDiesOnceAndLast<false, true>},
};

}  // namespace

int main(int argc, char** argv) {
#define FORKJOIN_DESIGN(name) {#name ".", weak::designs::name},
  const std::initializer_list<std::pair<const char*, weak::Checks>> groups = {
      {"", kChecks},
#include "designs.inc"
  };
#undef FORKJOIN_DESIGN
  std::string names;
  for (const auto& [prefix, checks] : groups) {
    for (const Check& check : checks) {
      const std::string name = prefix + std::string(check.name);
      if (argc == 3 && name == argv[1] && std::atol(argv[2]) > 0) {
        return port::checkWeakly(check.body, std::stoul(argv[2])) ? 0 : 1;
      }
      names += ' ' + name;
    }
  }
  std::cerr << "usage: weak_checks NAME SCHEDULES, where NAME is one of:" << names << '\n';
  return 2;
}
