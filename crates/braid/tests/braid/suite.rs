//! WalnutDSA against the rules that every signature scheme follows.

use pqmote_braid::walnut::{Nist256Workspace, ParameterSet, PrivateKey, SigningKey};
use pqmote_testkit::sig::{Habits, Keys, check_streaming};

fn passes_the_suite<V: ParameterSet>() {
    // A braid has many spellings.
    let habits = Habits { is_malleable: true, ..Habits::RANDOMISED };
    check_streaming(&Keys::signing_through(habits, |key: PrivateKey<V>| {
        // The largest workspace serves every version.
        SigningKey::new(Box::leak(Box::new(key)), Box::leak(Box::new(Nist256Workspace::new())))
    }));
}

crate::for_each_version!(passes_the_suite);
