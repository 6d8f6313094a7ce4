//! CRC-32 and CRC-32C.

use std::ops::Range;

use minijvm_heap::Elements;
use minijvm_sys::bus_error;
use minijvm_sys::folding::{self, BLOCK, Factors};

use super::portions::{Progress, for_each_piece, range_of};
use super::typed::{Intrinsics, LongIntrinsics, intrinsics, long_intrinsics};

pub(super) const INTRINSICS: Intrinsics = intrinsics! {
    "java/util/zip/CRC32" {
        static "update" "(II)I" => |crc: i32, byte: i32| !(CRC32.extend)(!crc as u32, &[byte as u8]) as i32,
    }
};

pub(super) const LONG_INTRINSICS: LongIntrinsics = long_intrinsics! {
    "java/util/zip/CRC32" {
        static "updateBytes" "(I[BII)I" => crc32_of_array,
        static "updateByteBuffer" "(IJII)I" => crc32_of_memory,
    }
    "java/util/zip/CRC32C" {
        static "updateBytes" "(I[BII)I" => crc32c_of_array,
        static "updateDirectByteBuffer" "(IJII)I" => crc32c_of_memory,
    }
};

struct Checksum {
    factors: Factors,
    /// Feeds some bytes to the register. The crates take and give its inverse.
    extend: fn(u32, &[u8]) -> u32,
    /// The bits in which the number that the JDK keeps differs from the register.
    inverted: u32,
}

const CRC32: Checksum = Checksum {
    factors: Factors::of(0xedb8_8320),
    extend: |register, bytes| {
        let mut hasher = crc32fast::Hasher::new_with_initial(!register);
        hasher.update(bytes);
        !hasher.finalize()
    },
    inverted: u32::MAX,
};

const CRC32C: Checksum = Checksum {
    factors: Factors::of(0x82f6_3b78),
    extend: |register, bytes| !crc32c::crc32c_append(!register, bytes),
    inverted: 0,
};

fn crc32_of_array(progress: &mut Progress, crc: i32, array: Elements<i8>, start: usize, length: usize) -> Option<i32> {
    CRC32.of_array(progress, crc, range_of(array, start, length)?)
}

fn crc32c_of_array(progress: &mut Progress, crc: i32, array: Elements<i8>, start: usize, end: usize) -> Option<i32> {
    CRC32C.of_array(progress, crc, array.view().part(start..end)?)
}

fn crc32_of_memory(progress: &mut Progress, crc: i32, address: i64, start: usize, length: usize) -> Option<i32> {
    // SAFETY: the JDK passes part of a direct buffer, and keeps that from being freed.
    unsafe { CRC32.of_memory(progress, crc, address, start..start + length) }
}

fn crc32c_of_memory(progress: &mut Progress, crc: i32, address: i64, start: usize, end: usize) -> Option<i32> {
    // SAFETY: as for CRC-32.
    unsafe { CRC32C.of_memory(progress, crc, address, start..end) }
}

impl Checksum {
    fn of_array(&self, progress: &mut Progress, crc: i32, bytes: Elements<u8>) -> Option<i32> {
        self.update(progress.result.unwrap_or(crc), bytes.part(progress.next(bytes.len()))?)
    }

    /// Declines after a bus error.
    ///
    /// # Safety
    /// That range of the memory at `address` is readable.
    unsafe fn of_memory(&self, progress: &mut Progress, crc: i32, address: i64, range: Range<usize>) -> Option<i32> {
        let address = Some(address as usize).filter(|&address| address != 0)?;
        // SAFETY: the caller's promise.
        let bytes = unsafe { Elements::at(address, range.end) }.part(range)?;
        let crc = progress.result.unwrap_or(crc);
        let portion = bytes.part(progress.next(bytes.len()))?;
        // SAFETY: that memory is read only by folding and copying, which can be abandoned.
        unsafe { bus_error::attempt(move || self.update(crc, portion)) }?
    }

    /// The crates need a private copy, which takes as long to make as to sum. So most bytes are folded away first.
    fn update(&self, crc: i32, mut bytes: Elements<u8>) -> Option<i32> {
        let (mut register, blocks) = (crc as u32 ^ self.inverted, bytes.len() / BLOCK);
        // SAFETY: the elements hold that many blocks.
        if let Some(block) = unsafe { folding::fold(self.factors, register, bytes.bytes(), blocks) } {
            register = (self.extend)(0, &block);
            bytes = bytes.part(blocks * BLOCK..bytes.len())?;
        }
        for_each_piece(bytes, |_, piece| {
            register = (self.extend)(register, piece);
            Some(())
        })?;
        Some((register ^ self.inverted) as i32)
    }
}
