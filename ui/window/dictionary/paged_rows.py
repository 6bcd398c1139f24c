"""The result of a search, fetched a page at a time as a table looks at it."""

from collections.abc import Callable
from functools import partial

from qiaopin.data.user_store.words import Row
from qiaopin.ui.window.dictionary.desk import Desk

PAGE = 200  # rows

_KEPT_PAGES = 50
_LATEST_PAGES = 3  # a drag of the scroll bar passes over many, and only the last are fetched


class PagedRows:
    def __init__(
        self, desk: Desk, query: str, count: int, first_page: list[Row], arrived: Callable[[], None]
    ) -> None:
        self.query = query
        self._desk = desk
        self._count = count
        self._arrived = arrived
        self._pages = {0: first_page}
        self._asked: list[int] = []

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, index: int) -> Row | None:
        page, place = divmod(index, PAGE)
        if page not in self._pages and page not in self._asked:
            self._asked.append(page)
            self._desk.reader.submit(partial(self._fetch, page), partial(self._keep, page))
        rows = self._pages.get(page, [])
        return rows[place] if place < len(rows) else None

    def _fetch(self, page: int) -> list[Row] | None:
        if page not in self._asked[-_LATEST_PAGES:]:
            return None
        return self._desk.dictionary.search(self.query, page * PAGE, PAGE)

    def _keep(self, page: int, rows: list[Row] | None) -> None:
        self._asked.remove(page)
        if rows is not None:
            if len(self._pages) >= _KEPT_PAGES:
                del self._pages[next(iter(self._pages))]
            self._pages[page] = rows
        self._arrived()
