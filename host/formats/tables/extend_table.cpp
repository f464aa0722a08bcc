#include "formats/tables/extend_table.hpp"

#include <algorithm>

#include "base/files.hpp"
#include "base/text.hpp"
#include "formats/tables/write_table.hpp"

namespace tway::suite {
namespace {

bool is_plain_json(const std::string& cell) {
  return cell == "true" || cell == "false" ||
         std::to_string(text::parse_whole(cell).value_or(0)) == cell;
}

}  // namespace

TableExtender::TableExtender(const Table& table, std::span<const std::string> names,
                             std::vector<Column> columns)
    : layout_(table.layout()),
      names_(table.names()),
      columns_(std::move(columns)),
      splitter_(layout_.dialect) {
  if (layout_.header) copy_up_to(layout_.header->end());
  for (std::size_t at = 0; at < names.size(); ++at) {
    if (columns_[at] < table.width()) continue;
    names_.push_back(names[at]);
    if (layout_.header) (out_ += layout_.dialect.separator) += spell({names[at]});
  }
}

void TableExtender::copy_up_to(std::size_t end) {
  out_.append(layout_.text, copied_, end - copied_);
  copied_ = end;
}

std::vector<std::string> TableExtender::own_cells(std::size_t row) {
  std::vector<std::string> cells(names_.size());
  if (row >= layout_.rows.size()) return cells;
  if (!layout_.is_json()) {
    std::ranges::copy(splitter_.raw_cells(layout_.view(layout_.rows[row])), cells.begin());
    return cells;
  }
  for (const StoredCell& cell : layout_.stored_row(row)) {
    cells[cell.column] = spell({layout_.view(cell), cell.type});
  }
  return cells;
}

std::string TableExtender::spell(const TypedCell& cell) const {
  std::string text;
  if (!layout_.is_json()) {
    append_cell(text, cell.text, layout_.dialect.separator);
  } else if (cell.type == TypedCell::Type::kJson) {
    text = cell.text.empty() ? "null" : cell.text;
  } else if (cell.type != TypedCell::Type::kAbsent || !cell.text.empty()) {
    text = text::json_string(cell.text);
  }
  return text;
}

std::string TableExtender::join(std::span<const std::string> cells) const {
  std::string text;
  for (Column column = 0; column < cells.size(); ++column) {
    if (!layout_.is_json()) {
      (column > 0 ? text += layout_.dialect.separator : text) += cells[column];
    } else if (!cells[column].empty()) {
      text += (text.empty() ? "" : ", ") + text::json_string(names_[column]) + ": " + cells[column];
    }
  }
  if (layout_.is_json()) return '{' + text + '}';
  return text.size() < cells.size() ? "\"\"" + text : text;
}

void TableExtender::add_row(std::span<const TypedCell> cells, const std::vector<bool>& kept) {
  const std::size_t row = rows_++;
  const std::vector<std::string> before = own_cells(row);
  std::vector<std::string> after = before;
  for (std::size_t at = 0; at < cells.size(); ++at) {
    const std::pair key(columns_[at], std::string(cells[at].text));
    if (kept[at]) {
      spellings_.try_emplace(key, before[key.first]);
      if (layout_.is_json() && before[key.first] == key.second) typed_columns_.insert(key.first);
    } else if (typed_columns_.contains(key.first) && is_plain_json(key.second)) {
      after[key.first] = key.second;
    } else {
      const auto known = cells[at].text.empty() ? spellings_.end() : spellings_.find(key);
      after[key.first] = known != spellings_.end() ? known->second : spell(cells[at]);
    }
  }
  if (row < layout_.rows.size()) {
    const Record& record = layout_.rows[row];
    copy_up_to(record.begin);
    const bool is_same = after == before && names_.size() == layout_.names.size();
    out_ += is_same ? std::string(layout_.view(record)) : join(after);
    copied_ = record.end();
    return;
  }
  if (layout_.is_json() && row == 0) copy_up_to(layout_.text.find('[') + 1);
  if (layout_.is_json() && row > 0) out_ += ',';
  out_ += line_end_of(layout_.text);
  out_ += (layout_.is_json() ? "  " : "") + join(after);
}

std::string TableExtender::finish() {
  copy_up_to(layout_.text.size());
  return files::encode(std::move(out_), layout_.encoding);
}

}  // namespace tway::suite
