"""Builds the extension with the checkout's Makefile, and puts it in the package.

It links the system's libraries, unless INVINDEX_LIBRARY names an extension that is already built,
and INVINDEX_WHEEL_TAG its platform, as `make dist` does.
"""

import os
import re
import shutil
import subprocess
import sysconfig
from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py

ROOT = Path(__file__).resolve().parents[2]
PLATFORM = os.environ.get("INVINDEX_WHEEL_TAG", sysconfig.get_platform())
STAGING = ROOT / "build/staging/python" / PLATFORM
LIBRARY = Path(os.environ.get("INVINDEX_LIBRARY", "build/release/invindex.so"))
MADE_FILES = [LIBRARY, LIBRARY.with_name("THIRD-PARTY-NOTICES")]


class BuildWithExtension(build_py):  # type: ignore[misc]
    def run(self) -> None:
        super().run()
        if "INVINDEX_LIBRARY" not in os.environ:
            subprocess.run(["make", "-s", f"-j{os.cpu_count()}", *MADE_FILES], cwd=ROOT, check=True)
        for name in [*MADE_FILES, Path("packages/own-tables.sql")]:
            shutil.copy(ROOT / name, os.path.join(self.build_lib, "sqlite_invindex"))
        recipes = Path(self.build_lib, "sqlite_invindex/recipes")
        shutil.rmtree(recipes, ignore_errors=True)
        shutil.copytree(ROOT / "sql/recipes", recipes)


STAGING.mkdir(parents=True, exist_ok=True)
[version] = re.findall(r'INVINDEX_VERSION "(.+)"', (ROOT / "ext/invindex.h").read_text())
setup(
    version=version,
    cmdclass={"build_py": BuildWithExtension},
    options={
        "build": {"build_base": str(STAGING)},
        "egg_info": {"egg_base": str(STAGING)},
        # SQLite loads the extension, not Python, so one wheel serves every Python on a platform.
        "bdist_wheel": {"plat_name": PLATFORM},
    },
)
