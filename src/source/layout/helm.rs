//! A Helm chart's templates are neither objects nor errors.

use crate::source::content::{Content, File};

/// The files are sorted by their paths.
pub fn leave_out_templates(files: &mut [File]) {
    for chart in 0..files.len() {
        let path = &files[chart].path;
        if path.name() != "Chart.yaml" {
            continue;
        }
        let templates = format!("{}templates/", path.shown.trim_end_matches("Chart.yaml"));
        let start = files.partition_point(|file| file.path.shown < templates);
        let length = files[start..].partition_point(|file| file.path.shown.starts_with(&templates));
        if length == 0 {
            continue;
        }
        for file in &mut files[start..start + length] {
            file.content = Content::default();
        }
        files[chart].content.notes.push(format!(
            "{templates} holds Helm templates, which were not read (audit the output of `helm template`)"
        ));
    }
}
