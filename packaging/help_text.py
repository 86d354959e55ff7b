"""Reads the commands and their options out of what `profconv --help` prints (see cli/help.h)."""
import re
import subprocess
from dataclasses import dataclass, field


@dataclass
class Option:
    section: str
    names: list[str]  # With their dashes, the long one last.
    value_name: str = ""  # Empty for a flag.
    text: str = ""
    values: list[str] = field(default_factory=list)

    @property
    def is_repeatable(self) -> bool:
        return self.text.endswith("; repeatable")

    @property
    def words(self) -> list[str]:
        """What a shell can offer of the values: `label:` for `label:KEY`."""
        return [word for value in self.values if (word := re.sub("[A-Z].*", "", value))]


@dataclass
class Command:
    name: str
    summary: str
    usage: str
    description: str
    options: list[Option]
    examples: list[str]
    free_text: str = ""  # Help on the options that is not in the usual layout.


def output_of(program: str, *arguments: str) -> str:
    return subprocess.run([program, *arguments], check=True, capture_output=True, text=True).stdout


def read_section(paragraph: str) -> list[Option]:
    title, body = paragraph.split(":\n", 1)
    options = []
    for entry in re.split(r"\n(?= {2,6}-)", body):
        found = re.fullmatch(r"(?:(-\w), )?(--[\w-]+)(?: ([A-Z=]+))?  +(.*?)(?:\n +\[(.*)\])?",
                             entry.strip(), re.S)
        if not found:
            raise ValueError(f"this is not the help of an option: {entry}")
        short, name, value_name, text, values = found.groups("")
        options.append(Option(title, [short, name] if short else [name], value_name,
                              " ".join(text.split()), re.findall(r"[^\s,]+", values)))
    return options


def read_command(program: str, name: str, summary: str) -> Command:
    usage, description, *rest = output_of(program, name, "--help").rstrip().split("\n\n")
    usage = usage.removeprefix("Usage: ")
    if name == "jfrconv":
        text = "\n\n".join(rest)
        flags = [Option("", [flag]) for flag in sorted(set(re.findall(r"--[a-z][\w-]*", text)))]
        return Command(name, summary, f"profconv {usage}", description, flags, [], text)
    options = [option for paragraph in rest[:-1] for option in read_section(paragraph)]
    return Command(name, summary, usage, description, options, examples_in(rest[-1]))


def examples_in(text: str) -> list[str]:
    return re.findall(r"^  (profconv .*)", text, re.M)


def read_commands(program: str) -> list[Command]:
    listed = output_of(program, "--help").partition("Examples:")[0]
    return [read_command(program, name, summary)
            for name, summary in re.findall(r"^  (\w+) +(.*)", listed, re.M)]
