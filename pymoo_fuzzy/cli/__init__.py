"""The command `pymoo-fuzzy`: parse, call, print."""

import gc
import io
import os
import re
import signal
import sys
import warnings
from argparse import Namespace
from collections.abc import Sequence
from importlib import import_module
from typing import Any

from pymoo_fuzzy.cli.parser import build_parser


def run() -> int:
    """The program's entry point."""
    # The libraries' objects live to the end, so collecting among them, at start-up and again at
    # exit, only costs time.
    gc.set_threshold(200_000)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # as the files that we read
    sys.unraisablehook = _exit_on_lost_interrupt
    code = main()
    # The work is over: a second Ctrl-C, or a compiler's half-made objects, must print nothing.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.unraisablehook = lambda _: None
    gc.freeze()
    return code


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and return its exit code. An error is one line, never a traceback."""
    options = build_parser().parse_args(argv)
    shown = set()

    def show_once(message: Any, *_: Any, **__: Any) -> None:
        if str(message) not in shown:
            shown.add(str(message))
            _say("warning", message)

    try:
        # Imported only now, so that --help is quick.
        command = import_module(f"pymoo_fuzzy.cli.commands.{options.command}")

        with warnings.catch_warnings():
            warnings.showwarning = show_once
            command.run(options)
        sys.stdout.flush()
    except KeyboardInterrupt:
        return _interrupted()
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except OSError as error:
        _say("error", f"{error.filename}: {error.strerror}" if error.filename else error)
        return 1
    except (ValueError, ImportError) as error:
        _say("error", _with_options(str(error), options))
        return 1
    except Exception as error:
        _say("error", f"{type(error).__name__}: {error}")
        return 1
    return 0


def _with_options(message: str, options: Namespace) -> str:
    """Turn the library's advice, such as encoding='utf-16', into the command's option."""
    for name in {"encoding", "missing_values", "weight_kind"}.intersection(vars(options)):
        option = "--" + name.replace("_", "-")
        message = re.sub(rf"\b{name}=(?='|\")", f"{option} ", message)
    return message


def _interrupted() -> int:
    _say("error", "interrupted")
    return 130


def _exit_on_lost_interrupt(event: Any) -> None:
    """Ctrl-C in a callback of the compiler cannot be raised; Python would print it and go on."""
    if isinstance(event.exc_value, KeyboardInterrupt):
        os._exit(_interrupted())


def _say(kind: str, message: object) -> None:
    print(f"pymoo-fuzzy: {kind}: {' '.join(str(message).split())}", file=sys.stderr)
