//! Resources as written: `cpus:8;mem(ads):16GB;ports:[31000-32000]`.

use super::text::{grouped, number_and_unit, parse_number};
use super::{Ports, Scalar, check_role_name};
use std::str::FromStr;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ResourceSpec(pub Vec<ResourceItem>);

/// Ports if the name is `ports`, and otherwise an amount.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ResourceItem {
    pub name: String,
    pub role: Option<String>,
    pub amount: Scalar,
    pub ports: Ports,
}

impl ResourceSpec {
    pub fn names(&self, name: &str) -> bool {
        self.0.iter().any(|item| item.name == name)
    }
}

impl ResourceItem {
    /// From the two sides of the colon.
    pub fn parse(key: &str, value: &str) -> Result<Self, String> {
        let (name, role) = match key
            .trim()
            .strip_suffix(')')
            .and_then(|rest| rest.split_once('('))
        {
            Some((name, role)) => (name.trim(), Some(role.trim()).filter(|role| *role != "*")),
            None => (key.trim(), None),
        };
        role.map(check_role_name).transpose()?;
        if name.is_empty() || name.contains(|c: char| "()[]{};:,|".contains(c) || c.is_whitespace())
        {
            return Err(format!(
                "`{key}` is not a resource name. Write it like cpus, or cpus(role) for a reservation."
            ));
        }
        let mut item = Self {
            name: canonical_name(name)?,
            role: role.map(Into::into),
            ..Self::default()
        };
        let value = value.trim();
        match &*item.name {
            "ports" => item.ports = value.parse()?,
            "mem" | "disk" => {
                item.amount = parse_megabytes(value).map_err(|why| format!("{name}: {why}"))?
            }
            _ if value.starts_with(['[', '{']) => {
                return Err(format!(
                    "`{name}` must be a number: only ports can be ranges, and sets are not modelled."
                ));
            }
            _ => {
                let number = parse_number(value)
                    .ok_or_else(|| format!("`{name}` needs a number, not `{value}`."))?;
                item.amount = in_range(number, value).map_err(|why| format!("{name}: {why}"))?;
                if item.name == "gpus" && number.fract() != 0.0 {
                    return Err(format!(
                        "Mesos counts GPUs in whole numbers, so `{value}` cannot be."
                    ));
                }
            }
        }
        Ok(item)
    }
}

/// Any name is a resource to Mesos, so a near miss would silently make one that nothing uses.
fn canonical_name(name: &str) -> Result<String, String> {
    let meant = match &*name.to_lowercase() {
        built_in @ ("cpus" | "mem" | "disk" | "gpus" | "ports") => return Ok(built_in.into()),
        "cpu" => "cpus",
        "memory" => "mem",
        "gpu" => "gpus",
        "port" => "ports",
        _ => return Ok(name.into()),
    };
    Err(format!(
        "Mesos calls this resource `{meant}`, not `{name}`."
    ))
}

/// A bare number is megabytes. As in Mesos, every unit is a power of 1024.
pub fn parse_megabytes(text: &str) -> Result<Scalar, String> {
    let unreadable =
        || format!("`{text}` is not a size. Write megabytes, or a unit: 16384 or 16GB.");
    let (number, unit) = number_and_unit(text).ok_or_else(unreadable)?;
    let factor = match &*unit {
        "k" | "kb" | "kib" | "ki" => 1.0 / 1024.0,
        "" | "m" | "mb" | "mib" | "mi" => 1.0,
        "g" | "gb" | "gib" | "gi" => 1024.0,
        "t" | "tb" | "tib" | "ti" => 1024.0 * 1024.0,
        _ => return Err(unreadable()),
    };
    in_range(number * factor, text)
}

fn in_range(value: f64, text: &str) -> Result<Scalar, String> {
    if (0.0..=Scalar::MAX).contains(&value) {
        Ok(Scalar::from_f64(value))
    } else {
        Err(format!(
            "`{text}` is outside the range from 0 to {}.",
            grouped(Scalar::MAX)
        ))
    }
}

impl FromStr for ResourceSpec {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let items = text.split([';', '\n']).map(str::trim).filter(|item| !item.is_empty()).map(|item| {
            match item.split_once(':') {
                Some((key, value)) if !value.contains(':') => ResourceItem::parse(key, value),
                _ => Err(format!("`{item}` is not one name:value pair. Join pairs with semicolons: cpus:8;mem:16384.")),
            }
        });
        items.collect::<Result<_, _>>().map(Self)
    }
}
