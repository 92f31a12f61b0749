import ast
import errno
import random
import re
from collections import Counter
from importlib.resources import files
from pathlib import Path
from string import Formatter

import pytest

from motion_restore.analysis.compensation import COMPENSATIONS
from motion_restore.analysis.posture import LIMB_MEASURES, TRUNK_MEASURES
from motion_restore.body.joints import Joint
from motion_restore.checks.workload import slow_text
from motion_restore.detect.blobs.detector import WAITING_FOR_T_POSE
from motion_restore.errors import InputError, explained
from motion_restore.track.freezes import frozen_text
from motion_restore.view.words import LANGUAGES, Words, areas, catalogue
from test.formats import fuzzing

ROUNDS = 250


def placeholders(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name is not None}


@pytest.mark.parametrize("area", sorted(areas()))
def test_every_entry_has_both_languages_with_the_same_named_values(area):
    for key, row in areas()[area].items():
        assert [type(text) for text in row] == [str] * len(LANGUAGES), key
        english, korean = row
        assert placeholders(english) == placeholders(korean), key
        assert all(name.isidentifier() for name in placeholders(english)), key
        assert re.search("[가-힣]", korean) or korean == english, key


def test_no_two_files_hold_one_key():
    uses = Counter(key for area in areas().values() for key in area)
    assert [key for key, count in uses.items() if count > 1] == []


def test_whatever_is_shipped_has_a_name():
    shipped = (files("motion_restore") / "exercises").iterdir()
    needed = {f"exercise.{path.name.removesuffix('.yaml')}" for path in shipped}
    needed |= {f"measure.{name}" for name in (*LIMB_MEASURES, *TRUNK_MEASURES)}
    needed |= {f"cue.{name}" for name in COMPENSATIONS}
    assert needed - {*catalogue()} == set()


def test_a_users_own_name_stays_as_it_is():
    assert Words("ko").name("exercise", "squat") == "스쿼트"
    assert Words("ko").name("exercise", "my {own}") == "my {own}"
    assert Words("en").joint(Joint.LEFT_KNEE) == "Left knee"


def test_another_processs_message_is_translated_with_its_values():
    korean = Words("ko")
    assert korean.translated("There is no patient #12.") == korean("refusal.no_patient", id=12)
    silent = [f"Camera {name} is silent." for name in ("a.b", "c")]
    assert korean.translated(" New. ".join(silent)) == " New. ".join(
        korean("said.silent", name=name) for name in ("a.b", "c")
    )
    for text in (frozen_text("cam1"), slow_text("cam1", 4.5), WAITING_FOR_T_POSE):
        assert not re.search("[a-z]{4}", korean.translated(text))
    for text in ("Something new.", "It needs more cameras."):
        assert korean.translated(text) == text


@pytest.mark.slow
@pytest.mark.parametrize("name", ["csv", "trc", "bvh", "markers", "map", *fuzzing.RIGS])
def test_whatever_is_wrong_with_an_uploaded_file_is_said_in_korean(name, tmp_path):
    write, read = fuzzing.PARSERS[name]
    path, english = write(tmp_path), set()
    sound = path.read_bytes()
    for content in (b"", *(fuzzing.damaged(sound, random.Random(case)) for case in range(ROUNDS))):
        path.write_bytes(content)
        try:
            read(path)
        except InputError as error:
            sentences = re.split(r"(?<=\.) ", Words("ko").on_page(str(error)))
            english |= {text for text in sentences if not re.search("[가-힣]", text)}
    assert english == set()


def test_so_is_a_fault_of_the_computer():
    for error in (OSError(errno.ENOSPC, "full"), OSError(errno.EACCES, "denied"), MemoryError()):
        assert re.match("[가-힣]", Words("ko").on_page(explained(error)))


def test_a_page_names_no_flag_where_the_terminal_does():
    said = "Move the board slowly. Press Ctrl-C to calibrate with the views so far."
    assert Words("en").on_page(said) == "Move the board slowly."
    assert Words("ko").on_page(said) == Words("ko")("said.board_slowly")


@pytest.mark.slow
def test_every_sentence_that_a_page_rewords_is_still_said():
    sources = (ast.parse(path.read_text()) for path in Path(files("motion_restore")).rglob("*.py"))
    texts = (
        node.value for tree in sources for node in ast.walk(tree) if type(node) is ast.Constant
    )
    said = " ".join(map(str, texts))
    reworded = [key.partition(".")[2] for key in catalogue() if key.startswith("on_page.")]
    assert [sentence for sentence in reworded if sentence not in said] == []
