//! The input of a set's signer.

pqmote_runtime::input! {
    pub enum Task<'a> {
        Generate { random: &'a [u8], private: &'a [u8], public: &'a [u8] },
        Sign { message: &'a [u8], private: &'a [u8], signature: &'a [u8] },
    }
}
