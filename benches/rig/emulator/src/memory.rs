//! The program's flash, RAM, and a flash for data that its driver writes as RAM.

use std::sync::Arc;

use crate::Stop;

/// Arm's system registers. They read as 0, and ignore writes.
const SYSTEM: std::ops::Range<u32> = 0xE000_0000..0xE010_0000;

pub struct Region<'a> {
    pub start: u32,
    pub bytes: &'a [u8],
}

#[derive(Clone, PartialEq, Eq)]
pub struct Memory {
    program: Arc<[u8]>,
    /// RAM, and then the flash for data.
    pub(crate) writable: Vec<u8>,
    ram_len: usize,
    /// Of the program, RAM and the data.
    starts: [u32; 3],
}

impl Memory {
    pub fn new(program: Region<'_>, ram: Region<'_>, data: Region<'_>) -> Self {
        Self {
            program: program.bytes.into(),
            writable: [ram.bytes, data.bytes].concat(),
            ram_len: ram.bytes.len(),
            starts: [program.start, ram.start, data.start],
        }
    }

    /// The flash for data.
    pub fn data(&self) -> &[u8] {
        &self.writable[self.ram_len..]
    }

    #[inline(always)]
    fn in_program(&self, address: u32, len: usize) -> Option<&[u8]> {
        self.program.get(address.wrapping_sub(self.starts[0]) as usize..)?.get(..len)
    }

    /// An offset in `writable`.
    #[inline(always)]
    fn locate(&self, address: u32, len: usize) -> Option<usize> {
        let in_ram = address.wrapping_sub(self.starts[1]) as usize;
        let in_data = self.ram_len + address.wrapping_sub(self.starts[2]) as usize;
        match in_ram + len <= self.ram_len {
            true => Some(in_ram),
            false => Some(in_data).filter(|at| at + len <= self.writable.len()),
        }
    }

    /// Half a word of code.
    #[inline(always)]
    pub(crate) fn fetch(&self, address: u32) -> Result<u32, Stop> {
        if let Some(bytes) = self.in_program(address, 2) {
            return Ok(number::<2>(bytes));
        }
        Err(self.locate(address, 2).map_or(Stop::Crashed, |_| Stop::Entered(address)))
    }

    #[inline(always)]
    pub(crate) fn observed_by<'a, O>(&'a mut self, observer: &'a mut O) -> Bus<'a, O> {
        Bus { memory: self, observer }
    }
}

#[inline(always)]
fn number<const LEN: usize>(bytes: &[u8]) -> u32 {
    let mut word = [0; 4];
    word[..LEN].copy_from_slice(&bytes[..LEN]);
    u32::from_le_bytes(word)
}

/// A load from writable memory, or a store to it.
#[derive(Clone, Copy)]
pub(crate) struct Access {
    pub offset: u32,
    pub value: u32,
    pub len: u8,
    pub is_store: bool,
}

pub(crate) trait Observer {
    fn see(&mut self, _: Access) {}
}

impl Observer for () {}

impl Observer for Vec<Access> {
    fn see(&mut self, access: Access) {
        self.push(access);
    }
}

pub(crate) struct Bus<'a, O> {
    memory: &'a mut Memory,
    observer: &'a mut O,
}

impl<O: Observer> Bus<'_, O> {
    /// Of 1, 2 or 4 bytes.
    #[inline(always)]
    pub fn load(&mut self, address: u32, len: u32, is_signed: bool) -> Result<u32, Stop> {
        let read = |bytes: &[u8]| match len {
            1 => number::<1>(bytes),
            2 => number::<2>(bytes),
            _ => number::<4>(bytes),
        };
        let value = if let Some(at) = self.memory.locate(address, len as usize) {
            let value = read(&self.memory.writable[at..]);
            self.observer.see(Access { offset: at as u32, value, len: len as u8, is_store: false });
            value
        } else {
            let bytes = self.memory.in_program(address, len as usize);
            bytes.map(read).or(SYSTEM.contains(&address).then_some(0)).ok_or(Stop::Crashed)?
        };
        Ok(if is_signed { crate::thumb::extend(value, 8 * len) } else { value })
    }

    /// A store to the program is ignored, as flash does.
    #[inline(always)]
    pub fn store(&mut self, address: u32, len: u32, value: u32) -> Result<(), Stop> {
        let Some(at) = self.memory.locate(address, len as usize) else {
            let exists = SYSTEM.contains(&address) || self.memory.in_program(address, 1).is_some();
            return exists.then_some(()).ok_or(Stop::Crashed);
        };
        let (to, bytes) = (&mut self.memory.writable[at..], value.to_le_bytes());
        match len {
            1 => to[0] = bytes[0],
            2 => to[..2].copy_from_slice(&bytes[..2]),
            _ => to[..4].copy_from_slice(&bytes),
        }
        self.observer.see(Access { offset: at as u32, value, len: len as u8, is_store: true });
        Ok(())
    }
}
