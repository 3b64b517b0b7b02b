"""A kernel runs whatever state numba's cache is in."""

import os
import subprocess
import sys

KERNEL = """
from imsets.runtime.native import check_signals, compile_cached, jit

double = jit(lambda x: 2 * x)

def kernel(x):
    check_signals()
    return double(x)

print(compile_cached(kernel, "(int64,)", "a kernel")(21))
"""


def test_a_damaged_cache_is_made_again_and_the_compiler_cannot_be_switched_off(tmp_path):
    (script := tmp_path / "kernel.py").write_text(KERNEL)
    settings = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache"), "NUMBA_DISABLE_JIT": "1"}

    def compiles():
        done = subprocess.run([sys.executable, script], env=settings, capture_output=True, text=True)
        assert (done.returncode, done.stdout) == (0, "42\n"), done.stderr
        return "compiling a kernel" in done.stderr

    assert compiles()
    [code], [index] = tmp_path.rglob("*.nbc"), tmp_path.rglob("*.nbi")
    code.write_bytes(code.read_bytes()[:500] + bytes(200) + code.read_bytes()[700:])  # it still unpickles
    assert compiles()
    index.write_bytes(index.read_bytes()[:40])
    assert compiles()
    assert not compiles()
