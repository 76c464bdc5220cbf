"""How people write numbers, dates, units and gaps. The patterns suit both Python's re and polars."""

import re
import unicodedata

SPREADSHEET_ERRORS = frozenset(
    ["#N/A", "#NAME?", "#NV"]
    + [f"#{name}!" for name in ("DIV/0", "VALUE", "REF", "NUM", "NULL", "SPILL", "CALC", "ERROR", "WERT", "BEZUG")]
)
GAPS = frozenset(["?", "NA", "N/A", "n/a", "N.A.", "n.a.", "NaN", "nan", "NaT", "NULL", "null", "<NA>", "\\N"])
GAPS |= SPREADSHEET_ERRORS
DASHES = frozenset(["-", "--", "---", "–", "—"])
# Gaps among numbers and dates, in lower case. Among words they may be labels: "none" is a kind of pension.
NUMBER_GAPS = frozenset(gap.lower() for gap in GAPS) | DASHES | {".", "..", "...", "…", "none", "missing", "unknown"}

CURRENCY = "[$€£¥₹₩￥]|R\\$|USD|EUR|GBP|CHF|元"
UNIT = (
    "%|‰|°[CF]?|℃|[kcmµμnd]?m[23²³]?|[kmµμ]?g|[mdc]?[lL]|[mµμn]?s|sec|min|h|hrs?|days?|months?|yrs?|years?|lbs?|oz|ft"
    "|in|mi|mph|km/h|m/s|[kM]?Wh?|[km]?V|mA|[kMG]?Hz|[khM]?Pa|bar|ppm|ppb|k?cal|[KMGT]B|cc|hp|bhp|rpm|mmHg|mg/d?[lL]"
)
SAME_UNITS = {"USD": "$", "EUR": "€", "GBP": "£", "sec": "s", "hr": "h", "hrs": "h", "day": "days", "month": "months"}
SAME_UNITS |= {"yr": "years", "yrs": "years", "year": "years", "lbs": "lb", "L": "l", "mL": "ml", "mg/dL": "mg/dl"}
# Accounting programs write a zero as a dash, and a loss in brackets after the currency or with the minus last.
ACCOUNTING = (
    (rf"^(?:({CURRENCY}) *-+|- *({CURRENCY}))$", r"\1\2 0"),
    (rf"^({CURRENCY}) *(\(?)\s*", r"\2\1"),
    (r"^([0-9][0-9.,]*)-$", r"-\1"),
)
TOTAL = r"(?i)^(?:(?:grand |sub-?)?totals?|sum|summe|gesamt(?:ergebnis)?|合计|总计|小计)\s*:?$"
GROUP_TOTAL = r"(?i) (?:(?:sub-?)?total|ergebnis|汇总)$|^(?:sub-?)?total "


def number_pattern(decimal: str) -> str:
    """A number with this decimal mark, whose thousands may be grouped by the other mark, spaces or apostrophes."""
    mark, other = (r"\.", ",") if decimal == "." else (",", r"\.")
    groups = rf"[1-9][0-9]{{0,2}}(?:(?:{other}[0-9]{{2}})*{other}[0-9]{{3}}|(?:[{other} '’][0-9]{{3}})+)"
    return rf"[-+]?(?:(?:{groups}|[0-9]+)(?:{mark}[0-9]*)?|{mark}[0-9]+)(?:[eE][-+]?[0-9]+)?"


_MONTH = "(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-zA-Z]{0,6}"
DAY = (
    r"[0-9]{4}(?:[-/.][0-9]{1,2}[-/.][0-9]{1,2}|[-/][0-9]{1,2}|[- ]?Q[1-4]|年[0-9]{1,2}月(?:[0-9]{1,2}日)?)"
    r"|[0-9]{1,2}[-/.][0-9]{1,2}[-/.](?:[0-9]{4}|[0-9]{2})|[0-9]{1,2}/[0-9]{4}"
    rf"|(?:[0-9]{{1,2}}[-. ]+)?{_MONTH}[-., ]+(?:[0-9]{{1,2}},? )?(?:[0-9]{{4}}|[0-9]{{2}})"
)
TIME = (
    r"(?P<hour>[0-9]{1,2}):(?P<minute>[0-9]{2})(?::(?P<second>[0-9]{2}(?:\.[0-9]+)?))? ?(?P<half>[AaPp][Mm])?"
    r" ?(?:Z|UTC|GMT|(?P<zone_hours>[-+][0-9]{2}):?(?P<zone_minutes>[0-9]{2})?)?"
)
MOMENT = rf"(?P<day>{DAY})(?:(?:T|,? +){TIME})?"

POINT_NUMBER = re.compile(number_pattern("."))
COMMA_NUMBER = re.compile(number_pattern(","))
_VALUE = re.compile(
    rf"[-(]?(?:(?:{CURRENCY}) *\(?)? ?(?:{POINT_NUMBER.pattern}|{COMMA_NUMBER.pattern})[-)]? ?(?:{CURRENCY}|{UNIT})?"
    rf"|{ACCOUNTING[0][0]}|{MOMENT}"
)
_UNIT_CELL = re.compile(
    rf"[(\[].*[)\]]|(?:in )?(?:{CURRENCY}|{UNIT})(?:/\w+)?|:?-+:?"
    r"|(?i:units?|continuous|discrete|string|numeric|float|int)"
)
DECLARED_UNIT = rf"[(\[]?(?:in )?({CURRENCY}|{UNIT})[)\]]?"
COMMENT = r"^(?:#+|//|%+)(?:\s|$)"


def is_value(cell: str) -> bool:
    """Whether a cell looks like a number or a date."""
    return len(cell) < 60 and bool(_VALUE.fullmatch(unicodedata.normalize("NFKC", cell).replace("−", "-")))


def is_gap(cell: str) -> bool:
    return cell.lower() in NUMBER_GAPS


def is_unit(cell: str) -> bool:
    return bool(_UNIT_CELL.fullmatch(cell))


def unit_in(cell: str) -> str:
    """The unit that a cell such as "(kg)" or "in USD" names, if it is a known one."""
    match = re.fullmatch(DECLARED_UNIT, unicodedata.normalize("NFKC", cell))
    return match[1] if match else ""


def is_comment(line: str) -> bool:
    return bool(re.match(COMMENT, line))


def name_key(name: str) -> str:
    """What two spellings of a column's name have in common."""
    return re.sub(r"[\s_]+", "", unicodedata.normalize("NFKC", name).casefold())
