"""The examples of the manual and of the docstrings, and what a wheel must hold."""

import doctest
import importlib
import importlib.metadata
import pkgutil
import re
import runpy
from pathlib import Path

import emmsp
import pytest

ROOT = Path(__file__).parents[2]
pytestmark = pytest.mark.filterwarnings("ignore::emmsp.Note")


@pytest.mark.parametrize("page", ["docs/python.md", "README.md"])
def test_the_manual(page, tmp_path, monkeypatch):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.S)
    assert blocks
    for library in re.findall(r"^(?:from|import) (\w+)", "".join(blocks), re.M):
        pytest.importorskip(library)
    (tmp_path / "data").symlink_to(ROOT / "data")
    monkeypatch.chdir(tmp_path)
    names = {}
    for block in blocks:
        exec(compile(block, page, "exec"), names)


def test_the_made_up_tables_are_what_their_script_writes(tmp_path):
    pandas = pytest.importorskip("pandas")
    pytest.importorskip("openpyxl")
    pytest.importorskip("xlsxwriter")
    runpy.run_path(str(ROOT / "data/make_shops.py"))["main"](tmp_path)
    assert (tmp_path / "shops.csv").read_bytes() == (ROOT / "data/shops.csv").read_bytes()
    books = [folder / "budget.xlsx" for folder in (tmp_path, ROOT / "data")]
    made, shipped = (pandas.read_excel(book, engine="openpyxl") for book in books)
    assert len(made) == 2 * 12 and made.equals(shipped)


def test_the_docstrings():
    names = [module.name for module in pkgutil.iter_modules(emmsp.__path__, "emmsp.")]
    modules = [emmsp, *map(importlib.import_module, names)]
    results = [doctest.testmod(one, optionflags=doctest.NORMALIZE_WHITESPACE) for one in modules]
    assert sum(result.attempted for result in results) > 20
    assert sum(result.failed for result in results) == 0


def test_every_option_is_described():
    for name in emmsp.Options.__annotations__:
        assert re.search(rf"\b{name}\b", emmsp.Options.__doc__), name


def test_a_repaired_wheel_is_whole():
    if not (Path(emmsp.__file__).parents[1] / "emmsp.libs").exists():
        pytest.skip("this is not a wheel from cmake/wheel.sh")
    assert importlib.metadata.version("emmsp") == emmsp.__version__
    files = importlib.metadata.files("emmsp")
    assert {"py.typed", "_core.pyi"} <= {file.name for file in files}
    licences = {file.name for file in files if file.parent.name == "bundled"}
    libraries = [file.name for file in files if file.parent.name == "emmsp.libs"]
    shared = {re.match(r"lib([a-z0-9]+)", name)[1] for name in libraries}
    assert "mpi" not in shared
    assert shared | {"kokkos", "nanobind", "eigen3", "GPL-3"} <= licences
