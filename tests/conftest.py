from tempfile import TemporaryDirectory

from hypothesis.configuration import set_hypothesis_home_dir


def pytest_configure(config):
    """Hypothesis keeps a cache even with no database, so give it a folder outside the checkout."""
    folder = TemporaryDirectory()
    config.add_cleanup(folder.cleanup)
    set_hypothesis_home_dir(folder.name)
