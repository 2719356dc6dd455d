//! Moves over JSON many bytes at a time. As kubectl prints it, it is mostly spaces and short strings.

/// How many spaces the text starts with, or a few less.
#[inline]
pub fn indentation(text: &[u8]) -> usize {
    let mut spaces = 0;
    for chunk in text.as_chunks::<16>().0 {
        let others = u128::from_le_bytes(*chunk) ^ u128::from_le_bytes([b' '; 16]);
        spaces += others.trailing_zeros() as usize / 8;
        if others != 0 {
            break;
        }
    }
    spaces
}

/// Up to the first quote, backslash or control character. Most strings are so short that a test
/// of eight bytes at a time is done before a vector search has started.
#[inline]
pub fn plain_length(text: &[u8]) -> usize {
    const ONES: u64 = u64::from_le_bytes([1; 8]);
    // The lowest bit that this leaves lies in the first byte that is less than `bound`.
    let below =
        |bytes: u64, bound: u8| bytes.wrapping_sub(ONES * u64::from(bound)) & !bytes & (ONES << 7);
    let (chunks, rest) = text.as_chunks::<8>();
    for (index, chunk) in chunks.iter().enumerate() {
        let bytes = u64::from_le_bytes(*chunk);
        let equal = |byte: u8| below(bytes ^ (ONES * u64::from(byte)), 1);
        let found = equal(b'"') | equal(b'\\') | below(bytes, b' ');
        if found != 0 {
            return index * 8 + found.trailing_zeros() as usize / 8;
        }
    }
    let is_plain = |byte: &&u8| !matches!(byte, b'"' | b'\\' | ..b' ');
    chunks.len() * 8 + rest.iter().take_while(is_plain).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn many_bytes_at_a_time_find_what_one_at_a_time_finds() {
        for (length, byte) in (0..40).flat_map(|length| (0..=255).map(move |byte| (length, byte))) {
            let text = [vec![b' '; length], vec![byte], b"!#\"".repeat(length % 7)].concat();
            let plain = text
                .iter()
                .take_while(|byte| **byte >= b' ' && !b"\"\\".contains(byte));
            assert_eq!(plain_length(&text), plain.count());
            assert!(text[..indentation(&text)].iter().all(|byte| *byte == b' '));
        }
    }
}
