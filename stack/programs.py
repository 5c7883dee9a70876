"""Finding PostgreSQL's and Temporal's programs, and fetching the pinned builds once."""

import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from filelock import AsyncFileLock
from platformdirs import site_cache_path

from cotton import space
from cotton.environment import Environment
from cotton.errors import CottonError, InputError
from stack import account

CHANNEL = "conda-forge"
_ALTERNATIVES = (
    "set COTTON_PROGRAMS to a folder that holds `temporal` and PostgreSQL's programs, "
    "or set COTTON_DATABASE_URL and TEMPORAL_ADDRESS to servers that are already running"
)


@dataclass(frozen=True)
class Package:
    title: str
    name: str
    version: str
    program: str


POSTGRES = Package("PostgreSQL", "postgresql", "18.6", "pg_ctl")
TEMPORAL = Package("Temporal", "temporalio-cli", "1.7.0", "temporal")


async def locate_all(env: Environment, *, temporal: bool = True) -> dict[Package, Path]:
    packages = (POSTGRES, TEMPORAL) if temporal else (POSTGRES,)
    return {package: await locate(package, env) for package in packages}


async def locate(package: Package, env: Environment) -> Path:
    """The folder that holds a package's programs, which are downloaded if need be."""
    if env.programs is not None:
        return _given(package, env.programs.expanduser().absolute())
    cache = env.cache.expanduser().absolute()
    # PostgreSQL finds its own files by absolute path, so root's private cache is of no use to it.
    shared = package is POSTGRES and not account.can_reach(cache)
    prefix = (site_cache_path("cotton") if shared else cache) / f"{package.name}-{package.version}"
    if (folder := _installed(package, prefix)) is None:
        await _fetch(package, prefix, cache)
        folder = _installed(package, prefix)
    if folder is None:
        raise CottonError(f"{prefix} lacks `{package.program}`. Delete that folder, or {_ALTERNATIVES}.")
    return folder


def _given(package: Package, folder: Path) -> Path:
    program = shutil.which(package.program, path=folder)
    if program is None:
        raise InputError(
            f"COTTON_PROGRAMS names {folder}, which has no program `{package.program}`",
            f"Put {package.title}'s programs or links to them there, or unset it to have them downloaded.",
        )
    if package is not POSTGRES:
        return folder
    folder = Path(program).resolve().parent
    if not account.can_reach(folder):
        raise InputError(
            f"PostgreSQL cannot run as root, and no other user can reach its programs in {folder}",
            "Move them to a folder that all users can read, or run Cotton as an ordinary user.",
        )
    return folder


def _installed(package: Package, prefix: Path) -> Path | None:
    if not (prefix / ".complete").exists():
        return None
    folders = (prefix / "bin", prefix / "Library" / "bin", prefix / "Scripts", prefix)
    return next((folder for folder in folders if shutil.which(package.program, path=folder)), None)


async def _fetch(package: Package, prefix: Path, cache: Path) -> None:
    try:
        with account.readable_files():
            prefix.parent.mkdir(parents=True, exist_ok=True)
            async with AsyncFileLock(f"{prefix}.lock"):
                if not (prefix / ".complete").exists():
                    shutil.rmtree(prefix, ignore_errors=True)
                    await _install(package, prefix, cache)
                    (prefix / ".complete").touch()
    except Exception as error:  # py-rattler's errors share no base class.
        if low := next(filter(space.is_low, (prefix, cache)), None):
            raise space.DiskFull(low) from error
        raise CottonError(
            f"Could not download {package.title} {package.version} from {CHANNEL} into {prefix} ({error}). "
            f"Try again, or {_ALTERNATIVES}."
        ) from error


async def _install(package: Package, prefix: Path, cache: Path) -> None:
    import rattler

    records = await rattler.solve(
        [CHANNEL],
        [f"{package.name} =={package.version}"],
        gateway=rattler.Gateway(cache_dir=cache / "repodata"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    megabytes = sum(record.size or 0 for record in records) / 1e6
    print(
        f"Downloading {package.title} {package.version} ({megabytes:.0f} MB) from {CHANNEL} into {prefix}. "
        "This happens once.",
        file=sys.stderr,
        flush=True,
    )
    await rattler.install(records, target_prefix=prefix, cache_dir=cache / "packages", show_progress=False)
