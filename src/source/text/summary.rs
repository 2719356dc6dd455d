//! What a text shows besides its documents.

use super::cursor::Cursor;
use super::defect::Defect;
use super::fragment::Fragment;
use super::lines::{self, Shape};
use super::refusal::{self, Refused};

const MOST_KEPT: usize = 256;
const LONGEST_STRAYS: usize = 16 << 10;

/// What the scanner saw between the fragments.
#[derive(Default)]
pub struct Summary {
    pub bytes: u64,
    pub has_yaml: bool,
    /// It has prompts, prose or messages, so it is not YAML or JSON from end to end.
    pub has_foreign: bool,
    /// A document or an item has a `kind`, whichever that is.
    pub has_kind: bool,
    /// The first line of a table, or of the output of `describe`.
    pub rendered: Option<usize>,
    /// Of the lines that were passed over, the first few that look like the head of an object.
    pub strays: Fragment,
    pub leftovers: Vec<Leftover>,
    /// The first line of what looks like an object that has lost its start. In a ticket or a log,
    /// that is only an excerpt.
    pub headless: Option<usize>,
    pub refusals: Vec<(usize, Refused)>,
}

/// A sign of damage that does not say whose it is. It counts if the file holds any of our objects.
pub struct Leftover {
    pub line: usize,
    pub defect: Defect,
    /// The first line of the document that it belongs to, which is then not whole.
    pub rest_of: Option<usize>,
}

impl Summary {
    pub fn add_leftover(&mut self, line: usize, defect: Defect, rest_of: Option<usize>) {
        if self.leftovers.len() < MOST_KEPT {
            self.leftovers.push(Leftover {
                line,
                defect,
                rest_of,
            });
        }
    }

    /// Notes what the line at the cursor says, which is part of no document.
    pub fn notice(&mut self, cursor: &mut Cursor, shape: &Shape) {
        let number = cursor.line;
        let line = lines::first(cursor.ahead(), 4096);
        self.has_foreign |= match shape {
            Shape::Blank | Shape::Comment | Shape::Separator | Shape::Ellipsis => false,
            _ => !line.starts_with(b"%YAML"),
        };
        match shape {
            Shape::Rendered => _ = self.rendered.get_or_insert(number),
            Shape::Conflict => self.add_leftover(number, Defect::Conflict, None),
            Shape::Noise if self.refusals.len() < MOST_KEPT => {
                let message = String::from_utf8_lossy(lines::without_program(line));
                let refused = refusal::in_message(&message);
                if let Some(refused) = refused
                    && self.refusals.iter().all(|(_, known)| *known != refused)
                {
                    self.refusals.push((number, refused));
                }
            }
            Shape::Other if self.strays.text.len() < LONGEST_STRAYS && lines::is_head(line) => {
                if self.strays.text.is_empty() {
                    self.strays.line = number;
                }
                self.strays.push(line);
                self.strays.push(b"\n");
                if lines::is_marked_json(line) {
                    self.add_leftover(number, Defect::StrayMark, None);
                }
            }
            _ => {}
        }
    }
}
