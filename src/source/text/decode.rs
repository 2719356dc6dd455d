//! From bytes as they were saved to plain UTF-8 lines. No line is added or lost.

use std::io::{self, BufRead, BufReader, Read};

const CHUNK: usize = 64 << 10;
const BOM: &[u8] = b"\xef\xbb\xbf";
const NO_BREAK_SPACE: &[u8] = b"\xc2\xa0";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Encoding {
    Utf8 { bom: bool },
    Utf16 { big_endian: bool, bom: bool },
    Utf32,
    Binary,
}

impl Encoding {
    pub fn detect(head: &[u8]) -> Encoding {
        match head {
            [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => Encoding::Utf32,
            [0xff, 0xfe, ..] => Encoding::Utf16 {
                big_endian: false,
                bom: true,
            },
            [0xfe, 0xff, ..] => Encoding::Utf16 {
                big_endian: true,
                bom: true,
            },
            [9..=126, 0, 9..=126, 0, ..] => Encoding::Utf16 {
                big_endian: false,
                bom: false,
            },
            [0, 9..=126, 0, 9..=126, ..] => Encoding::Utf16 {
                big_endian: true,
                bom: false,
            },
            _ if head.iter().take(32).any(|byte| *byte == 0) => Encoding::Binary,
            _ => Encoding::Utf8 {
                bom: head.starts_with(BOM),
            },
        }
    }
}

/// A whole file as text, for an edit after which it is saved as it was.
pub struct Saved {
    pub text: String,
    encoding: Encoding,
    is_windows_1252: bool,
}

impl Saved {
    /// Nothing, unless saving the text would give these very bytes.
    pub fn open(bytes: &[u8]) -> Option<Saved> {
        let encoding = Encoding::detect(bytes);
        let text = match encoding {
            Encoding::Utf16 { big_endian, .. } => {
                utf_16(big_endian).decode_with_bom_removal(bytes).0
            }
            _ => super::fragment::as_text(bytes.strip_prefix(BOM).unwrap_or(bytes)),
        };
        let saved = Saved {
            text: text.into_owned(),
            encoding,
            is_windows_1252: std::str::from_utf8(bytes).is_err(),
        };
        (saved.close()? == bytes).then_some(saved)
    }

    pub fn close(&self) -> Option<Vec<u8>> {
        match self.encoding {
            Encoding::Utf16 { big_endian, bom } => {
                let units = bom
                    .then_some(0xfeff)
                    .into_iter()
                    .chain(self.text.encode_utf16());
                Some(
                    units
                        .flat_map(if big_endian {
                            u16::to_be_bytes
                        } else {
                            u16::to_le_bytes
                        })
                        .collect(),
                )
            }
            Encoding::Utf8 { .. } if self.is_windows_1252 => {
                let (bytes, _, is_lossy) = encoding_rs::WINDOWS_1252.encode(&self.text);
                (!is_lossy).then(|| bytes.into_owned())
            }
            Encoding::Utf8 { bom } => {
                Some([if bom { BOM } else { b"" }, self.text.as_bytes()].concat())
            }
            Encoding::Utf32 | Encoding::Binary => None,
        }
    }
}

fn utf_16(big_endian: bool) -> &'static encoding_rs::Encoding {
    if big_endian {
        encoding_rs::UTF_16BE
    } else {
        encoding_rs::UTF_16LE
    }
}

pub struct Decoder<'d> {
    source: Box<dyn BufRead + 'd>,
    pub encoding: Encoding,
}

impl<'d> Decoder<'d> {
    pub fn new(stream: &'d mut dyn Read) -> io::Result<Decoder<'d>> {
        let mut head = Vec::new();
        stream.take(32).read_to_end(&mut head)?;
        let encoding = Encoding::detect(&head);
        let stream = io::Cursor::new(head).chain(stream);
        let source: Box<dyn BufRead> = match encoding {
            Encoding::Utf8 { .. } => Box::new(BufReader::with_capacity(CHUNK, stream)),
            Encoding::Utf16 { big_endian, .. } => {
                let from = utf_16(big_endian);
                Box::new(BufReader::with_capacity(
                    CHUNK,
                    encoding_rs_io::DecodeReaderBytesBuilder::new()
                        .encoding(Some(from))
                        .build(stream),
                ))
            }
            Encoding::Utf32 | Encoding::Binary => Box::new(io::empty()),
        };
        Ok(Decoder { source, encoding })
    }

    /// Appends some more text, ending with a line if that is not very long. False at the end.
    pub fn more(&mut self, text: &mut Vec<u8>) -> io::Result<bool> {
        let start = text.len();
        let chunk = self.source.fill_buf()?;
        let length = chunk.len();
        text.extend_from_slice(chunk);
        self.source.consume(length);
        if length > 0 && text.last() != Some(&b'\n') {
            // A failure here comes again at the next call, after this text has been used.
            let _ = self
                .source
                .by_ref()
                .take(CHUNK as u64)
                .read_until(b'\n', text);
        }
        let new = &text[start..];
        if !new.is_ascii() || memchr::memchr3(0x1b, 0, b'\r', new).is_some() {
            let cleaned = clean(new);
            text.truncate(start);
            text.extend(cleaned);
        }
        Ok(length > 0)
    }
}

/// Drops colour escapes and stray byte order marks, and mends the line ends and spaces that pasting breaks.
fn clean(mut text: &[u8]) -> Vec<u8> {
    let mut clean = Vec::with_capacity(text.len());
    while let Some(plain) = text
        .iter()
        .position(|byte| matches!(byte, 0 | 0x1b | b'\r' | 0xc2 | 0xef | 0xff))
    {
        clean.extend_from_slice(&text[..plain]);
        text = &text[plain..];
        let (skipped, instead): (usize, &[u8]) = match text {
            [0x1b, ..] => (escape_length(text), b""),
            // What `>>` in PowerShell appends to a file that is not UTF-16.
            [0, ..] => (1, b""),
            [0xff, 0xfe, ..] => (2, b""),
            [b'\r', b'\n', ..] | [b'\r', 0, b'\n', ..] => (1, b"\r"),
            [b'\r', b'\r', b'\n', ..] => (1, b""),
            [b'\r', ..] => (1, b"\n"),
            _ if text.starts_with(BOM) => (BOM.len(), b""),
            _ if text.starts_with(NO_BREAK_SPACE) && is_syntax(&clean) => (2, b" "),
            _ => (1, &text[..1]),
        };
        clean.extend_from_slice(instead);
        text = &text[skipped..];
    }
    clean.extend_from_slice(text);
    clean
}

/// Whether a space after this text would be indentation, or would follow a key's colon or a dash.
fn is_syntax(text: &[u8]) -> bool {
    let line = &text[memchr::memrchr(b'\n', text).map_or(0, |end| end + 1)..];
    let start = line
        .iter()
        .position(|byte| !b" -".contains(byte))
        .unwrap_or(line.len());
    start == line.len() || (line.ends_with(b":") && !line[start..].contains(&b' '))
}

fn escape_length(text: &[u8]) -> usize {
    let until = |is_last: fn(&u8) -> bool| {
        text.iter()
            .skip(2)
            .take(256)
            .take_while(|byte| **byte != b'\n')
            .position(is_last)
            .map_or(1, |end| end + 3)
    };
    match text.get(1) {
        Some(b'[') => {
            let length = until(|byte| (0x40..=0x7e).contains(byte));
            // A shell ends bracketed paste with a bare carriage return, which is no new line.
            length
                + usize::from(
                    text[..length].ends_with(b"?2004l") && text.get(length) == Some(&b'\r'),
                )
        }
        Some(b']') => until(|byte| matches!(byte, 7 | b'\\')),
        Some(b'(') => 3.min(text.len()),
        _ => 1,
    }
}
