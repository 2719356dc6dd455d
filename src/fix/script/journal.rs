//! The way back from a run: a folder with one small file for each write, and `undo.sh`, which
//! reverses them from the last. It grows as patches land, so it is whole whenever the run ends.

use super::kubectl::{Clusters, comment, guarded};
use crate::compare::patch;
use crate::fix::file::undo;
use crate::fix::homes::Homes;
use crate::fix::interrupt;
use crate::fix::screen::Screen;
use crate::model::Patch;
use crate::model::printable::{inert_json, shell_word};
use crate::store::file::{Access, Staged, Unwritten};
use serde_json::Value;
use std::path::{Path, PathBuf};

const SCRIPT: &str = "undo.sh";
const PURPOSE: &str =
    "Reverses what one run of kubectl drift fix changed, which brings the faults back.";
const LOOP: &str = r#"
# The last write is reversed first. Each refuses an object that has changed since, and is then
# left, with all before it, for another try.
steps=
for step in "$here"/step-*.sh; do
  if [ -f "$step" ]; then steps="${step##*/} $steps"; fi
done
if [ -z "$steps" ]; then echo "Nothing is left to reverse."; fi
for step in $steps; do
  # shellcheck source=/dev/null
  . "$here/$step"
  mv -- "$here/$step" "$here/$step.done"
done
"#;

/// What has landed in this run.
pub struct Journal<'j> {
    homes: Homes<'j>,
    folder: Option<PathBuf>,
    clusters: Clusters,
    steps: usize,
}

impl<'j> Journal<'j> {
    pub fn new(homes: Homes<'j>) -> Journal<'j> {
        Journal {
            homes,
            folder: None,
            clusters: Clusters::default(),
            steps: 0,
        }
    }

    /// Called before the first write, so that nothing is changed with no way back.
    pub fn open(&mut self) -> Result<(), Unwritten> {
        if self.folder.is_none() {
            self.folder = Some(new_folder()?);
            self.write_script()?;
        }
        Ok(())
    }

    /// The one command that reverses all that has landed.
    pub fn command(&self) -> Option<String> {
        let script = self.path(SCRIPT);
        (self.steps > 0).then(|| format!("sh {}", shell_word(&script.to_string_lossy())))
    }

    /// What the screen should say of that command.
    pub fn caveats(&self) -> Vec<String> {
        self.clusters.caveats(self.homes)
    }

    pub fn add_live(&mut self, done: &Patch, screen: &mut Screen) {
        let back = Patch {
            object: done.object.clone(),
            ops: patch::reversed(&done.ops),
        };
        let after = patch::applied(&done.object.to_value(), &done.ops).unwrap_or_default();
        let json = inert_json(&Value::from(guarded(&done.object, &after, &back.ops)).to_string());
        let is_new = self.clusters.add(&done.object.cluster);
        let command = format!(
            "{} -p {}",
            self.clusters.patch_command(&back),
            shell_word(&json)
        );
        let script = if is_new { self.write_script() } else { Ok(()) };
        let written = script.and_then(|()| self.add_step(&done.object.title(), &command));
        if let Err(error) = written {
            tell_instead(screen, &error, std::slice::from_ref(done));
        }
    }

    pub fn add_file(&mut self, file: &Path, done: &[Patch], screen: &mut Screen) {
        let name = format!("step-{:06}.json", self.steps + 1);
        let command = format!("\"$drift\" undo \"$here/{name}\"");
        let record = self.put(&name, Access::Private, &undo::record(file, done));
        if let Err(error) = record.and_then(|()| self.add_step(&file.to_string_lossy(), &command)) {
            tell_instead(screen, &error, done);
        }
    }

    fn add_step(&mut self, title: &str, command: &str) -> Result<(), Unwritten> {
        let text = format!("{}{command}\n", comment(title));
        self.put(
            &format!("step-{:06}.sh", self.steps + 1),
            Access::Private,
            &text,
        )?;
        self.steps += 1;
        self.command().into_iter().for_each(interrupt::set_way_back);
        Ok(())
    }

    fn write_script(&self) -> Result<(), Unwritten> {
        let program = std::env::current_exe().unwrap_or_else(|_| "kubectl-drift".into());
        let text = format!(
            "{}\ndrift={}\nif [ ! -x \"$drift\" ]; then drift=kubectl-drift; fi\n{LOOP}",
            self.clusters.preamble(SCRIPT, PURPOSE, &[], self.homes),
            shell_word(&program.to_string_lossy())
        );
        self.put(SCRIPT, Access::Script, &text)
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.clone().unwrap_or_default().join(name)
    }

    fn put(&self, name: &str, access: Access, text: &str) -> Result<(), Unwritten> {
        Staged::of_bytes(&self.path(name), access, text.as_bytes())?.commit()
    }
}

/// In the user's state folder or, in a container that has none to write to, the temporary one.
fn new_folder() -> Result<PathBuf, Unwritten> {
    let named = std::env::var_os("XDG_STATE_HOME")
        .map(PathBuf::from)
        .filter(|path| path.is_absolute());
    let state = named.or_else(|| Some(std::env::home_dir()?.join(".local/state")));
    let own = state.map(|state| state.join("kubectl-drift"));
    let prefix = format!("undo-{}-", jiff::Timestamp::now().strftime("%Y%m%d-%H%M%S"));
    let create_in = |parent: &Path| {
        std::fs::create_dir_all(parent)?;
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        builder
            .prefix(&prefix)
            .tempdir_in(parent)
            .map(tempfile::TempDir::keep)
    };
    if let Some(Ok(folder)) = own.as_deref().map(create_in) {
        return Ok(folder);
    }
    let temporary = std::env::temp_dir();
    create_in(&temporary).map_err(Unwritten::at(&temporary))
}

/// The patch has landed, so its way back must not be lost with the file.
fn tell_instead(screen: &mut Screen, error: &Unwritten, done: &[Patch]) {
    screen.fail(&format!("The way back was not saved: {error}."));
    screen.print(|page| {
        for Patch { object, ops } in done {
            let back: Value = patch::reversed(ops).iter().map(|op| op.to_json()).collect();
            page.labelled(
                "undo",
                &format!("This JSON patch reverses the change to {}:", object.title()),
            );
            page.command(&inert_json(&back.to_string()));
        }
    });
}
