//! What an envelope may ask of a device. One that asks for more is refused. A release may raise
//! these limits.

/// The bytes in a manifest, and in each command sequence that was severed from it.
pub const MANIFEST_LEN: usize = 16 * 1024;

/// The bytes in the authentication wrapper: the signed digest, and all signatures.
pub const AUTHENTICATION_LEN: usize = 80 * 1024;

/// The number of the latest generation of keys.
pub const GENERATION: u8 = 7;

/// The signatures in an envelope.
pub const SIGNATURES: usize = 8;

/// The components in a manifest, and the indices in one set-component-index.
pub const COMPONENTS: usize = 8;

/// How deep try-each and run-sequence nest.
pub const SEQUENCE_DEPTH: usize = 4;

/// The commands that one procedure executes. Each counts once for each component that it acts on;
/// set-component-index does not count.
pub const COMMANDS: usize = 1024;

/// How deep arrays, maps and tags nest within one encoded item.
pub const CBOR_DEPTH: usize = 6;

/// The items in one encoded item, itself included. A string is one, whatever it holds.
pub const CBOR_ITEMS: usize = 1024;

/// The entries in a map. The envelope is one, so this bounds its integrated payloads.
pub const MAP_ENTRIES: usize = 32;
