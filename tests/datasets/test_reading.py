import ast
import re
import zipfile
from datetime import date, datetime

import numpy as np
import pandas as pd
import pytest
from openpyxl import Workbook
from pandas.testing import assert_frame_equal

from ensemble_lib.datasets import NAMES, load, read_table
from ensemble_lib.datasets.bundled import FOLDER
from ensemble_lib.datasets.reader import files, layout

CLEAN = "town,mass,n\nZürich,1.5,3\nLyon,,40\nKöln,-20.25,5\n"
EXPECTED = pd.DataFrame(
    {"town": ["Zürich", "Lyon", "Köln"], "mass": [1.5, np.nan, -20.25], "n": [3, 40, 5]}
)


@pytest.fixture
def read(tmp_path):
    def write_and_read(content, **arguments):
        path = tmp_path / "mine.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(path, **arguments)

    return write_and_read


def column(*cells):
    return "key;x\n" + "".join(f"k{i};{cell}\n" for i, cell in enumerate(cells))


def workbook(path, **sheets):
    book = Workbook()
    for name, table in sheets.items():
        sheet = book.create_sheet(name)
        for row in table:
            sheet.append(row)
    book.save(path)
    return path


SAVED = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": CLEAN.replace("1.5", '"1,5"').replace("-20.25", '"-20,25"'),
    "declared separator": "sep=;\n" + CLEAN.replace(",", ";"),
    "byte-order mark": CLEAN.encode("utf-8-sig"),
    "windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "unicode text": CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "old mac line ends": CLEAN.replace("\n", "\r"),
    "title": "Survey\n\n" + CLEAN,
    "padded titles": "Survey,,\n2024,,\n,,\n" + CLEAN,
    "title with a comma": "Survey, 2024\n" + CLEAN.replace(",", ";"),
    "empty rows": CLEAN.replace("\n", "\n,,\n \n"),
    "empty columns": "".join(f",{line},,\n" for line in CLEAN.splitlines()),
    "separator ends each row": CLEAN.replace("\n", ",\n").replace("n,\n", "n\n", 1),
    "padding": CLEAN.replace(",", " , ").replace("\n", "\N{NO-BREAK SPACE}\n"),
    "padded quotes": CLEAN.replace("Lyon", ' "Lyon" '),
    **{f"{gap} in a gap": CLEAN.replace(",,", f",{gap},") for gap in ("NA", "?", "#N/A", "null")},
}


@pytest.mark.parametrize("kind", SAVED)
def test_a_table_reads_the_same_however_it_was_saved(read, kind):
    assert_frame_equal(read(SAVED[kind]), EXPECTED)


@pytest.mark.parametrize("name", NAMES)
def test_bundled_tables_read_as_they_load(name):
    assert_frame_equal(read_table(FOLDER / f"{name}.csv"), pd.concat(load(name), axis=1))


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1,234.5", "2,000"], [1234.5, 2000]),
        (["1.234,5", "2.000"], [1234.5, 2000]),
        (["1.234", "0.125"], [1.234, 0.125]),
        (["1 234,5", "1'000", "−3"], [1234.5, 1000, -3]),
        (["$1,200.50", "($3.00)", "-$4"], [1200.5, -3, -4]),
        (["12%", "2,5 %"], [0.12, 0.025]),
        (["58.2 kg", "61kg"], [58.2, 61]),
        (["2690 USD", "15 USD"], [2690, 15]),
        (["USD 26.90", "USD 15"], [26.9, 15]),
        (["80 m²", "1,200.5 m²"], [80, 1200.5]),
        (["1 year", "2 years"], [1, 2]),
        (["1Fam", "Duplex", "1.5Fin"], ["1Fam", "Duplex", "1.5Fin"]),
        (["SKU 1042", "SKU 7"], ["SKU 1042", "SKU 7"]),
        (["2 BHK", "4 Bedroom", "1st"], ["2 BHK", "4 Bedroom", "1st"]),
        (["0", "1", "2", "3+"] * 3, ["0", "1", "2", "3+"] * 3),
        (["10:30", "1:15 PM"], [10.5, 13.25]),
        (["18.00.00", "10.30.00"], [18, 10.5]),
        (["1e3", "+.5"], [1000, 0.5]),
        (["01", "12"], [1, 12]),
        (["02134", "90210"], ["02134", "90210"]),
        (["12345678901234567890", "7"], ["12345678901234567890", "7"]),
        (["7", "8", "-9223372036854775808"], [7, 8, -(2**63)]),
        (["7", "8", "18446744073709551615"], ["7", "8", "18446744073709551615"]),
        (["TRUE", "false"], [True, False]),
        (["None", "Some"], ["None", "Some"]),
        (['"a;b"', '"two\nlines"', '5" nail'], ["a;b", "two\nlines", '5" nail']),
    ],
)
def test_cells_mean_what_they_say(read, cells, expected):
    assert read(column(*cells))["x"].tolist() == expected


@pytest.mark.parametrize(
    "cell",
    [
        "2024-03-25",
        "2024/3/25",
        "25/03/2024",
        "3/25/24",
        "25.03.2024",
        "25-Mar-24",
        "March 25, 2024",
        "Mon, 25 Mar 2024",
        "20240325T000000",
    ],
)
def test_dates(read, cell):
    assert read(column(cell, "?"))["x"].tolist() == [datetime(2024, 3, 25), pd.NaT]


@pytest.mark.parametrize(
    "cell", ["3/25/2024 1:30 PM", "2024-03-25T14:30:00+01:00", "Mon, 25 Mar 2024 13:30:00 GMT"]
)
def test_times(read, cell):
    assert read(column(cell))["x"][0] == datetime(2024, 3, 25, 13, 30)


@pytest.mark.parametrize("cell", ["45376", "20240325", "1711324800", "1711324800000"])
def test_a_number_is_a_date_on_request(read, cell):
    assert read(column(cell, "?"), dates="x")["x"].tolist() == [datetime(2024, 3, 25), pd.NaT]


def test_numbers_that_may_be_dates_are_pointed_out(read):
    assert "dates=['x']" in read(column(45300, 45301)).attrs["notes"][0]
    assert not read(column(45300, 145301)).attrs["notes"]


def test_any_separator_can_be_named(read):
    assert_frame_equal(read(CLEAN.replace(",", "¦"), separator="¦"), EXPECTED)


def test_ticket_numbers_among_varied_codes_are_text(read):
    tickets = [str(1000 + i) for i in range(20)] + [f"PC {i}" for i in range(7)]
    assert read(column(*tickets))["x"].tolist() == tickets


def test_one_column_settles_the_decimal_mark_of_another(read):
    assert read("a;b\n1.234;0,5\n")["a"][0] == 1234
    assert read("a;b\n1.234;0.5\n")["a"][0] == 1.234


def test_a_stand_in_number_is_missing_however_it_is_written(read):
    assert read(column("-999", "-999,0", "2,5"), missing=-999)["x"].count() == 1


# A file, the fault that the message names, its advice, and the last column once that is taken.
SETTLED = [
    (column("1.234", "5"), "'x' has '1.234' on line 2", "decimal=','", [1234, 5]),
    (column("5", "1,234"), "'x' has '1,234' on line 3", "decimal=','", [5, 1.234]),
    ('a,x\n"1,5",1.234\n', "'1.234' on line 2", "decimal=','", [1234]),
    ("a;x\n0,5;3\n1;12,000\n", "'12,000' on line 3", "decimal=','", [3, 12]),
    (column("1.5", "2.5", "3,5"), "'3,5' on line 4", "skip_lines=[4]", [1.5, 2.5]),
    (column("1", "14.6 9", "3"), "'14.6 9' on line 3", "skip_lines=[3]", [1, 3]),
    (column("1", "more", "3"), "'more' on line 3", "text=['x']", ["1", "more", "3"]),
    (column("1", "2", "-", "-", "-"), "'-' on line 4", "missing=['-']", [1, 2]),
    (column("1", "2", "inf"), "'inf' on line 4", "missing=['inf']", [1, 2]),
    (column("$1", "$2", "€3"), "'€3' on line 4", "skip_lines=[4]", [1, 2]),
    (column("1%", "2%", "3"), "'3' on line 4", "skip_lines=[4]", [0.01, 0.02]),
    (column("EU", "NA"), "'NA' on line 3", "text=['x']", ["EU", "NA"]),
    (column("EMEA", "NA", "APAC"), "'NA' on line 3", "text=['x']", ["EMEA", "NA", "APAC"]),
    (column("1.5 g", "2 g", "4 g", "3 lb"), "'3 lb' on line 5", "skip_lines=[5]", [1.5, 2, 4]),
    (column("1:30:00", "59:10"), "'59:10' on line 3", "skip_lines=[3]", [1.5]),
    (
        column(*range(10, 17), *[f"{n} - 9" for n in range(6)]),
        "6 cells",
        "numbers=['x']",
        [*range(10, 17)],
    ),
    (column("13/12/59"), "'13/12/59'", f"last_year={date.today().year}", [datetime(1959, 12, 13)]),
    (column("13/12/59"), "'13/12/59'", "last_year=2068", [datetime(2059, 12, 13)]),
    (column("24/03/15"), "'24/03/15' on line 2", "year_first=True", [datetime(2024, 3, 15)]),
    (column("24/03/15"), "'24/03/15' on line 2", "day_first=True", [datetime(2015, 3, 24)]),
    ("Ash,Leeds\nElm,York\n", "header seems to be missing", "header=False", ["Leeds", "York"]),
    (
        "a,b\nx,125\ny,126\nz,500\nw,751\n",
        "Line 5 holds the sum",
        "keep_totals=True",
        [125, 126, 500, 751],
    ),
    (column("01/02/2024"), "'01/02/2024' on line 2", "day_first=True", [datetime(2024, 2, 1)]),
    (column("01/02/2024"), "'01/02/2024' on line 2", "day_first=False", [datetime(2024, 1, 2)]),
    (column("1/13/24", "13/1/24"), "on line 3", "skip_lines=[3]", [datetime(2024, 1, 13)]),
    (column("2024-02-30", "2024-02-03"), "on line 2", "skip_lines=[2]", [datetime(2024, 2, 3)]),
    ("3,?,audi,1\n2,164,bmw,2\n", "header seems to be missing", "header=False", [1, 2]),
    ("y,red\nn,red\ny,tan\n", "header seems to be missing", "header=False", ["red", "red", "tan"]),
    ("land,2020,2021\nPeru,1,2\n", "line 1 has '2020'", "header=1", [2]),
    ("name,\nAnn,x\nBob,y\n", "Line 1 could be a title", "header=1", ["x", "y"]),
    ("a,a\n1,2\n", "Column 2 repeats the name 'a'", "header=1", [2]),
    ("a,b,\n1,2,\n3,4,5\n", "Column 3 has no name.*line 3", "header=1", [5]),
    ("a,b\n1,2\n3,4,5\n6,7\n", "Line 3 has 3 cell", "skip_lines=[3]", [2, 7]),
    ("a,b,c\n1,2,3\n4,5\n", "Line 3 has 2 cell", "ragged=True", [3]),
    ('a,b\n1,"x\n2,y\n3,"z"\n', "Line 2 .*quote", "skip_lines=[2]", ["y", "z"]),
    ('a,b\n"x\ny",1\nz,2\nw,?!\n', "on line 5", "skip_lines=[5]", [1, 2]),
    ("a,b\nx,1\ny,2\nTotal,3\n", "Line 4 .*total", "skip_lines=[4]", [1, 2]),
    ("a,b\nx,1\ny,2\nSource: me,\n", "Line 4 .*note", "skip_lines=[4]", [1, 2]),
    ("a,b,c\n1,2,3\n,,\nSouth,,\na,b,c\n4,5,6\n", "Line 5 repeats", "skip_lines=[4, 5]", [3, 6]),
    ("a b\n1  2\n3  4\n", "spaces", "separator=' '", [2, 4]),
]


@pytest.mark.parametrize(("content", "fault", "advice", "expected"), SETTLED)
def test_a_refusal_names_the_fault_and_its_advice_works(read, content, fault, advice, expected):
    with pytest.raises(ValueError, match=f"mine.csv: .*{fault}.*{re.escape(advice)}"):
        read(content)
    name, value = advice.split("=")
    assert (
        read(content, **{name: ast.literal_eval(value)}).iloc[:, -1].dropna().tolist() == expected
    )


def test_advice_keeps_the_lines_already_skipped(read):
    with pytest.raises(ValueError, match=re.escape("skip_lines=[2, 5]")):
        read(column("a", "1", "2", "b"), skip_lines=[2])


@pytest.mark.parametrize(
    ("content", "arguments", "message"),
    [
        ("", {}, "empty"),
        ("a,b\n", {}, "no rows"),
        (b"\xd0\xcf\x11\xe0", {}, r"Save it as plain \.xlsx"),
        (b"PK\x03\x04 cut short", {}, "not a readable"),
        (CLEAN, {"header": 0}, "counted from 1"),
        (CLEAN, {"header": 9}, "empty or skipped"),
        (CLEAN, {"decimal": ";"}, "decimal must be"),
        (CLEAN, {"decimal": ","}, "'1.5' on line 2"),
        (CLEAN, {"text": "twon"}, "'twon', but the columns are"),
    ],
)
def test_other_refusals(read, content, arguments, message):
    with pytest.raises(ValueError, match=message):
        read(content, **arguments)


def test_a_wrong_path_is_shown_in_full(tmp_path):
    with pytest.raises(FileNotFoundError, match=re.escape(str(tmp_path))):
        read_table(tmp_path / "absent.csv")


def test_a_workbook_reads_like_text(tmp_path):
    cells = [["Survey"], [], ["town ", "mass", "n"], ["Zürich", 1.5, "3"], ["Lyon", None, 40]]
    path = workbook(tmp_path / "a.xlsx", about=[["Read me"]], data=[*cells, ["Köln", -20.25, 5]])
    assert_frame_equal(read_table(path), EXPECTED)


def test_a_workbooks_numbers_and_dates_are_never_in_doubt(tmp_path):
    path = workbook(tmp_path / "a.xlsx", data=[list("abc"), [1.234, "1,5", datetime(2024, 2, 1)]])
    assert read_table(path).iloc[0].tolist() == [1.234, 1.5, datetime(2024, 2, 1)]


def test_a_sheet_must_be_chosen_from_several(tmp_path):
    path = workbook(tmp_path / "a.xlsx", north=[["a"], [1]], south=[["a"], [2]])
    with pytest.raises(ValueError, match="sheet='north'"):
        read_table(path)
    assert read_table(path, sheet="south")["a"].tolist() == [2]


def test_the_size_limit_covers_files_and_unpacked_workbooks(read, tmp_path, monkeypatch):
    monkeypatch.setattr(files, "MAX_BYTES", 2_000_000)
    with pytest.raises(ValueError, match="takes 3 MB, and the limit is 2 MB"):
        read("1,2\n" * 750_000)
    with zipfile.ZipFile(tmp_path / "a.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", " " * 3_000_000)
    with pytest.raises(ValueError, match="Unpacked, it takes 3 MB"):
        read_table(tmp_path / "a.xlsx")


def test_the_encoding_and_each_liberty_taken_are_reported(read):
    table = read("ville,masse\nOrléans,2 kg\n".encode("cp1252"))
    assert table.attrs == {
        "encoding": "windows-1252",
        "notes": ["Read 'masse' as numbers with the unit 'kg'."],
    }


def test_days_that_run_past_this_year_are_not_years(read):
    dates = read(column("13/03/15", "14/03/15", "31/03/15"))["x"]
    assert dates.dt.year.tolist() == [2015] * 3


ROW = ["7", "1.5", "10001", '"a,b;c"', "2024-03-25"]
ODD_CELLS = ["", " ? ", "x", "inf", "1e3", "1e", "1.000", '"1,000"', "2.5 ", "02134", "True"]
ODD_CELLS += ["$4", "9" * 17, "1_0", "0x1", '"two\nlines"', '"open', "+3", "-999"]
ODD_ROWS = [[], [""] * 5, ['""'] * 5, ["NA"] * 5, ROW[:4], [*ROW, "1"], list("abcde")]
ODD_ROWS += [[*ROW[:i], cell, *ROW[i + 1 :]] for i in range(3) for cell in ODD_CELLS]


@pytest.mark.parametrize("separator", ",;")
def test_an_odd_row_has_the_same_outcome_near_the_top_and_far_down(read, monkeypatch, separator):
    def outcome(odd_row, head):
        monkeypatch.setattr(layout, "HEAD", head)
        rows = [["Survey"], list("abcde"), *[ROW] * 12, odd_row, *[ROW] * 3]
        text = "".join(separator.join(row) + "\n" for row in rows)
        try:
            table = read(text.replace("1.5", "1,5") if separator == ";" else text, missing=-999)
        except ValueError as error:
            return str(error)
        return table.to_csv(), table.dtypes.tolist()

    for row in ODD_ROWS:
        assert outcome(row, head=10) == outcome(row, head=100), row
