use core::fmt;

/// Which certificate or key an error is about. Each index counts from 0.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Place {
    /// In the chain that the peer sent, which starts with its own certificate.
    Peer(u16),
    /// In the chain of our [`Identity`](crate::Identity), or its raw key.
    Own(u16),
    /// In our list of anchors.
    Anchor(u16),
    /// In our list of pins.
    Pin(u16),
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Peer(0) => f.write_str("the peer's own certificate"),
            Self::Peer(index) => write!(f, "certificate {index} of the peer's chain"),
            Self::Own(0) => f.write_str("our own certificate or key"),
            Self::Own(index) => write!(f, "certificate {index} of our chain"),
            Self::Anchor(index) => write!(f, "anchor {index}"),
            Self::Pin(index) => write!(f, "pin {index}"),
        }
    }
}
