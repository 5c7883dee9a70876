import io

import openpyxl
import pytest

from cotton.errors import InputError
from cotton.formats.handoff import ReviewRow, read_return, write_queue

ROWS = [
    ReviewRow("a1", "s.csv", "sum", "de", "=1+1", '=HYPERLINK("x")', speaker="@Mira", findings="-too long"),
    ReviewRow("007", "s.csv", "odd", "de", "a\r\nb", ' <x id="1"/>\r\n\x07_x0041_ '),
    ReviewRow("c3", "t.po", "new", "pt-BR", "New", ""),
]


def edited(**cells):
    book, output = openpyxl.load_workbook(io.BytesIO(write_queue(ROWS[:1], "q.xlsx", "en"))), io.BytesIO()
    for heading, cell in zip(book.active[1], book.active[2], strict=True):
        cell.value = cells.get(heading.value, cell.value)
    book.active.insert_rows(1)
    book.active["A1"] = "Checked on Monday"
    book.save(output)
    return output.getvalue()


@pytest.mark.parametrize("name", ["queue.xlsx", "queue.xlf"])
def test_an_untouched_queue_comes_back_unedited(name):
    for row, back in zip(ROWS, read_return(write_queue(ROWS, name, "en"), name), strict=True):
        assert (back.id, back.locale, back.translation) == (row.id, row.locale, row.translation)
        assert not (back.edited or back.approved or back.comment or back.source_changed(row.source))
        assert back.source_changed("patched")
        assert back.translation_changed("redone")


def test_cells_stay_text():
    sheet = openpyxl.load_workbook(io.BytesIO(write_queue(ROWS, "q.xlsx", "en"))).active
    assert {(cell.data_type, cell.number_format) for cell in sheet[2] if cell.value} == {("s", "@")}


def test_a_reviewers_workbook():
    [back] = read_return(edited(translation="Zwei", approved="Yes", comment="Simpler"), "q.xlsx")
    assert (back.translation, back.edited, back.approved, back.comment) == ("Zwei", True, True, "Simpler")


def test_a_reviewers_xliff():
    data = write_queue(ROWS[2:], "q.xlf", "en")
    data = data.replace(
        b'"needs-translation"></target>', b'"final"><mrk mtype="seg">Novo</mrk></target><note>ok</note>'
    )
    [back] = read_return(data, "q.xlf")
    assert (back.translation, back.approved, back.comment) == ("Novo", True, "ok")


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"fingerprint": None}, "fingerprint"),
        ({"approved": "maybe"}, "'maybe'"),
        ({"locale": "?"}, "unknown locale"),
    ],
)
def test_a_damaged_row_is_named(cells, message):
    with pytest.raises(InputError, match=f"row 3: .*{message}"):
        read_return(edited(**cells), "q.xlsx")
