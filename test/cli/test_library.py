import json
import shutil

import pytest

from motion_restore.cli.main import main
from motion_restore.formats.motion import read_motion, write_motion
from test.library.motions import hidden, in_turn, perform

NAMES = ("squat", "knee_raise")


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    folder = tmp_path_factory.mktemp("library")
    for name in NAMES:
        (folder / name).mkdir()
        files = [folder / name / f"take{seed}.csv" for seed in range(3)]
        for seed, file in enumerate(files):
            write_motion(file, hidden(perform(name, seed), frames=slice(20, 23)))
        write_motion(folder / f"{name}.csv", perform(name, 9))
        assert (
            main(["library", "add", str(folder / "lib.db"), *map(str, files), "--label", name]) == 0
        )
    write_motion(folder / "nobody.csv", hidden(perform("squat")))
    write_motion(folder / "bend.csv", perform("side_bend"))
    return folder


@pytest.fixture
def library(prepared, tmp_path, monkeypatch, capsys):
    shutil.copytree(prepared, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)

    def run(action, *words, status=0):
        capsys.readouterr()
        assert main(["library", action, "lib.db", *words]) == status
        printed = capsys.readouterr()
        return printed.err if status else printed.out

    return run


def stored(library):
    return [(each["label"], each["name"]) for each in json.loads(library("list", "--json"))]


@pytest.mark.parametrize("method", ["kernel", "forest"])
def test_search_prints_one_entry_a_file_in_order(library, method):
    files = ["./squat.csv", "bend.csv", "nobody.csv", "knee_raise.csv"]
    answers = json.loads(library("search", *files, "--json", "--hits", "2", "--method", method))
    assert [answer["query"] for answer in answers] == files
    assert [answer["label"] for answer in answers] == ["squat", "unknown", "unknown", "knee_raise"]
    assert list(answers[0]) == ["query", "label", "hits"]
    assert [list(hit) for hit in answers[0]["hits"]] == [["name", "label", "score"]] * 2


def test_an_added_class_is_found_and_a_removed_one_is_not(library):
    assert library("add", "bend.csv", "--label", " 옆구리  운동") == "added\t옆구리 운동\tbend\n"
    assert library("search", "bend.csv").startswith("bend.csv: 옆구리 운동\n  1.000\t")
    library("remove", "bend")
    assert library("search", "bend.csv").startswith("bend.csv: unknown\n")


def test_remove_takes_a_name_within_a_label_or_a_whole_label(library):
    library("remove", "take1", "--label", "squat")
    library("remove", "--label", "knee_raise")
    assert stored(library) == [("squat", "take0"), ("squat", "take2")]
    assert library("list").startswith("squat\ttake0\t4.")


@pytest.mark.parametrize("ending", ["csv", "bvh"])
def test_a_blend_is_a_motion_of_the_same_class(library, ending):
    assert "of squat" in library(
        "blend", "squat.csv", "--out", f"new.{ending}", "--weights", "2", "1"
    )
    assert json.loads(library("search", f"new.{ending}", "--json"))[0]["label"] == "squat"


def test_cut_writes_each_movement(library, tmp_path):
    write_motion(tmp_path / "day.csv", in_turn(perform("knee_raise"), perform("squat")))
    assert len(library("cut", "day.csv", "--out", "clips").splitlines()) == 2
    files = sorted((tmp_path / "clips").iterdir())
    assert [file.name for file in files] == ["day_001_knee_raise.csv", "day_002_squat.csv"]
    assert all(2 < read_motion(file).times_s[-1] < 3 for file in files)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("add bend.csv nobody.csv --label new", "Cannot use nobody.csv"),
        ("add bend.csv absent.csv --label new", "absent.csv does not exist"),
        ("add bend.csv --label Unknown", "cannot be a label"),
        ("remove", "Nothing was named"),
        ("remove take0", "knee_raise, squat each have"),
        ("remove take0 take7 --label squat", "'take7'"),
        ("remove --label sqat", "Choose from: knee_raise, squat"),
        ("blend bend.csv --out new.csv", "like nothing stored"),
        ("blend squat.csv --out squat.csv", "is an input"),
        ("blend squat.csv --out new.csv --weights 1 1 1 1", "only 3"),
        ("blend squat.csv --out new.csv --weights 2 -1", "negative"),
    ],
)
def test_bad_input_names_its_cause_and_changes_nothing(library, words, cause):
    before = stored(library)
    assert cause in library(*words.split(), status=2)
    assert stored(library) == before


def test_only_a_successful_add_makes_a_library(library, tmp_path):
    (tmp_path / "lib.db").unlink()
    assert "does not exist" in library("search", "squat.csv", status=2)
    library("add", "nobody.csv", "--label", "squat", status=2)
    assert not (tmp_path / "lib.db").exists()
