#include "diagnose/graph.hpp"

#include <algorithm>
#include <utility>

namespace fjlab::diagnose {
namespace {

// The order in which a depth-first search is done with the nodes.
Nodes finishingOrder(const Graph& graph) {
  Nodes order;
  std::vector<bool> isSeen(graph.size());
  std::vector<std::pair<Node, std::size_t>> path;  // with how many successors have been tried
  const auto enter = [&](Node node) {
    if (!isSeen[node]) path.emplace_back(node, 0);
    isSeen[node] = true;
  };
  for (Node root = 0; root < graph.size(); ++root) {
    enter(root);
    while (!path.empty()) {
      auto& [node, tried] = path.back();
      if (tried < graph[node].size()) {
        enter(graph[node][tried++]);
      } else {
        order.push_back(node);
        path.pop_back();
      }
    }
  }
  return order;
}

}  // namespace

Graph reversed(const Graph& graph) {
  Graph result(graph.size());
  for (Node node = 0; node < graph.size(); ++node) {
    for (const Node next : graph[node]) result[next].push_back(node);
  }
  return result;
}

Nodes spread(const Graph& graph, Nodes starts, Nodes& cameFrom) {
  Nodes reached = std::move(starts);
  for (const Node start : reached) cameFrom[start] = start;
  for (std::size_t index = 0; index < reached.size(); ++index) {
    const Node node = reached[index];
    for (const Node next : graph[node]) {
      if (cameFrom[next] != kNoNode) continue;
      cameFrom[next] = node;
      reached.push_back(next);
    }
  }
  return reached;
}

// Kosaraju's algorithm.
Nodes components(const Graph& graph) {
  const Graph backwards = reversed(graph);
  Nodes order = finishingOrder(graph);
  std::ranges::reverse(order);
  Nodes component(graph.size(), kNoNode);
  for (const Node root : order) {
    if (component[root] != kNoNode) continue;
    for (const Node member : spread(backwards, {root}, component)) component[member] = root;
  }
  return component;
}

}  // namespace fjlab::diagnose
