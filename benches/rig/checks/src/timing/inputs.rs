//! The input of the program that leaks.

pqmote_runtime::input! {
    #[derive(PartialEq)]
    pub enum How {
        Branch,
        Address,
        Division,
        Multiply,
        /// It only links code that would leak.
        Nothing,
    }
}

pqmote_runtime::input! {
    pub struct Leak {
        pub how: How,
        pub secret: u32,
    }
}
