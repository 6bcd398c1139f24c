"""Custom phrases that hold the date or time, written as in fcitx5: `#$year-${month_mm}`."""

from datetime import datetime
from string import Template

_DIGITS = "〇一二三四五六七八九"


def filled(text: str, now: datetime) -> str:
    """Text that does not open with `#`, or that names no field, is no template."""
    if not text.startswith("#"):
        return text
    half_hour = now.hour % 12 or 12
    numbers = {
        "month": now.month,
        "day": now.day,
        "fullhour": now.hour,
        "halfhour": half_hour,
        "minute": now.minute,
        "second": now.second,
    }
    year = str(now.year).translate(str.maketrans("0123456789", _DIGITS))
    fields = {name: f"{number:02}" for name, number in numbers.items()}
    fields |= {f"{name}_cn": _spoken(number) for name, number in numbers.items()}
    fields |= {
        "year": str(now.year),
        "year_yy": str(now.year)[2:],
        "year_cn": year,
        "year_yy_cn": year[2:],
        "month": str(now.month),
        "month_mm": fields["month"],
        "day": str(now.day),
        "day_dd": fields["day"],
        "weekday": str(now.isoweekday() % 7),
        "weekday_cn": "一二三四五六日"[now.weekday()],
        "ampm": "AM" if now.hour < 12 else "PM",
        "ampm_cn": "上午" if now.hour < 12 else "下午",
    }
    template = Template(text[1:])
    return template.safe_substitute(fields) if fields.keys() & template.get_identifiers() else text


def _spoken(number: int) -> str:
    """From 0 to 99."""
    tens, ones = divmod(number, 10)
    if not tens:
        return _DIGITS[ones] if ones else "零"
    return f"{_DIGITS[tens] if tens > 1 else ''}十{_DIGITS[ones] if ones else ''}"
