"""Checks the pqmote command against pyhsslms, both ways. Usage: pyhsslms_interop.py PQMOTE"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from pyhsslms import pyhsslms as peer

# Our name for each hash, and the peer's name for it in type codes.
HASHES = {
    "sha256": ("sha256", 32),
    "sha256-192": ("sha256", 24),
    "shake256": ("shake", 32),
    "shake256-192": ("shake", 24),
}
MESSAGE = bytes(range(256)) * 3


def check(hash_name, width, levels, bare, folder):
    def pqmote(*arguments, status=0):
        environment = {**os.environ, "PQMOTE_STATE_DIR": str(folder / "state")}
        ran = subprocess.run([PQMOTE, *arguments], cwd=folder, env=environment, capture_output=True)
        if ran.returncode != status:
            sys.exit(f"pqmote {' '.join(arguments)} gave {ran.returncode}: {ran.stderr.decode()}")
        return ran.stdout

    (folder / "image").write_bytes(MESSAGE)
    (folder / "other").write_bytes(MESSAGE + b"!")

    shape = ["--hash", hash_name, "--levels", ",".join([f"5/{width}"] * levels)]
    pqmote("keygen", "--out", "ours", *shape, *(["--bare"] if bare else []))
    key_type = peer.LmsPublicKey if bare else peer.HssPublicKey
    key = key_type.deserialize(pqmote("pubkey", "ours.pub", "--format", "raw"))
    # The last leaf of one bottom tree and, with more levels, the first of the next.
    pqmote("key", "advance", "--key", "ours.key", "--to", "31" if levels > 1 else "30")
    for options in [[], ["--fast-verify=64"]]:
        pqmote("sign", "--key", "ours.key", "image", *options)
        signature = (folder / "image.sig").read_bytes()
        if not key.verify(MESSAGE, signature) or key.verify(MESSAGE + b"!", signature):
            sys.exit(f"pyhsslms misjudges our signature: {shape} {options}")

    function, size = HASHES[hash_name]
    types = {
        "lms_type": getattr(peer, f"lms_{function}_m{size}_h5"),
        "lmots_type": getattr(peer, f"lmots_{function}_n{size}_w{width}"),
    }
    private = peer.LmsPrivateKey(**types) if bare else peer.HssPrivateKey(levels=levels, **types)
    (folder / "theirs.pub").write_bytes(private.publicKey().serialize())
    (folder / "theirs.sig").write_bytes(private.sign(MESSAGE))
    pqmote("verify", "--pub", "theirs.pub", "image", "--sig", "theirs.sig")
    pqmote("verify", "--pub", "theirs.pub", "other", "--sig", "theirs.sig", status=1)


PQMOTE = os.path.abspath(sys.argv[1])
CASES = [
    (hash_name, *shape)
    for hash_name in HASHES
    for shape in [(1, 1, False), (2, 3, False), (4, 2, False), (8, 1, False), (4, 1, True)]
]
for case in CASES:
    with tempfile.TemporaryDirectory() as scratch:
        check(*case, Path(scratch))
print(f"pqmote and pyhsslms accept each other's signatures in {len(CASES)} parameter sets")
