import json
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from typer.testing import CliRunner

from triage_models import ModelError
from triage_models.cli import app
from triage_models.inference.folder import Folder
from triage_models.inference.library import load_model
from triage_models.local.fictional import fictional_patients

# Dies, with no chance to tidy up, just before its Nth change to the disk under a folder.
DYING = """
import os, sys
def die_at(step, root):
    def watch(event, arguments):
        nonlocal step
        writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
        if (writes or event in ("os.rename", "os.remove", "os.mkdir", "os.rmdir")) and root in str(arguments[0]):
            if (step := step - 1) < 0:
                os._exit(9)
    sys.addaudithook(watch)
"""
# A fork for each step, as a new interpreter for each would take a second.
WRITE = """
from itertools import count
from pathlib import Path
from triage_models.inference.folder import Folder
new, *old = (Folder.read(Path(each)) for each in sys.argv[2:])
for step in count():
    path = Path(sys.argv[1], f"killed-{step:03}", "bs-ewm")
    for each in old:
        each.write(path)
    if not os.fork():
        die_at(step, str(path.parent))
        new.write(path, replace=True)
        os._exit(0)
    if (code := os.waitstatus_to_exitcode(os.wait()[1])) != 9:
        sys.exit(code)
"""
FIT = """
from dataclasses import replace
from triage_models.cli import app
from triage_models.local import designs
designs.ADDED_TREES = replace(designs.ADDED_TREES, rounds=5)
die_at(1, sys.argv[1])
app(["fit", "bs-ewm", sys.argv[2], "--outcome", "outcome", "-o", sys.argv[1], "--replace"])
"""


def run(script, *arguments):
    return subprocess.run([sys.executable, "-c", DYING + script, *map(str, arguments)]).returncode


def folder(site, **files):
    kept = Folder.read(Path(__file__).with_name("format_1") / "models" / "bs-ewm")
    return Folder.of(kept.card.model_copy(update={"site": site}), {**kept.files, **files})


@pytest.fixture
def path(tmp_path):
    folder("Old").write(tmp_path / "bs-ewm")
    return tmp_path / "bs-ewm"


@pytest.mark.parametrize("replacing", [False, True])
def test_killed_at_any_step_a_write_leaves_the_old_model_or_the_new(tmp_path, replacing):
    old, new = folder("Old", notes=b"old", gone=b"x"), folder("New", notes=b"new")
    sources = [tmp_path / "new", tmp_path / "old"]
    new.write(sources[0])
    old.write(sources[1])
    assert run(WRITE, tmp_path, *(sources if replacing else sources[:1])) == 0
    seen = []
    # Killed at its very first step, a new write has not even made the folder above.
    for step in range(int(max(tmp_path.glob("killed-*")).name[-3:]) + 1):
        path = tmp_path / f"killed-{step:03}" / "bs-ewm"
        seen.append(load_model("bs-ewm", path.parent).folder if path.exists() else None)
        old.write(path, replace=True)
        assert {each.name for each in path.iterdir()} == {"card.json", *old.files}
    turn = seen.index(new)
    assert turn > 3 and seen == [old if replacing else None] * turn + [new] * (len(seen) - turn)


def test_killing_fit_as_it_writes_leaves_the_earlier_folder(path, tmp_path_factory):
    table = tmp_path_factory.mktemp("table") / "in.csv"
    fictional_patients()[:700].to_csv(table, index=False)
    assert run(FIT, path.parent, table) == 9
    assert load_model("bs-ewm", path.parent).folder == folder("Old")


def test_a_model_is_replaced_only_when_asked_and_other_files_stay(path):
    (path / "minutes.txt").write_text("ours")
    with pytest.raises(ModelError, match="holds a model already"):
        folder("New").write(path)
    folder("New").write(path, replace=True)
    assert (Folder.read(path).card.site, (path / "minutes.txt").read_text()) == ("New", "ours")


@pytest.mark.parametrize("name", ["thesis.txt", "card.json"])
def test_nothing_is_written_over_what_is_not_a_model(tmp_path, name):
    (tmp_path / name).write_text("{}")
    with pytest.raises(ModelError, match="not a readable model folder"):
        folder("New").write(tmp_path, replace=True)
    assert [each.name for each in tmp_path.iterdir()] == [name]


def test_of_two_writes_at_once_one_wins_whole(path):
    rivals = [folder(site, notes=site.encode()) for site in ("One", "Other")]
    with ThreadPoolExecutor(2) as pool:
        for _ in range(10):
            list(pool.map(lambda each: each.write(path, replace=True), rivals))
            assert Folder.read(path) in rivals


def test_a_folder_that_is_being_replaced_reads_as_the_old_model_or_the_new(path):
    versions = [folder(site, notes=site.encode()) for site in ("One", "Other")]
    with ThreadPoolExecutor(1) as pool:
        writing = pool.submit(lambda: [each.write(path, replace=True) for each in versions * 10])
        while not writing.done():
            assert load_model("bs-ewm", path.parent).card.site in ("Old", "One", "Other")
        writing.result()


def test_a_model_under_another_calculators_name_is_not_passed_over(path):
    path.rename(path.with_name("trauma"))
    with pytest.raises(ModelError, match="holds a model for bs-ewm, not trauma"):
        load_model("trauma", path.parent)


def test_a_renamed_folder_without_trees_is_not_passed_over_when_its_card_is_lost(path):
    shutil.copytree(Path(__file__).with_name("format_2") / "fitted" / "trauma", path.with_name("Injuries 2024"))
    (path.with_name("Injuries 2024") / "card.json").unlink()
    with pytest.raises(ModelError, match="Injuries 2024 is damaged"):
        load_model("trauma", path.parent)


def test_a_dangling_link_is_named_and_never_passed_over(path):
    path.with_name("trauma").symlink_to(path.with_name("gone"))
    with pytest.raises(ModelError, match=r"trauma is damaged.*a link that leads nowhere"):
        load_model("trauma", path.parent)


@pytest.mark.parametrize("packing", ["zip", "gztar", "two deep"])
def test_a_model_in_an_archive_or_further_down_is_named_and_never_passed_over(path, packing):
    trauma, hiding = Path(__file__).with_name("format_2") / "fitted" / "trauma", path.with_name("From IT")
    if packing == "two deep":
        shutil.copytree(trauma, hiding / "trauma")
    else:
        shutil.make_archive(hiding, packing, trauma.parent, "trauma")
    with pytest.raises(ModelError, match=r"From IT\S* may hold a model"):
        load_model("trauma", path.parent)


def test_other_files_and_folders_may_lie_beside_a_model(path):
    (reports := path.with_name("reports")).mkdir()
    (reports / "2024.html").write_text("Report")
    shutil.make_archive(reports, "zip", reports)
    assert load_model("bs-ewm", path.parent).card.site


def death(card):
    return card["settings"]["all"]["death"]


def edit_card(path, **changes):
    (path / "card.json").write_text(json.dumps(json.loads((path / "card.json").read_bytes()) | changes))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda path: (path / "card.json").unlink(), "card.json cannot be read"),
        (lambda path: (path / "card.json").write_text("[]"), "not a whole model card"),
        (lambda path: (path / "card.json").write_text("[" * 100_000), "not a whole model card"),
        (lambda path: (path / "all-death.ubj").unlink(), "all-death.ubj cannot be read"),
        (lambda path: (path / "all-death.ubj").write_bytes(b"x"), "all-death.ubj has changed"),
        (lambda path: [each.unlink() for each in path.iterdir()], "card.json cannot be read"),
        (lambda path: edit_card(path, site="Other"), "card.json has changed"),
        (lambda path: edit_card(path, format=99), "has format 99.*Upgrade"),
        (lambda path: folder("Twin").write(path.with_name("twin")), "two models for bs-ewm"),
    ],
)
def test_a_damaged_folder_is_an_error_for_every_calculator(path, damage, message):
    load_model("bs-ewm", path.parent)
    damage(path)
    for name in ("bs-ewm", "trauma"):
        with pytest.raises(ModelError, match=message):
            load_model(name, path.parent)


def fade(card, name, **values):
    death(card)["borrowed"][0]["fadings"] = [{"feature": {"input": name}, "if_blank": 0, **values}]


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda card, files: card.update(calculator="sepsis"), "unknown calculator, sepsis"),
        (lambda card, files: card["settings"].update(other={}), "settings are not those"),
        (lambda card, files: death(card)["training"]["learned"].append("aura"), "does not have: aura"),
        (lambda card, files: files.update({"all.json": b'{"features": []}'}), "does not have the features"),
        (lambda card, files: files.update({"all.json": b"[]"}), "an encoding is not whole"),
        (lambda card, files: card["settings"]["all"].update(cure=death(card)), "outcomes are not those"),
        (lambda card, files: death(card).update(slope=-1), "not positive"),
        (lambda card, files: death(card)["borrowed"][0]["values"].pop(), "effect is incomplete"),
        (lambda card, files: fade(card, "aura", whole=1, gone=0), "does not have: aura"),
        (lambda card, files: fade(card, "sbp", whole=90, gone=90), "fades over no range"),
        (lambda card, files: files.pop("all-death.ubj"), "file that it does not hold, all-death.ubj"),
        (lambda card, files: files.update({"all-death.ubj": b"no trees"}), "not a booster"),
        (lambda card, files: files.update({"evidence.json": b"{}"}), "evidence.json is not"),
    ],
)
def test_a_card_that_its_calculator_does_not_bear_out(tmp_path, edit, message):
    good = folder("Old")
    card, files = good.card.model_dump(mode="json"), dict(good.files)
    edit(card, files)
    Folder.of(good.card.model_validate(card), files).write(tmp_path / "model")
    with pytest.raises(ModelError, match=message):
        load_model("bs-ewm", tmp_path)


def test_a_damaged_folder_stops_the_commands(path, monkeypatch):
    monkeypatch.chdir(path.parent)
    (path / "all-death.ubj").write_bytes(b"x")
    Path("in.csv").write_text("age,crp,died\n70,80,1\n")
    for words in (("assess", "bs-ewm", "age=70", "crp=80"), ("validate", "bs-ewm", "in.csv", "--outcome", "died")):
        done = CliRunner().invoke(app, [*words, "--models", str(path.parent)])
        assert (done.exit_code, done.stdout) == (2, "") and "damaged or incomplete" in done.stderr
