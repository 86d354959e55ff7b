"""profconv(1), and a page for each command."""
import itertools
import re

from help_text import Command, Option

DESCRIPTION = """\
profconv converts JFR, pprof, collapsed stacks, Chrome traces and other profiles to an interactive
flame graph or to each other, cuts out a time window, a thread or a label, and fails a build on a
regression. An input is a file, a directory or - for standard input, and its format is told from its
content. Results go to standard output; notes, warnings and errors to standard error. Patterns are
RE2, and match anywhere in a name."""

EXIT_STATUS = {
    "0": "Done.",
    "1": "Failed.",
    "2": "Wrong usage.",
    "3": "A rule of check was broken.",
    "125, 126, 127": "Of record, which otherwise exits as its command does: it failed, it could not "
                     "run the command, or it did not find the command.",
}

ENVIRONMENT = {
    "COLUMNS": "The width to which tables are fitted.",
    "TMPDIR": "Where temporary files go; /tmp by default.",
    "TZ": "The zone in which times of day are read and shown.",
}


def escape(text: str) -> str:
    for plain, roff in [("\\", r"\e"), ("-", r"\-"), ("'", r"\(aq"), ("^", r"\(ha"), ("~", r"\(ti")]:
        text = text.replace(plain, roff)
    text = re.sub(r"`([^`]*)`", r"\\fB\1\\fR", text)
    return re.sub(r"^\.", r"\\&.", text, flags=re.M)


def heading(name: str, summary: str, usage: str, description: str, version: str) -> list[str]:
    return [f'.TH {name.upper()} 1 "" "{version}" "User Commands"', ".nh", ".ad l",
            ".SH NAME", rf"{escape(name)} \- {escape(summary)}",
            ".SH SYNOPSIS", escape(usage), ".SH DESCRIPTION", escape(description)]


def definitions(title: str, meanings: dict[str, str]) -> list[str]:
    return [title, *(f".TP\n\\fB{escape(term)}\\fR\n{escape(text)}" for term, text in meanings.items())]


def examples_section(examples: list[str]) -> list[str]:
    """Each is a paragraph, so that a long one wraps on a narrow terminal."""
    return [".SH EXAMPLES", *(".HP\n" + escape(re.sub("  +", " # ", line)) for line in examples)]


def explain(option: Option) -> str:
    values = f"\nValues: {', '.join(option.values)}." if option.values else ""
    return f"{option.text[0].upper()}{option.text[1:]}.{values}"


def command_page(command: Command, version: str) -> str:
    lines = heading(f"profconv-{command.name}", command.summary, command.usage, command.description, version)
    lines.append(".SH OPTIONS")
    if command.free_text:
        lines += [".nf", escape(command.free_text), ".fi"]
    else:
        for section, options in itertools.groupby(command.options, lambda option: option.section):
            lines += definitions(f".SS {section}", {
                f"{', '.join(option.names)} {option.value_name}".strip(): explain(option) for option in options})
        lines += examples_section(command.examples)
    return "\n".join([*lines, ".SH SEE ALSO", ".BR profconv (1)", ""])


def main_page(commands: list[Command], examples: list[str], version: str) -> str:
    return "\n".join([
        *heading("profconv", "turn any profile into an answer", "profconv COMMAND [ARGUMENTS]",
                 DESCRIPTION, version),
        *definitions(".SH COMMANDS", {f"profconv-{command.name}(1)": command.summary for command in commands}),
        *definitions(".SH OPTIONS", {"-h, --help": "List the commands; after a command, its options.",
                                     "--version": "Print the version."}),
        *definitions(".SH EXIT STATUS", EXIT_STATUS),
        *definitions(".SH ENVIRONMENT", ENVIRONMENT),
        *examples_section(examples),
        ".SH SEE ALSO", "The whole manual starts at share/doc/profconv/README.md, under the prefix of the command.",
        ""])
