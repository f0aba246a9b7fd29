"""Backups in the age format, streamed through a pipe. pyrage wants a whole stream in one call."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from io import BufferedReader
from pathlib import Path
from typing import IO, Any

import pyrage

from ledger.refusals import Invalid

MAGIC = b"age-encryption.org/"


@contextmanager
def encrypting(file: IO[bytes], public_keys: Sequence[str]) -> Iterator[IO[bytes]]:
    """With no keys, it is the file itself."""
    if not public_keys:
        yield file
        return
    recipients, checked = list(map(_recipient, public_keys)), _CheckedWriter(file)
    source, sink = _pipe()

    def work() -> None:
        with source:
            pyrage.encrypt_io(source, checked, recipients)

    with ThreadPoolExecutor(1) as thread:
        done = thread.submit(work)
        # The pipe breaks when the thread fails, and the thread's error is the one to report.
        with suppress(BrokenPipeError), sink:
            yield sink
    if checked.error:
        raise checked.error
    done.result()


@contextmanager
def decrypting(path: Path, identity: Path | None) -> Iterator[IO[bytes]]:
    """What the file holds, whether or not it is encrypted. It ends early where it is damaged."""
    with path.open("rb") as file:
        if not file.peek().startswith(MAGIC):
            yield file
            return
        if identity is None:
            raise Invalid(f"{path} is encrypted. Name the private key's file with --identity.")
        identities = _identities(identity)
        source, sink = _pipe()

        def work() -> None:
            with sink:
                pyrage.decrypt_io(file, sink, identities)

        with ThreadPoolExecutor(1) as thread, source:
            done = thread.submit(work)
            if not source.peek() and isinstance(error := done.exception(), pyrage.DecryptError):
                raise Invalid(f"{identity} does not open {path}: {error}.")
            yield source
            # Only padding is left, but damage to it is damage to the file.
            source.read()
            if done.exception():
                raise Invalid(f"{path} is cut short or damaged.")


class _CheckedWriter:
    """pyrage drops an error in writing its last buffer, so a full disk would pass for success."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self.error: OSError | None = None

    def write(self, data: bytes) -> int:
        try:
            return self._file.write(data)
        except OSError as error:
            self.error = error
            raise

    def flush(self) -> None:
        """The file's owner does it."""


def _pipe() -> tuple[BufferedReader, IO[bytes]]:
    source, sink = os.pipe()
    return os.fdopen(source, "rb"), os.fdopen(sink, "wb")


def _recipient(key: str) -> Any:
    kind = pyrage.ssh if key.startswith("ssh-") else pyrage.x25519
    try:
        return kind.Recipient.from_str(key.strip())
    except pyrage.RecipientError as error:
        # It is not quoted, because it may be the private key.
        raise Invalid(
            "--encrypt-to needs a public key, which begins with age1, ssh-ed25519 or ssh-rsa."
        ) from error


def _identities(path: Path) -> list[Any]:
    """The file is as `age-keygen` or `ssh-keygen` writes it."""
    content = path.read_bytes()
    lines = content.decode(errors="replace").split()
    try:
        keys = [pyrage.x25519.Identity.from_str(k) for k in lines if k.startswith("AGE-SECRET-")]
        return keys or [pyrage.ssh.Identity.from_buffer(content)]
    except pyrage.IdentityError as error:
        raise Invalid(f"{path} is not an age or SSH private key without a passphrase.") from error
