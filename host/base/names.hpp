#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

/// The one way in which names and cells are matched.
namespace tway::text {

/// What is left of a text without its letter case, and without the ways in which keyboards and
/// systems store one character. A flag such as -O, a path or a pattern such as %M keeps its case.
std::string spelling_key(std::string_view text);

/// The same for a cell of another file, which a spreadsheet or pandas may have saved. Surrounding
/// spaces go too, and 2.0 and 02 are 2. But 3.10 is not 3.1.
std::string cell_key(std::string_view cell);

/// Such as "run" and "time", of "RunTime" or "run_time".
std::vector<std::string> words_of(std::string_view name);

/// Finds what a name stands for. An exact spelling wins. Otherwise surrounding spaces are set
/// aside, and letter case unless it matters, as long as that leaves one answer.
class NameIndex {
 public:
  explicit NameIndex(bool case_sensitive) : case_sensitive_(case_sensitive) {}
  /// Each name stands for its position.
  explicit NameIndex(std::span<const std::string> names);

  /// The first to claim a spelling keeps it.
  void add(const std::string& name, std::uint32_t index);
  [[nodiscard]] std::optional<std::uint32_t> find(std::string_view name) const;
  /// The same, or else another spelling of the same whole number.
  [[nodiscard]] std::optional<std::uint32_t> find_cell(std::string_view cell) const;
  [[nodiscard]] bool has_exactly(const std::string& name) const { return exact_.contains(name); }

 private:
  [[nodiscard]] std::string loose_key(std::string_view name) const;

  bool case_sensitive_ = false;
  std::unordered_map<std::string, std::uint32_t> exact_;
  /// A key that several names share has no answer.
  std::unordered_map<std::string, std::optional<std::uint32_t>> loose_, numbers_;
};

}  // namespace tway::text
