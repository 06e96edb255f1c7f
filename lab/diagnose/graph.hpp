// Searches of a directed graph, none of which recurses.
#pragma once

#include <cstddef>
#include <vector>

namespace fjlab::diagnose {

using Node = std::size_t;
using Nodes = std::vector<Node>;
using Graph = std::vector<Nodes>;  // each node's successors

inline constexpr Node kNoNode = static_cast<Node>(-1);

Graph reversed(const Graph& graph);

// Goes breadth first from `starts` to the nodes whose entry in `cameFrom` is `kNoNode`, and sets
// that entry. Returns the nodes that it has reached, with the starts.
Nodes spread(const Graph& graph, Nodes starts, Nodes& cameFrom);

// For each node, one node that stands for all that lie on a cycle with it.
Nodes components(const Graph& graph);

}  // namespace fjlab::diagnose
