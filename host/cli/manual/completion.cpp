#include <fmt/format.h>

#include <algorithm>

#include "cli/manual/manual.hpp"

namespace tway::cli {
namespace {

constexpr std::string_view kScript = R"sh(# bash completion for tway
_tway() {{
  local word=$2 previous=$3 choices='' options='' before
  # Bash splits --format=csv into three words.
  [[ $previous != = ]] || previous=${{COMP_WORDS[COMP_CWORD - 2]}}
  COMPREPLY=()
  for before in "${{COMP_WORDS[@]:0:COMP_CWORD}}"; do
    [[ $before != -- ]] || {{ compopt -o default; return; }}
  done
  if ((COMP_CWORD == 1)) || [[ $previous == help && $COMP_CWORD == 2 ]]; then
    choices='{commands}help --help --version'
  else
    case ${{COMP_WORDS[1]}} in
{cases}    esac
  fi
  [[ -n $choices || $word != -* ]] || choices=$options
  [[ -n $choices ]] || {{ compopt -o default; return; }}
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}}
complete -F _tway tway
)sh";

std::string replaced(std::string text, char from, char to) {
  std::ranges::replace(text, from, to);
  return text;
}

/// What to do after an option, told by its placeholder: offer its words, file names or nothing.
std::string action_after(const Option& option) {
  const std::string& value = option.placeholder;
  if (value == "FILE" || value == "SUITE") return "compopt -o default; return";
  if (value == "DIR") return "compopt -o dirnames; return";
  const bool lists_words = value.find_first_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ") == value.npos;
  return lists_words ? fmt::format("choices='{}'", replaced(value, '|', ' ')) : "return";
}

std::string case_of(const Usage& usage) {
  std::string names = "--help";
  std::string actions;
  for (const Option& option : usage.options) {
    names += fmt::format(" {}", option.names.substr(option.names.rfind(',') + 1));
    if (option.kind == Option::Kind::kFlag) continue;
    actions += fmt::format("          {}) {} ;;\n", replaced(option.names, ',', '|'),
                           action_after(option));
  }
  return fmt::format(
      "      {})\n        options='{}'\n        case $previous in\n{}        esac\n        ;;\n",
      usage.command, names, actions);
}

}  // namespace

std::string bash_completion(std::span<const Usage> usages) {
  std::string commands, cases;
  for (const Usage& usage : usages) {
    commands += fmt::format("{} ", usage.command);
    cases += case_of(usage);
  }
  return fmt::format(fmt::runtime(kScript), fmt::arg("commands", commands),
                     fmt::arg("cases", cases));
}

}  // namespace tway::cli
