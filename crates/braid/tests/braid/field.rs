use pqmote_braid::field::{Field, Gf32, Gf256};

fn obeys_the_field_laws<F: Field>(size: usize) {
    let all: Vec<F> = (0..=u8::MAX).filter_map(F::new).collect();
    assert_eq!(all.len(), size);
    assert_eq!(F::ZERO.inverse(), None);
    for &a in &all {
        assert_eq!((a + a, a * F::ONE, F::new(a.bits())), (F::ZERO, a, Some(a)));
        assert!(a == F::ZERO || a * a.inverse().unwrap() == F::ONE);
        for &b in &all {
            assert_eq!(a * b, b * a);
            for &c in all.iter().step_by(size / 16 - 1) {
                assert_eq!((a * (b + c), a * (b * c)), (a * b + a * c, (a * b) * c));
            }
        }
    }
}

#[test]
fn both_are_fields() {
    obeys_the_field_laws::<Gf32>(32);
    obeys_the_field_laws::<Gf256>(256);
}

#[test]
fn the_moduli_are_the_named_ones() {
    fn product<F: Field>(a: u8, b: u8) -> u8 {
        (F::new(a).unwrap() * F::new(b).unwrap()).bits()
    }
    assert_eq!(product::<Gf32>(0b10000, 0b10), 0b101);
    assert_eq!(product::<Gf256>(0x80, 0b10), 0b11011);
}
