//! `adopt-azure`: take Azure's value where no intent is lost.

use super::offer::{GITOPS, put_all};
use crate::families::capz::controller::{Form, Pool, Resource};
use crate::families::capz::kinds::pool;
use crate::model::{Fix, Known, Path, Safety, View};
use serde_json::{Value, json};

/// `is_whole` says whether the values settle every difference.
pub fn adopt_azure(on: View, values: Vec<(Path, Value)>, is_whole: bool) -> Fix {
    let fix = Fix::new(
        "adopt-azure",
        Safety::Safe,
        format!("Put Azure's value in the spec, where no intent is lost by that. {GITOPS}"),
        "CAPZ no longer sees a change of the model in these fields.",
        [put_all(on, values)],
    );
    Fix {
        assumes: Some("Azure's value, not the spec's, is to stay".into()),
        mitigates: !is_whole,
        ..fix
    }
}

/// The pool's own image as the scale set spells it, if only the letter case differs.
pub fn image_in_azures_case(pool: &Pool, model: Resource) -> Known<Option<Value>> {
    let Some(image) = pool.image()? else {
        return Ok(None);
    };
    if !pool.has_image_of(model)? {
        return Ok(None);
    }
    if image.form == Form::Id {
        return Ok(Some(json!({"id": model.reference().raw_id()?})));
    }
    let (key, theirs) = (image.form.key(), model.reference().read_back()?);
    let Some(fields) = theirs[key].as_object() else {
        return Ok(None);
    };
    // What is no part of the reference, such as the plan, stays as the spec has it.
    let mut own = pool.view.require(pool::IMAGE)?;
    for (field, value) in fields {
        Path::default()
            .key(key)
            .key(field)
            .set(&mut own, value.clone());
    }
    Ok(Some(own))
}
