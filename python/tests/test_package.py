import doctest
import re
import shutil
from pathlib import Path

import whilter

ROOT = Path(__file__).parents[2]


def test_everything_public_has_a_docstring():
    things = [getattr(whilter, name) for name in whilter.__all__]
    native = [it for it in things if isinstance(it, type) and it.__module__ == "whilter"]
    things += [it for owner in native for name, it in vars(owner).items() if name[0] != "_"]
    assert [it for it in things if not it.__doc__] == []
    assert doctest.testmod(whilter).failed == 0


def test_the_examples_in_the_manual_run(tmp_path, monkeypatch):
    shutil.copy(ROOT / "tools/examples/games.pdn", tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MPLBACKEND", "Agg")
    manual = "".join((ROOT / page).read_text("utf-8") for page in ("README.md", "docs/python.md"))
    for example in re.findall(r"```python\n(.*?)```", manual, re.DOTALL):
        exec(example, names := {})
        if "ratings" in names:
            model, random_mover = (
                next(it for it in names["ratings"] if it.name == name)
                for name in ("Model", "Level -4")
            )
    assert model.games == 60 and model.elo is not None and random_mover.score < 0.25
    assert (tmp_path / "ballots.parquet").stat().st_size > 0
    assert (tmp_path / "losses.png").stat().st_size > 0
    assert "??" in (tmp_path / "annotated.pdn").read_text(encoding="utf-8")
