"""PostgreSQL and Valkey from conda-forge, installed once for each user of a machine."""

import asyncio
import os
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from hosting.local.home import LocalError, is_root, locked

PACKAGES = ("postgresql 17.*", "valkey-server >=8")


def programs_folder(name: str = "postgresql-17", packages: Sequence[str] = PACKAGES) -> Path:
    """The folder that holds these packages' programs: by default, the two servers."""
    if is_root():
        # Root's own home is closed to the unprivileged user that runs the servers.
        cache = Path("/var/cache/mugbook")
    else:
        cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "mugbook"
    prefix = cache / name
    complete = prefix / "complete"
    if not complete.exists():
        names = " and ".join(package.split()[0] for package in packages)
        umask = os.umask(0o022)
        try:
            cache.mkdir(parents=True, exist_ok=True)
            with locked(cache / "install.lock"):
                if not complete.exists():
                    print(f"Installing {names}…", file=sys.stderr)
                    shutil.rmtree(prefix, ignore_errors=True)
                    asyncio.run(_install(packages, prefix, cache))
                    complete.touch()
        except Exception as error:  # rattler's errors share no base class
            raise LocalError(
                f"Could not install {names} from conda-forge ({error}). "
                "To use servers of your own, set DATABASE_URL and REDIS_URL."
            ) from error
        finally:
            os.umask(umask)
    return prefix / "bin"


async def _install(packages: Sequence[str], prefix: Path, cache: Path) -> None:
    import rattler  # noqa: PLC0415  Large, and needed once in the life of a machine.

    records = await rattler.solve(
        ["conda-forge"],
        packages,
        gateway=rattler.Gateway(cache_dir=cache / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, cache_dir=cache / "packages", show_progress=False)
