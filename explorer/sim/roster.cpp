#include <forkjoin/sim/roster.hpp>

#include <forkjoin/sim/growing.hpp>

#include <bit>

namespace forkjoin::sim {
namespace {

constexpr std::size_t kBitsPerWord = 64;

void flip(std::vector<std::uint64_t>& bits, int number) {
  const auto bit = static_cast<std::size_t>(number);
  bits[bit / kBitsPerWord] ^= std::uint64_t{1} << (bit % kBitsPerWord);
}

}  // namespace

const ThreadStatus* Roster::find(int number) const {
  if (number < 0 || static_cast<std::size_t>(number) >= seats_.size()) return nullptr;
  const std::int32_t place = seats_[static_cast<std::size_t>(number)].place;
  return place < 0 ? nullptr : &statuses_[static_cast<std::size_t>(place)];
}

const ThreadStatus* Roster::firstReadyFrom(std::size_t number) const {
  std::uint64_t wanted = ~std::uint64_t{0} << (number % kBitsPerWord);
  for (std::size_t word = number / kBitsPerWord; word < readyBits_.size(); ++word) {
    const std::uint64_t bits = readyBits_[word] & wanted;
    if (bits != 0) return find(static_cast<int>(word * kBitsPerWord) + std::countr_zero(bits));
    wanted = ~std::uint64_t{0};
  }
  return nullptr;
}

const ThreadStatus* Roster::nextReady(int number) const {
  const ThreadStatus* const later = firstReadyFrom(static_cast<std::size_t>(number) + 1);
  return later != nullptr ? later : firstReadyFrom(0);
}

const ThreadStatus* Roster::earliestTimeout() const {
  return timeouts_.empty() ? nullptr : find(std::get<int>(*timeouts_.begin()));
}

void Roster::update(const ThreadStatus& status) {
  if (find(status.number) == nullptr) {
    entryFor(seats_, status.number) = {.place = static_cast<std::int32_t>(statuses_.size()),
                                       .arrival = arrivals_++};
    readyBits_.resize(seats_.size() / kBitsPerWord + 1);
    enlist(statuses_.emplace_back(status));
    return;
  }
  ThreadStatus& known = statuses_[static_cast<std::size_t>(seatOf(status.number).place)];
  if (known.readiness != status.readiness || known.deadline != status.deadline) {
    delist(known);
    enlist(status);
  }
  known = status;
}

void Roster::remove(int number) {
  const auto gone = statuses_.begin() + seatOf(number).place;
  delist(*gone);
  seatOf(number).place = -1;
  for (auto later = statuses_.erase(gone); later != statuses_.end(); ++later) {
    --seatOf(later->number).place;
  }
}

void Roster::enlist(const ThreadStatus& status) {
  Seat& seat = seatOf(status.number);
  if (status.readiness == Readiness::timed) {
    timeouts_.emplace(status.deadline, seat.arrival, status.number);
  } else if (status.readiness == Readiness::ready) {
    flip(readyBits_, status.number);
    seat.placeInReady = ready_.size();
    ready_.push_back(status.number);
  }
}

void Roster::delist(const ThreadStatus& status) {
  const Seat& seat = seatOf(status.number);
  if (status.readiness == Readiness::timed) {
    timeouts_.erase({status.deadline, seat.arrival, status.number});
  } else if (status.readiness == Readiness::ready) {
    flip(readyBits_, status.number);
    ready_[seat.placeInReady] = ready_.back();
    seatOf(ready_.back()).placeInReady = seat.placeInReady;
    ready_.pop_back();
  }
}

}  // namespace forkjoin::sim
