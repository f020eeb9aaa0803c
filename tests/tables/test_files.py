import csv
import datetime
import gzip
import io
import itertools
import shlex
from decimal import Decimal
from fractions import Fraction
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest

import refimpl
from tests.tables.support import bits, refusal, run_fit

OUTSIDE = Path(__file__).parents[3] / "shared/outside"
FORMULA = "y ~ x + g"
TABLE = {
    "id": [1, 2, 3, 4, 5, 6, 7, 8],
    "g": ["north", "Côte d'Or", "north", "a, b", "Côte d'Or", "a, b", "north", "a, b"],
    "x": [1200.5, 2300.25, None, 4700.5, 5200.5, 6100.0, 7100.0, 0.1],
    "y": [3.25, -4.5, 7.125, 8.5, 12.25, 11.5, 13.5, -0.3],
}
EXPECTED = bits(refimpl.lm(FORMULA, TABLE))


def rows(number=repr, missing="NA"):
    def cell(value):
        return missing if value is None else number(value) if isinstance(value, float) else str(value)

    return [list(TABLE), *([cell(value) for value in row] for row in zip(*TABLE.values(), strict=True))]


def text(lines=None, **dialect):
    csv.writer(file := io.StringIO(), **{"lineterminator": "\n", **dialect}).writerows(lines or rows())
    return file.getvalue()


def saved(folder, content, name="table.csv"):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder / name


LAYOUTS = {
    "plain": lambda lines: lines,
    "title": lambda lines: [["y against x"], [], ["Exported", "today"], *lines],
    "numbers above": lambda lines: [["Report"], ["2024"], *lines],
    "padded title": lambda lines: [["Results", "", "", ""], ["", "", "", ""], *lines],
    "comments": lambda lines: [["# made by a program"], *lines[:3], ["# a pause"], *lines[3:]],
    "empty rows": lambda lines: [*lines[:3], [], ["", "", "", ""], [" "], *lines[3:], ["", "", "", ""], []],
    "row names": lambda lines: [["", *lines[0]], *([f"r{i}", *line] for i, line in enumerate(lines[1:]))],
    "short header": lambda lines: [lines[0], *([i + 1, *line] for i, line in enumerate(lines[1:]))],
    "trailing delimiter": lambda lines: [lines[0], *([*line, ""] for line in lines[1:])],
    "capitals": lambda lines: [[f"{name.upper()} " for name in lines[0]], *lines[1:]],
    "reversed": lambda lines: [line[::-1] for line in lines],
}
NUMBERS = [repr, "{:.17e}".format, lambda v: repr(v).replace(".", ","), lambda v: f" {v!r} ".replace("-", "−")]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("delimiter", ",;\t|")
def test_every_way_of_saving_gives_the_same_fit(layout, delimiter, tmp_path):
    marks = itertools.cycle(["NA", "", "n/a", "***", ".", "NaN", "#N/A"])
    ends = itertools.cycle([("", "\n"), ("\ufeff", "\r\n"), ("", "\r")])
    for number, quoting in itertools.product(NUMBERS, [csv.QUOTE_MINIMAL, csv.QUOTE_ALL]):
        bom, end = next(ends)
        content = bom + text(
            LAYOUTS[layout](rows(number, next(marks))), delimiter=delimiter, lineterminator=end, quoting=quoting
        )
        assert bits(refimpl.lm(FORMULA, saved(tmp_path, content))) == EXPECTED, content


@pytest.mark.parametrize(
    "content",
    [
        "\n".join("".join(f'"{cell}"'.rjust(14) for cell in line) for line in rows()),
        text(delimiter=" "),
        "# " + text(delimiter=" "),
        text(delimiter="\t", quoting=csv.QUOTE_ALL).replace("\t", "\t\t").replace("\t\t", "\t", 3),
        text(quoting=csv.QUOTE_ALL).replace('","', '", "'),
        "sep=;\n" + text(delimiter=";"),
        text().replace("ô", "o\u0302", 1),
        text().replace("a, b", "a,\nb"),
        text().replace("north", "north\0\0", 1),
    ],
)
def test_aligned_and_untidy_text(content, tmp_path):
    assert bits(refimpl.lm(FORMULA, saved(tmp_path, content))) == EXPECTED


def workbook(folder, **sheets):
    book = openpyxl.Workbook()
    for title, lines in sheets.items():
        sheet = book.create_sheet(title)
        for line in lines:
            sheet.append(line)
    book.save(folder / "book.xlsx")
    return folder / "book.xlsx"


def test_parquet_workbooks_and_compressed_text(tmp_path):
    pd.DataFrame(TABLE, index=list("abcdefgh")).to_parquet(tmp_path / "no suffix", row_group_size=3)
    cells = [["A title"], [], *([None, *line] for line in [list(TABLE), *zip(*TABLE.values(), strict=True)])]
    book = workbook(tmp_path, notes=[["y is the yield"]], data=cells)
    for path in (tmp_path / "no suffix", book, saved(tmp_path, gzip.compress(text().encode()), "t.csv.GZ")):
        assert bits(refimpl.lm("y ~ x + . - id", path)) == EXPECTED


def test_a_choice_of_sheets_is_noted_and_can_be_made(tmp_path):
    days = [[datetime.date(1970, 1, day), day] for day in (2, 3, 5)]
    book = workbook(tmp_path, old=[["x", "y"], [1, 2], [2, 4]], new=[["x", "y"], *days])
    with pytest.warns(UserWarning, match="'old' is read, but 'new' would serve too"):
        assert refimpl.lm("y ~ x", book).coef.tolist() == [0, 2]
    assert refimpl.lm("y ~ x", book, sheet="New").coef.tolist() == [1, 1]


def test_numbers_go_to_the_nearest_double_or_are_taken_as_written(tmp_path):
    rng = np.random.default_rng(0)
    doubles = rng.normal(size=300) * 10.0 ** rng.integers(-20, 15, 300)
    ties = [(Fraction(value) + Fraction(np.nextafter(value, np.inf))) / 2 for value in doubles]
    nudged = [tie * (1 + Fraction(index % 3 - 1, 10**40)) for index, tie in enumerate(ties)]
    cells = [f"{int(value * 10**200)}e-200" for value in nudged] + ["2.2250738585072011e-308", "4.9e-324", "1e23"]
    path = saved(tmp_path, "y\n" + "\n".join(cells))
    assert refimpl.lm("y ~ 1", path).sample.table.column(1).floats().tolist() == list(map(float, cells))
    written = refimpl.lm("y ~ 1", path, decimals=True).sample.table.column(1).rationals()
    assert [Fraction(int(value.p), int(value.q)) for value in written] == [Fraction(Decimal(cell)) for cell in cells]


@pytest.mark.parametrize("base", [2**62, 10**25])
def test_whole_numbers_keep_every_digit(base, tmp_path):
    path = saved(tmp_path, "x,y\nNA,5\n" + "".join(f"{base + y},{y}\n" for y in (1, 2, 4)))
    assert refimpl.lm("y ~ x", path).coef[1] == 1


def test_truth_values_dates_and_a_file_without_a_header(tmp_path):
    fit = refimpl.lm("y ~ .", saved(tmp_path, "y,on,day\n1,true,1970-01-02\n12,FALSE,1970-01-03\n4,True,1970-01-05\n"))
    assert dict(zip(fit.names, fit.coef, strict=True)) == {"(Intercept)": 10, "onTRUE": -10, "day": 1}
    times = saved(tmp_path, "y,t\n1,1970-01-01 00:00:01\n2.5,1970-01-01T00:00:02.5\n")
    assert refimpl.lm("y ~ t", times).coef.tolist() == [0, 1]
    assert refimpl.lm("V2 ~ V1", saved(tmp_path, "1 3\n2 5\n4 9\n")).coef.tolist() == [1, 2]
    assert refimpl.lm("V2 ~ V1", saved(tmp_path, "Some text\n1 3\n2 5\n4 9\n"), skip=1).n == 3
    assert refimpl.lm("body.mass ~ `2020`", saved(tmp_path, "2020,Body mass\n1,3\n2,5\n")).coef.tolist() == [1, 2]


@pytest.mark.parametrize(
    ("content", "cause", "option"),
    [
        (text(rows(missing="dead")), "line 4, column 'x': 'dead' is not a number", "--missing=dead"),
        (text(rows(missing="-")), "line 4, column 'x': '-' is not a number", "--missing=-"),
        (text() + "Total,,26601.85,51.325\n", "look like totals", "--footer 1"),
        (text() + ",,26601.85,51.325\n", "look like totals", "--footer 1"),
        (text() + "\nSource: a survey\n", "line 11: 1 field", "--footer 1"),
        (text().encode("cp1252"), "is not utf-8 text", "--encoding cp1252"),
        (text().encode("utf-16"), "is not utf-8 text", "--encoding utf-16"),
    ],
    ids=lambda value: str(value)[:16],
)
def test_what_is_unclear_is_refused_with_the_option_that_settles_it(content, cause, option, tmp_path, capsys):
    clean = run_fit(capsys, saved(tmp_path, text()), FORMULA)
    message = refusal(capsys, saved(tmp_path, content), FORMULA)
    assert cause in message
    assert option in message
    assert run_fit(capsys, saved(tmp_path, content), FORMULA, *shlex.split(option)) == clean


@pytest.mark.parametrize(("gap", "mark"), [",.", ".,", " ,", "\u202f,", " .", "'.", "’."])
def test_a_separator_of_thousands_that_a_cell_proves_needs_no_option(gap, mark, tmp_path):
    content = text(rows(lambda value: f"{value:_}".replace(".", mark).replace("_", gap)))
    assert bits(refimpl.lm(FORMULA, saved(tmp_path, content))) == EXPECTED


def dated(folder, spelling, days):
    moments = [datetime.datetime(1970, 1, 1) + datetime.timedelta(day) for day in days]
    lines = [[moment.strftime(spelling), day] for moment, day in zip(moments, days, strict=True)]
    return saved(folder, text([["t", "day"], ["", 0], *lines]))


@pytest.mark.parametrize("time", ["", " %H:%M", " %I:%M:%S %p"])
@pytest.mark.parametrize("day", ["%Y/%m/%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%d-%b-%Y", "%d %B %Y", "%b %d, %Y"])
def test_dates_in_any_clear_spelling_count_days_and_times_count_seconds(day, time, tmp_path):
    path = dated(tmp_path, day + time, [day + 0.75 * bool(time) for day in (19_844, 19_845, 19_783, 19_800)])
    assert refimpl.lm("t ~ day", path).coef.tolist() == [0, 86_400 if time else 1]


def test_the_order_of_day_and_month_is_not_guessed(tmp_path, capsys):
    path = dated(tmp_path, "%d/%m/%Y", [0, 1, 33])
    assert "give --date-format %d/%m/%Y or --date-format %m/%d/%Y" in refusal(capsys, path, "t ~ day")
    assert refimpl.lm("t ~ day", path, date_format="%d/%m/%Y").coef.tolist() == [0, 1]
    assert "is no format of dates" in refusal(capsys, path, "t ~ day", "--date-format", "%Q")


@pytest.mark.parametrize(("mark", "delimiter"), [(",", ","), (",", ";"), (",", "\t"), (".", ";")])
def test_a_mark_before_three_digits_is_not_guessed(mark, delimiter, tmp_path, capsys):
    path = saved(
        tmp_path, text([["x", "y"], [0, 0], [f"1{mark}234", 1234], [f"2{mark}500", 2500]], delimiter=delimiter)
    )
    assert f"line 3, column 'x': '1{mark}234' is ambiguous" in refusal(capsys, path, "y ~ x")
    assert refimpl.lm("y ~ x", path, thousands=mark).coef[1] == 1
    assert refimpl.lm("y ~ x", path, decimal_mark=mark, decimals=True).coef[1] == 1000


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("\n \n", "is empty"),
        ("x,y\n", "no rows below its header"),
        ("xx,y\n1,2\n", "no column 'x': did you mean 'xx'"),
        ("a,b\n1,2\n", "the table has 'a', 'b'"),
        ("x,X ,y,x\n1,2,3,4\n", "2 columns answer"),
        ("x,y\n1,2\n3\n4,5\n5,7\n", "line 3: 1 field"),
        ("x y\n1 2\n  3\n4 5\n5 7\n", "line 3: 1 field"),
        ("x,y\n1,5,2\n2,5,3\n7,5,9\n", "line 2: 3 fields"),
        ('x,y,note\n1,2,a\n2,3,"b\n3,5,c\n4,4,d\n', "line 3: a quote opens here"),
        ("x,y\n1,2\n2,3\nx,y\n3,5\n", "line 4, column 'y': 'y' is not a number"),
        ("x,y\n$1,2\n$2.50,3\n$4,5\n", "'$1' is not a number"),
        ("x,y\n12kg,2\n13kg,3\n", "'12kg' is not a number"),
        ("x,y\n1.0D+00,2\n2.0D+00,3\n", "'1.0D+00' is not a number"),
        ("x,y\n" + "<0.5,1\n" * 8 + "1.2,3\n", "'<0.5' is not a number"),
        ("x,y\n1,1\n" + "3" * 100_000 + "abcdef,1\n", "line 3"),
        ("x;y\n1.5;2;7\n2.5;3;8\n", "line 2: 3 fields"),
        ("1,2\nx,y\n2,3\n3,5\n", "the table has 'V1', 'V2'"),
        ("x,y,note\n" + "1,2,a\n2,5,b\n" * 25_000 + '2,3,"b\n3,5,c\n4,4,d\n', "the quote before 'b' is not closed"),
        ("x,y\n10%,2\n20%,3\n40%,5\n", "'10%' is not a number"),
        ("x,y\n1 kg,2\n2 kg,3\n4 kg,5\n", "'1 kg' is not a number"),
        ("x,y\n13/02/24,2\n14/02/24,3\n", "looks like a date"),
        ("x,y\n13/02/2024,2\n14/02/2024,3\n02/15/2024,4\n", "line 4, column 'x': '02/15/2024' is not a date"),
        ("x,y\n28 Feb 2023,2\n29 Feb 2023,3\n", "line 3, column 'x': '29 Feb 2023' is not a date"),
        ("x;y\n1,200.5;2\n1.200,5;3\n", "has its digits in groups"),
        ("x;y\n1,200.5;2\n0,5;3\n", "'0,5' has another decimal mark"),
        ("x;y\n1.10.100;2\n1.11.100;3\n", "'1.10.100'"),
        ("x,y\n2024-02-01,2\n2024-02-30,3\n", "line 3, column 'x': '2024-02-30' is not a date"),
        ("x;y\n0,5;2\n1,5;3\n2.5;4\n", "'2.5' has another decimal mark"),
        ("x,y\nmale,2\nMale,3\nfemale,4\n", "'Male' is nearly 'male'"),
        ("x,y\n1,2\n1e999999999,3\n", "line 3, column 'x': '1e999999999' is not within the range"),
        ("x,y\n" + "".join(f"level {chr(0x4E00 + i % 250)}{i},{i % 7}\n" for i in range(50_000)), "limit is 1,000"),
        (b"PAR1 and no more", "cannot read"),
        (b"PK\x03\x04 and no more", "as a workbook"),
        (bytes(range(256)), "not utf-8 text"),
        (b"\0" * 300_000, "cannot read"),
    ],
    ids=lambda value: repr(value)[:24],
)
def test_a_bad_file_gets_one_line_with_the_cause(content, cause, tmp_path, capsys):
    assert cause in refusal(capsys, saved(tmp_path, content), "y ~ x")


def test_a_code_for_missing_values_is_matched_by_value_and_is_never_ignored(tmp_path):
    assert refimpl.lm("y ~ 1", saved(tmp_path, "y\n1,5\n-999\n-999,0\n2,5\n"), missing=-999).coef == 2
    with pytest.raises(refimpl.InputError, match="missing is for text files"):
        refimpl.lm("y ~ 1", {"y": [1, -999]}, missing=-999)


def test_a_decimal_too_small_for_a_double_is_refused(tmp_path, capsys):
    assert "not within the range" in refusal(capsys, saved(tmp_path, "y\n1e-999999999\n1\n"), "y ~ 1", "--decimals")


def test_a_stray_cell_far_down_is_found(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("refimpl.tables.delimited.BLOCK_BYTES", 1024)
    path = saved(tmp_path, "x,y\n" + "1,2\n2,5\n" * 4000 + "\nthree,4\n")
    assert "line 8003, column 'x': 'three' is not a number" in refusal(capsys, path, "y ~ x")
    assert refimpl.lm("y ~ x", path, factor="x").names == ("(Intercept)", "x2", "xthree")


def test_a_mixed_column_is_a_factor_if_the_formula_says_so(tmp_path):
    path = saved(tmp_path, "x,y\n10,1\n9,2\nnone at all,3\n")
    assert refimpl.lm("y ~ factor(x)", path).names[1:] == ("factor(x)9", "factor(x)none at all")


@pytest.mark.skipif(not OUTSIDE.exists(), reason="these files are other people's, and not in this checkout")
@pytest.mark.filterwarnings("ignore:time is taken as a factor")
@pytest.mark.parametrize(
    ("name", "formula", "used", "coef", "sigma"),
    [  # R 4.2.2's values
        ("Alkoholhalt.csv", "BAK ~ GlasPerKg", 22, [-0.02347482875962, 1.181156986169], 0.01922331178155),
        (
            "Advertising.csv",
            "Sales ~ .",
            200,
            [2.938889369459, 0.0457646454554, 0.1885300169182, -0.001037493042476],
            1.685510373415,
        ),
        ("thuesen.txt", "short.velocity ~ blood.glucose", 23, [1.097814877772, 0.02196252226], 0.2166955622629),
        ("secretin.txt", "gluc ~ person + time", 50, [85.8, -10.2, 0.8, -4.9, 4.3, 3.6, 2.1, 2.3, 6.5], 2.119019561599),
        ("GLB.Ts+dSST.csv", "`D-N` ~ Year", 142, [-15.21544454946, 0.007828081418132], 0.1797991264278),
        ("VehiclesItaly.xlsx", "Registrations ~ Population", 20, [70548.52869817, 0.5921161653347], 115786.7720721),
    ],
)
def test_files_as_their_owners_saved_them(name, formula, used, coef, sigma):
    fit = refimpl.lm(formula, OUTSIDE / name)
    assert [fit.n, *fit.coef, fit.sigma] == pytest.approx([used, *coef, sigma], rel=1e-12)
