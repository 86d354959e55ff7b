"""Usage: generate.py PROFCONV DIRECTORY

Writes the man pages and the shells' completions of that build of the command.
"""
import gzip
import shutil
import sys
from pathlib import Path

from completions import bash_script, zsh_script
from help_text import examples_in, output_of, read_commands
from man_pages import command_page, main_page


def generate(program: str, directory: Path) -> None:
    commands = read_commands(program)
    version = output_of(program, "--version").strip()
    pages = {f"profconv-{command.name}": command_page(command, version) for command in commands}
    pages["profconv"] = main_page(commands, examples_in(output_of(program, "--help")), version)

    shutil.rmtree(directory / "man1", ignore_errors=True)
    (directory / "man1").mkdir(parents=True)
    for name, page in pages.items():
        (directory / f"man1/{name}.1.gz").write_bytes(gzip.compress(page.encode(), mtime=0))
    (directory / "profconv").write_text(bash_script(commands))
    (directory / "_profconv").write_text(zsh_script(commands))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    generate(sys.argv[1], Path(sys.argv[2]))
