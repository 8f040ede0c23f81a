"""The command `pymoo-fuzzy`: parse, call, print."""

import gc
import io
import os
import sys
import warnings
from collections.abc import Sequence
from typing import Any

from pymoo_fuzzy.cli.parser import build_parser


def run() -> int:
    """The program's entry point."""
    # The libraries' objects live to the end, so collecting among them, at start-up and again at
    # exit, only costs time.
    gc.set_threshold(200_000)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # as the files that we read
    code = main()
    gc.freeze()
    return code


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and return its exit code. An error is one line, never a traceback."""
    options = vars(build_parser().parse_args(argv))
    shown = set()

    def show_once(message: Any, *_: Any, **__: Any) -> None:
        if str(message) not in shown:
            shown.add(str(message))
            _say("warning", message)

    try:
        from pymoo_fuzzy.cli import commands  # only now, so that --help is quick

        with warnings.catch_warnings():
            warnings.showwarning = show_once
            getattr(commands, options.pop("command"))(**options)
        sys.stdout.flush()
    except KeyboardInterrupt:
        _say("error", "interrupted")
        return 130
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except OSError as error:
        _say("error", f"{error.filename}: {error.strerror}" if error.filename else error)
        return 1
    except (ValueError, ImportError) as error:
        _say("error", error)
        return 1
    except Exception as error:
        _say("error", f"{type(error).__name__}: {error}")
        return 1
    return 0


def _say(kind: str, message: object) -> None:
    print(f"pymoo-fuzzy: {kind}: {' '.join(str(message).split())}", file=sys.stderr)
