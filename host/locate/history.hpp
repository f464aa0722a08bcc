#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "tway/locate.hpp"
#include "tway/table.hpp"

namespace tway::locating {

/// The rows of all results files, in order, with what messages need to name them.
struct History {
  struct Origin {
    std::size_t source = 0;
    std::size_t line = 0;
  };

  std::vector<Parameter> parameters{};
  Results results{};
  std::vector<std::string> sources{};
  /// Of the rows that came from files. Any further rows are follow-up runs.
  std::vector<Origin> origins{};
};

struct OutcomeChoice {
  /// If empty, the only column with outcome words.
  std::string column{};
  /// The user's own words in that column, which go before the usual ones.
  std::vector<std::string> pass_words{};
  std::vector<std::string> fail_words{};
};

/// `choice` picks the parameters in the first table; the others must have them by name. A row that
/// the model forbids gets a note and no verdict. `model` may be null.
History read_history(std::span<const Table> tables, const OutcomeChoice& outcome,
                     const ColumnChoice& choice, const Model* model, const Context& context);

}  // namespace tway::locating
