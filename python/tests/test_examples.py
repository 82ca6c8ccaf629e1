"""The examples in the docstrings and in the manual."""

import doctest
import importlib
import pkgutil
import re
from pathlib import Path

import pytest

import grab7

ROOT = Path(__file__).resolve().parents[2]
MODULES = ["grab7"] + [f"grab7.{module.name}" for module in pkgutil.iter_modules(grab7.__path__)]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def passed_examples(tests):
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS)
    results = [runner.run(test) for test in tests]
    assert not any(result.failed for result in results)
    return sum(result.attempted for result in results)


def test_docstrings():
    find = doctest.DocTestFinder().find
    modules = map(importlib.import_module, MODULES)
    tests = [test for module in modules for test in find(module, globs={"grab7": grab7})]
    assert passed_examples(tests) > 50


def test_the_manual(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tests = []
    for page in PAGES:
        blocks = re.findall(r"(?ms)^```py(?:con|thon)\n(.*?)^```", page.read_text("utf-8"))
        assert all(block.startswith(">>> ") for block in blocks), page
        tests.append(doctest.DocTestParser().get_doctest("\n".join(blocks), {}, page.name, None, 0))
    assert passed_examples(tests) > 10


@pytest.mark.parametrize("name", sorted(set(grab7.__all__) - {"__version__"}))
def test_all_that_is_public_has_a_docstring(name):
    item = getattr(grab7, name)
    methods = [getattr(item, key) for key in vars(item) if not key.startswith("_")]
    assert all(each.__doc__ for each in [item, *methods])
