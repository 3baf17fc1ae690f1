//! The `name:value;name:value` grammar that Mesos uses for resources and attributes.

/// One item of such a list.
///
/// Space after the name and around the value is kept, because a form splits its text again at
/// every keystroke and must not eat what is being typed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pair<'a> {
    /// The whole item, for error messages.
    pub text: &'a str,
    /// What stands before the first colon, or the whole item if it has none.
    pub name: &'a str,
    /// What stands after the first colon, if there is one.
    pub value: Option<&'a str>,
}

/// Splits a list at semicolons and line breaks, and leaves out the blank items.
pub fn split_pairs(text: &str) -> impl Iterator<Item = Pair<'_>> {
    text.split([';', '\n'])
        .map(str::trim_start)
        .filter(|item| !item.is_empty())
        .map(Pair::new)
}

impl<'a> Pair<'a> {
    fn new(text: &'a str) -> Self {
        match text.split_once(':') {
            Some((name, value)) => Self {
                text,
                name,
                value: Some(value),
            },
            None => Self {
                text,
                name: text,
                value: None,
            },
        }
    }
}

/// Splits `cpus(ads)` into the resource's name and the role that it is reserved for.
pub fn split_reservation(key: &str) -> (&str, Option<&str>) {
    let parts = key.strip_suffix(')').and_then(|rest| rest.split_once('('));
    match parts {
        Some((name, role)) => (name, Some(role)),
        None => (key, None),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_is_split_at_the_first_colon_of_each_item() {
        let pairs: Vec<_> = split_pairs("rack:a; ;url:http://b\n bare")
            .map(|pair| (pair.name, pair.value))
            .collect();
        assert_eq!(
            pairs,
            [
                ("rack", Some("a")),
                ("url", Some("http://b")),
                ("bare", None)
            ]
        );
    }

    #[test]
    fn a_reservation_is_split_from_its_resource() {
        assert_eq!(
            split_reservation("cpus(eng/web)"),
            ("cpus", Some("eng/web"))
        );
        assert_eq!(split_reservation("cpus"), ("cpus", None));
    }
}
