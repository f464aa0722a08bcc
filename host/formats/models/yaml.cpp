// A mapping of lists, in YAML or JSON, alone or as the matrix of a GitHub workflow.

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <utility>

#include "base/messages.hpp"
#include "base/text.hpp"
#include "formats/models/readers.hpp"
#include "formats/models/yaml_tree.hpp"
#include "model/limits.hpp"
#include "model/rules/natural_order.hpp"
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

/// What GitHub's == takes a scalar for, beside one of another type.
std::optional<Decimal> as_number(const YamlNode& node) {
  if (node.kind == YamlNode::Kind::kLiteral && !has_digit(node.text)) {
    return parse_decimal(node.text == "true" ? "1" : "0");
  }
  return text::trim(node.text).empty() ? Decimal{} : parse_decimal(text::trim(node.text));
}

/// As MatrixBuilder.cs in GitHub's runner has it: each scalar of the pattern is compared by ==
/// with what the value has in that place, which is null if it has nothing. Two texts are equal in
/// any letter case, and other scalars are compared as numbers. So true is 1, but not "true".
bool fits_pattern(const YamlNode* value, const YamlNode& pattern) {
  if (pattern.is_scalar()) {
    const auto number = as_number(pattern);
    if (value == nullptr) return number == Decimal{};
    if (value->kind == YamlNode::Kind::kText && value->kind == pattern.kind) {
      return text::fold_case(value->text) == text::fold_case(pattern.text);
    }
    return value->is_scalar() && number && number == as_number(*value);
  }
  for (std::size_t at = 0; at < pattern.items.size(); ++at) {
    const YamlNode* part = nullptr;
    if (value != nullptr && is_mapping(&pattern)) {
      const auto key =
          std::ranges::find(value->keys, text::name_key(pattern.keys[at]), text::name_key);
      if (key != value->keys.end()) part = value->items[key - value->keys.begin()].get();
    } else if (value != nullptr && value->kind == pattern.kind && at < value->items.size()) {
      part = value->items[at].get();
    }
    if (!fits_pattern(part, *pattern.items[at])) return false;
  }
  return true;
}

bool lists_mappings(const YamlNode* node) {
  return node != nullptr && node->kind == YamlNode::Kind::kList && !node->items.empty() &&
         is_mapping(node->items.front().get());
}

class MatrixReader {
 public:
  explicit MatrixReader(ModelBuilder& builder) : builder_(builder) {}

  void read(const YamlNode& root) {
    const YamlNode& matrix = find_matrix(root);
    if (!is_mapping(&matrix)) refuse_as_matrix(matrix);
    if (!in_workflow_) refuse_other_lists(matrix);
    const YamlNode* exclude = nullptr;
    const YamlNode* include = nullptr;
    for (std::size_t at = 0; at < matrix.keys.size(); ++at) {
      const std::string& key = matrix.keys[at];
      const YamlNode& node = *matrix.items[at];
      // Outside a workflow, `include: [yes, no]` is a parameter like any other.
      const bool has_entries = in_workflow_ || node.items.empty() || lists_mappings(&node);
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

  std::vector<ListedJob> listed_jobs(const YamlNode& root) {
    const YamlNode& matrix = find_matrix(root);
    const bool has_lists = matrix.keys.size() > (matrix.find("exclude") != nullptr ? 2U : 1U);
    const YamlNode* list = root.kind == YamlNode::Kind::kList ? &root : matrix.find("include");
    std::vector<ListedJob> jobs;
    for (const YamlNode* job : entries(has_lists ? nullptr : list, "include")) {
      jobs.push_back({job->json(), job->line});
    }
    return jobs;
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

  /// These would be read as one parameter with nested values.
  void refuse_other_lists(const YamlNode& matrix) const {
    for (std::size_t at = 0; at < matrix.keys.size(); ++at) {
      const YamlNode& node = *matrix.items[at];
      const YamlNode* parallel = node.find("parallel");
      if ((matrix.keys[at] == "matrix" && lists_mappings(&node)) ||
          lists_mappings(node.find("matrix")) ||
          (parallel != nullptr && lists_mappings(parallel->find("matrix")))) {
        builder_.fail(
            node.line,
            "this is a list of matrices, as GitLab has it; put the keys of one of them in "
            "a file of their own, without the dash");
      }
      if (matrix.keys.size() == 1 && lists_mappings(&node) &&
          entries_meant(matrix.keys[at], node).empty()) {
        refuse_as_matrix(node);
      }
    }
  }

  /// The key `exclude` or `include`, if that is what a list of mappings seems to be.
  static std::string_view entries_meant(const std::string& key, const YamlNode& node) {
    if (!lists_mappings(&node)) return {};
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
    const YamlNode* node = &root;
    if (is_mapping(root.find("jobs"))) {
      node = &choose_job(*root.find("jobs"));
    } else if (!builder_.options.job.empty()) {
      builder_.note(0, base::option("model_job") + " does nothing, since this is no workflow");
    }
    for (const std::string_view key : {"strategy", "matrix", "parameters"}) {
      const YamlNode* inner = node->find(key);
      if (inner == nullptr || !(is_mapping(inner) || (in_workflow_ && key == "matrix"))) continue;
      in_workflow_ = in_workflow_ || key != "parameters";
      // A job has much beside its strategy, but a list beside a matrix is indented too little.
      for (std::size_t at = 0; at < node->keys.size() && key != "strategy"; ++at) {
        if (node->items[at]->kind != YamlNode::Kind::kList) continue;
        builder_.fail_unless_lenient(
            node->items[at]->line,
            fmt::format("{} must stand inside {}", text::quote(node->keys[at]), text::quote(key)),
            "it is skipped");
      }
      node = inner;
    }
    return *node;
  }

  const YamlNode& choose_job(const YamlNode& jobs) const {
    std::vector<std::string> names;
    for (std::size_t at = 0; at < jobs.keys.size(); ++at) {
      const YamlNode* strategy = jobs.items[at]->find("strategy");
      if (strategy == nullptr || strategy->find("matrix") == nullptr) continue;
      if (jobs.keys[at] == builder_.options.job) return *jobs.items[at];
      names.push_back(jobs.keys[at]);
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
    return *jobs.find(names.front());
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
    if (listed.size() == 1) check_single_value(name, *listed.front());
    ModelParameter parameter{name, {}};
    std::vector<const YamlNode*>& nodes = values_.emplace_back();
    std::map<std::string, bool> is_json;
    for (const YamlNode* item : listed) {
      ModelValue value = value_of(*item);
      const auto [first, is_new] = is_json.try_emplace(value.name, value.json);
      if (first->second != value.json) {
        builder_.fail_unless_lenient(
            item->line, fmt::format("{} lists {} both with quotes and without, which no table of "
                                    "tests can tell apart",
                                    text::quote(name), value.name));
      }
      if (!is_new) continue;
      parameter.values.push_back(std::move(value));
      nodes.push_back(item);
    }
    builder_.add_parameter(std::move(parameter), node.line);
  }

  void check_single_value(const std::string& name, const YamlNode& value) {
    const auto is_in_value = [&](const char* mark) {
      return value.text.find(mark) != std::string::npos;
    };
    if (in_workflow_ || value.quoted || is_expression(value) ||
        std::ranges::none_of(std::array{",", "，", "、", ";", "|"}, is_in_value)) {
      return;
    }
    builder_.fail_unless_lenient(
        value.line,
        fmt::format("{} has the single value {}; write several as [a, b], or one in quotes",
                    text::quote(name), text::quote(value.text)));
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

  /// The codes of the values that fit, in rising order.
  std::vector<Value> fitting(Column column, const YamlNode& pattern) {
    const std::vector<const YamlNode*>& values = values_[column];
    builder_.spend(pattern.line, values.size() * (1 + pattern.items.size()));
    std::vector<Value> codes;
    for (std::size_t code = 0; code < values.size(); ++code) {
      if (fits_pattern(values[code], pattern)) codes.push_back(code);
    }
    // Where GitHub has no say, 3.1 does not also mean 3.10.
    const auto is_exact = [&](Value code) { return values[code]->text == pattern.text; };
    if (!in_workflow_ && pattern.is_scalar() && std::ranges::any_of(codes, is_exact)) {
      std::erase_if(codes, std::not_fn(is_exact));
    }
    return codes;
  }

  /// Workflows often keep entries for versions that they no longer have, and GitHub allows that.
  void check_idle_exclusion(Column column, const YamlNode& pattern) {
    const ModelParameter& parameter = builder_.model.parameters[column];
    const std::string name = value_of(pattern).name;
    std::string cause = no_such_value(parameter, name);
    if (is_expression(pattern)) {
      cause = "an expression is worked out only when the workflow runs";
    } else if (std::ranges::count(parameter.values, name, &ModelValue::name) > 0) {
      cause = fmt::format("{} in quotes is not the same as without them", name);
    }
    cause.insert(0, "this entry excludes nothing: ");
    if (in_workflow_) return builder_.note(pattern.line, cause);
    builder_.fail_unless_lenient(pattern.line, cause, "it is skipped");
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
      if (codes.empty()) return check_idle_exclusion(*column, pattern);
      parts.push_back(builder_.circuit.one_of(*column, values_[*column].size(), codes));
    }
    builder_.rules.push_back({negate(builder_.circuit.all(parts)), entry.line});
  }

  /// An entry that fits the matrix is spelled as the matrix does, with a job for each value that it
  /// fits. Any other is one job, as it is written.
  void read_inclusion(const YamlNode& entry) {
    bool fits_matrix = true;
    for (std::size_t at = 0; at < entry.keys.size(); ++at) {
      const auto column = builder_.find(entry.keys[at]);
      if (column && fitting(*column, *entry.items[at]).empty()) fits_matrix = false;
    }
    std::vector<IncludedJob> jobs(1);
    for (std::size_t at = 0; at < entry.keys.size(); ++at) {
      const auto column = builder_.find(entry.keys[at]);
      const std::string& name = column ? builder_.model.parameters[*column].name : entry.keys[at];
      std::vector<IncludedJob::Setting> choices;
      if (column && fits_matrix) {
        for (const Value code : fitting(*column, *entry.items[at])) {
          choices.push_back({name, value_of(*values_[*column][code])});
        }
      } else {
        choices.push_back({name, value_of(*entry.items[at])});
      }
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
  /// Also for a part of one, from `strategy` or `matrix` down.
  bool in_workflow_ = false;
  /// By column and code.
  std::vector<std::vector<const YamlNode*>> values_;
};

}  // namespace

std::vector<ListedJob> read_listed_jobs(ModelBuilder& builder, std::string_view text) {
  const auto root = parse_yaml(builder, text);
  return root ? MatrixReader(builder).listed_jobs(*root) : std::vector<ListedJob>();
}

void read_yaml(ModelBuilder& builder, std::string_view text) {
  builder.model.typed = true;
  if (const auto root = parse_yaml(builder, text)) MatrixReader(builder).read(*root);
}

}  // namespace tway::model
