//! Reads resources as any release of Mesos prints them.

use crate::import::protobuf::Resource;

/// Reads the JSON array of Mesos 1.4 and later, or text such as `cpus(*):2; mem(ads):512`.
pub fn parse_resources(text: &str) -> Option<Vec<Resource>> {
    if text.starts_with('[') {
        // Whatever follows the array on its line is left unread.
        return serde_json::Deserializer::from_str(text)
            .into_iter()
            .next()?
            .ok();
    }
    let resources: Vec<Resource> = text.split(';').filter_map(parse_one).collect();
    resources
        .iter()
        .any(|resource| resource.item().is_some())
        .then_some(resources)
}

fn parse_one(printed: &str) -> Option<Resource> {
    // The oldest releases wrote `cpus=2`.
    let (head, amount) = printed.rsplit_once([':', '='])?;
    let name = head.split(['(', '[', '{']).next()?;
    Some(Resource::from_text(
        name.trim(),
        amount.trim(),
        role_in(head),
    ))
}

/// Finds the role in `cpus(ads)`, `cpus(ads, principal)` or `cpus(reservations: [(STATIC,ads)])`.
fn role_in(head: &str) -> Option<&str> {
    let inside = match head.split_once("reservations: [") {
        Some((_, stack)) => stack.rsplit_once('(')?.1.split_once(',')?.1,
        None => head.rsplit_once('(')?.1,
    };
    let role = inside.split([',', ')']).next()?;
    (!role.starts_with("allocated")).then_some(role)
}
