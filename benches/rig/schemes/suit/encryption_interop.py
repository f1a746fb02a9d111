"""Decrypts an update as docs/encrypted-updates.md describes it, with cbor2, OpenSSL and cryptography.

Usage: encryption_interop.py PQMOTE OPENSSL
"""

import hashlib
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import cbor2
from cryptography.hazmat.primitives import hashes, keywrap
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

# The COSE number and the length of the raw public key.
KEMS = {"ml-kem-768": (-65540, 1184), "ml-kem-1024": (-65541, 1568)}
IMAGE = hashlib.shake_128(b"image").digest(200_003)
PQMOTE, OPENSSL = (os.path.abspath(path) for path in sys.argv[1:])


def expect(condition: bool, claim: str) -> None:
    if not condition:
        sys.exit(f"not so: {claim}")


def run(program: str, arguments: str, status: int = 0) -> bytes:
    ran = subprocess.run([program, *arguments.split()], capture_output=True, check=False)
    expect(ran.returncode == status, f"{arguments} gives {status}: {ran.stderr.decode()}")
    return ran.stdout


def image_parameters() -> Any:
    manifest = cbor2.loads(cbor2.loads(Path("fw.suit").read_bytes()).value[3])
    return cbor2.loads(cbor2.loads(manifest[3])[4])[1]


def decrypt(kem: str, key_file: str) -> bytes:
    number, public_len = KEMS[kem]
    public = run(OPENSSL, f"pkey -in {key_file} -pubout -outform DER")[-public_len:]
    info = cbor2.loads(image_parameters()[19])
    protected, headers, ciphertext, recipients = info.value
    expect((info.tag, protected, headers[1], ciphertext) == (96, b"", -65532, None), "it is A256CTR")

    key_id = hashlib.sha256(public).digest()[:8]
    [(protected, fields, wrapped)] = [it for it in recipients if it[1][4] == key_id]
    expect(cbor2.loads(protected) == {1: number}, "the recipient names its scheme")
    Path("encapsulated").write_bytes(fields[-4])
    run(OPENSSL, f"pkeyutl -decap -inkey {key_file} -in encapsulated -secret shared")

    nobody = [None] * 3
    context = cbor2.dumps([-5, nobody, nobody, [256, protected, b"SUIT Payload Encryption"]])
    wrapping_key = HKDF(hashes.SHA256(), 32, None, context).derive(Path("shared").read_bytes())
    content_key = keywrap.aes_key_unwrap(wrapping_key, wrapped)
    cipher = Cipher(algorithms.AES(content_key), modes.CTR(headers[5]))
    return cipher.decryptor().update(Path("fw.enc").read_bytes())


def check(kem: str) -> None:
    Path("fw.bin").write_bytes(IMAGE)
    run(PQMOTE, f"keygen --alg {kem} --out ours")
    for name, form in [("both", "seed-priv"), ("seed", "seed-only"), ("bare", "bare-seed"), ("expanded", "priv-only")]:
        run(OPENSSL, f"genpkey -algorithm {kem} -provparam ml-kem.output_formats={form} -out {name}.key")
        run(OPENSSL, f"pkey -in {name}.key -pubout -out {name}.pub")
    names = ["ours", "both", "seed", "bare", "expanded"]
    recipients = " ".join(f"--encrypt-to {name}.pub" for name in names)
    run(PQMOTE, f"suit create --image fw.bin --sequence 1 --vendor example.com --class lamp --out fw.suit {recipients}")
    digest = cbor2.dumps([-16, hashlib.sha256(IMAGE).digest()])
    expect(image_parameters()[3] == digest, "the manifest has the digest of the plaintext")

    for name in names:
        expect(decrypt(kem, f"{name}.key") == IMAGE, f"{name}.key decrypts it")
    for name in names[:-1]:
        theirs = run(OPENSSL, f"pkey -in {name}.key -pubout")
        expect(run(PQMOTE, f"pubkey {name}.key --format pem") == theirs, "the public keys agree")
        expect(
            run(PQMOTE, f"suit decrypt fw.suit --key {name}.key --payload fw.enc --out -") == IMAGE, "so does pqmote"
        )
    # A device keeps the seed, which this form lacks.
    run(PQMOTE, "key seed --key expanded.key --out device.seed", 2)


for scheme in KEMS:
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        check(scheme)
        os.chdir("..")
print("cbor2, OpenSSL and cryptography decrypt our payloads, and OpenSSL's keys serve pqmote")
