import pytest

from motion_restore.errors import InputError
from motion_restore.formats.output import staged_file, staged_folder


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


def write(folder, inputs=(), fail=False):
    with staged_folder(folder, inputs) as staging:
        (staging / "joints.csv").write_text("new")
        if fail:
            raise KeyboardInterrupt


def test_results_replace_their_namesakes_and_nothing_else(tmp_path):
    (tmp_path / "joints.csv").write_text("old")
    (tmp_path / "notes.txt").write_text("mine")
    write(tmp_path)
    assert contents(tmp_path) == {"joints.csv": "new", "notes.txt": "mine"}


@pytest.mark.parametrize("inside", [".", "new/folder"])
def test_a_failure_changes_nothing(tmp_path, inside):
    (tmp_path / "joints.csv").write_text("old")
    with pytest.raises(KeyboardInterrupt):
        write(tmp_path / inside, fail=True)
    assert contents(tmp_path) == {"joints.csv": "old"}


def test_an_input_is_never_overwritten(tmp_path):
    (tmp_path / "joints.csv").write_text("old")
    with pytest.raises(InputError, match="is an input"):
        write(tmp_path, inputs=[tmp_path / "joints.csv"])
    assert contents(tmp_path) == {"joints.csv": "old"}


def test_a_file_in_place_of_the_folder_is_named(tmp_path):
    (tmp_path / "out").write_text("old")
    with pytest.raises(InputError, match=r"Cannot write in .*out"):
        write(tmp_path / "out")


def test_one_file_gets_its_missing_folders(tmp_path):
    with staged_file(tmp_path / "a" / "b.txt") as path:
        path.write_text("new")
    assert contents(tmp_path / "a") == {"b.txt": "new"}
