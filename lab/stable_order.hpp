// In place of the standard's stable algorithms, on which clang 19 warns inside libstdc++ 12.
#pragma once

#include <map>
#include <type_traits>
#include <utility>
#include <vector>

namespace fjlab {

// Puts lower keys first, and keeps the order of items with equal keys.
template <class Item, class KeyOf>
void sortStably(std::vector<Item>& items, KeyOf keyOf) {
  std::multimap<std::invoke_result_t<KeyOf, const Item&>, Item> ordered;
  for (Item& item : items) {
    const auto key = keyOf(item);
    ordered.emplace(key, std::move(item));
  }
  items.clear();
  for (auto& entry : ordered) items.push_back(std::move(entry.second));
}

}  // namespace fjlab
