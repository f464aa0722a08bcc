// From a module's text to kernels. nvcc writes a directive or a label on a line of its own.
#include <algorithm>
#include <cctype>
#include <map>

#include "base/text.hpp"
#include "kernels/ptx/program.hpp"

namespace tway::ptx {
namespace {

using Words = std::vector<std::string>;

Words words_of(std::string_view line, std::string_view separators) {
  Words words;
  for (std::size_t at = line.find_first_not_of(separators); at != std::string_view::npos;) {
    const std::size_t end = line.find_first_of(separators, at);
    words.emplace_back(line.substr(at, end - at));
    at = line.find_first_not_of(separators, end);
  }
  return words;
}

/// The word that follows `mark`, or "0".
std::string word_after(const Words& words, std::string_view mark) {
  const auto found = std::ranges::find(words, mark);
  return found == words.end() || found + 1 == words.end() ? "0" : found[1];
}

class Parser {
 public:
  std::vector<Kernel> parse(std::string_view text) {
    for (std::string_view line : text::split(text, '\n')) {
      line = text::trim(line.substr(0, line.find("//")));
      // Only debugging information follows.
      if (line.starts_with(".section")) break;
      if (line.starts_with('.')) {
        read_directive(words_of(line, " \t,;([]"));
      } else if (line.ends_with(':')) {
        labels_[std::string(line.substr(0, line.size() - 1))] = kernel().code.size();
      } else if (line != ")") {
        for (const std::string_view statement : text::split(line, ';')) read_statement(statement);
      }
    }
    finish_kernel();
    return std::move(kernels_);
  }

 private:
  Kernel& kernel() {
    if (kernels_.empty()) throw Fault("there is code outside any kernel");
    return kernels_.back();
  }

  void read_directive(const Words& words) {
    if (std::ranges::count(words, ".entry") > 0) {
      finish_kernel();
      kernels_.emplace_back().symbol = word_after(words, ".entry");
      for (const std::string_view name : kSpecialRegisters)
        registers_.emplace(name, registers_.size());
    } else if (words[0] == ".param") {
      add_parameter(words);
    } else if (words[0] == ".extern" || words[0] == ".shared") {
      // Either the launch's shared memory or one array of the kernel's own, so each starts at 0.
      symbols_[word_after(words, ".b8")] = 0;
      if (words[0] == ".extern") return;
      if (kernel().shared_bytes > 0) throw Fault("a kernel has two arrays in shared memory");
      kernel().shared_bytes = std::stoul(words.back());
    } else if (words[0] == ".maxntid") {
      kernel().most_threads = std::stoul(words[1]);
    } else if (words[0] == ".local" || std::ranges::count(words, ".func") > 0) {
      throw Fault("the PTX runner knows neither local memory nor calls");
    }
  }

  /// ".param .u64 NAME" or ".param .align 8 .b8 NAME[SIZE]".
  void add_parameter(const Words& words) {
    const bool is_array = words[1] == ".align";
    const unsigned size = is_array ? std::stoul(words.back()) : std::stoul(words[1].substr(2)) / 8;
    const unsigned alignment = is_array ? std::stoul(words[2]) : size;
    auto& parameters = kernel().parameters;
    const unsigned end =
        parameters.empty() ? 0 : parameters.back().first + parameters.back().second;
    parameters.emplace_back((end + alignment - 1) / alignment * alignment, size);
    symbols_[is_array ? word_after(words, ".b8") : words.back()] = parameters.back().first;
  }

  void read_statement(std::string_view statement) {
    // Braces at the start open or close a scope.
    statement.remove_prefix(std::min(statement.size(), statement.find_first_not_of(" \t{}")));
    Words words = words_of(statement, " \t,{}|");
    if (words.empty()) return;
    if (words[0] == ".reg") {
      declared_.push_back(words.back());
      return;
    }
    Instruction instruction;
    instruction.text = statement.substr(0, 80);
    if (words[0].starts_with('@')) {
      instruction.guard_negated = words[0][1] == '!';
      instruction.guard = register_of(words[0].substr(instruction.guard_negated ? 2 : 1));
      words.erase(words.begin());
    }
    for (auto word = words.begin() + 1; word != words.end(); ++word) {
      if (words[0].starts_with("bra")) {
        branches_.emplace_back(kernel().code.size(), *word);
      } else if (word->starts_with('[')) {
        const Words parts = words_of(*word, "[]+");
        instruction.address = register_of(parts[0]);
        if (parts.size() > 1) instruction.offset = std::stoll(parts[1]);
      } else {
        instruction.operands.push_back(register_of(*word));
      }
    }
    const std::size_t brace = statement.find('{');
    const auto commas = std::ranges::count(statement.substr(0, brace), ',');
    decode(words[0], brace == std::string_view::npos ? -1 : static_cast<int>(commas), instruction);
    kernel().code.push_back(std::move(instruction));
  }

  Register register_of(const std::string& name) {
    const auto [entry, is_new] = registers_.emplace(name, registers_.size());
    if (!is_new) return entry->second;
    const bool numbered = name[0] == '%' && std::isdigit(name.back()) != 0;
    if (const auto symbol = symbols_.find(name); symbol != symbols_.end()) {
      kernel().constants.emplace_back(entry->second, symbol->second);
    } else if (name[0] == '-' || std::isdigit(name[0]) != 0) {
      kernel().constants.emplace_back(entry->second, std::stoull(name, nullptr, 0));
    } else if (!numbered && std::ranges::count(declared_, name) == 0) {
      throw Fault("the PTX runner does not know " + name);
    }
    return entry->second;
  }

  void finish_kernel() {
    if (kernels_.empty()) return;
    for (const auto& [at, label] : branches_) kernel().code[at].target = labels_.at(label);
    kernel().registers = registers_.size();
    rank_for_reconvergence(kernel().code);
    branches_.clear();
    registers_.clear();
  }

  std::vector<Kernel> kernels_;
  /// The addresses of parameters and of shared memory.
  std::map<std::string, std::uint64_t> symbols_;
  std::map<std::string, Register> registers_;
  /// Registers with names of their own, from inline assembly.
  Words declared_;
  std::map<std::string, std::uint32_t> labels_;
  std::vector<std::pair<std::size_t, std::string>> branches_;
};

}  // namespace

std::vector<Kernel> parse_module(std::string_view text) { return Parser().parse(text); }

}  // namespace tway::ptx
