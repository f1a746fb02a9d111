"""Checks `pqmote suit` against cbor2 and pyhsslms, both ways. Usage: suit_interop.py PQMOTE"""

import hashlib
import os
import subprocess
import sys
import tempfile
import uuid
from pathlib import Path

import cbor2
from pyhsslms import pyhsslms as peer

HSS_LMS = -46
DIGESTS = {"sha256": (-16, hashlib.sha256), "sha3-256": (-65539, hashlib.sha3_256)}
IMAGE = bytes(range(256)) * 300
VENDOR = uuid.uuid5(uuid.NAMESPACE_DNS, "example.com")
CLASS = uuid.uuid5(VENDOR, "lamp")
CREATE = "suit create --image fw.bin --sequence 70000 --vendor example.com --class lamp --out fw.suit"


def expect(condition, claim):
    if not condition:
        sys.exit(f"not so: {claim}")


def pqmote(arguments, status=0):
    ran = subprocess.run([PQMOTE, *arguments.split()], capture_output=True)
    expect(ran.returncode == status, f"pqmote {arguments} gives {status}: {ran.stderr.decode()}")
    return ran.stdout


def load(encoded):
    item = cbor2.loads(encoded)
    expect(cbor2.dumps(item, canonical=True) == encoded, "the encoding is deterministic")
    return item


def sig_structure(protected, payload):
    return cbor2.dumps(["Signature1", protected, b"", payload])


def check_envelope(key, digest_name, integrated):
    """Reads fw.suit as the draft says, with nothing of ours."""
    number, function = DIGESTS[digest_name]
    envelope = load(Path("fw.suit").read_bytes())
    expect(envelope.tag == 107, "the envelope has its tag")
    members = envelope.value
    digest, block = load(members[2])
    wanted = [number, function(cbor2.dumps(members[3])).digest()]
    expect(load(digest) == wanted, "the wrapper has the manifest's digest")

    sign1 = load(block)
    protected, unprotected, payload, signature = sign1.value
    expect((sign1.tag, unprotected, payload) == (18, {}, None), "it is a detached COSE_Sign1")
    key_id = hashlib.sha256(key).digest()[:8]
    expect(load(protected) == {1: HSS_LMS, 4: key_id}, "the header names HSS-LMS and the key")
    verifier = peer.HssPublicKey.deserialize(key)
    expect(verifier.verify(sig_structure(protected, digest), signature), "pyhsslms accepts it")
    expect(not verifier.verify(sig_structure(protected, b""), signature), "pyhsslms can refuse")

    manifest = load(members[3])
    expect((manifest[1], manifest[2]) == (1, 70000), "the version and the sequence number are right")
    common = load(manifest[3])
    expect(common[2] == [[b"\0"]], "there is one component")
    image_digest = cbor2.dumps([number, function(IMAGE).digest()])
    parameters = {1: VENDOR.bytes, 2: CLASS.bytes, 3: image_digest, 14: len(IMAGE)}
    expect(load(common[4]) == [20, parameters, 1, 15, 2, 15], "the shared sequence is right")
    uri = "#image" if integrated else "fw.bin"
    sequences = [load(manifest[member]) for member in (20, 7, 9)]
    expect(sequences == [[20, {21: uri}, 21, 2, 3, 15], [3, 15], [23, 2]], "the sequences are right")
    expect(members.get(uri) == (IMAGE if integrated else None), "the payload is where it is named")


def ours():
    pqmote("keygen --out ours --levels 5/4,5/8")
    key = pqmote("pubkey ours.pub --format raw")
    for digest_name, integrated in [("sha256", False), ("sha256", True), ("sha3-256", False)]:
        pqmote(f"{CREATE} --key ours.key --digest {digest_name} {'--integrate' * integrated}")
        check_envelope(key, digest_name, integrated)


def theirs():
    types = {"lms_type": peer.lms_sha256_m32_h5, "lmots_type": peer.lmots_sha256_n32_w2}
    private = peer.HssPrivateKey(levels=1, **types)
    key = private.publicKey().serialize()
    Path("theirs.pub").write_bytes(key)

    # pyhsslms as the hardware module.
    Path("fw.suit").unlink()
    pqmote(CREATE)
    members = dict(load(Path("fw.suit").read_bytes()).value)
    Path("fw.sig").write_bytes(private.sign(pqmote("suit to-be-signed fw.suit --pub theirs.pub")))
    pqmote("suit attach fw.suit --pub theirs.pub --sig fw.sig")
    check_envelope(key, "sha256", False)

    # A COSE_Sign1 of its own making, with no key id.
    [digest], protected = load(members[2]), cbor2.dumps({1: HSS_LMS})
    for payload, status in [(digest, 0), (digest + b"!", 1)]:
        sign1 = [protected, {}, None, private.sign(sig_structure(protected, payload))]
        members[2] = cbor2.dumps([digest, cbor2.dumps(cbor2.CBORTag(18, sign1))])
        Path("fw.suit").write_bytes(cbor2.dumps(cbor2.CBORTag(107, members)))
        pqmote("suit verify fw.suit --pub theirs.pub --image fw.bin", status)


PQMOTE = os.path.abspath(sys.argv[1])
with tempfile.TemporaryDirectory() as scratch:
    os.chdir(scratch)
    os.environ["PQMOTE_STATE_DIR"] = os.path.join(scratch, "state")
    Path("fw.bin").write_bytes(IMAGE)
    ours()
    theirs()
print("cbor2 with pyhsslms accepts our envelopes, and pqmote accepts their signatures")
