#include "model/truth_spellings.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace tway::model {
namespace {

/// For false and for true, in lower case.
using TruthPair = std::array<std::string, 2>;

std::vector<TruthPair> truth_words() {
  return {{"false", "true"}, {"0", "1"}, {"no", "yes"}, {"off", "on"}, {"n", "y"}, {"f", "t"}};
}

std::optional<std::vector<Value>> as_truths(std::span<const std::string> spellings,
                                            std::span<const TruthPair> pairs) {
  for (const TruthPair& pair : pairs) {
    std::vector<Value> truths;
    for (const std::string& spelling : spellings) {
      truths.push_back(std::ranges::find(pair, text::name_key(spelling)) - pair.begin());
    }
    if (std::ranges::count(truths, pair.size()) == 0) return truths;
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::vector<Value>> match_truths(const Model& model, Column column,
                                               std::span<const std::string> spellings) {
  const ModelParameter& parameter = model.parameters[column];
  if (parameter.values.size() != 2) return std::nullopt;
  std::vector<TruthPair> pairs = truth_words();
  const auto own = as_truths(std::array{parameter.values[0].name, parameter.values[1].name}, pairs);
  if (!own || own->front() == own->back()) return std::nullopt;

  const std::string name = text::name_key(parameter.name);
  const std::string number = std::to_string(column + 1);
  pairs.insert(pairs.end(), {{"-", "x"},
                             {"-", "+"},
                             {"-", "\u2713"},
                             {"-", "\u2714"},
                             {"-1", "1"},
                             {"0.0", "1.0"},
                             {"unselected", "selected"},
                             {"deselected", "selected"},
                             {"-" + name, name},
                             {"!" + name, name},
                             {"-" + name, "+" + name},
                             {"-" + number, number}});
  auto codes = as_truths(spellings, pairs);
  if (!codes) return std::nullopt;
  for (Value& code : *codes) code = code == own->front() ? 0 : 1;
  return codes;
}

}  // namespace tway::model
