import os

import pytest

from attnscope.model import AttnscopeError
from attnscope.model.support.files import write_atomically


def test_a_read_only_file_is_refused(tmp_path):
    (path := tmp_path / "a.png").write_bytes(b"old")
    path.chmod(0o444)
    with pytest.raises(AttnscopeError, match="read-only"):
        write_atomically(path, b"new")
    assert path.read_bytes() == b"old"


@pytest.mark.skipif(os.name != "posix", reason="needs modes and links")
@pytest.mark.parametrize("mode", [0o600, 0o664, 0o755])
def test_a_replaced_file_keeps_its_mode_and_a_link_stays_a_link(tmp_path, mode):
    (path := tmp_path / ("long" * 62)).write_bytes(b"old")
    path.chmod(mode)
    (link := tmp_path / "link").symlink_to(path)
    write_atomically(link, b"new")
    assert (path.read_bytes(), path.stat().st_mode & 0o777, link.is_symlink()) == (b"new", mode, True)
    assert len(list(tmp_path.iterdir())) == 2
