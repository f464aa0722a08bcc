#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tway/context.hpp"
#include "tway/suite.hpp"

namespace tway {

struct Model;

namespace suite {
struct Layout;
}

/// kCsv has any separator but the tab, and includes ACTS exports. kLiterals has lines such as
/// "1 -2 3 0" and kBits such as "101", as samplers write them; their cells are 1 and 0. kActsXml is
/// the test set in an ACTS system, and kYaml a CI matrix that lists its jobs one by one.
enum class TableFormat {
  kCsv,
  kTsv,
  kJson,
  kNist,
  kTorresJimenez,
  kLiterals,
  kBits,
  kActsXml,
  kYaml
};

/// What a file is, where that cannot be told from its text.
struct ReadOptions {
  std::optional<TableFormat> format{};
  std::optional<char> separator{};
  /// A name that iconv knows; empty means UTF-8.
  std::string encoding{};
  /// Left out, there is a header, but one that looks like a row of values is an error.
  std::optional<bool> header{};
  /// Names that the header may hold. In a file of one column, only they tell it from a title.
  std::vector<std::string> expected_names{};
  /// Each line is a parameter, with its name first unless `header` is false, and each further
  /// column is a test. With `expected_names`, a file that has them across the top is read as usual.
  bool transpose = false;
  /// The file lists partial rows. One may end early, and the cells that it lacks come as "" and
  /// are always unset.
  bool short_rows = false;
  /// A line of nothing but separators is a test, rather than a gap.
  bool empty_rows = false;
  /// The job whose matrix is meant, in a workflow that has several.
  std::string job{};
};

/// Adds what a model says about its suites: the names to expect, and whether a test can be empty.
void use_model(ReadOptions& options, const Model& model);

/// Whether a file is read as a model rather than as a table. A pipe cannot be looked into, and
/// counts as a table. A name that no file has counts as a model, since it may be a shape.
bool is_model_file(const std::string& path, const ReadOptions& options = {});

/// A file of rows. It keeps the file's text, so that rows can be moved without changing them.
/// Copies share that text.
class Table {
 public:
  explicit Table(std::shared_ptr<const suite::Layout> layout) : layout_(std::move(layout)) {}

  /// The file's name, for messages.
  [[nodiscard]] const std::string& source() const;
  [[nodiscard]] TableFormat format() const;
  /// Without surrounding spaces. Where the file has no header they are p1, p2, ...
  [[nodiscard]] const std::vector<std::string>& names() const;
  [[nodiscard]] std::size_t width() const { return names().size(); }
  /// The number of data rows, which may be 0.
  [[nodiscard]] std::size_t size() const;
  /// The line on which a row starts, counting from 1.
  [[nodiscard]] std::size_t line(std::size_t row) const;
  /// Cells without their quoting, and without spaces around them unless those are in quotes.
  [[nodiscard]] std::vector<std::string> row(std::size_t row) const;
  [[nodiscard]] std::vector<std::string> column(Column column) const;

  /// The column of that name, whatever its letter case and surrounding spaces. An exact spelling
  /// wins; several equally good ones are an InputError.
  [[nodiscard]] std::optional<Column> find_column(std::string_view name) const;
  /// The same, or else by position from 1. Throws InputError, with a suggestion, if there is none.
  [[nodiscard]] Column require_column(std::string_view name_or_position) const;

  /// For the library's own use.
  [[nodiscard]] const suite::Layout& layout() const { return *layout_; }

 private:
  std::shared_ptr<const suite::Layout> layout_;
};

/// The path "-" is standard input.
Table read_table(const std::string& path, const ReadOptions& options = {},
                 const Context& context = {});
Table parse_table(std::string bytes, std::string source, const ReadOptions& options = {},
                  const Context& context = {});

/// A table of UTF-8 cells in memory, with a cell for each name in every row. Nothing is guessed
/// from them. Its format is kCsv, and a row's line is its number, counting from 1.
Table make_table(std::span<const std::string> names, std::span<const std::vector<std::string>> rows,
                 std::string source = "table");

/// Which columns are parameters, and how their cells are read. With neither `columns` nor
/// `model_names`, all are but those in `ignore` and `set_aside`, annotations, and those whose name
/// and cells both show an identifier, a measurement, a log or the outcome.
struct ColumnChoice {
  /// Names or positions from 1.
  std::vector<std::string> columns{};
  std::vector<std::string> ignore{};
  /// A model's parameters. Those that the table lacks are passed over. A table without a header
  /// that is as wide as the model takes these names.
  std::vector<std::string> model_names{};
  /// Columns with another use, such as costs.
  std::vector<Column> set_aside{};
  /// The cells that cover nothing. An empty cell is a value, unless a model lacks it.
  std::vector<std::string> unset{"*"};
  /// The exceptions: pairs of a parameter's name and a cell, each as `text::name_key` gives it.
  std::set<std::pair<std::string, std::string>> never_unset{};
  /// Without a model: whether Edge and edge are two values.
  bool case_sensitive = false;
  /// A column that may or may not be a parameter is kept as one. Otherwise it is an InputError,
  /// since a figure or a cause would depend on the guess.
  bool keep_doubtful = false;
};

/// Sets `model_names`, and keeps each value that the model lists from being one of `unset`.
void use_model(ColumnChoice& choice, const Model& model);

/// The parameter columns, from left to right. Notes say which others were set aside, and why.
std::vector<Column> parameter_columns(const Table& table, const ColumnChoice& choice = {},
                                      const Context& context = {});

/// A column with a name such as ID or Test, and with a cell of its own in every row.
std::optional<Column> find_id_column(const Table& table);

/// Encodes the given columns. Values are numbered in order of first appearance; a column with no
/// set cell has no values. The suite has a row for each row of the table.
Suite make_suite(const Table& table, std::span<const Column> columns,
                 const ColumnChoice& choice = {}, const Context& context = {});

/// The two steps above in one.
Suite make_suite(const Table& table, const ColumnChoice& choice = {}, const Context& context = {});

/// kSame gives the input file with its rows moved; kIndex gives row numbers from 1, one a line.
/// kMatrix gives {"include":[...]} on one line, for a CI system, with the types of TypedCell.
enum class OutputFormat { kSame, kCsv, kTsv, kJson, kIndex, kMatrix };

/// Starts the names of annotations: the columns rank, row, uvcd_N, wasd and coverage that are added
/// to an order. They are no parameters when the file is read again.
inline constexpr std::string_view kAnnotationPrefix = "tway_";
bool is_annotation(std::string_view name);

/// A column to add on the right.
struct AddedColumn {
  std::string name;
  /// The cell at each place of the order. It is made as it is written, so that none is kept.
  std::function<std::string(std::size_t place)> cell{};
};

/// The rows of `order`, as the bytes of a file. Added columns replace earlier annotations. Only
/// CSV, TSV and JSON have a place for them, so for another table kSame then gives TSV.
std::string format_table(const Table& table, std::span<const RowIndex> order,
                         OutputFormat format = OutputFormat::kSame,
                         std::span<const AddedColumn> added = {});

/// A suite with a header, and `*` in unset cells. kSame means kTsv.
std::string format_suite(const Suite& suite, OutputFormat format = OutputFormat::kTsv);

/// A cell, and what it is in a matrix. Other formats write its text.
struct TypedCell {
  enum class Type : std::uint8_t {
    /// A string, unless it is true or false.
    kText,
    /// The same, without the spaces around it.
    kPaddedText,
    kString,
    /// Valid JSON on one line, or empty for null. A nested value stays so in kJson too.
    kJson,
    /// The key is left out.
    kAbsent
  };
  std::string_view text{};
  Type type = Type::kText;
};

/// Builds a new CSV, TSV or JSON file or a matrix, row by row.
class TableWriter {
 public:
  /// kSame means kTsv.
  TableWriter(OutputFormat format, std::span<const std::string> names);

  /// With a cell for each name.
  void add_row(std::span<const std::string_view> cells);
  void add_row(std::span<const std::string> cells);
  void add_row(std::span<const TypedCell> cells);
  /// Ends the file and hands it over.
  [[nodiscard]] std::string finish();

 private:
  void add_object(std::span<const TypedCell> cells);
  void add_job(std::span<const TypedCell> cells);

  OutputFormat format_;
  std::size_t width_;
  std::vector<std::string> keys_;
  std::string text_;
  bool has_rows_ = false;
};

}  // namespace tway
