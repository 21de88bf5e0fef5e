"""The Python side of wire.h."""

import json

from tests.native.compiling import program, run


def _word(value):
    if isinstance(value, str):
        value = value.encode()
    return f"x{value.hex()}" if isinstance(value, bytes) else repr(+value)


def converse(name, commands, *arguments):
    """Run a test program on commands like `("name", "greet")`. It answers each with one line."""
    text = "\n".join(" ".join([verb, *map(_word, values)]) for verb, *values in commands)
    printed = run(program(name), *arguments, input=text + "\n")
    return [json.loads(line.replace(",]", "]").rstrip(",")) for line in printed.split("\n")[:-1]]
