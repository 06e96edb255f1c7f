// A list that allocates nothing: each node has its own `next` and `previous`.
#pragma once

#include <forkjoin/port/base/backend.hpp>

#include <utility>

namespace forkjoin::inline FORKJOIN_BACKEND::port {

template <class Node>
class List {
 public:
  [[nodiscard]] Node* first() const { return first_; }

  void add(Node& node) {
    node.previous = nullptr;
    node.next = std::exchange(first_, &node);
    if (node.next != nullptr) node.next->previous = &node;
  }

  Node& remove(Node& node) {
    (node.previous != nullptr ? node.previous->next : first_) = node.next;
    if (node.next != nullptr) node.next->previous = node.previous;
    return node;
  }

 private:
  Node* first_ = nullptr;
};

}  // namespace forkjoin::inline FORKJOIN_BACKEND::port
