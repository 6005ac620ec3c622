"""Workbooks that other programs wrote read as the clean CSV, and ours read in other programs."""

import datetime
import shutil
import subprocess

import emmsp
import numpy as np
import pandas as pd
import pytest
from helpers import assert_same, output_of, wave

openpyxl = pytest.importorskip("openpyxl")
xlsxwriter = pytest.importorskip("xlsxwriter")


def with_openpyxl(frame, path, **settings):
    book = openpyxl.Workbook()
    for name, value in settings.items():
        setattr(book, name, value)
    sheet = book.active
    for row in (["Sales by shop"], [], list(frame.columns), *frame.itertuples(index=False)):
        sheet.append(row)
    sheet.append(["Total", None, "=SUM(C4:C400)"])
    sheet.merge_cells("A1:C1")
    book.create_sheet("Lookup").append([1, 2])
    book["Lookup"].sheet_state = "hidden"
    book.save(path)


def with_xlsxwriter(frame, path):
    options = {"constant_memory": True, "date_1904": True, "default_date_format": "d mmm yy"}
    with xlsxwriter.Workbook(path, options) as book:
        book.add_worksheet("Read me").write(0, 0, "The figures are in kg")
        sheet = book.add_worksheet()
        for number, row in enumerate((frame.columns, *frame.itertuples(index=False)), 2):
            sheet.write_row(number, 1, list(row))


def with_libreoffice(frame, path):
    if shutil.which("soffice") is None:
        pytest.skip("LibreOffice is not installed")
    frame.to_csv(path.with_suffix(".csv"), index=False)
    profile = f"-env:UserInstallation={(path.parent / 'profile').as_uri()}"
    words = ["soffice", profile, "--headless", "--convert-to", "xlsx", path.with_suffix(".csv")]
    subprocess.run(words, cwd=path.parent, check=True, capture_output=True)


WRITERS = {
    "pandas": lambda frame, path: frame.to_excel(path, index=False, engine="openpyxl"),
    "pandas, merged": lambda frame, path: frame.set_index(["unique_id", "ds"]).to_excel(path),
    "polars": lambda frame, path: (
        pytest.importorskip("polars").from_pandas(frame).write_excel(path)
    ),
    "openpyxl": with_openpyxl,
    "openpyxl, ISO dates": lambda frame, path: with_openpyxl(frame, path, iso_dates=True),
    "XlsxWriter": with_xlsxwriter,
    "LibreOffice": with_libreoffice,
}


@pytest.mark.parametrize("writer", WRITERS)
def test_a_workbook_gives_the_bytes_of_the_clean_csv(program, sales, tmp_path, writer):
    hours = wave(pd.date_range("2024-03-01", periods=200, freq="h"))
    frame = pd.concat([sales, hours], ignore_index=True)
    frame.to_csv(tmp_path / "clean.csv", index=False)
    WRITERS[writer](frame, tmp_path / "book.xlsx")
    wanted = output_of(program, "forecast", tmp_path / "clean.csv")
    assert output_of(program, "forecast", tmp_path / "book.xlsx") == wanted


@pytest.mark.parametrize("ending", [".csv", ".xlsx"])
@pytest.mark.parametrize(
    ("index", "columns", "options"),
    [
        (["shop", "item"], ["year", "month"], {"layout": "rows"}),
        (["shop", "item"], ["year", "month"], {"layout": "rows", "id_col": ["shop", "item"]}),
        (["shop", "item"], "date", {"layout": "rows"}),
        ("date", ["shop", "item"], {"target_col": "all"}),
        (["shop", "year", "month"], "item", {"target_col": "all", "id_col": "shop"}),
    ],
)
def test_a_pivot_table_of_pandas_gives_its_rows_back(tmp_path, ending, index, columns, options):
    months = pd.date_range("2022-01-01", periods=24, freq="MS")
    keys = {"shop": ["North", "South"], "item": ["milk", "tea"], "date": months}
    rows = pd.MultiIndex.from_product(keys.values(), names=list(keys)).to_frame(index=False)
    rows = rows.assign(year=rows["date"].dt.year, month=rows["date"].dt.month)
    rows["sold"] = np.random.default_rng(5).integers(1, 99, len(rows))
    pivot = rows.pivot_table("sold", index, columns, "sum", margins=True)
    path = tmp_path / f"pivot{ending}"
    pivot.to_csv(path) if ending == ".csv" else pivot.to_excel(path)
    ours = emmsp.read(path, quiet=True, **options)
    assert ours["unique_id"].tolist() == (rows["shop"] + "/" + rows["item"]).tolist()
    assert ours["ds"].tolist() == rows["date"].tolist()
    assert ours["y"].tolist() == rows["sold"].tolist()


def test_python_takes_a_sheet_and_a_workbook_of_coming_values(sales, tmp_path):
    sales = sales.assign(price=np.arange(len(sales)) % 5 + 0.5)
    coming = pd.DataFrame({"ds": pd.date_range("2024-07-01", periods=3), "price": [1.5, 4.5, 2.5]})
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        sales[:9].to_excel(book, sheet_name="Old", index=False)
        sales.to_excel(book, sheet_name="New", index=False)
    coming.to_excel(tmp_path / "coming.xlsx", index=False)
    with pytest.raises(emmsp.Error, match="'Old', 'New'; name one with sheet"):
        emmsp.read(tmp_path / "book.xlsx")
    ours = emmsp.forecast(tmp_path / "book.xlsx", 3, sheet="New", X_df=tmp_path / "coming.xlsx")
    assert ours["emmsp"].tolist() == emmsp.forecast(sales, 3, X_df=coming)["emmsp"].tolist()


@pytest.mark.parametrize("engine", ["openpyxl", "xlsxwriter"])
def test_formulas_that_were_never_worked_out_are_refused(tmp_path, engine):
    frame = pd.DataFrame({"price": [1, 2, 3], "y": ["=2*A2", "=2*A3", "=2*A4"]})
    frame.to_excel(tmp_path / "book.xlsx", index=False, engine=engine)
    with pytest.raises(emmsp.Error, match="cell B2 of sheet 'Sheet1': the formula has no saved"):
        emmsp.read(tmp_path / "book.xlsx")


def test_our_workbook_has_typed_cells_and_the_notes(program, command, sales, tmp_path):
    ids = {"west": "=1+1", "east": "007", "north": "<r>a</r>"}
    sales = sales.drop(index=20).replace(ids)
    rows = command("forecast", sales, "-H", 5)
    output_of(program, "forecast", tmp_path / "input.csv", "-H", 5, "-q", "-o", tmp_path / "o.xlsx")
    ours = pd.read_excel(tmp_path / "o.xlsx", engine="openpyxl", dtype={"unique_id": str})
    assert list(ours.columns) == list(rows.columns)
    assert ours["ds"].tolist() == pd.to_datetime(rows["ds"]).tolist()
    np.testing.assert_allclose(ours.iloc[:, 2:], rows.iloc[:, 2:], rtol=1e-15)
    sheet, notes = openpyxl.load_workbook(tmp_path / "o.xlsx").worksheets
    texts = [openpyxl.utils.escape.unescape(cell.value) for cell in sheet["A"][1::5]]
    assert texts == list(ids.values())
    assert [cell.data_type for cell in sheet[2][:3]] == ["s", "d", "n"]
    assert [cell.number_format for cell in sheet[2][1:3]] == ["yyyy-mm-dd", "#,##0.00"]
    assert sheet.freeze_panes == "A2"
    assert sheet.column_dimensions["B"].width > len("2024-07-01")
    assert "filled 1 missing point" in notes["A2"].value


def test_a_pivot_is_what_pandas_makes_of_the_rows(program, command, sales, tmp_path):
    ours = emmsp.forecast(sales, 3, level=[80, 95], pivot=True)
    assert_same(ours, command("forecast", sales, "-H", 3, "--pivot"))
    rows = emmsp.forecast(sales, 3, level=[80, 95]).melt(["unique_id", "ds"], var_name="measure")
    wanted = rows.pivot(index=["unique_id", "measure"], columns="ds", values="value")
    np.testing.assert_array_equal(ours.set_index(["unique_id", "measure"]).sort_index(), wanted)
    output_of(program, "forecast", tmp_path / "input.csv", "--pivot", "-o", tmp_path / "o.xlsx")
    header = pd.read_excel(tmp_path / "o.xlsx", engine="openpyxl").columns
    assert header[2] == datetime.datetime(2024, 7, 1)
