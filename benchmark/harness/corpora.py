"""The repositories to measure on and the tool to compare with, each fetched once into the user's cache folder."""

import shutil
import sys
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path

from platformdirs import user_cache_path

from benchmark import BenchmarkError
from benchmark.harness.processes import run

DJANGO_VERSION = "5.2.7"
JDK_VERSION = "17.0.21.1+2-1~deb12u1"
CODEGRAPH_VERSION = "1.6.1"
_GIT_SETTINGS = ("user.name=Benchmark", "user.email=benchmark@example.invalid", "commit.gpgsign=false", "gc.auto=0")
GIT = ["git", *[word for setting in _GIT_SETTINGS for word in ("-c", setting)]]


def locate(argument: str, known: Mapping[str, Callable[[], Path]]) -> tuple[str, Path]:
    """Return the name and folder of a corpus that is given as `NAME=FOLDER`, or as a name that can be downloaded."""
    name, _, folder = argument.partition("=")
    if folder:
        return name, Path(folder).resolve()
    if name not in known:
        raise BenchmarkError(f"Only {', '.join(known)} can be downloaded. Give {name}=FOLDER.")
    return name, known[name]()


def django() -> Path:
    return source_of("django", DJANGO_VERSION)


def gin() -> Path:
    return (
        debian_package("golang-github-gin-gonic-gin-dev", "1.8.1-1") / "usr/share/gocode/src/github.com/gin-gonic/gin"
    )


def rxjs() -> Path:
    return npm_package("rxjs", "7.8.1") / "src"


def source_of(package: str, version: str) -> Path:
    """Return a git repository that holds a Python package's source distribution."""
    name = f"{package}-{version}"

    def download(folder: Path) -> Path:
        options = ["--no-deps", "--no-binary", package]
        run([sys.executable, "-m", "pip", "download", *options, f"{package}=={version}"], folder)
        run(["tar", "xf", next(folder.glob("*.tar.gz")), "--no-same-owner"], folder)
        _commit_all(folder / name)
        return folder / name

    return _cached(name, download)


def npm_package(package: str, version: str) -> Path:
    """Return a folder that holds an npm package's files."""

    def download(folder: Path) -> Path:
        run(["npm", "pack", "--ignore-scripts", f"{package}@{version}"], folder)
        run(["tar", "xf", next(folder.glob("*.tgz")), "--no-same-owner"], folder)
        return folder / "package"

    return _cached(f"{package}-{version}", download)


def debian_package(package: str, version: str) -> Path:
    """Return a folder that holds a Debian package's files."""

    def download(folder: Path) -> Path:
        run(["apt-get", "download", f"{package}={version}"], folder)
        run(["dpkg", "--extract", next(folder.glob("*.deb")), "files"], folder)
        return folder / "files"

    return _cached(f"{package}-{version}", download)


def jdk() -> Path:
    """Return a folder that holds the source of JDK 17, with a folder for each module."""
    package = debian_package("openjdk-17-source", JDK_VERSION)
    if not (package / "source").exists():
        shutil.unpack_archive(package / "usr/lib/jvm/openjdk-17/lib/src.zip", package / "unpacking")
        (package / "unpacking").rename(package / "source")
    return package / "source"


def codegraph() -> Path:
    return npm_command("@colbymchenry/codegraph", CODEGRAPH_VERSION)


def npm_command(package: str, version: str) -> Path:
    """Return the command that npm installs under a package's own name."""
    return npm_modules(package, version) / ".bin" / package.rpartition("/")[2]


def npm_modules(package: str, version: str) -> Path:
    """Return a `node_modules` folder that holds a package and its dependencies."""

    def install(folder: Path) -> Path:
        prefix = folder / "installation"
        prefix.mkdir()
        options = ["--prefix", str(prefix), "--no-audit", "--no-fund", "--ignore-scripts"]
        run(["npm", "install", *options, f"{package}@{version}"], prefix)
        return prefix

    return _cached(f"{package.rpartition('/')[2]}-{version}", install) / "node_modules"


def copy(original: Path, destination: Path) -> None:
    """Make a git repository that shares nothing with the original: a clone, or a plain folder's files, committed."""
    destination.parent.mkdir(parents=True, exist_ok=True)
    if (original / ".git").exists():
        run(["git", "clone", "--quiet", "--no-hardlinks", original, destination], destination.parent)
    else:
        shutil.copytree(original, destination, symlinks=True)
        _commit_all(destination)


def _commit_all(folder: Path) -> None:
    for step in (["init"], ["add", "--all"], ["commit", "--message", "Add the sources"], ["repack", "-ad"]):
        run([*GIT, *step], folder)


def _cached(name: str, make: Callable[[Path], Path]) -> Path:
    """Return a folder of the cache. It is made in a temporary one, so that a failed download leaves nothing there."""
    cache = user_cache_path("outcrop-benchmark", ensure_exists=True)
    if not (cache / name).exists():
        with tempfile.TemporaryDirectory(dir=cache) as folder:
            make(Path(folder)).rename(cache / name)
    return cache / name
