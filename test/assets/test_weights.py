import hashlib
import shutil
import zipfile

import pytest

from motion_restore.assets.packages import fetch_from_npm, fetch_from_wheel
from motion_restore.assets.weights import has_heavy, pose_files, pose_weights
from motion_restore.detect.network import Network
from motion_restore.errors import InputError, SetupError

MEMBERS = {"sample/data.bin": hashlib.sha256(b"weights").hexdigest()}


@pytest.fixture
def wheel(tmp_path, monkeypatch):
    """A wheel in a folder that is all that pip can see, with an empty cache."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    path = tmp_path / "sample-1.0-py3-none-any.whl"
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("sample/data.bin", b"weights")
        archive.writestr("sample-1.0.dist-info/WHEEL", "Wheel-Version: 1.0\n")
        archive.writestr(
            "sample-1.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: sample\nVersion: 1.0\n"
        )
    return path


@pytest.mark.slow
def test_a_file_is_downloaded_once_and_again_only_if_damaged(wheel):
    cached = fetch_from_wheel("sample==1.0", MEMBERS) / "data.bin"
    wheel.unlink()
    assert (fetch_from_wheel("sample==1.0", MEMBERS) / "data.bin").read_bytes() == b"weights"
    cached.write_bytes(b"weigh")
    with pytest.raises(SetupError, match=r"could not download sample==1\.0"):
        fetch_from_wheel("sample==1.0", MEMBERS)


def test_a_download_with_other_content_is_not_kept(wheel):
    with pytest.raises(SetupError, match="wrong SHA-256"):
        fetch_from_wheel("sample==1.0", {"sample/data.bin": "0" * 64})
    assert not list(wheel.parent.rglob("data.bin"))


def test_a_missing_npm_is_named(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(SetupError, match=r"sample@1\.0 needs npm"):
        fetch_from_npm("sample@1.0", MEMBERS)


@pytest.mark.slow
def test_a_failed_download_of_the_heavy_network_is_not_repeated_unasked(tmp_path, monkeypatch):
    full, npm, calls = pose_files()[0].parent, tmp_path / "npm", tmp_path / "calls"
    shutil.copytree(full, tmp_path / "motion_restore" / full.name)
    npm.write_text(f"#!/bin/sh\necho >>{calls}; echo offline >&2; exit 1")
    npm.chmod(0o700)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setenv("PATH", str(tmp_path))
    assert (has_heavy(), has_heavy(), calls.read_text()) == (False, False, "\n")
    with pytest.raises(SetupError, match=r"npm could not download .*offline"):
        pose_files(heavy=True)


@pytest.mark.slow
def test_a_folder_with_the_heavy_network_alone_serves_as_in_release_1(tmp_path, npm):
    finder, _, heavy = pose_files(heavy=True)
    for path in (finder, heavy):
        (tmp_path / path.name).symlink_to(path)
    assert pose_files(tmp_path, heavy=True) == [tmp_path / finder.name, tmp_path / heavy.name]


@pytest.mark.parametrize(
    ("content", "cause"), [(None, "does not exist"), (b"", "is empty"), (b"junk", "is damaged")]
)
def test_a_bad_model_file_is_named(tmp_path, content, cause):
    if content is not None:
        (tmp_path / "pose_detection.tflite").write_bytes(content)
    with pytest.raises(InputError, match=f"pose_detection.tflite {cause}"):
        pose_weights(tmp_path)


@pytest.mark.slow
def test_a_compiled_network_is_kept_and_compiled_again_if_damaged(tmp_path, monkeypatch):
    folder = pose_files()[0].parent
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    made, kept = (pose_weights(folder).finder.parts[0] for _ in range(2))
    assert bytes(kept) == bytes(made)
    kept.filename.unlink()
    kept.filename.write_bytes(bytes(made)[:1000])
    assert Network(pose_weights(folder).finder).side_px == 224
