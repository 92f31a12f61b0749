import pytest

from motion_restore.analysis.events import decode, encode, event
from motion_restore.errors import InputError


def test_an_event_survives_its_text():
    assert decode(encode(event("lost", 2, why="환자"))) == {
        "type": "lost",
        "time_s": 2,
        "why": "환자",
    }


@pytest.mark.parametrize("text", ["", "[]", '{"type": "lost"}', '{"type": "a", "time_s": NaN}'])
def test_a_malformed_event_is_refused(text):
    with pytest.raises(InputError):
        decode(text)
