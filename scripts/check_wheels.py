"""Check that pip needs no compiler on any system and Python that the README names.

pip takes the newest release that fits, even one that it must build from source. So it is not enough
that some release has a wheel: each system is resolved twice, as pip would and from wheels alone,
and the two must agree. uv does the resolving, since pip's --platform does not apply the target's
environment markers. This asks the package index, and is therefore not among the tests.

    pip install uv && python scripts/check_wheels.py
"""

import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

PROJECT = Path(__file__).parent.parent / "pyproject.toml"
PURE_PYTHON_WITH_NO_WHEEL = "win-unicode-console"  # the tests' oletools needs it on Windows


class System(NamedTuple):
    name: str
    platform: str  # as uv spells it
    pythons: tuple[str, ...]
    macos: str = "14.0"


UP_TO_3_13 = ("3.11", "3.12", "3.13")
ALL = (*UP_TO_3_13, "3.14")
SYSTEMS = (
    System("Windows, x64", "x86_64-pc-windows-msvc", ALL),
    System("Linux, x64", "x86_64-manylinux_2_28", ALL),
    System("Linux, Arm", "aarch64-manylinux_2_28", ALL),
    System("macOS 14, Apple silicon", "aarch64-apple-darwin", UP_TO_3_13),
    System("macOS 15, Apple silicon", "aarch64-apple-darwin", ALL, macos="15.0"),
    System("macOS 14, Intel", "x86_64-apple-darwin", UP_TO_3_13),
    System("macOS 15, Intel", "x86_64-apple-darwin", UP_TO_3_13, macos="15.0"),
)


def resolved(system, python, *options):
    """The releases that would be installed, each as ``name==version``."""
    command = [sys.executable, "-m", "uv", "pip", "compile", PROJECT, *options]
    command += ["--python-platform", system.platform, "--python-version", python]
    command += ["--python", sys.executable]  # or uv tries to download each Python, every time
    command += ["--quiet", "--no-header", "--no-annotate", "--no-python-downloads"]
    environment = os.environ | {"MACOSX_DEPLOYMENT_TARGET": system.macos}
    done = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    return set(done.stdout.split())


def fault(system, python, extras):
    """Why the installation would need a compiler, or nothing."""
    wheels_alone = ["--only-binary", ":all:", "--no-binary", PURE_PYTHON_WITH_NO_WHEEL]
    try:
        from_wheels = resolved(system, python, *extras, *wheels_alone)
        from_source = resolved(system, python, *extras) - from_wheels
    except subprocess.CalledProcessError as error:
        return " ".join(error.stderr.split())
    return f"pip would take {', '.join(sorted(from_source))}." if from_source else ""


def report(system, python):
    found = fault(system, python, []) or fault(system, python, ["--extra", "test"])
    print(f"{'FAIL' if found else 'ok':<6}{system.name}, Python {python}. {found}", flush=True)
    return not found


def main():
    with ThreadPoolExecutor(4) as pool:  # the time goes in waiting for the index
        checks = [pool.submit(report, each, python) for each in SYSTEMS for python in each.pythons]
    return 0 if all(check.result() for check in checks) else 1


if __name__ == "__main__":
    sys.exit(main())
