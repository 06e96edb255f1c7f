// A JSON value that knows its place in the file, so that every complaint can name it.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "text.hpp"

namespace forkjoin::scenario {

// Quotes and shortens text from a file, for a message.
std::string quote(std::string_view text);

class Node {
 public:
  // Refuses bad syntax, repeated keys and anything past the limits in file.hpp.
  static Node parse(std::string_view text, const std::string& origin);

  [[noreturn]] void fail(const std::string& cause) const;

  bool isNumber() const;
  bool isText() const;
  bool isList() const;
  bool isObject() const;

  // Each of these fails if the value is of another type.
  std::int64_t number() const;
  int numberBetween(int least, int most) const;
  bool flag() const;
  const std::string& text() const;
  std::size_t choice(const std::vector<std::string_view>& words) const;
  std::vector<Node> elements() const;
  std::vector<std::pair<std::string, Node>> members() const;
  void allowOnly(const std::vector<std::string_view>& keys) const;
  std::optional<Node> find(std::string_view key) const;
  Node require(std::string_view key) const;

 private:
  Node(std::shared_ptr<const nlohmann::json> value, std::string place)
      : value_(std::move(value)), place_(std::move(place)) {}

  Node child(const nlohmann::json& value, const std::string& key) const;

  std::shared_ptr<const nlohmann::json> value_;
  std::string place_;
};

}  // namespace forkjoin::scenario
