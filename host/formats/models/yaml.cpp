// A mapping of lists, in YAML or JSON, alone or as the matrix of a GitHub workflow.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "base/messages.hpp"
#include "base/text.hpp"
#include "formats/models/readers.hpp"
#include "formats/models/yaml_tree.hpp"
#include "model/limits.hpp"
#include "model/rules/number.hpp"

namespace tway::model {
namespace {

bool is_mapping(const YamlNode* node) {
  return node != nullptr && node->kind == YamlNode::Kind::kMapping;
}

bool is_expression(const YamlNode& node) { return node.text.find("${{") != std::string::npos; }

ModelValue value_of(const YamlNode& node) {
  return {.name = node.is_scalar() ? node.text : node.json(),
          .json = node.kind != YamlNode::Kind::kText};
}

/// As on GitHub, a pattern need give only some keys of a mapping, or the first items of a list.
/// `loosely`, texts are equal in any letter case, and so are two spellings of a number.
bool fits_pattern(const YamlNode& value, const YamlNode& pattern, bool loosely) {
  if (pattern.is_scalar()) {
    if (!value.is_scalar() || !loosely) return value.is_scalar() && value.text == pattern.text;
    const bool both_texts = value.kind == pattern.kind && value.kind == YamlNode::Kind::kText;
    const auto number = both_texts ? std::nullopt : parse_decimal(pattern.text);
    return text::same_name(value.text, pattern.text) ||
           (number && number == parse_decimal(value.text));
  }
  if (value.kind != pattern.kind || value.items.size() < pattern.items.size()) return false;
  for (std::size_t at = 0; at < pattern.items.size(); ++at) {
    const YamlNode* part =
        is_mapping(&pattern) ? value.find(pattern.keys[at]) : value.items[at].get();
    if (part == nullptr || !fits_pattern(*part, *pattern.items[at], loosely)) return false;
  }
  return true;
}

class MatrixReader {
 public:
  explicit MatrixReader(ModelBuilder& builder) : builder_(builder) {}

  void read(const YamlNode& root) {
    const YamlNode& matrix = find_matrix(root);
    if (!is_mapping(&matrix)) refuse_as_matrix(matrix);
    const YamlNode* exclude = nullptr;
    const YamlNode* include = nullptr;
    for (std::size_t at = 0; at < matrix.keys.size(); ++at) {
      const std::string& key = matrix.keys[at];
      const YamlNode& node = *matrix.items[at];
      // Outside a workflow, `include: [yes, no]` is a parameter like any other.
      const bool has_entries =
          in_workflow_ || node.items.empty() || is_mapping(node.items.front().get());
      if (has_entries && (key == "exclude" || key == "include")) {
        (key == "exclude" ? exclude : include) = &node;
      } else {
        refuse_misspelt_entries(key, node);
        read_parameter(key, node);
      }
    }
    const auto is_list = [](const auto& item) { return item->kind == YamlNode::Kind::kList; };
    if (values_.empty() && include != nullptr) {
      builder_.fail(include->line,
                    "this matrix lists its jobs one by one under include, so it is a "
                    "suite, with no lists of values to combine");
    }
    if (std::ranges::none_of(matrix.items, is_list)) refuse_as_matrix(matrix);
    for (const YamlNode* entry : entries(exclude, "exclude")) read_exclusion(*entry);
    for (const YamlNode* entry : entries(include, "include")) read_inclusion(*entry);
  }

 private:
  [[noreturn]] void refuse_as_matrix(const YamlNode& node) const {
    if (is_expression(node)) {
      builder_.fail(
          node.line,
          fmt::format("{} is worked out only when the workflow runs; write the values out",
                      text::quote(node.text)));
    }
    const bool has_rows = node.kind == YamlNode::Kind::kList && !node.items.empty();
    builder_.fail(node.line,
                  fmt::format("{}a model in YAML or JSON gives each parameter a list, as "
                              "in `os: [linux, mac]`",
                              has_rows ? "this list looks like a suite; " : ""));
  }

  /// The key `exclude` or `include`, if that is what a list of mappings seems to be.
  static std::string_view entries_meant(const std::string& key, const YamlNode& node) {
    if (node.kind != YamlNode::Kind::kList || node.items.empty() ||
        !is_mapping(node.items.front().get())) {
      return {};
    }
    const std::string name = text::name_key(key);
    if (name.starts_with("exclu")) return "exclude";
    return name.starts_with("inclu") ? "include" : "";
  }

  void refuse_misspelt_entries(const std::string& key, const YamlNode& node) const {
    const std::string_view meant = entries_meant(key, node);
    if (meant.empty()) return;
    builder_.fail(node.line, fmt::format("{} would be a parameter; did you mean {}?",
                                         text::quote(key), text::quote(meant)));
  }

  const YamlNode& find_matrix(const YamlNode& root) {
    if (is_mapping(root.find("jobs"))) return matrix_of_job(*root.find("jobs"));
    if (!builder_.options.job.empty()) {
      builder_.warn(0, base::option("model_job") + " does nothing, since this is no workflow");
    }
    const YamlNode* node = &root;
    for (const char* key : {"strategy", "matrix", "parameters"}) {
      if (!is_mapping(node->find(key))) continue;
      for (std::size_t at = 0; at < node->keys.size(); ++at) {
        if (node->keys[at] == key || node->items[at]->is_scalar()) continue;
        if (!entries_meant(node->keys[at], *node->items[at]).empty()) {
          builder_.fail(node->items[at]->line,
                        fmt::format("{} must stand inside {}", text::quote(node->keys[at]),
                                    text::quote(key)));
        }
        builder_.warn(node->items[at]->line,
                      fmt::format("{} is ignored, since it stands outside {}",
                                  text::quote(node->keys[at]), text::quote(key)));
      }
      node = node->find(key);
    }
    return *node;
  }

  const YamlNode& matrix_of_job(const YamlNode& jobs) {
    in_workflow_ = true;
    std::vector<std::string> names;
    std::vector<const YamlNode*> matrices;
    for (std::size_t at = 0; at < jobs.keys.size(); ++at) {
      const YamlNode* strategy = jobs.items[at]->find("strategy");
      const YamlNode* matrix = strategy == nullptr ? nullptr : strategy->find("matrix");
      if (matrix == nullptr) continue;
      if (jobs.keys[at] == builder_.options.job) return *matrix;
      names.push_back(jobs.keys[at]);
      matrices.push_back(matrix);
    }
    if (names.empty())
      builder_.fail(jobs.line, "no job of this workflow has a strategy with a matrix");
    if (!builder_.options.job.empty()) {
      builder_.fail(0, fmt::format("no job {} has a matrix; those that do: {}",
                                   text::quote(builder_.options.job), text::quote_list(names)));
    }
    if (names.size() > 1) {
      builder_.fail(0,
                    fmt::format("the jobs {} each have a matrix; choose one, as with {}",
                                text::quote_list(names), base::option("model_job", names.front())));
    }
    return *matrices.front();
  }

  void read_parameter(const std::string& name, const YamlNode& node) {
    if (is_expression(node)) refuse_as_matrix(node);
    if (is_mapping(&node) || node.is_null() || node.text.find(',') != std::string::npos) {
      builder_.fail(node.line,
                    fmt::format("{} needs a list of values, such as [a, b]", text::quote(name)));
    }
    std::vector<const YamlNode*> listed;
    if (node.is_scalar()) listed.push_back(&node);
    for (const auto& item : node.items) listed.push_back(item.get());
    builder_.check_room(node.line, listed.size(), node.size);
    ModelParameter parameter{name, {}};
    for (const YamlNode* item : listed) parameter.values.push_back(value_of(*item));
    builder_.add_parameter(parameter, node.line);
    if (!node.is_scalar()) warn_if_unsplit(name, listed);

    // A value that is listed again has no code of its own.
    const auto& kept = builder_.model.parameters.back().values;
    std::vector<const YamlNode*>& nodes = values_.emplace_back();
    for (std::size_t at = 0; at < listed.size() && nodes.size() < kept.size(); ++at) {
      if (parameter.values[at].name == kept[nodes.size()].name) nodes.push_back(listed[at]);
    }
  }

  void warn_if_unsplit(const std::string& name, std::span<const YamlNode* const> listed) {
    if (listed.size() != 1) return;
    const std::string& value = listed.front()->text;
    const auto is_in_value = [&](const char* mark) {
      return value.find(mark) != std::string::npos;
    };
    if (!is_expression(*listed.front()) &&
        std::ranges::any_of(std::array{",", "，", "、", ";", "|", " "}, is_in_value)) {
      builder_.warn(listed.front()->line,
                    fmt::format("{} has the single value {}; several are written as [a, b]",
                                text::quote(name), text::quote(value)));
    }
  }

  std::vector<const YamlNode*> entries(const YamlNode* list, std::string_view key) {
    std::vector<const YamlNode*> found;
    if (list == nullptr || list->is_null()) return found;
    if (is_expression(*list)) refuse_as_matrix(*list);
    if (list->kind != YamlNode::Kind::kList) found.push_back(nullptr);
    for (const auto& item : list->items) found.push_back(item.get());
    if (!std::ranges::all_of(found, is_mapping)) {
      builder_.fail(list->line,
                    fmt::format("{} needs a list of mappings, such as `- os: mac`", key));
    }
    std::erase_if(found, [](const YamlNode* entry) { return entry->keys.empty(); });
    return found;
  }

  /// The codes of the values that fit, in rising order. An exact spelling wins.
  std::vector<Value> fitting(Column column, const YamlNode& pattern) {
    steps_ += values_[column].size() * (1 + pattern.items.size());
    if (steps_ > kMaxComparisonSteps) {
      builder_.refuse_over_limit(pattern.line,
                                 fmt::format("the entries up to here take more than {}",
                                             text::count_of(kMaxComparisonSteps, "step")));
    }
    std::vector<Value> codes;
    for (const bool loosely : {false, true}) {
      for (std::size_t code = 0; code < values_[column].size(); ++code) {
        if (fits_pattern(*values_[column][code], pattern, loosely)) codes.push_back(code);
      }
      if (!codes.empty()) break;
    }
    return codes;
  }

  void read_exclusion(const YamlNode& entry) {
    std::vector<Ref> parts;
    for (std::size_t at = 0; at < entry.keys.size(); ++at) {
      const YamlNode& pattern = *entry.items[at];
      const auto column = builder_.find(entry.keys[at]);
      if (!column) {
        return builder_.fail_unless_lenient(
            pattern.line, builder_.no_such_parameter(entry.keys[at]), "the entry is skipped");
      }
      const std::vector<Value> codes = fitting(*column, pattern);
      if (codes.empty()) {
        return builder_.warn(
            pattern.line,
            "this entry excludes nothing: " +
                (is_expression(pattern)
                     ? "an expression is worked out only when the workflow runs"
                     : no_such_value(builder_.model.parameters[*column], value_of(pattern).name)));
      }
      parts.push_back(builder_.circuit.one_of(*column, values_[*column].size(), codes));
    }
    builder_.rules.push_back({negate(builder_.circuit.all(parts)), entry.line});
  }

  /// Spells each setting as the matrix does. A pattern that fits several values gives a job each.
  void read_inclusion(const YamlNode& entry) {
    std::vector<IncludedJob> jobs(1);
    for (std::size_t at = 0; at < entry.keys.size(); ++at) {
      std::vector<IncludedJob::Setting> choices;
      if (const auto column = builder_.find(entry.keys[at])) {
        const ModelParameter& parameter = builder_.model.parameters[*column];
        for (const Value code : fitting(*column, *entry.items[at])) {
          choices.push_back({parameter.name, parameter.values[code]});
        }
      }
      if (choices.empty()) choices.push_back({entry.keys[at], value_of(*entry.items[at])});
      if (builder_.model.included_jobs.size() + jobs.size() * choices.size() > kMaxIncludedJobs ||
          at == kMaxIncludedSettings) {
        builder_.refuse_over_limit(entry.line,
                                   fmt::format("include may give at most {} of {} each",
                                               text::count_of(kMaxIncludedJobs, "job"),
                                               text::count_of(kMaxIncludedSettings, "setting")));
      }
      for (IncludedJob& job : std::exchange(jobs, {})) {
        for (const auto& choice : std::span(choices).first(choices.size() - 1)) {
          jobs.emplace_back(job).settings.push_back(choice);
        }
        jobs.emplace_back(std::move(job)).settings.push_back(choices.back());
      }
    }
    auto& included = builder_.model.included_jobs;
    included.insert(included.end(), jobs.begin(), jobs.end());
  }

  ModelBuilder& builder_;
  bool in_workflow_ = false;
  /// By column and code.
  std::vector<std::vector<const YamlNode*>> values_;
  std::uint64_t steps_ = 0;
};

}  // namespace

void read_yaml(ModelBuilder& builder, std::string_view text) {
  builder.model.typed = true;
  if (const auto root = parse_yaml(builder, text)) MatrixReader(builder).read(*root);
}

}  // namespace tway::model
