//! As much of Thumb and RV32 machine code as it takes to find divisions, long multiplies and the
//! calls of library routines for them. Every trace compares this with QEMU's disassembler.

/// An operation whose time may depend on its operands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Slow {
    Division,
    /// A product of more than 32 bits, or its top part.
    LongMultiply,
}

impl Slow {
    /// What a routine of the compiler's library does, by its name.
    pub fn of_routine(name: &str) -> Option<Self> {
        let is_builtin = name.starts_with("__") || name.contains("compiler_builtins");
        let parts = [("div", Self::Division), ("mod", Self::Division), ("mul", Self::LongMultiply)];
        parts.into_iter().find(|(part, _)| is_builtin && name.contains(part)).map(|(_, slow)| slow)
    }
}

impl std::fmt::Display for Slow {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Division => "a division",
            Self::LongMultiply => "a long multiply",
        })
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Effect {
    Slow(Slow),
    /// It calls this address or jumps to it, or has it as a constant.
    Refers(u32),
    Other,
}

#[derive(Clone, Copy)]
pub enum Encoding {
    Thumb,
    Rv32,
}

/// Each instruction of `code`, with its address.
pub fn decode(encoding: Encoding, start: u32, code: &[u8]) -> Vec<(u32, Effect)> {
    let mut halves = code.as_chunks().0.iter().map(|half| u32::from(u16::from_le_bytes(*half)));
    // The first part of a constant that takes two instructions, by register.
    let (mut pc, mut parts, mut effects) = (start, [0; 32], Vec::new());
    while let Some(first) = halves.next() {
        let is_wide = match encoding {
            Encoding::Thumb => first >> 11 >= 0b11101,
            Encoding::Rv32 => first & 3 == 3,
        };
        let second = if is_wide { halves.next() } else { None };
        let effect = match (encoding, second) {
            (Encoding::Thumb, Some(second)) => thumb(pc, first << 16 | second, &mut parts),
            // A narrow branch reaches 2 KB, so the compiler uses none to leave a function.
            (Encoding::Thumb, None) => Effect::Other,
            (Encoding::Rv32, Some(second)) => rv32(pc, second << 16 | first, &mut parts),
            (Encoding::Rv32, None) => rv32_compressed(pc, first),
        };
        effects.push((pc, effect));
        pc += if is_wide { 4 } else { 2 };
    }
    effects
}

/// Joins the bits `high..=low` of each field, the most significant field first.
fn gather(word: u32, fields: &[(u32, u32)]) -> u32 {
    fields.iter().fold(0, |value, (high, low)| {
        let width = high - low + 1;
        value << width | word >> low & ((1 << width) - 1)
    })
}

/// As [`gather`], for a signed number of half-words.
fn offset(word: u32, fields: &[(u32, u32)]) -> u32 {
    let unused = 32 - fields.iter().map(|(high, low)| high - low + 1).sum::<u32>();
    ((gather(word, fields) << unused) as i32 >> unused << 1) as u32
}

fn thumb(pc: u32, word: u32, low_halves: &mut [u32; 32]) -> Effect {
    let is = |mask: u32, value: u32| word & mask == value;
    let branch = |word, fields: &[_]| Effect::Refers((pc + 4).wrapping_add(offset(word, fields)));
    let constant = gather(word, &[(19, 16), (26, 26), (14, 12), (7, 0)]);
    let low_half = &mut low_halves[gather(word, &[(11, 8)]) as usize];
    if is(0xFFD0_0000, 0xFB90_0000) || is(0xFFB0_0E50, 0xEE80_0A00) {
        // SDIV and UDIV; VDIV.
        Effect::Slow(Slow::Division)
    } else if is(0xFF80_0000, 0xFB80_0000)
        || [0xFB30_0000, 0xFB50_0000, 0xFB60_0000].iter().any(|&it| is(0xFFF0_0000, it))
    {
        // Those with two result registers; SMULW and SMLAW; SMMUL, SMMLA and SMMLS.
        Effect::Slow(Slow::LongMultiply)
    } else if is(0xF800_9000, 0xF000_9000) {
        // BL and B.W. Two bits are stored inverted in a branch that goes forward.
        let word = if is(1 << 26, 0) { word ^ 0x2800 } else { word };
        branch(word, &[(26, 26), (13, 13), (11, 11), (25, 16), (10, 0)])
    } else if is(0xF800_D000, 0xF000_8000) && !is(0x0380_0000, 0x0380_0000) {
        // B.W with a condition.
        branch(word, &[(26, 26), (11, 11), (13, 13), (21, 16), (10, 0)])
    } else if is(0xFBF0_8000, 0xF240_0000) {
        // MOVW.
        *low_half = constant;
        Effect::Other
    } else if is(0xFBF0_8000, 0xF2C0_0000) {
        // MOVT.
        Effect::Refers(constant << 16 | *low_half)
    } else {
        Effect::Other
    }
}

fn rv32(pc: u32, word: u32, upper_parts: &mut [u32; 32]) -> Effect {
    let [opcode, target, function, source, extension] =
        [(6, 0), (11, 7), (14, 12), (19, 15), (31, 25)].map(|field| gather(word, &[field]));
    match (opcode, function) {
        // DIV, DIVU, REM and REMU.
        (0x33, 4..) if extension == 1 => Effect::Slow(Slow::Division),
        // MULH, MULHSU and MULHU.
        (0x33, 1..) if extension == 1 => Effect::Slow(Slow::LongMultiply),
        // JAL.
        (0x6F, _) => {
            Effect::Refers(pc.wrapping_add(offset(word, &[(31, 31), (19, 12), (20, 20), (30, 21)])))
        }
        // AUIPC and LUI.
        (0x17 | 0x37, _) => {
            let base = if opcode == 0x17 { pc } else { 0 };
            upper_parts[target as usize] = base.wrapping_add(word & !0xFFF);
            Effect::Other
        }
        // JALR and ADDI. An upper part that is stale can only cause a false alarm.
        (0x67 | 0x13, 0) => {
            Effect::Refers(upper_parts[source as usize].wrapping_add_signed(word as i32 >> 20))
        }
        _ => Effect::Other,
    }
}

fn rv32_compressed(pc: u32, half: u32) -> Effect {
    const JUMP: [(u32, u32); 8] =
        [(12, 12), (8, 8), (10, 9), (6, 6), (7, 7), (2, 2), (11, 11), (5, 3)];
    // C.JAL and C.J.
    match half & 0x6003 {
        0x2001 => Effect::Refers(pc.wrapping_add(offset(half, &JUMP))),
        _ => Effect::Other,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const DIVISION: Effect = Effect::Slow(Slow::Division);
    const MULTIPLY: Effect = Effect::Slow(Slow::LongMultiply);

    /// The last instruction of some code at 0x1000. LLVM assembled all of it.
    fn last(encoding: Encoding, code: &str) -> Effect {
        decode(encoding, 0x1000, &hex::decode(code).unwrap()).last().unwrap().1
    }

    #[test]
    fn reads_thumb() {
        for (name, code, expected) in [
            ("udiv", "b1fbf2f0", DIVISION),
            ("sdiv", "9afbfbf9", DIVISION),
            ("vdiv", "c1eea20a", DIVISION),
            ("umull", "a2fb0301", MULTIPLY),
            ("smlal", "c2fb0301", MULTIPLY),
            ("smulwb", "31fb02f0", MULTIPLY),
            ("smmul", "51fb02f0", MULTIPLY),
            ("smulbb", "11fb02f0", Effect::Other),
            ("mla", "01fb0230", Effect::Other),
            ("nop; bl", "00bf12f0a0f9", Effect::Refers(0x13346)),
            ("b.w", "fff7fdbb", Effect::Refers(0x7FE)),
            ("bne.w", "45f03aa3", Effect::Refers(0x46678)),
            ("movw; movt", "4af6cd39c1f63409", Effect::Refers(0x1834ABCD)),
        ] {
            assert_eq!(last(Encoding::Thumb, code), expected, "{name}");
        }
    }

    #[test]
    fn reads_rv32() {
        for (name, code, expected) in [
            ("div", "33c5c502", DIVISION),
            ("remu", "33f5c502", DIVISION),
            ("mulh", "3395c502", MULTIPLY),
            ("mulhu", "33b5c502", MULTIPLY),
            ("mul", "3385c502", Effect::Other),
            ("xor", "b3427300", Effect::Other),
            ("jal", "ef207134", Effect::Refers(0x13B46)),
            ("c.j", "a9b3", Effect::Refers(0xD4A)),
            ("c.jal", "a923", Effect::Refers(0x154A)),
            ("auipc; jalr", "97300000e78080ff", Effect::Refers(0x3FF8)),
            ("lui; addi", "37750080130545ed", Effect::Refers(0x80006ED4)),
        ] {
            assert_eq!(last(Encoding::Rv32, code), expected, "{name}");
        }
    }
}
