"""Completion scripts for bash and zsh."""
import shlex

from help_text import Command, Option

BASH = r"""# Completion of profconv for bash. It needs no other package.
_profconv() {
  # Bash also breaks words at = and :, so take them from the line.
  local line=${COMP_LINE:0:COMP_POINT} words word previous offered= kind=file
  read -ra words <<<"$line"
  [[ $line == *' ' ]] && words+=('')
  word=${words[-1]} previous=${words[-2]}
  [[ $word == --*=* ]] && previous=${word%%=*} word=${word#*=}
  COMPREPLY=()

  if ((${#words[@]} == 2)) || [[ ${words[1]} == help ]]; then
    kind= offered='@COMMANDS@'
  elif [[ ${words[1]} == record && $previous == -- && $word != */* ]]; then
    mapfile -t COMPREPLY < <(compgen -c -- "$word")
    return
  elif [[ $line != *' -- '* ]]; then
    case "${words[1]} $previous" in
@VALUES@
      *)
        [[ $word == -* ]] && kind= && case ${words[1]} in
@OPTIONS@
        esac
        ;;
    esac
  fi

  case $kind in
    file) compopt -o default ;;
    directory) compopt -o dirnames ;;
    *)
      mapfile -t COMPREPLY < <(compgen -W "$offered" -- "$word")
      [[ ${COMPREPLY[0]-} == *: ]] && compopt -o nospace
      [[ $word == *:* ]] && COMPREPLY=()
      ;;
  esac
  return 0
}
complete -F _profconv profconv
"""

ZSH = """#compdef profconv

local -a subcommands=(
@COMMANDS@
)
if (( CURRENT == 2 )) || [[ $words[2] == help ]]; then
  if [[ $PREFIX == -* ]]; then
    compadd -- --help --version
  else
    _describe command subcommands
  fi
  return
fi
shift words
(( CURRENT-- ))

local dashes=$words[(i)--]
if [[ $words[1] == record ]] && (( dashes < CURRENT )); then
  shift $dashes words
  (( CURRENT -= dashes ))
  _normal
  return
fi
case $words[1] in
@CASES@
esac
"""


def bash_value(option: Option) -> str:
    kind = {"FILE": "file", "DIR": "directory"}.get(option.value_name, "")
    return f"kind={kind} offered='{' '.join(option.words)}'"


def bash_script(commands: list[Command]) -> str:
    patterns: dict[str, list[str]] = {}
    options = []
    for command in commands:
        options.append(f"          {command.name}) offered='{' '.join(o.names[-1] for o in command.options)}' ;;")
        for option in command.options:
            if option.value_name:
                patterns.setdefault(bash_value(option), []).extend(
                    f"'{command.name} {name}'" for name in option.names)
    values = [f"      {' | '.join(names)})\n        {action} ;;" for action, names in patterns.items()]
    return (BASH.replace("@COMMANDS@", " ".join([*(command.name for command in commands), "--help", "--version"]))
            .replace("@VALUES@", "\n".join(values)).replace("@OPTIONS@", "\n".join(options)))


def zsh_action(option: Option) -> str:
    whole = " ".join(word for word in option.words if not word.endswith(":"))
    starts = " ".join(word.replace(":", r"\:") for word in option.words if word.endswith(":"))
    if starts:
        return f"{{compadd {whole}; compadd -S '' {starts}}}"
    return f"({whole})" if whole else {"FILE": "_files", "DIR": "_files -/", "PID": "_pids"}.get(option.value_name, " ")


def zsh_specs(option: Option) -> list[str]:
    text = option.text.replace("[", r"\[").replace("]", r"\]").replace("`", "")
    times = "*" if option.is_repeatable else f"({' '.join(option.names)})"
    if not option.value_name:
        return [f"{times}{name}[{text}]" for name in option.names]
    return [f"{times}{name}{'=' if name.startswith('--') else '+'}[{text}]:{option.value_name}:{zsh_action(option)}"
            for name in option.names]


def zsh_script(commands: list[Command]) -> str:
    cases = []
    for command in commands:
        specs = [*(spec for option in command.options for spec in zsh_specs(option)), "*:file:_files"]
        cases.append(f"  {command.name})\n    _arguments -S" + "".join(
            " \\\n      " + shlex.quote(spec) for spec in specs) + " ;;")
    summaries = ["  " + shlex.quote(f"{command.name}:{command.summary}") for command in commands]
    return ZSH.replace("@COMMANDS@", "\n".join(summaries)).replace("@CASES@", "\n".join(cases))
