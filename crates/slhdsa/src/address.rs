//! Addresses (section 4.2), in the compressed form of section 11.2.

/// The layer, eight bytes of tree, the type, and three words.
pub type Bytes = [u8; 22];

#[derive(Clone, Copy)]
pub(crate) enum Type {
    WotsHash = 0,
    WotsPublicKey = 1,
    Tree = 2,
    ForsTree = 3,
    ForsRoots = 4,
    WotsPrf = 5,
    ForsPrf = 6,
}

/// A one-time key: a leaf of a tree in a layer.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub tree: u64,
    pub leaf: u32,
    pub layer: u8,
}

impl Place {
    /// The two words are a chain and a step, or a height and an index.
    #[inline(never)]
    pub fn address(&self, kind: Type, first: u32, second: u32) -> Bytes {
        let (mut bytes, leaf) = ([0; 22], if matches!(kind, Type::Tree) { 0 } else { self.leaf });
        bytes[0] = self.layer;
        bytes[1..9].copy_from_slice(&self.tree.to_be_bytes());
        bytes[9] = kind as u8;
        bytes[10..14].copy_from_slice(&leaf.to_be_bytes());
        bytes[14..18].copy_from_slice(&first.to_be_bytes());
        bytes[18..].copy_from_slice(&second.to_be_bytes());
        bytes
    }

    /// Moves to the key that signs this tree's root.
    #[inline(always)]
    pub fn go_up(&mut self, tree_height: usize) {
        self.leaf = self.tree as u32 & ((1 << tree_height) - 1);
        self.tree >>= tree_height;
        self.layer += 1;
    }
}

/// The form of 32 bytes, which SHAKE takes.
pub(crate) fn expanded(address: &Bytes) -> [u8; 32] {
    let mut bytes = [0; 32];
    bytes[3] = address[0];
    bytes[8..16].copy_from_slice(&address[1..9]);
    bytes[19..].copy_from_slice(&address[9..]);
    bytes
}
