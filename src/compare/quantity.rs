//! Kubernetes quantities, by value: `16Gi` is `16384Mi`, not `16G`.

use serde_json::Value;

const DECIMAL: [(&str, i32); 10] = [
    ("n", -9),
    ("u", -6),
    ("m", -3),
    ("", 0),
    ("k", 3),
    ("M", 6),
    ("G", 9),
    ("T", 12),
    ("P", 15),
    ("E", 18),
];
const BINARY: [&str; 6] = ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];
pub const ONE: i128 = 1_000_000_000;

/// The value in billionths, rounded up as Kubernetes rounds it.
pub fn nanos(value: &Value) -> Option<i128> {
    let text = match value {
        Value::String(text) => text.trim().to_owned(),
        Value::Number(number) => number.to_string(),
        _ => return None,
    };
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(&text);
    let (number, suffix) = unsigned.split_at(
        unsigned
            .find(|c: char| !c.is_ascii_digit() && c != '.')
            .unwrap_or(unsigned.len()),
    );
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let mut digits: i128 = format!("{whole}{fraction}").parse().ok()?;
    let mut exponent = 9 - i32::try_from(fraction.len()).ok()?;
    if let Some(power) = BINARY.iter().position(|binary| *binary == suffix) {
        digits = digits.checked_mul(1 << (10 * (power + 1)))?;
    } else if let Some((_, power)) = DECIMAL.iter().find(|(decimal, _)| *decimal == suffix) {
        exponent += power;
    } else {
        exponent = exponent.checked_add(suffix.strip_prefix(['e', 'E'])?.parse().ok()?)?;
    }
    let scale = 10_i128.checked_pow(exponent.unsigned_abs())?;
    let size = if exponent >= 0 {
        digits.checked_mul(scale)?
    } else {
        digits / scale + i128::from(digits % scale != 0)
    };
    Some(if text.starts_with('-') { -size } else { size })
}

/// The spelling that Kubernetes gives it: in the units that it was written in, with no fraction and
/// as few digits as can be.
pub fn canonical(text: &str) -> Option<String> {
    let mut amount = nanos(&text.into())?;
    if amount == 0 {
        return Some("0".into());
    }
    if text.ends_with('i') && amount % ONE == 0 && amount.abs() >= 1024 * ONE {
        let (mut amount, mut unit) = (amount / ONE, "");
        for larger in BINARY {
            if amount % 1024 == 0 {
                (amount, unit) = (amount / 1024, larger);
            }
        }
        return Some(format!("{amount}{unit}"));
    }
    let (mut unit, mut power) = DECIMAL[0];
    for larger in &DECIMAL[1..] {
        if amount % 1000 == 0 {
            (amount, (unit, power)) = (amount / 1000, *larger);
        }
    }
    let has_exponent = text.contains(['e', 'E']) && text.ends_with(|c: char| c.is_ascii_digit());
    if has_exponent && power != 0 {
        return Some(format!("{amount}e{power}"));
    }
    Some(format!("{amount}{unit}"))
}

pub fn same(a: &Value, b: &Value) -> bool {
    a == b || nanos(a).is_some_and(|a| Some(a) == nanos(b))
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn quantities_compare_by_value() {
        assert!(same(&json!("16Gi"), &json!("16384Mi")));
        assert!(same(&json!("0.5"), &json!("500m")));
        assert!(same(&json!(1000), &json!("1e3")));
        assert!(!same(&json!("16Gi"), &json!("16G")));
        assert_eq!(nanos(&json!("16GB")), None);
        assert_eq!(nanos(&json!("1e999999")), None);
    }

    #[test]
    fn a_canonical_quantity_keeps_its_kind_of_unit() {
        for (written, wanted) in [
            ("0.08", "80m"),
            ("1024Mi", "1Gi"),
            ("1.5Gi", "1536Mi"),
            ("1073741824", "1073741824"),
            ("20000", "20k"),
            ("0.5Ki", "512"),
            ("12e4", "120e3"),
            ("0Gi", "0"),
        ] {
            assert_eq!(canonical(written).as_deref(), Some(wanted));
        }
    }
}
