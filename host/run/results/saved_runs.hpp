#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/append_file.hpp"
#include "tway/run.hpp"

/// The file of --save: UTF-8 CSV with the parameters and the columns below. Their names carry the
/// format's version, so that any other reader can open it. Only the outcome's must be there.
namespace tway::running {

inline constexpr std::string_view kSavedTest = "test (tway v1)";
inline constexpr std::string_view kSavedSeconds = "seconds (tway v1)";
inline constexpr std::string_view kSavedNumber = "number (tway v1)";
inline constexpr std::string_view kSavedLimit = "limit (tway v1)";
inline constexpr std::string_view kSavedLine = "output (tway v1)";
inline constexpr std::string_view kSavedCommand = "command (tway v1)";
inline constexpr std::string_view kSavedOutcome = "result (tway v1)";

/// If the table is such a file. Throws InputError for a version that is not ours.
std::optional<Column> saved_outcome_column(const Table& table);

/// Those of the other columns that the table has.
std::vector<Column> saved_detail_columns(const Table& table);

/// The cells of one of them, which are empty if the table lacks it.
std::vector<std::string> saved_cells(const Table& table, std::string_view name);

struct SavedRun {
  /// As it is read, a run with a number has passed, and is yet to be judged.
  RowRun run{};
  std::string limit{};
  std::string fingerprint{};
};

/// Keeps other processes away from the file while it lives.
class SavedRuns {
 public:
  /// Makes the file if need be. A last line that a crash has torn is dropped, with a note. Throws
  /// InputError for a file of any other kind, or with other parameters.
  SavedRuns(const std::string& path, std::vector<Parameter> parameters, const Context& context);

  [[nodiscard]] bool has_names() const { return earlier_->find_column(kSavedTest).has_value(); }
  /// What it held when it was opened. Throws InputError for a value that the parameters lack.
  [[nodiscard]] std::vector<SavedRun> read() const;
  /// On return the row is on the disk. After a ResourceError, no part of it is in the file.
  void add(const SavedRun& saved);

 private:
  files::AppendFile file_;
  std::vector<Parameter> parameters_;
  std::optional<Table> earlier_;
  /// For each parameter.
  std::vector<Column> columns_;
};

}  // namespace tway::running
