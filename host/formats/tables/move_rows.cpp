#include <fmt/format.h>

#include <algorithm>

#include "base/text.hpp"
#include "formats/tables/write_table.hpp"
#include "formats/tables/writers.hpp"
#include "suite/layout/records.hpp"

namespace tway::suite {
namespace {

class RowMover {
 public:
  explicit RowMover(const Reordering& reordering)
      : layout_(reordering.table.layout()),
        text_(layout_.text),
        added_(reordering.added),
        kept_(reordering.kept),
        splitter_(layout_.dialect) {}

  std::string write(std::span<const RowIndex> order) {
    const std::vector<Record>& rows = layout_.rows;
    if (rows.empty()) return layout_.text;
    if (order.size() > rows.size() / 2) {
      constexpr std::size_t kBytesPerAddedCell = 8;
      out_.reserve(text_.size() + order.size() * added_.size() * kBytesPerAddedCell);
    }
    write_preamble(order.size());
    for (std::size_t place = 0; place < order.size(); ++place) {
      if (place > 0) write_gap(between(rows[place - 1].end(), rows[place].begin));
      if (added_.empty()) {
        out_ += layout_.view(rows[order[place]]);
      } else if (layout_.is_json()) {
        write_longer_object(order[place], place);
      } else {
        write_longer_record(rows[order[place]], place);
      }
    }
    std::string_view tail = text_.substr(rows.back().end());
    if (layout_.has_footer && order.size() < rows.size()) tail = first_line_end(tail);
    if (order.empty() && !layout_.has_stored_cells()) {
      tail.remove_prefix(first_line_end(tail).size());
    }
    write_gap(tail);
    return std::move(out_);
  }

 private:
  [[nodiscard]] std::string_view between(std::size_t begin, std::size_t end) const {
    return text_.substr(begin, end - begin);
  }

  static std::string_view first_line_end(std::string_view gap) {
    const std::size_t returns = std::min(gap.find_first_not_of('\r'), gap.size());
    return gap.substr(0, gap.substr(returns).starts_with('\n') ? returns + 1 : 1);
  }

  /// A repeated header would be too narrow once columns are added.
  void write_gap(std::string_view gap) {
    const bool drop = !added_.empty() && layout_.header &&
                      gap.find(layout_.view(*layout_.header)) != std::string_view::npos;
    out_ += drop ? first_line_end(gap) : gap;
  }

  void write_preamble(std::size_t rows) {
    std::size_t copied = 0;
    if (layout_.is_array() && rows != layout_.rows.size()) {
      out_ += between(0, layout_.row_count.begin);
      out_ += std::to_string(rows);
      copied = layout_.row_count.end();
    } else if (layout_.header && !added_.empty()) {
      out_ += between(0, layout_.header->begin);
      write_longer_record(*layout_.header, std::nullopt);
      copied = layout_.header->end();
    }
    write_gap(between(copied, layout_.rows.front().begin));
  }

  /// With no place, the record is the header.
  void write_longer_record(const Record& record, std::optional<std::size_t> place) {
    const char separator = layout_.dialect.separator;
    const auto cells = splitter_.raw_cells(layout_.view(record));
    for (const Column column : kept_) {
      if (column < cells.size()) out_ += cells[column];
      out_ += separator;
    }
    for (const AddedColumn& column : added_) {
      append_cell(out_, place ? column.cell(*place) : column.name, separator);
      out_ += separator;
    }
    out_.pop_back();
  }

  void write_longer_object(RowIndex row, std::size_t place) {
    out_ += '{';
    for (const StoredCell& cell : layout_.stored_row(row)) {
      if (!std::ranges::binary_search(kept_, cell.column)) continue;
      std::string value(layout_.view(cell));
      if (cell.type == TypedCell::Type::kString) value = text::json_string(value);
      out_ += fmt::format("{}: {}, ", text::json_string(layout_.names[cell.column]),
                          value.empty() ? "null" : value);
    }
    for (const AddedColumn& column : added_) {
      out_ += fmt::format("{}: {}, ", text::json_string(column.name),
                          text::json_string(column.cell(place)));
    }
    out_.replace(out_.size() - 2, 2, "}");
  }

  const Layout& layout_;
  std::string_view text_;
  std::span<const AddedColumn> added_;
  std::span<const Column> kept_;
  CellSplitter splitter_;
  std::string out_;
};

}  // namespace

std::string move_rows(const Reordering& reordering) {
  return RowMover(reordering).write(reordering.order);
}

}  // namespace tway::suite
