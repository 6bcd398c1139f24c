"""Numbers in Chinese: as they are spoken, and in the capitals written on cheques."""

from decimal import ROUND_HALF_UP, Decimal

LIMIT = 10**16  # the first number past 万亿

_DIGITS = "零一二三四五六七八九"
_UNITS = ((10**8, "亿"), (10**4, "万"), (1000, "千"), (100, "百"), (10, "十"))
_CAPITALS = str.maketrans("一二三四五六七八九十百千", "壹贰叁肆伍陆柒捌玖拾佰仟")


def digit_by_digit(digits: str) -> str:
    return "".join(_DIGITS[int(digit)] for digit in digits)


def spoken_number(number: Decimal | int) -> str:
    """123.5 is 一百二十三点五."""
    whole, _, fraction = f"{abs(Decimal(number)):f}".partition(".")
    text = _whole(int(whole))
    text = text[1:] if text.startswith("一十") else text
    return "负" * (number < 0) + text + ("点" + digit_by_digit(fraction) if fraction else "")


def amount_in_capitals(number: Decimal) -> str:
    """123.5 is 壹佰贰拾叁元伍角. Amounts are rounded to the fen."""
    total = int((abs(number) * 100).to_integral_value(ROUND_HALF_UP))
    yuan, jiao, fen = total // 100, total // 10 % 10, total % 10
    text = _whole(yuan) + "元" if yuan or not total else ""
    if jiao:
        text += _DIGITS[jiao] + "角"
    if fen:
        text += "零" * (yuan > 0 and not jiao) + _DIGITS[fen] + "分"
    return "负" * (number < 0 < total) + text.translate(_CAPITALS) + "整" * (not total % 100)


def _whole(number: int) -> str:
    for size, unit in _UNITS:
        if number >= size:
            high, low = divmod(number, size)
            return _whole(high) + unit + ("零" * (low < size // 10) + _whole(low) if low else "")
    return _DIGITS[number]
