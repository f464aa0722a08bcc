// Built from yaml-cpp's events and not its nodes, so that limits apply while the file is read and
// an alias cannot make a cycle.

#include "formats/models/yaml_tree.hpp"

#include <fmt/format.h>
#include <yaml-cpp/emitterstyle.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <charconv>
#include <map>
#include <optional>
#include <set>
#include <sstream>
#include <utility>

#include "base/text.hpp"
#include "model/limits.hpp"
#include "model/rules/number.hpp"

namespace tway::model {
namespace {

using YamlKind = YamlNode::Kind;
using SharedNode = std::shared_ptr<const YamlNode>;

constexpr std::size_t kMaxYamlLevels = 100;

bool is_json_number(std::string_view text) {
  if (text.starts_with('-')) text.remove_prefix(1);
  const std::size_t whole = std::min(text.find_first_not_of("0123456789"), text.size());
  const bool digit_after_point =
      !text.substr(whole).starts_with('.') || text.find_first_of("0123456789", whole) == whole + 1;
  return whole > 0 && (whole == 1 || text.front() != '0') && digit_after_point &&
         text.find_first_of("xX") == std::string_view::npos && parse_decimal(text);
}

/// JSON writes a character past U+FFFF as two escapes, which YAML lacks.
std::string with_surrogates_joined(std::string_view text) {
  const auto half = [&](std::size_t at, unsigned first) -> std::optional<unsigned> {
    unsigned code = 0;
    if (at + 6 > text.size() || text.substr(at, 2) != "\\u") return std::nullopt;
    std::from_chars(&text[at + 2], &text[at] + 6, code, 16);
    return code - first < 0x400 ? std::optional(code - first) : std::nullopt;
  };
  std::string joined;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const auto high = half(at, 0xD800);
    if (const auto low = high ? half(at + 6, 0xDC00) : std::nullopt) {
      joined += fmt::format("\\U{:08X}", 0x10000 + (*high << 10) + *low);
      at += 11;
      continue;
    }
    joined += text[at];
    if (text.substr(at).starts_with("\\\\")) joined += text[++at];
  }
  return joined;
}

/// Editors allow lines of // in JSON. They become YAML's comments.
std::string with_yaml_comments(std::string_view text) {
  std::string plain(text);
  for (const std::string_view line : text::split(text, '\n')) {
    if (text::trim(line).starts_with("//")) plain[text::trim(line).data() - text.data()] = '#';
  }
  return plain;
}

std::string_view likely_cause(std::string_view text) {
  if (text.find("\n\t") != std::string_view::npos) return "; indent with spaces, not tabs";
  if (text.find("\u00A0") != std::string_view::npos) return "; replace its no-break spaces";
  return "";
}

class YamlTreeBuilder : public YAML::EventHandler {
 public:
  YamlTreeBuilder(const ModelBuilder& builder, bool is_json)
      : builder_(builder), is_json_(is_json) {}

  void OnDocumentStart(const YAML::Mark& /*mark*/) override {}
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    add({YamlKind::kLiteral, "null", line_of(mark)}, anchor);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    if (!anchors_.contains(anchor))
      builder_.fail(line_of(mark), "this alias is inside its own anchor");
    attach(anchors_[anchor]);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& written) override {
    // YAML does not take a no-break space for a space.
    const std::string value(tag == "?" ? text::trim(written) : written);
    YamlNode node{YamlKind::kText, value, line_of(mark)};
    const bool is_key = !open_.empty() && open_.back().wants_key();
    if (tag == "?" && !is_key) {
      // As a number, the version 3.10 would come out as 3.1.
      const std::size_t point = value.find('.');
      const bool padded = !is_json_ && point < value.size() - 2 && value.ends_with('0');
      if (value == "True" || value == "TRUE" || value == "False" || value == "FALSE") {
        node.text = text::fold_case(value);
      }
      if (node.text == "true" || node.text == "false" || (is_json_number(value) && !padded)) {
        node.kind = YamlKind::kLiteral;
      }
    }
    node.size += value.size();
    node.quoted = tag != "?";
    add(std::move(node), anchor);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open(YamlKind::kList, mark, anchor);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open(YamlKind::kMapping, mark, anchor);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

  std::vector<SharedNode> documents;

 private:
  struct OpenNode {
    YamlNode node;
    YAML::anchor_t anchor;
    std::set<std::string> keys{};

    [[nodiscard]] bool wants_key() const {
      return node.kind == YamlKind::kMapping && node.keys.size() == node.items.size();
    }
  };

  static std::size_t line_of(const YAML::Mark& mark) { return std::max(mark.line, 0) + 1; }

  void check_levels(std::size_t levels, std::size_t line) const {
    if (levels <= kMaxYamlLevels) return;
    builder_.refuse_over_limit(line,
                               fmt::format("YAML may nest at most {} levels", kMaxYamlLevels));
  }

  void open(YamlKind kind, const YAML::Mark& mark, YAML::anchor_t anchor) {
    open_.push_back({{kind, "", line_of(mark)}, anchor});
    check_levels(open_.size(), line_of(mark));
  }

  void close() {
    OpenNode last = std::move(open_.back());
    open_.pop_back();
    if (last.keys.contains("<<")) merge(last);
    add(std::move(last.node), last.anchor);
  }

  /// The mappings under `<<` give the keys that this one lacks.
  void merge(OpenNode& into) const {
    YamlNode& node = into.node;
    auto at = std::ranges::find(node.keys, "<<") - node.keys.begin();
    const SharedNode merged = node.items[at];
    node.keys.erase(node.keys.begin() + at);
    node.items.erase(node.items.begin() + at);
    std::vector<std::string> keys;
    std::vector<SharedNode> items;
    for (const auto& other :
         merged->kind == YamlKind::kList ? merged->items : std::vector{merged}) {
      if (other->kind != YamlKind::kMapping) builder_.fail(node.line, "<< merges only mappings");
      for (std::size_t key = 0; key < other->keys.size(); ++key) {
        if (!into.keys.insert(other->keys[key]).second) continue;
        keys.push_back(other->keys[key]);
        items.push_back(other->items[key]);
      }
    }
    node.keys.insert(node.keys.begin() + at, keys.begin(), keys.end());
    node.items.insert(node.items.begin() + at, items.begin(), items.end());
  }

  void add(YamlNode node, YAML::anchor_t anchor) {
    builder_.check_stop();
    if (++nodes_ > 2 * kMaxModelValues) {
      builder_.refuse_over_limit(
          node.line,
          fmt::format("YAML may hold at most {}", text::count_of(2 * kMaxModelValues, "item")));
    }
    const auto shared = std::make_shared<const YamlNode>(std::move(node));
    if (anchor != YAML::NullAnchor) anchors_[anchor] = shared;
    attach(shared);
  }

  void attach(const SharedNode& child) {
    if (open_.empty()) return documents.push_back(child);
    OpenNode& parent = open_.back();
    parent.node.depth = std::max(parent.node.depth, child->depth + 1);
    parent.node.size += child->size;
    check_levels(parent.node.depth - 1, parent.node.line);
    if (parent.node.size > 2 * kMaxModelBytes) {
      builder_.refuse_over_limit(
          parent.node.line,
          fmt::format("with its aliases written out, YAML may take at most {} MiB",
                      kMaxModelBytes >> 19));
    }
    if (!parent.wants_key()) return parent.node.items.push_back(child);
    // An unquoted {{ name }} of a template is such a key. It matters only where it is used.
    const std::string key = child->is_scalar() ? child->text : child->json();
    if (!parent.keys.insert(key).second) {
      builder_.fail(child->line, fmt::format("the key {} is there twice", text::quote(key)));
    }
    parent.node.keys.push_back(key);
  }

  const ModelBuilder& builder_;
  bool is_json_;
  std::vector<OpenNode> open_;
  std::map<YAML::anchor_t, SharedNode> anchors_;
  std::size_t nodes_ = 0;
};

}  // namespace

const YamlNode* YamlNode::find(std::string_view key) const {
  const auto found = std::ranges::find(keys, key);
  return found == keys.end() ? nullptr : items[found - keys.begin()].get();
}

std::string YamlNode::json() const {
  if (is_scalar()) return kind == Kind::kText ? text::json_string(text) : text;
  std::string written;
  for (std::size_t at = 0; at < items.size(); ++at) {
    if (at > 0) written += ',';
    if (kind == Kind::kMapping) written += text::json_string(keys[at]) + ':';
    written += items[at]->json();
  }
  return kind == Kind::kList ? '[' + written + ']' : '{' + written + '}';
}

std::shared_ptr<const YamlNode> parse_yaml(const ModelBuilder& builder, std::string_view text) {
  const bool is_json = text::trim(text).starts_with('{') || text::trim(text).starts_with("//");
  std::istringstream stream(is_json ? with_surrogates_joined(with_yaml_comments(text))
                                    : std::string(text));
  YamlTreeBuilder tree(builder, is_json);
  try {
    YAML::Parser parser(stream);
    // Some faulty texts give empty documents without end.
    constexpr int kMaxDocuments = 100;
    for (int read = 0; parser.HandleNextDocument(tree); ++read) {
      if (read == kMaxDocuments)
        builder.fail(tree.documents[1]->line, "faulty YAML: something follows the model");
    }
  } catch (const YAML::Exception& error) {
    builder.fail(std::max(error.mark.line, 0) + 1,
                 fmt::format("faulty {}: {}{}", is_json ? "JSON" : "YAML",
                             text::printable(error.msg), is_json ? "" : likely_cause(text)));
  }
  std::erase_if(tree.documents, [](const SharedNode& document) { return document->is_null(); });
  if (tree.documents.size() > 1) {
    builder.fail(tree.documents[1]->line, "a second document starts here, but a model is one");
  }
  return tree.documents.empty() ? nullptr : tree.documents.front();
}

}  // namespace tway::model
