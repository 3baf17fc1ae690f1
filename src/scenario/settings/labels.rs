//! The plain names of the settings, from `static/labels.toml`.

use std::sync::LazyLock;

use crate::scenario::Node;

static LABELS: LazyLock<Node> = LazyLock::new(|| {
    Node::parse(include_str!("../../../static/labels.toml")).expect("the labels are valid")
});

/// The label of a setting in a kind of entry, which is named by its section's `noun`.
pub fn label(noun: &str, key: &str) -> Option<&'static str> {
    let mut tables = [noun, "common"].into_iter();
    tables.find_map(|table| LABELS.get(table)?.scalar_at(key))
}

#[cfg(test)]
mod tests {
    use super::label;
    use crate::scenario::settings::{FILE, FRAMEWORK_KINDS, Section, SettingType};

    fn unlabelled(section: &Section) -> Vec<&'static str> {
        let mut keys = Vec::new();
        for setting in section.settings() {
            if label(section.noun, setting.name).is_none() {
                keys.push(setting.name);
            }
            if let SettingType::Table(inner)
            | SettingType::Entries(inner)
            | SettingType::Array(inner) = setting.value_type
            {
                keys.extend(unlabelled(inner));
            }
        }
        keys
    }

    #[test]
    fn every_setting_has_a_label() {
        let sections = FRAMEWORK_KINDS
            .iter()
            .map(|(_, section)| *section)
            .chain([&FILE]);
        assert_eq!(sections.flat_map(unlabelled).collect::<Vec<_>>(), [""; 0]);
    }
}
