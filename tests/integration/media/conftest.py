import pytest

from tests.support.media import write_files


@pytest.fixture
def create(installation, planlab, tmp_path):
    """Writes files into a folder of the slug's name, and creates a study from the first. Gives the result."""

    def create(files, slug="test", opens=True):
        folder = write_files(tmp_path / slug, files)
        result = planlab("study", "create", folder / next(iter(files)), "--slug", slug)
        if opens:
            assert result.exit_code == 0, result.stderr
            assert planlab("study", "open", slug).exit_code == 0
        return result

    return create


@pytest.fixture
def refusal(create):
    """Tries to create a study from these files, and gives the reason why that fails."""

    def refusal(files):
        result = create(files, opens=False)
        assert result.exit_code == 1
        return result.stderr

    return refusal
