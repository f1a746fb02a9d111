//! The end of each `--help`. A test runs every line that is indented under `Examples:`.

pub const PQMOTE: &str = "\
Examples:
  pqmote keygen --out release
  pqmote sign --key release.key firmware.bin
  pqmote verify --pub release.pub firmware.bin

Exit status: 0 done or valid, 1 a signature or an envelope is not valid, 2 anything else.
PQMOTE_STATE_DIR moves the signer's ledger from the user's state directory.
PQMOTE_PASSPHRASE opens an encrypted key. PQMOTE_PIN and PQMOTE_PKCS11_MODULE are for a token.";

pub const KEYGEN: &str = "\
Examples:
  # LMS, for 32,768 signatures
  pqmote keygen --out release
  # LMS in two levels, for 1,048,576 signatures
  pqmote keygen --out nightly --levels 10/4,10/4
  # A key that has no state, and can be backed up
  pqmote keygen --out lattice --alg ml-dsa-44
  # A key that a class of devices decrypts its updates with
  pqmote keygen --out lamps --alg ml-kem-768";

pub const MU: &str = "\
Examples:
  pqmote mu --pub lattice.pub firmware.bin --format base64

Have the service sign these 64 bytes as an external μ. `pqmote verify` then checks its signature of the file.";

pub const KEY_PASSPHRASE: &str = "\
Examples:
  PQMOTE_NEW_PASSPHRASE='seven random words' pqmote key passphrase --key lattice.key
  PQMOTE_PASSPHRASE='seven random words' pqmote key passphrase --key lattice.key --remove";

pub const SIGN: &str = "\
Examples:
  # Writes firmware.bin.sig
  pqmote sign --key release.key firmware.bin
  pqmote sign --key release.key firmware.bin --out v2.sig --fast-verify
  # A stateless key from the environment, or from a pipe
  SIGNING_KEY=$(cat lattice.key) pqmote sign --key env:SIGNING_KEY firmware.bin --out v3.sig
  cat lattice.key | pqmote sign --key - firmware.bin --out v3.sig
  pqmote sign --key lattice.key firmware.bin --out lattice.sig --context 626f6f74";

pub const VERIFY: &str = "\
Examples:
  # Reads firmware.bin.sig
  pqmote verify --pub release.pub firmware.bin
  pqmote verify --pub release.pub firmware.bin --sig releases/v1.sig --alg lms";

pub const PUBKEY: &str = "\
Examples:
  pqmote pubkey release.pub --format rust > key.rs
  pqmote pubkey lattice.pub --prepared > prepared.bin";

pub const INFO: &str = "\
Examples:
  # Shows how many signatures remain
  pqmote info release.key
  pqmote info firmware.bin.sig --json";

pub const COMPLETIONS: &str = "\
Examples:
  # bash, in ~/.bashrc
  source <(pqmote completions bash)
  # zsh, with ~/.zfunc in fpath
  mkdir -p ~/.zfunc && pqmote completions zsh > ~/.zfunc/_pqmote
  # fish
  mkdir -p ~/.config/fish/completions
  pqmote completions fish > ~/.config/fish/completions/pqmote.fish";

pub const KEY: &str = "\
Examples:
  pqmote key split --key release.key --count 100 --out ci
  pqmote key audit releases";

pub const KEY_ADOPT: &str = "\
Examples:
  # A part from `key split`, on the machine that it was moved to
  pqmote key adopt --key part.key --unused
  # After a move or a restore, with every signature and envelope that the key has made
  pqmote key adopt --key release.key --after releases firmware.bin.sig v1.suit";

pub const KEY_SPLIT: &str = "\
Examples:
  # Writes ci.key. Move it to the other machine, and adopt it there
  pqmote key split --key release.key --count 100 --out ci";

pub const KEY_EXPORT: &str = "\
Examples:
  # Writes sensor.record, which is secret, sensor.tree and sensor.pub
  pqmote key export --key release.key --count 100 --out sensor";

pub const KEY_ADVANCE: &str = "\
With neither --to nor --by, the key catches up with this machine's ledger.

Examples:
  # After restoring the key from a backup, on the machine that signed with it
  pqmote key advance --key release.key
  # Anywhere, past every signature that it may have made
  pqmote key advance --key release.key --to 500";

pub const KEY_IMPORT: &str = "\
Examples:
  # Reads legacy.pub too, and writes legacy.key
  pqmote key import legacy.prv";

pub const KEY_AUDIT: &str = "\
Examples:
  pqmote key audit releases firmware.bin.sig";

pub const SUIT: &str = "\
Examples:
  pqmote suit create --image firmware.bin --sequence 2 --vendor example.com --class lamp \\
      --key release.key --out v2.suit
  pqmote suit verify v2.suit --pub release.pub --image firmware.bin";

pub const SUIT_CREATE: &str = "\
Examples:
  pqmote suit create --image firmware.bin --sequence 2 --vendor example.com --class lamp \\
      --key release.key --out v2.suit
  # With the image inside, and not yet signed
  pqmote suit create --image firmware.bin --sequence 3 --vendor example.com --class lamp \\
      --integrate --out v3.suit";

pub const SUIT_DECRYPT: &str = "\
Examples:
  pqmote keygen --out lamps --alg ml-kem-768
  pqmote suit create --image firmware.bin --sequence 2 --vendor example.com --class lamp \\
      --encrypt-to lamps.pub --out v2.suit
  pqmote suit decrypt v2.suit --key lamps.key --payload v2.enc --out v2.bin";

pub const KEY_SEED: &str = "\
Examples:
  pqmote keygen --out lamps --alg ml-kem-768
  pqmote key seed --key lamps.key --out lamps.seed";

pub const SUIT_FACTORY: &str = "\
Examples:
  echo 'FLASH_BASE = 0; WRITE_SIZE = 4; ERASE_SIZE = 4K;
  MEMORY {
      BOOT_STATE : ORIGIN = 0x0E000, LENGTH = 8K
      RUN        : ORIGIN = 0x10000, LENGTH = 256K
      ENVELOPE_0 : ORIGIN = 0x50000, LENGTH = 8K
      IMAGE_0    : ORIGIN = 0x52000, LENGTH = 256K
      ENVELOPE_1 : ORIGIN = 0x92000, LENGTH = 8K
      IMAGE_1    : ORIGIN = 0x94000, LENGTH = 256K
  }' > layout.x
  pqmote suit factory v1.suit --image firmware.bin --layout layout.x --out factory.hex";

pub const SUIT_SIGN: &str = "\
Examples:
  pqmote suit sign v1.suit --key lattice.key";

pub const SUIT_VERIFY: &str = "\
Examples:
  pqmote suit verify v1.suit --pub release.pub --image firmware.bin
  pqmote suit verify v1.suit --pub release.pub --vendor example.com --class lamp";

pub const SUIT_SHOW: &str = "\
Examples:
  pqmote suit show v1.suit
  pqmote suit show v1.suit --json";

/// For `to-be-signed` and `attach`.
pub const SUIT_SIGN_ELSEWHERE: &str = "\
Examples:
  pqmote suit to-be-signed v1.suit --pub lattice.pub --out v1.tbs
  # This stands in for the hardware module
  pqmote sign --key lattice.key v1.tbs
  pqmote suit attach v1.suit --pub lattice.pub --sig v1.tbs.sig";

pub const MCUBOOT: &str = "\
Examples:
  # `imgtool sign` wrote app.bin
  pqmote mcuboot sign app.bin --key release.key --out app.signed.bin
  pqmote mcuboot verify app.signed.bin --pub release.pub";

pub const TLS: &str = "\
Examples:
  pqmote tls probe localhost:8883 --ca ca.crt
  # With the device's own certificate, and a second connection by the first one's ticket
  pqmote tls probe localhost:8883 --ca ca.crt --cert device.crt --key device.key --alpn mqtt --resume
  pqmote tls probe localhost:8883 --pin server.crt --json

Exit status: 0 connected, 1 the server answered but no authenticated connection came of it, 2 anything else.";
