"""Today's date, the time and the day of the week."""

from datetime import datetime

from qiaopin.ime.sources.numbers import digit_by_digit, spoken_number

DATE_KEYS = frozenset({"rq", "sj", "xq"})


def dates(keys: str, now: datetime) -> list[str]:
    if keys == "rq":
        month, day = spoken_number(now.month), spoken_number(now.day)
        return [
            f"{now.year}年{now.month}月{now.day}日",
            f"{now:%Y-%m-%d}",
            f"{digit_by_digit(str(now.year)).replace('零', '〇')}年{month}月{day}日",
        ]
    if keys == "sj":
        return [f"{now:%H:%M}", f"{now.hour}点{now.minute:02}分", f"{now:%Y-%m-%d %H:%M:%S}"]
    weekday = "一二三四五六日"[now.weekday()]
    return [f"星期{weekday}", f"周{weekday}"]
