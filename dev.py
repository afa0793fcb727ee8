"""Run Frontdesk from this checkout with nothing but Python: `python3 dev.py demo` or `python3 dev.py test`.

The first run makes an environment in `.venv` and installs what the command needs. Further arguments are passed on.
"""

import os
import shutil
import subprocess
import sys
from hashlib import sha256
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = (ROOT / ".python-version").read_text().strip()  # the newest that onnxruntime has a build for

COMMANDS = {  # what to install, and what to run
    "demo": (".", ["frontdesk", "chat"]),
    "test": (".[test,documents,a2a,postgres]", ["pytest", "-q", "-n", "auto", "--dist", "worksteal"]),
}


def install(name: str, requirement: str) -> None:
    stamp, wanted = VENV / f"installed-{name}", sha256((ROOT / "pyproject.toml").read_bytes()).hexdigest()
    if stamp.exists() and stamp.read_text() == wanted:
        return
    print("Installing into .venv. This takes a minute, once.", file=sys.stderr)
    if is_new := not VENV.exists():
        subprocess.check_call([shutil.which(f"python{PYTHON}") or sys.executable, "-m", "venv", str(VENV)], cwd=ROOT)
    pip = [str(BIN / "python"), "-m", "pip", "install", "--quiet", "--editable", requirement]
    if subprocess.call(pip, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=sys.stderr):
        if is_new:
            shutil.rmtree(VENV)  # so that the next try can choose another Python
        sys.exit(f"The installation failed; pip's reason is above. Frontdesk needs Python {PYTHON}.")
    stamp.write_text(wanted)


def main() -> int:
    if len(sys.argv) < 2 or sys.argv[1] not in COMMANDS:
        sys.exit(__doc__)
    requirement, (program, *arguments) = COMMANDS[sys.argv[1]]
    install(sys.argv[1], requirement)
    try:
        return subprocess.call(
            [str(BIN / program), *arguments, *sys.argv[2:]], cwd=ROOT if program == "pytest" else None
        )
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
