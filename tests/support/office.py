"""Two spreadsheet engines that are not ours, to recalculate a workbook from its formulas."""

import os
import posixpath
import shutil
import subprocess
import tempfile
import zipfile
from functools import cache
from pathlib import Path

import openpyxl
import pytest
from lxml import etree

from support.recalculation import Recalculation
from support.repair import RELATION
from torquebudget.xlsx.addresses import read_area

SOFFICE = shutil.which("soffice")
needs_libreoffice = pytest.mark.skipif(
    not SOFFICE and not os.environ.get("CI"), reason="LibreOffice is not installed"
)


@cache
def _profile():
    """For LibreOffice's settings, which it is slow to make."""
    return tempfile.TemporaryDirectory(ignore_cleanup_errors=True)


def resaved(paths, folder, to="xlsx"):
    """Each file as LibreOffice saves it, in ``folder``."""
    profile = Path(_profile().name).as_uri()
    command = [SOFFICE, f"-env:UserInstallation={profile}", "--headless", "--convert-to", to]
    subprocess.run([*command, "--outdir", folder, *paths], check=True, capture_output=True)
    return [Path(folder) / f"{Path(path).stem}.{to}" for path in paths]


def named(book, name):
    """The openpyxl cell that has this name."""
    sheet, row, column = read_area(book.defined_names[name].value).first
    return book[sheet].cell(row, column)


def edited(path, target, **changes):
    """A copy with named cells changed. openpyxl drops every stored value as it saves."""
    book = openpyxl.load_workbook(path)
    for name, value in changes.items():
        named(book, name).value = value
    book.save(target)
    return target


def stored(path):
    """Each named cell's stored value, straight from the XML, which openpyxl is slow to load."""
    with zipfile.ZipFile(path) as archive:
        parts = [name for name in archive.namelist() if name.endswith((".xml", ".rels"))]
        trees = {name: etree.XML(archive.read(name)) for name in parts}
    book, strings = trees["xl/workbook.xml"], trees.get("xl/sharedStrings.xml", ())
    links = {link.get("Id"): link.get("Target") for link in trees["xl/_rels/workbook.xml.rels"]}
    cells = {}
    for sheet in book.iter("{*}sheet"):
        part = posixpath.join("/xl", links[sheet.get(f"{RELATION}id")]).removeprefix("/")
        cells[sheet.get("name")] = {cell.get("r"): cell for cell in trees[part].iter("{*}c")}
    names = [name for name in book.iter("{*}definedName") if not name.get("localSheetId")]
    firsts = {name.get("name"): read_area(name.text).first for name in names}
    return {name: _value(cells[at.sheet].get(at.address), strings) for name, at in firsts.items()}


def _value(cell, strings):
    if cell is None:
        return None
    kind, text = cell.get("t", "n"), cell.findtext("{*}v")
    if kind in ("s", "inlineStr"):
        runs = (strings[int(text)] if kind == "s" else cell).iter("{*}t")
        return "".join(run.text or "" for run in runs)
    if not text:
        return None
    if kind == "b":
        return text == "1"
    return float(text) if kind == "n" else text


def recalculated(path):
    return Recalculation(path).after()
