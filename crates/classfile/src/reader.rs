use byteorder::{BigEndian, ByteOrder};

/// A cursor over big-endian bytes. Each read gives `None` at the end of the input.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    #[inline]
    pub fn bytes(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(..count)
    }

    #[inline]
    pub fn u8(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }

    #[inline]
    pub fn u16(&mut self) -> Option<u16> {
        self.bytes(2).map(BigEndian::read_u16)
    }

    #[inline]
    pub fn u32(&mut self) -> Option<u32> {
        self.bytes(4).map(BigEndian::read_u32)
    }

    #[inline]
    pub fn u64(&mut self) -> Option<u64> {
        self.bytes(8).map(BigEndian::read_u64)
    }

    /// A 16-bit count, then that many rows of `N` 16-bit columns.
    #[inline]
    pub fn table<const N: usize>(&mut self) -> Option<Table<'a, N>> {
        let count = self.u16()?;
        self.bytes(usize::from(count) * N * 2).map(Table)
    }
}

/// Rows of `N` 16-bit columns: the shape of most lists in a class file.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Table<'a, const N: usize>(pub &'a [u8]);

impl<const N: usize> Iterator for Table<'_, N> {
    type Item = [u16; N];

    #[inline]
    fn next(&mut self) -> Option<[u16; N]> {
        let row = self.0.split_off(..N * 2)?;
        Some(std::array::from_fn(|column| BigEndian::read_u16(&row[column * 2..])))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let rows = self.0.len() / (N * 2);
        (rows, Some(rows))
    }
}

impl<const N: usize> ExactSizeIterator for Table<'_, N> {}
