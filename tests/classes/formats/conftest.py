import pytest

from exactstab.classes import HypothesisClass


@pytest.fixture
def read_file(tmp_path):
    """Read text or bytes as the content of a file with the given name."""

    def read_content(name, content, format=None, **options):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return HypothesisClass.read(path, format, **options)

    return read_content
