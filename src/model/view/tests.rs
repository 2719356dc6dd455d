use super::*;
use crate::model::{KindInfo, Mark, Object, Origin};
use serde_json::json;

fn object() -> Obj {
    let value =
        json!({"spec": {"n": 3, "empty": "", "mask": "***", "list": [{"k": "a"}, {"k": "***"}]}});
    let marks = vec![
        Mark::masked("spec.mask"),
        Mark::masked("spec.list[1].k"),
        Mark::withheld("status".into(), &json!({})),
    ];
    Object::new(Kind(&KindInfo::EVIDENCE), &value, marks, Origin::default()).into()
}

#[test]
fn absent_is_not_unknown() {
    let object = object();
    let view = View::of(&object);
    let text = |pattern| view.get(Field::<Text>::new(pattern));
    let place = |path: &str| Place {
        object: object.clone(),
        path: path.into(),
    };
    assert_eq!(text("spec.n"), Ok(Some("3")));
    assert_eq!(text("spec.empty"), Ok(None));
    assert_eq!(text("spec.other.below"), Ok(None));
    assert_eq!(
        text("spec.mask.below"),
        Err(Missing::Masked(place("spec.mask")))
    );
    assert_eq!(
        text("status.phase"),
        Err(Missing::Withheld(place("status")))
    );
    assert_eq!(
        text("spec.list"),
        Err(Missing::Malformed(place("spec.list")))
    );
    let whole = view.get(Field::<Whole>::new("spec.list"));
    assert_eq!(whole, Err(Missing::Masked(place("spec.list[1].k"))));
}

#[test]
fn a_masked_entry_hides_only_what_it_could_be() {
    let object = object();
    let keys = Field::<Text>::new("spec.list[*].k");
    assert_eq!(View::of(&object).includes(keys, "a"), Ok(true));
    assert!(View::of(&object).includes(keys, "b").is_err());
}
