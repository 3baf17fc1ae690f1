//! Reads placement constraints in Marathon's form, which Chronos and Metronome share.

use serde_json::Value;

use super::Account;
use super::default_cluster::Demand;
use super::json::text_of;
use super::names::{CONSTRAINTS_LEFT_OUT, Names};
use crate::model::{Constraint, ConstraintError};

/// Gives each constraint as a field, an operator in capitals, and perhaps an argument. It also adds
/// them to `demand`. It fails for one that Marathon would refuse too.
pub fn convert(
    written: &[Vec<Value>],
    demand: &mut Demand,
    names: &mut Names,
    account: &mut Account,
) -> Result<Vec<Vec<String>>, String> {
    let mut constraints = Vec::new();
    for values in written {
        let texts = values.iter().filter(|part| !part.is_null()).map(text_of);
        let mut parts: Vec<String> = texts.filter(|part| !part.is_empty()).collect();
        let words: Vec<&str> = parts.iter().map(String::as_str).collect();
        match Constraint::parse(&words) {
            Ok(_) => {}
            Err(error) if is_valid_in_marathon(&error) => {
                account.skip(format!("The constraint `{}`, whose argument is not modelled. The work may run on agents that it rules out.", words.join(" ")));
                continue;
            }
            Err(error) => return Err(error.to_string()),
        }
        parts[1] = parts[1].to_uppercase();
        match names.constraint(parts) {
            Some(parts) => {
                demand.constrain(&parts[0], &parts[1], parts.get(2).map(String::as_str));
                constraints.push(parts);
            }
            None => account.skip(CONSTRAINTS_LEFT_OUT),
        }
    }
    Ok(constraints)
}

/// Respells a constraint that is written as an object, which names its field under `field_key`.
pub fn as_list(constraint: &Value, field_key: &str) -> Vec<Value> {
    let keys = [field_key, "operator", "value"];
    keys.map(|key| constraint[key].clone()).to_vec()
}

/// Java's regular expressions have look-around, quoting and classes that ours lack.
fn is_valid_in_marathon(error: &ConstraintError) -> bool {
    match error {
        ConstraintError::Pattern { .. } => true,
        ConstraintError::NotACount { value, .. } => value == "inf",
        _ => false,
    }
}
