import shutil
import subprocess
import sys

from tests.support.installation import ROOT

LOOP = """
from retrieval.core.compiling import compiled
from retrieval.core.other import VALUE

@compiled
def loop():
    return VALUE
"""
RUN = "from retrieval.core.loop import loop; print(loop(), len(loop.stats.cache_hits))"


def test_a_loop_is_cached_until_another_file_that_it_uses_changes(tmp_path):
    core = tmp_path / "retrieval/core"
    core.mkdir(parents=True)
    (core.parent / "__init__.py").touch()
    shutil.copy(ROOT / "retrieval/core/compiling.py", core)
    (core / "loop.py").write_text(LOOP)

    def run(value):
        (core / "other.py").write_text(f"VALUE = {value}")
        return subprocess.check_output([sys.executable, "-B", "-c", RUN], cwd=tmp_path).split()

    assert [run(1), run(1), run(2)] == [[b"1", b"0"], [b"1", b"1"], [b"2", b"0"]]


def test_no_loop_is_cached_in_any_other_way():
    sources = (ROOT / "retrieval").rglob("*.py")
    assert [path.name for path in sources if "cache=True" in path.read_text()] == ["compiling.py"]
