//! The input of the kernel's comparison with its twin.

pqmote_runtime::input! {
    pub struct KernelTest<'a> {
        /// The kernel that the library must have chosen.
        pub kernel: &'a [u8],
        /// Nine 64-bit words.
        pub state: &'a [u8],
        /// Each 32-bit word is tried on that state.
        pub letters: &'a [u8],
    }
}
