#pragma once

#include <optional>
#include <string_view>

#include "tway/model.hpp"
#include "tway/table.hpp"

/// Tells what a file is, for every reader. An option that names the format comes before this.
namespace tway::formats {

enum class FileKind { kTable, kModel, kOther };

struct FileFormat {
  FileKind kind = FileKind::kTable;
  /// For messages, such as "a PICT model".
  std::string_view name = "a table";
  /// The reader to try where a model is asked for, if there is one.
  std::optional<ModelFormat> model{};
  /// The same for a table. The readers of arrays, samples and CSV tell those apart themselves.
  std::optional<TableFormat> table{};
};

/// By a signature at the start of the text, or else by the extension of `source`.
FileFormat detect_format(std::string_view text, std::string_view source);

/// The name of the outermost element, if the text starts as XML does.
std::optional<std::string_view> xml_root(std::string_view text);

/// Throws InputError for a workbook, an archive and the like, which would seem to be text in
/// another encoding.
void refuse_binary_file(std::string_view bytes, std::string_view source);

}  // namespace tway::formats
