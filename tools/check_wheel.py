"""Install a built wheel and a git URL outside the checkout, and use them as a stranger would.

Give the Pythons to try as arguments. The default is the one that runs this.
"""

import json
import os
import re
import signal
import subprocess
import sys
import tempfile
import urllib.request
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def run(*command, status=0, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == status, (command, done.stdout, done.stderr)
    return done.stdout + done.stderr


def check_main_job(grundy, **options):
    assert json.loads(run(grundy, "solve", "nim", "3", "4", "5", "--json", **options))["value"] == 2
    assert "preperiod 105351, period 149459" in run(grundy, "pattern", "0.16", **options)
    rule = Path(options["cwd"], "rule.py")
    rule.write_text("def f(n):\n    return range(n)  # é\n", "cp1252")
    saving = "--checkpoint", "saved", "--memory-limit", "1G", "--json"
    assert "[0, 1, 2]" in run(grundy, "table", f"{rule}:f", "2", *saving, **options)


def check_page(grundy, folder):
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with subprocess.Popen(
        [grundy, "serve", "--port", "0"], stdout=subprocess.PIPE, text=True, cwd=folder
    ) as server:
        try:
            address = re.search(r"http://127\.0\.0\.1:\d+/", server.stdout.readline())[0]
            assert b"app.js" in opener.open(address).read()
            assert (
                json.load(opener.open(f"{address}api/analysis?game=nim&position=5"))["value"] == "5"
            )
        finally:
            server.send_signal(signal.SIGINT)


def block_caches(environment, folder):
    """Files where the cache folders would go stop even root, as a read-only disk does."""
    for cache in environment.glob("lib/*/site-packages/grundy/**/__pycache__"):
        cache.rename(cache.with_name("unused"))
        cache.touch()
    (folder / "home").touch()
    return os.environ | dict.fromkeys(
        ("HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"), str(folder / "home")
    )


def check(python, wheel):
    with tempfile.TemporaryDirectory() as name:
        folder, environment = Path(name), Path(name, "environment")
        pip, grundy = environment / "bin/pip", environment / "bin/grundy"
        run(python, "-m", "venv", environment)
        run(pip, "install", f"git+{ROOT.as_uri()}")
        check_main_job(grundy, cwd=folder, env=block_caches(environment, folder))
        assert "[plot]" in run(grundy, "plot", "nim", "9", "-o", "p.png", status=2, cwd=folder)
        assert "[web]" in run(grundy, "serve", status=2, cwd=folder)
        (folder / "path.dot").write_text("graph { a -- b -- c -- d }")
        on_graph = grundy, "solve", "arc-kayles", "path.dot"
        assert "[graphs]" in run(*on_graph, status=2, cwd=folder)
        run(pip, "uninstall", "--yes", "grundy")
        run(pip, "install", f"{wheel}[plot,web,graphs,cluster]")
        check_main_job(grundy, cwd=folder)
        run(grundy, "plot", "nim", "9", "-o", "p.png", cwd=folder)
        assert "value: 2" in run(*on_graph, cwd=folder)
        check_page(grundy, folder)
        print(f"{run(python, '--version').strip()}: the git URL and the wheel work")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as built:
        run(sys.executable, "-m", "build", "--outdir", built, ROOT)
        for python in sys.argv[1:] or [sys.executable]:
            check(python, next(Path(built).glob("*.whl")))
