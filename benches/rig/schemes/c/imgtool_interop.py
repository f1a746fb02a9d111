"""Signs imgtool's images with the command, and has imgtool, pyhsslms and OpenSSL verify the result.

Usage: imgtool_interop.py PQMOTE OPENSSL
"""

import hashlib
import os
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

import pyhsslms  # type: ignore[import-untyped]

PQMOTE, OPENSSL = sys.argv[1:]
IMGTOOL = [sys.executable, "-m", "imgtool.main"]
COMMON = "--version 1.2.3 --header-size 0x200 --pad-header --slot-size 0x20000"
HASHES = {0x10: "sha256", 0x11: "sha384", 0x12: "sha512"}
ENTRY_TYPES = {"lms": 0x26, "ml-dsa-44": 0xE0, "ml-dsa-87": 0xE0, "slh-dsa-sha2-128s": 0xE1}

# imgtool's key and options, and our scheme.
SIGNED = [
    ("ecdsa-p256", "", "lms"),
    ("ecdsa-p256", "--security-counter 3 --custom-tlv 0xe0 0x0102 --public-key-format full", "ml-dsa-44"),
    ("ecdsa-p384", "", "ml-dsa-87"),
    ("ed25519", "--sha 512 --pad --confirm --align 4", "slh-dsa-sha2-128s"),
    ("rsa-2048", "--pad --erased-val 0 --align 32 --max-align 32", "lms"),
]
REFUSED = [
    ("--encrypt ecdsa-p256.pem firmware.bin app.bin", "encrypted"),
    ("--compression lzma2 firmware.bin app.bin", "compressed"),
    ("--endian big firmware.bin app.bin", "big-endian"),
    ("--hex-addr 0x10000 firmware.bin app.hex", "Intel HEX"),
    ("--pad --slot-size 0x5800 firmware.bin app.bin", "does not fit"),
]


def run(program: list[str], arguments: str, status: int = 0) -> bytes:
    ran = subprocess.run(program + arguments.split(), capture_output=True, check=False)
    assert ran.returncode == status, (arguments, ran.stdout, ran.stderr)
    return ran.stdout if status == 0 else ran.stderr


def split(image: bytes) -> tuple[bytes, list[tuple[int, bytes]], bytes]:
    """The hashed part, the unprotected entries, and what follows them."""
    start = sum(struct.unpack_from("<HHI", image, 8))
    magic, total = struct.unpack_from("<HH", image, start)
    assert magic == 0x6907
    entries, at = [], start + 4
    while at < start + total:
        kind, length = struct.unpack_from("<HH", image, at)
        entries.append((kind, image[at + 4 : at + 4 + length]))
        at += 4 + length
    assert at == start + total
    return image[:start], entries, image[at:]


def is_valid(scheme: str, digest: bytes, signature: bytes) -> bool:
    if scheme == "lms":
        key = pyhsslms.LmsPublicKey.deserialize(run([PQMOTE], "pubkey lms.pub --format raw")[4:])
        return bool(key.verify(digest, signature))
    Path("digest").write_bytes(digest)
    Path("signature").write_bytes(signature)
    arguments = f"pkeyutl -verify -pubin -inkey {scheme}.pub -rawin -in digest -sigfile signature"
    return subprocess.run([OPENSSL, *arguments.split()], capture_output=True, check=False).returncode == 0


def check_signed(classical: str, options: str, scheme: str) -> None:
    run(IMGTOOL, f"sign --key {classical}.pem {COMMON} {options} firmware.bin app.bin")
    run([PQMOTE], f"mcuboot sign app.bin --key {scheme}.key --out signed.bin --force")
    run([PQMOTE], f"mcuboot verify signed.bin --pub {scheme}.pub")
    assert b"correctly validated" in run(IMGTOOL, f"verify --key {classical}.pem signed.bin")
    run(IMGTOOL, "dumpinfo signed.bin")

    before, after = Path("app.bin").read_bytes(), Path("signed.bin").read_bytes()
    (hashed, old, old_tail), (still_hashed, new, tail) = split(before), split(after)
    assert hashed == still_hashed and new[: len(old)] == old and old_tail.endswith(tail)
    assert (len(before) == len(after)) == ("--pad" in options)
    *key_hashes, (kind, signature) = new[len(old) :]
    bare_key = run([PQMOTE], f"pubkey {scheme}.pub --format raw")[4:]
    assert key_hashes == ([(1, hashlib.sha256(bare_key).digest())] if scheme == "lms" else [])
    digest = hashlib.new(next(HASHES[kind] for kind, _ in old if kind in HASHES), hashed).digest()
    assert kind == ENTRY_TYPES[scheme] and is_valid(scheme, digest, signature)
    assert not is_valid(scheme, digest[::-1], signature)


def check_all() -> None:
    Path("firmware.bin").write_bytes(bytes(range(200)) * 100)
    for classical in {row[0] for row in SIGNED}:
        run(IMGTOOL, f"keygen --key {classical}.pem --type {classical}")
    for scheme in ENTRY_TYPES:
        run([PQMOTE], f"keygen --out {scheme} --alg {scheme} {'--levels 10/8' if scheme == 'lms' else ''}")
    for row in SIGNED:
        check_signed(*row)
    for arguments, cause in REFUSED:
        run(IMGTOOL, f"sign --key ecdsa-p256.pem {COMMON} {arguments}")
        said = run([PQMOTE], f"mcuboot sign {arguments.split()[-1]} --key lms.key --out refused.bin", status=2)
        assert cause in said.decode() and not Path("refused.bin").exists(), said
    print(f"imgtool, pyhsslms and OpenSSL verify {len(SIGNED)} signed images, and {len(REFUSED)} kinds are refused")


with tempfile.TemporaryDirectory() as folder:
    os.chdir(folder)
    os.environ["PQMOTE_STATE_DIR"] = os.path.join(folder, "state")
    check_all()
