// The tasks of a group, in the order of their forks. It holds a count on each, and never allocates.
#pragma once

#include <forkjoin/port/base/backend.hpp>
#include <forkjoin/port/memory/ref.hpp>

#include <utility>

namespace forkjoin::inline FORKJOIN_BACKEND::port {

template <class Member>
class MemberList {
 public:
  // A base of `Member`.
  class Links {
    friend MemberList;
    Member* older_ = nullptr;
    Member* newer_ = nullptr;
  };

  void add(Member& member) {
    member.older_ = std::exchange(newest_, Ref<Member>(&member).detach());
    if (member.older_ != nullptr) member.older_->newer_ = &member;
  }

  // Does nothing unless it is listed. The caller holds a count of its own.
  void remove(Member& member) {
    if (member.newer_ == nullptr && newest_ != &member) return;
    Member* const older = std::exchange(member.older_, nullptr);
    Member* const newer = std::exchange(member.newer_, nullptr);
    if (older != nullptr) older->newer_ = newer;
    (newer != nullptr ? newer->older_ : newest_) = older;
    Ref<Member>::adopt(&member);
  }

  [[nodiscard]] Member* newest() const { return newest_; }

  [[nodiscard]] Member* findNewest(bool (Member::*holds)() const) const {
    Member* member = newest_;
    while (member != nullptr && !(member->*holds)()) member = member->older_;
    return member;
  }

 private:
  Member* newest_ = nullptr;
};

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
