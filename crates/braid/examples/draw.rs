//! Draws a braid, and its normal form and handle reduction beside its permutation:
//! `cargo run -p pqmote-braid --example draw -- 1 2 -1 3 -2`.
//!
//! The braid runs downwards, on one more strand than its largest letter. In a positive letter the
//! left strand passes over the right one.

use std::error::Error;
use std::process::ExitCode;

use pqmote_braid::group::{Letter, NormalForm, Permutation, Word};

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let arguments: Vec<_> = arguments.iter().map(|argument| argument.to_string_lossy()).collect();
    match run(&arguments.join(" ")) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(text: &str) -> Result<(), Box<dyn Error>> {
    let letter = |text: &str| match text.parse() {
        Ok(letter @ (-8..=-1 | 1..=8)) => Ok(letter),
        _ => Err(format!("`{text}` is not a letter from 1 to 8 or from -1 to -8")),
    };
    let letters: Vec<i8> = text.split_whitespace().map(letter).collect::<Result<_, _>>()?;
    let by_largest_letter =
        [show::<2>, show::<3>, show::<4>, show::<5>, show::<6>, show::<7>, show::<8>, show::<9>];
    let largest = letters.iter().map(|letter| letter.unsigned_abs()).max();
    let largest = largest.ok_or("give the letters of a braid, such as: 1 2 -1 3 -2")?;
    by_largest_letter[usize::from(largest) - 1](&letters)
}

fn show<const N: usize>(letters: &[i8]) -> Result<(), Box<dyn Error>> {
    let mut word = Word::<N, 4096>::from_letters(letters.iter().copied().filter_map(Letter::new))?;
    print_labels(Permutation::<N>::IDENTITY);
    word.letters().for_each(print_crossing);
    print_labels(Permutation::of(word.letters()));

    let form = NormalForm::<N, 4096>::of(word.letters())?;
    let factors: Vec<_> = form.factors().map(|factor| *factor.labels()).collect();
    println!("\nnormal form:     delta^{} {factors:?}", form.delta_power());
    word.reduce_handles()?;
    println!("without handles: {:?}", &word[..]);
    Ok(())
}

fn print_labels<const N: usize>(permutation: Permutation<N>) {
    println!("{}", permutation.labels().map(|label| label.to_string()).join("   "));
}

fn print_crossing<const N: usize>(letter: Letter<N>) {
    let (left, right) = ("|   ".repeat(letter.index() - 1), "   |".repeat(N - 1 - letter.index()));
    let upper_strand = if letter.is_positive() { '\\' } else { '/' };
    println!("{left} \\ / {right}");
    println!("{left}  {upper_strand}  {right}   {:>2}", letter.get());
    println!("{left} / \\ {right}");
}
