#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace tway::jobs {

/// The files of a job. Each is claimed before any work is done, in any order, so that no output
/// replaces an input or another output. An empty path is none.
class Claims {
 public:
  /// Also refuses a second use of standard input.
  void input(const std::string& path);
  /// For a path that need not be a file, such as a word of a command or the name of a model.
  void input_if_file(const std::string& path);
  /// `option` is a flag, such as "--report". Also refuses a file that cannot be written.
  void output(std::string_view option, const std::string& path);

  /// The result holds all of this input, so --output may replace it. Call this before reading it.
  void allow_replacing(const std::string& path) { replaceable_ = path; }
  /// Whether --output does.
  [[nodiscard]] bool is_replaced() const;
  /// Takes the leave back, since `lost` would be lost.
  void forbid_replacing(std::string_view lost) const;

  [[nodiscard]] bool has(const std::string& path) const;
  [[nodiscard]] bool has_inputs() const { return !inputs_.empty(); }

 private:
  struct Output {
    std::string option, path;
  };
  void refuse_overwriting(const Output& written, const std::string& input) const;

  std::vector<std::string> inputs_;
  std::vector<Output> outputs_;
  std::string replaceable_;
};

}  // namespace tway::jobs
