"""import-linter checks the packages that it is told of. These tests see that it is told of all."""

import tomllib

from tests.support.installation import ROOT

SETTINGS = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["importlinter"]
PACKAGES = {path.parent.name for path in ROOT.glob("*/__init__.py")} - {"tests", "benchmarks"}


def test_every_package_has_a_layer():
    assert set(SETTINGS["root_packages"]) == set(SETTINGS["contracts"][0]["layers"]) == PACKAGES


def test_every_package_must_give_each_of_its_modules_a_layer():
    exhaustive = [contract for contract in SETTINGS["contracts"] if contract.get("exhaustive")]
    assert {package for contract in exhaustive for package in contract["containers"]} == PACKAGES
