#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "model/names.hpp"
#include "tway/context.hpp"
#include "tway/suite.hpp"

namespace tway::locating {

/// A command in whose words `{Name}` stands for that parameter's value. Other braces are text.
class CommandLine {
 public:
  /// Throws InputError if no word names a parameter, or for a name that is misspelt; notes the
  /// parameters that no word names. `parameters` must outlive this object.
  CommandLine(const std::vector<std::string>& words, const std::vector<Parameter>& parameters,
              const Context& context);

  /// As many words as were given. A value is never split, and never searched for names itself.
  [[nodiscard]] std::vector<std::string> words_for(std::span<const Value> row) const;

 private:
  struct Piece {
    std::string text;
    std::optional<Column> then_value_of;
  };

  [[nodiscard]] std::vector<Piece> parse(std::string_view word,
                                         const model::NameIndex& loosely) const;

  const std::vector<Parameter>& parameters_;
  std::vector<std::vector<Piece>> words_;
};

}  // namespace tway::locating
