use crate::families::catalog;
use crate::families::common::kubernetes::NODE;
use crate::families::common::machine_api::MACHINE;
use crate::source::text::Filter;
use crate::source::walk::read_filtered;
use crate::source::{Extras, Input, assemble};

#[test]
fn the_short_cuts_find_what_parsing_everything_finds() {
    let families = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cases"))
        .unwrap()
        .flatten();
    let cases = families.flat_map(|family| {
        std::fs::read_dir(family.path())
            .into_iter()
            .flatten()
            .flatten()
    });
    let inputs: Vec<Input> = cases
        .map(|case| case.path().join("input"))
        .filter(|input| input.is_dir())
        .map(|input| Input::parse(&input))
        .collect();
    assert!(inputs.len() > 150);
    for wanted in [catalog::kinds().clone(), [NODE, MACHINE].into()] {
        let filter = Filter::with_extras(&wanted, &Extras::history());
        let filters = [&filter, &filter.exhaustive()];
        for input in &inputs {
            let [quick, thorough] = filters.map(|filter| {
                let world = assemble(read_filtered(
                    std::slice::from_ref(input),
                    filter,
                    &indicatif::ProgressBar::hidden(),
                ));
                let objects = world.stored_objects().map(|object| format!("{object:?}"));
                (
                    objects.collect::<Vec<_>>(),
                    world.external.clone(),
                    world.problems.clone(),
                )
            });
            assert!(
                quick == thorough,
                "{}: {:?} against {:?}",
                input.path.display(),
                quick.2,
                thorough.2
            );
        }
    }
}
