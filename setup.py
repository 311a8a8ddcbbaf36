"""Takes the package's version from Cargo.toml, which pyproject.toml cannot do."""

import re
from pathlib import Path

import setuptools

manifest = Path(__file__).with_name("Cargo.toml").read_text("utf-8")
(version,) = re.findall(r'^version = "(.+)"', manifest, re.MULTILINE)
setuptools.setup(version=version)
