//! A Helm chart's templates are neither objects nor errors.

use crate::source::content::{Content, File};

pub fn leave_out_templates(files: &mut [File]) {
    let charts: Vec<usize> = (0..files.len())
        .filter(|index| files[*index].spot.name() == "Chart.yaml")
        .collect();
    for chart in charts {
        let templates = format!(
            "{}templates/",
            files[chart].spot.shown.trim_end_matches("Chart.yaml")
        );
        let mut inside = files
            .iter_mut()
            .filter(|file| file.spot.shown.starts_with(&templates))
            .peekable();
        if inside.peek().is_some() {
            inside.for_each(|file| file.content = Content::default());
            files[chart].content.notes.push(format!(
                "{templates} holds Helm templates, which were not read (audit the output of `helm template`)"
            ));
        }
    }
}
