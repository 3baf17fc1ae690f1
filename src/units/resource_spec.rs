//! Resources as they are written: `cpus:8;mem(ads):16GB;ports:[31000-32000]`.

use std::str::FromStr;

use super::text::{grouped, number_and_unit, parse_number};
use super::{Ports, Scalar, check_role_name, split_pairs, split_reservation};

/// A list of resources that has been read and checked, but still holds its names as text.
///
/// [`Catalog::intern_resources`](super::Catalog::intern_resources) turns it into the
/// [`Resources`](super::Resources) that the simulator works with.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ResourceSpec(pub Vec<ResourceItem>);

/// One `name(role):value` of a [`ResourceSpec`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ResourceItem {
    pub name: String,
    /// The role that it is reserved for, if it is reserved.
    pub role: Option<String>,
    /// The value, unless the name is `ports`.
    pub amount: Scalar,
    /// The value, if the name is `ports`.
    pub ports: Ports,
}

impl ResourceSpec {
    /// Whether the list mentions this resource at all, even as zero.
    pub fn mentions(&self, name: &str) -> bool {
        self.0.iter().any(|item| item.name == name)
    }
}

impl ResourceItem {
    /// Reads an item from the two sides of its colon.
    pub fn parse(key: &str, value: &str) -> Result<Self, String> {
        let (name, role) = split_reservation(key.trim());
        let name = name.trim();
        let role = role.map(str::trim).filter(|role| *role != "*");
        if let Some(role) = role {
            check_role_name(role)?;
        }
        let is_forbidden = |letter: char| "()[]{};:,|".contains(letter) || letter.is_whitespace();
        if name.is_empty() || name.contains(is_forbidden) {
            return Err(format!(
                "`{key}` is not a resource name. \
                 Write it like cpus, or cpus(role) for a reservation."
            ));
        }

        let mut item = Self {
            name: canonical_name(name)?,
            role: role.map(String::from),
            ..Self::default()
        };
        let value = value.trim();
        match item.name.as_str() {
            "ports" => item.ports = value.parse()?,
            "mem" | "disk" => {
                item.amount = parse_megabytes(value).map_err(|why| format!("{name}: {why}"))?;
            }
            _ => item.amount = parse_count(name, value)?,
        }
        Ok(item)
    }
}

/// Reads the amount of a resource that has no unit, such as CPUs.
fn parse_count(name: &str, value: &str) -> Result<Scalar, String> {
    if value.starts_with(['[', '{']) {
        return Err(format!(
            "`{name}` must be a number: only ports can be ranges, and sets are not modelled."
        ));
    }
    let Some(number) = parse_number(value) else {
        return Err(format!("`{name}` needs a number, not `{value}`."));
    };
    let amount = scalar_in_range(number, value).map_err(|why| format!("{name}: {why}"))?;
    if name.eq_ignore_ascii_case("gpus") && number.fract() != 0.0 {
        return Err(format!(
            "Mesos counts GPUs in whole numbers, so `{value}` cannot be."
        ));
    }
    Ok(amount)
}

/// Spells Mesos's own resources in lower case, and refuses the usual near misses.
///
/// Any name is a resource to Mesos, so `cpu` would silently make one that nothing uses.
fn canonical_name(name: &str) -> Result<String, String> {
    let lowercase = name.to_lowercase();
    let meant = match lowercase.as_str() {
        "cpus" | "mem" | "disk" | "gpus" | "ports" => return Ok(lowercase),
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

/// Reads a size. A bare number is megabytes, and as in Mesos, every unit is a power of 1024.
pub fn parse_megabytes(text: &str) -> Result<Scalar, String> {
    let unreadable =
        || format!("`{text}` is not a size. Write megabytes, or a unit: 16384 or 16GB.");
    let (number, unit) = number_and_unit(text).ok_or_else(unreadable)?;
    let megabytes_per_unit = match unit.as_str() {
        "k" | "kb" | "kib" | "ki" => 1.0 / 1024.0,
        "" | "m" | "mb" | "mib" | "mi" => 1.0,
        "g" | "gb" | "gib" | "gi" => 1024.0,
        "t" | "tb" | "tib" | "ti" => 1024.0 * 1024.0,
        _ => return Err(unreadable()),
    };
    scalar_in_range(number * megabytes_per_unit, text)
}

fn scalar_in_range(value: f64, text: &str) -> Result<Scalar, String> {
    if !(0.0..=Scalar::MAX).contains(&value) {
        return Err(format!(
            "`{text}` is outside the range from 0 to {}.",
            grouped(Scalar::MAX)
        ));
    }
    Ok(Scalar::from_f64(value))
}

impl FromStr for ResourceSpec {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        if text.trim_start().starts_with('[') {
            return Err("This is the JSON form of --resources. Write the text form: cpus:8;mem(ROLE):16384.".into());
        }
        let mut items = Vec::new();
        for pair in split_pairs(text) {
            // A second colon means that two pairs were joined by something else.
            let Some(value) = pair.value.filter(|value| !value.contains(':')) else {
                return Err(format!(
                    "`{}` is not one name:value pair. \
                     Join pairs with semicolons: cpus:8;mem:16384.",
                    pair.text.trim_end()
                ));
            };
            items.push(ResourceItem::parse(pair.name, value)?);
        }
        Ok(Self(items))
    }
}
