#include "simulate/kinds/specifications.hpp"

#include <fmt/format.h>

#include "base/files.hpp"
#include "base/text.hpp"
#include "simulate/kinds/kind.hpp"
#include "tway/errors.hpp"

namespace tway::simulating {
namespace {

std::vector<Specification> read_file(Keys& keys, const std::string& written) {
  const std::string path = keys.input_file(written);
  const std::string content = files::read_text(path, keys.text("encoding").value_or(""));
  const std::string prefix = keys.has("name") ? keys.text("name").value_or("") + " " : "";
  std::vector<Specification> specifications;
  std::size_t number = 0;
  bool empty = true;
  const char line_end = content.find('\n') == std::string::npos ? '\r' : '\n';
  for (std::string_view line : text::split(content, line_end)) {
    ++number;
    line = text::trim(line.substr(0, line.find('#')));
    if (line.empty()) continue;
    empty = false;
    std::string name;
    if (const std::size_t colon = line.find(':'); colon != std::string_view::npos) {
      name = text::trim(line.substr(0, colon));
      line = text::trim(line.substr(colon + 1));
    }
    if (name.empty()) name = fmt::format("{}:{}", written, number);
    try {
      specifications.push_back({prefix + name, parse_expression(line)});
    } catch (const InputError& error) {
      keys.reject("expressions", fmt::format("{}:{}: {}", path, number, error.what()));
    }
  }
  if (empty) throw InputError(fmt::format("{} holds no expression", path));
  return specifications;
}

}  // namespace

std::vector<Specification> read_specifications(Keys& keys) {
  std::vector<Specification> specifications;
  if (keys.has("expression") == keys.has("expressions")) {
    keys.reject("expression", "a subject needs either this key or expressions, which names a file");
  } else if (const std::optional<std::string> file = keys.text("expressions")) {
    keys.attempt("expressions", [&] { specifications = read_file(keys, *file); });
  } else if (const std::optional<std::string> text = keys.text("expression")) {
    keys.attempt("expression", [&] {
      specifications.push_back({read_name(keys, "expression"), parse_expression(*text)});
    });
  }
  return specifications;
}

}  // namespace tway::simulating
