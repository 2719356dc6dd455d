//! Foreign lines at the margin of a YAML document, and what comes after them.

use super::cursor::Cursor;
use super::defect::Defect;
use super::fragment::Fragment;
use super::lines::{self, Line, Shape};
use super::summary::Summary;

/// After this much foreign text, what follows is no longer taken for the rest of an object.
const LONGEST: usize = 16 << 10;
/// How far back the lists that are still open are looked for.
const MOST_LINES_BACK: usize = 2000;

/// Lines that are no part of a document, though it may go on below them.
pub struct Interruption {
    skipped: Fragment,
    /// They are all kubectl's own messages.
    pub is_noise: bool,
    /// They are all of the form `Label: text`.
    is_labelled: bool,
    /// One is blank.
    pub is_apart: bool,
    /// The first is a line of the document with a diff's mark before it.
    pub is_marked: bool,
    defect: Defect,
    pub next: Line,
    /// The next line lies inside one of the document's values.
    pub goes_deeper: bool,
}

/// Whether the line can only be foreign to a document with this indentation.
pub fn starts_with(line: &Line, indent: usize) -> bool {
    let shapes = [Shape::Noise, Shape::Other, Shape::Ellipsis, Shape::Conflict];
    line.indent <= indent && shapes.contains(&line.shape)
}

impl Interruption {
    /// Takes the foreign line at the cursor and those after it. `above` is the text so far.
    pub fn read(
        cursor: &mut Cursor,
        summary: &mut Summary,
        indent: usize,
        above: &Fragment,
    ) -> Interruption {
        let mut found = Interruption {
            skipped: cursor.fragment(),
            is_noise: true,
            is_labelled: true,
            is_apart: false,
            is_marked: lines::is_added_in_a_diff(cursor.ahead()),
            defect: Defect::ForeignLine,
            next: lines::classify(cursor.ahead()),
            goes_deeper: false,
        };
        let mut ending = None;
        loop {
            found.take_line(cursor, summary);
            let (line, ahead) = (&found.next, cursor.ahead());
            if ahead.is_empty() || found.skipped.error.is_some() {
                return found;
            }
            if found.skipped.text.len() >= LONGEST && !found.is_noise {
                return found;
            }
            if matches!(line.shape, Shape::Blank | Shape::Comment) || starts_with(line, indent) {
                continue;
            }
            let is_bullet = line.shape == Shape::Dash && !lines::is_keyed_item(ahead);
            if line.indent <= indent {
                if is_bullet && !found.is_noise {
                    continue;
                }
                return found;
            }
            found.goes_deeper = found.is_noise
                || above.error.is_some()
                || matches!(line.shape, Shape::Key(_))
                || lines::is_keyed_item(ahead)
                || ending.get_or_insert_with(|| Ending::of(above)).takes(line);
            if found.goes_deeper || !(is_bullet || line.shape == Shape::Other) {
                return found;
            }
        }
    }

    fn take_line(&mut self, cursor: &mut Cursor, summary: &mut Summary) {
        let shape = &self.next.shape;
        summary.notice(cursor, shape);
        match shape {
            Shape::Blank => self.is_apart = true,
            Shape::Noise | Shape::Comment => {}
            _ => {
                self.is_noise = false;
                self.is_labelled &= *shape == Shape::Other && lines::is_label(cursor.ahead());
            }
        }
        match shape {
            Shape::Ellipsis => self.defect = Defect::Elided,
            Shape::Conflict => self.defect = Defect::Conflict,
            _ => {}
        }
        cursor.take_line(Some(&mut self.skipped));
        self.next = lines::classify(cursor.ahead());
    }

    /// The document goes on below. Messages are blanked, so that its lines keep their numbers.
    /// Anything else may stand for a part of it, or swallow one.
    pub fn lies_in(mut self, fragment: &mut Fragment) {
        let is_key_of_its_own =
            self.is_labelled && !self.goes_deeper && matches!(self.next.shape, Shape::Key(_));
        if self.is_noise || is_key_of_its_own {
            for byte in self.skipped.text.iter_mut().filter(|byte| **byte != b'\n') {
                *byte = b' ';
            }
        } else {
            fragment.spoil(self.skipped.line, self.defect);
        }
        fragment.push(&self.skipped.text);
    }
}

/// How a text ends, which says what may come next in it.
#[derive(Default)]
pub struct Ending {
    indent: usize,
    /// The last line awaits a value.
    is_open: bool,
    /// The last line is part of a longer scalar.
    is_in_scalar: bool,
    /// The indentation of each list that another item would still belong to.
    lists: Vec<usize>,
}

impl Ending {
    pub fn of(fragment: &Fragment) -> Ending {
        let mut ending = Ending::default();
        let mut margin = usize::MAX;
        let backwards = fragment.text.rsplit(|byte| *byte == b'\n');
        for text in backwards.take(MOST_LINES_BACK) {
            let Line { indent, shape } = lines::classify(text);
            if indent >= margin || matches!(shape, Shape::Blank | Shape::Comment) {
                continue;
            }
            if margin == usize::MAX {
                ending.indent = indent;
                ending.is_open = lines::awaits_value(text);
                ending.is_in_scalar = !matches!(shape, Shape::Key(_) | Shape::Dash);
            }
            if shape == Shape::Dash {
                ending.lists.push(indent);
            }
            margin = indent;
        }
        ending
    }

    /// Whether the line fits in here, and so is no indented prose.
    pub fn takes(&self, line: &Line) -> bool {
        let is_below = line.indent >= self.indent && (self.is_open || self.is_in_scalar);
        is_below || (line.shape == Shape::Dash && self.lists.contains(&line.indent))
    }
}
