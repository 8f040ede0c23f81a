"""The header of a KEEL or ARFF file, and the comma-separated lists that both formats use."""

import re
from array import array
from collections.abc import Iterator
from dataclasses import dataclass, field

from pymoo_fuzzy.data.spelling import tidy
from pymoo_fuzzy.files._quoting import quote, quote_all
from pymoo_fuzzy.files._sizes import check_width

NUMERIC_KINDS = ("real", "integer", "numeric")

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_LIST_ITEM = re.compile(rf"(?:^|,)\s*+((?:{_QUOTED})(?=\s*+(?:,|$))|[^,]*+)")
_BEFORE_COMMENT = re.compile(rf"((?:{_QUOTED}|\\.|\S|\s(?!%))*+)")
_BEFORE_PERCENT = re.compile(rf"((?:{_QUOTED}|\\.|[^%])*+)")
_SPACED_ITEM = re.compile(rf"(?:{_QUOTED}|[^\s,])++")
_DIRECTIVE = re.compile(r"@([a-z]+)\s*(.*)", re.IGNORECASE)
_ATTRIBUTE = re.compile(
    rf"(?P<name>{_QUOTED}|[^\s{{]++(?:\s++[^\s{{\[]++)*?)\s*+"
    r"(?:\{(?P<values>.*)\}"
    r"|(?P<kind>real|integer|numeric|string|date|interval|subset|fuzzy|relational)"
    r"\s*+(?P<rest>[\[{'\"].*|(?<=date\s).*)?)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Attribute:
    """One declared column."""

    line: int
    kind: str
    values: tuple[str, ...] = ()
    domain: tuple[float, float] | None = None


@dataclass
class Header:
    """The declared columns by name, in file order, their roles, and the weights of the rows."""

    attributes: dict[str, Attribute] = field(default_factory=dict)
    inputs: list[str] = field(default_factory=list)
    outputs: list[str] = field(default_factory=list)
    # Unlike an ndarray, this can be compared as a whole, which pandas does with attrs.
    weights: array = field(default_factory=lambda: array("d"))


def strip_comment(line: str, percent_in_values: bool = True) -> str:
    """Remove the padding of a line and a comment, which a value such as 50% may not start."""
    if "%" in line:
        before = _BEFORE_COMMENT if percent_in_values else _BEFORE_PERCENT
        line = before.split(" " + line, maxsplit=1)[1]
    return line.strip()


def split_row(line: str, width: int) -> list[str]:
    """Split a row at its commas, or as Weka also allows at its tabs and spaces."""
    row = _split_list(line)
    if len(row) < width and (len(row) == 1 or "\t" in line) and all(map(str.strip, row)):
        return _SPACED_ITEM.findall(line)
    return row


def _split_list(text: str) -> list[str]:
    """Split at the commas outside quotes. The items keep their quotes and padding."""
    if "'" in text or '"' in text:
        # The space lets an empty first item match without swallowing the comma after it.
        return _LIST_ITEM.findall(" " + text)
    return text.split(",")


def unquote(item: str) -> str:
    """Give the text that an item of a list stands for."""
    item = item.strip()
    if len(item) > 1 and item[0] == item[-1] and item[0] in "'\"":
        item = re.sub(r"""\\(['"\\%])""", r"\1", item[1:-1])
    return tidy(item)


def read_header(lines: Iterator[tuple[int, str]]) -> Header:
    """Consume numbered lines up to and including ``@data``."""
    header = Header()
    for number, line in lines:
        match = _DIRECTIVE.fullmatch(line)
        directive, rest = (match[1].lower(), match[2]) if match else ("", "")
        if directive == "attribute":
            name, attribute = _read_attribute(number, rest)
            if name in header.attributes:
                raise ValueError(f"line {number}: attribute {quote(name)} is declared twice")
            header.attributes[name] = attribute
        elif directive in ("input", "inputs"):
            header.inputs += _read_names(number, rest, header)
        elif directive in ("output", "outputs"):
            header.outputs += _read_names(number, rest, header)
        elif directive == "data":
            if not header.attributes:
                raise ValueError(f"line {number}: no @attribute line comes before @data")
            if rest:
                raise ValueError(f"line {number}: move {quote(rest)} to the line below @data")
            check_width(len(header.attributes))
            return header
        elif directive != "relation":
            raise ValueError(
                f"line {number}: expected @relation, @attribute, @inputs, @outputs or @data, "
                f"found {quote(line)}; give a plain table the suffix .csv"
            )
    raise ValueError("the file has no @data line")


def _read_attribute(number: int, text: str) -> tuple[str, Attribute]:
    match = _ATTRIBUTE.fullmatch(text)
    if not match:
        raise ValueError(
            f"line {number}: expected a name and then real, integer, numeric, string, date "
            f"or {{a, b}}, found {quote(text)}"
        )
    name = unquote(match["name"])
    if match["values"] is not None:
        values = tuple(dict.fromkeys(map(unquote, _split_list(match["values"]))))
        return name, Attribute(number, "nominal", values)
    kind = match["kind"].lower()
    if kind not in (*NUMERIC_KINDS, "string", "date"):
        raise ValueError(
            f"line {number}: {quote(name)} is of type {kind}, which is not supported; "
            "each cell must hold one number or one category"
        )
    if kind in NUMERIC_KINDS and match["rest"]:
        return name, Attribute(number, kind, domain=_read_range(number, match["rest"]))
    return name, Attribute(number, kind)


def _read_range(number: int, text: str) -> tuple[float, float]:
    try:
        low, high = map(float, text.removeprefix("[").removesuffix("]").split(","))
        if low <= high:
            return low, high
    except ValueError:
        pass
    raise ValueError(f"line {number}: expected a range [low, high], found {quote(text)}")


def _read_names(number: int, text: str, header: Header) -> list[str]:
    names = [name for name in map(unquote, _split_list(text)) if name]
    for name in names:
        if name not in header.attributes:
            raise ValueError(
                f"line {number}: {quote(name)} is not one of the attributes above: "
                f"{quote_all(header.attributes)}"
            )
    return names
