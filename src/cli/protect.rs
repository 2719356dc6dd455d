//! Only `fix` ever writes to an input. Files are compared by identity, so no link gets round this.

use super::sources::Sources;
use crate::model::World;
use crate::source::layout::install;
use anyhow::bail;
use same_file::Handle;
use std::path::Path;

/// Refuses an output that is an argument, a file that held an object, a part of a dump, or a
/// kubeconfig in use. An earlier report beside the inputs may be replaced.
pub fn check_output(output: &Path, sources: &Sources, world: &World) -> anyhow::Result<()> {
    let Some(target) = output.canonicalize().ok().filter(|path| path.is_file()) else {
        return Ok(());
    };
    // Nothing but files and folders is opened: a pipe would block.
    let identity = |path: &Path| {
        let is_openable = path.is_file() || path.is_dir();
        is_openable.then(|| Handle::from_path(path).ok())?
    };
    // A dump's folder that was skipped stands for all that is in it.
    let own: Vec<Handle> = target.ancestors().filter_map(identity).collect();
    let is_target = |path: &Path| identity(path).is_some_and(|other| own.contains(&other));

    let mut kubeconfigs = sources
        .targets
        .iter()
        .flat_map(|target| target.files.paths());
    if kubeconfigs.any(|path| is_target(path)) {
        bail!(
            "{} is a kubeconfig in use, so it is not overwritten",
            output.display()
        );
    }
    let mut arguments = sources.paths.iter().map(|input| &input.path);
    if target.ends_with(install::STATE)
        || arguments.any(|path| path.is_file() && is_target(path))
        || world.input_files.iter().any(|path| is_target(path))
    {
        bail!("{} is an input, so it is not overwritten", output.display());
    }
    Ok(())
}
