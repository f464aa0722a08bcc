#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <nlohmann/json.hpp>
#include <unordered_map>
#include <utility>

#include "base/text.hpp"
#include "formats/tables/readers.hpp"

namespace tway::suite {
namespace {

using Json = nlohmann::json;
using CellType = TypedCell::Type;

constexpr std::size_t kMaxNesting = 64;

/// The parser does not say where it is, so its input iterator does.
struct TellingIterator {
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;

  const char* at;
  std::size_t* consumed;

  reference operator*() const { return *at; }
  TellingIterator& operator++() {
    ++at;
    ++*consumed;
    return *this;
  }
  bool operator==(const TellingIterator& other) const { return at == other.at; }
};

/// Takes the parser's events. A nested value becomes one cell, of compact JSON.
class RowCollector {
 public:
  explicit RowCollector(Layout& layout) : layout_(layout) {}

  std::size_t consumed = 0;

  bool null() { return scalar(nesting_ > 0 ? "null" : "", CellType::kJson); }
  bool boolean(bool value) { return scalar(value ? "true" : "false", CellType::kJson); }
  bool number_integer(std::int64_t value) { return scalar(std::to_string(value), CellType::kJson); }
  bool number_unsigned(std::uint64_t value) {
    return scalar(std::to_string(value), CellType::kJson);
  }
  bool number_float(double, const std::string& spelling) {
    return scalar(spelling, CellType::kJson);
  }
  bool string(const std::string& value) {
    return nesting_ > 0 ? scalar(text::json_string(value), CellType::kJson)
                        : scalar(value, CellType::kString);
  }
  bool binary(const Json::binary_t&) { refuse(); }

  bool start_array(std::size_t) {
    if (place_ == Place::kRow) return open('[');
    if (place_ != Place::kOutside && place_ != Place::kWrapper) refuse();
    place_ = Place::kList;
    return true;
  }

  bool end_array() {
    if (nesting_ > 0) return close(']');
    place_ = Place::kAfterList;
    return true;
  }

  bool start_object(std::size_t) {
    if (place_ == Place::kRow) return open('{');
    if (place_ == Place::kOutside) {
      place_ = Place::kWrapper;
      return true;
    }
    if (place_ != Place::kList) refuse();
    place_ = Place::kRow;
    row_begin_ = consumed - 1;
    row_line_ = line();
    return true;
  }

  bool end_object() {
    if (nesting_ > 0) return close('}');
    if (place_ == Place::kWrapper) refuse();
    if (place_ != Place::kRow) return true;
    layout_.add_row(layout_.make_record(row_begin_, consumed, row_line_));
    place_ = Place::kList;
    return true;
  }

  bool key(const std::string& name) {
    if (nesting_ > 0) return scalar(text::json_string(name) + ':', CellType::kJson);
    if (place_ != Place::kRow) {
      if (place_ == Place::kWrapper && name == "include") return true;
      layout_.fail(
          line(),
          fmt::format(
              "unexpected key {}; {}. A mapping of lists is a model: generate a suite from it",
              text::quote(name), kExpected));
    }
    const auto [entry, is_new] =
        columns_.try_emplace(std::string(text::trim(name)), layout_.names.size());
    column_ = entry->second;
    if (is_new) {
      layout_.names.push_back(entry->first);
      layout_.check_width(layout_.names.size());
      last_rows_.push_back(0);
    }
    if (std::exchange(last_rows_[column_], layout_.rows.size() + 1) == layout_.rows.size() + 1) {
      layout_.fail(line(), fmt::format("this row has the key {} twice", text::quote(name)));
    }
    return true;
  }

  bool parse_error(std::size_t, const std::string&, const Json::exception& error) {
    // The parser's own words, without its error code, its position and the text that it read.
    std::string_view cause = error.what();
    const std::size_t dash = cause.find(" - ");
    cause.remove_prefix(dash == cause.npos ? cause.find(' ') + 1 : dash + 3);
    cause = cause.substr(0, std::min<std::size_t>(cause.find("; last read"), 120));
    layout_.fail(line(), fmt::format("this is not valid JSON: {}", cause));
  }

 private:
  enum class Place { kOutside, kWrapper, kList, kRow, kAfterList };
  static constexpr std::string_view kExpected =
      R"(a suite in JSON is an array of objects, or {"include": [...]} around one)";

  std::size_t line() {
    const std::size_t last = std::max<std::size_t>(consumed, 1) - 1;
    line_ += std::count(layout_.text.data() + counted_, layout_.text.data() + last, '\n');
    counted_ = last;
    return line_;
  }

  [[noreturn]] void refuse() { layout_.fail(line(), kExpected); }

  void append(std::string_view piece) {
    std::string& stored = layout_.stored_text;
    if (nesting_ == 0) {
      cell_begin_ = stored.size();
    } else if (stored.back() != '[' && stored.back() != '{' && stored.back() != ':') {
      stored += ',';
    }
    stored += piece;
  }

  bool scalar(std::string_view value, CellType type) {
    if (place_ != Place::kRow) refuse();
    append(value);
    if (nesting_ == 0) layout_.end_stored_cell(cell_begin_, column_, type, row_line_);
    return true;
  }

  bool open(char bracket) {
    append({&bracket, 1});
    if (++nesting_ <= kMaxNesting) return true;
    layout_.fail(line(), fmt::format("the value of {} is nested more than {} deep",
                                     text::quote(layout_.names[column_]), kMaxNesting));
  }

  bool close(char bracket) {
    layout_.stored_text += bracket;
    if (--nesting_ == 0) layout_.end_stored_cell(cell_begin_, column_, CellType::kJson, row_line_);
    return true;
  }

  Layout& layout_;
  Place place_ = Place::kOutside;
  std::unordered_map<std::string, Column> columns_;
  /// For each column, the last row that had it, counting from 1.
  std::vector<std::size_t> last_rows_;
  Column column_ = 0;
  /// The brackets that are open inside the current cell.
  std::size_t nesting_ = 0;
  std::size_t cell_begin_ = 0;
  std::size_t row_begin_ = 0;
  std::size_t row_line_ = 0;
  std::size_t counted_ = 0;
  std::size_t line_ = 1;
};

}  // namespace

void read_json(Layout& layout) {
  RowCollector collector(layout);
  const char* begin = layout.text.data();
  Json::sax_parse(TellingIterator{begin, &collector.consumed},
                  TellingIterator{begin + layout.text.size(), nullptr}, &collector);
}

}  // namespace tway::suite
