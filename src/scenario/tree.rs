//! The file as written, before any meaning is given to it.

use super::{Problems, Span, json};
use crate::units::text::join;
use std::ops::Range;
use toml_edit::{Item, TableLike, Value};

pub const MAX_FILE_BYTES: usize = 16 << 20;

#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    pub content: Content,
    /// Of its key, if it has one.
    pub place: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    /// Numbers stay as typed, so that version 1.10 is not 1.1.
    Scalar {
        text: String,
        quoted: bool,
    },
    List(Vec<Node>),
    Table(Vec<(String, Node)>),
}

/// Turns byte offsets into lines and columns.
pub struct Lines<'a> {
    pub text: &'a str,
    starts: Vec<usize>,
}

impl<'a> Lines<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            text,
            starts: std::iter::once(0)
                .chain(text.match_indices('\n').map(|(at, _)| at + 1))
                .collect(),
        }
    }

    pub fn place(&self, offset: usize) -> Span {
        let line = self.starts.partition_point(|&start| start <= offset);
        let before = &self.text[self.starts[line - 1]..self.text.floor_char_boundary(offset)];
        // Counting characters on a minified line for each of its values would take quadratic time.
        Span::Text {
            line,
            column: 1 + if before.len() > 1000 {
                before.len()
            } else {
                before.chars().count()
            },
        }
    }
}

pub fn is_json(text: &str) -> bool {
    text.trim_start().starts_with('{')
}

impl Node {
    /// Reads TOML or JSON.
    pub fn parse(text: &str) -> Result<Self, Problems> {
        if text.len() > MAX_FILE_BYTES {
            return Err(Problems::single(
                Span::Nowhere,
                format!(
                    "This is over the limit of {} MB for a scenario.",
                    MAX_FILE_BYTES >> 20
                ),
            ));
        }
        let lines = Lines::new(text);
        let mut root = if is_json(text) {
            json::parse(&lines)?
        } else {
            let document = toml_edit::Document::parse(text).map_err(|error| {
                let span = error.span().unwrap_or_default();
                Problems::single(
                    lines.place(span.start),
                    syntax_message(error.message(), text, span),
                )
            })?;
            from_table(document.as_table(), Span::Nowhere, &lines)
        };
        root.flatten_spark_confs();
        if let Some(what_ifs) = root.get_mut("what_if") {
            what_ifs.children_mut().for_each(Self::flatten_spark_confs);
        }
        Ok(root)
    }

    /// What was typed for `--set` or into a form: a TOML array or table if it is one, or else text.
    pub fn typed(text: &str, place: Span) -> Self {
        let wrapped = format!("value = {text}");
        let parsed = text
            .trim_start()
            .starts_with(['[', '{', '"'])
            .then(|| Self::parse(&wrapped).ok())
            .flatten();
        let mut node = parsed
            .and_then(|mut root| root.remove("value"))
            .unwrap_or_else(|| Self::text(text));
        node.move_to(place);
        node
    }

    /// Members that are null are left out.
    pub fn of_json(value: &serde_json::Value) -> Self {
        let content = match value {
            serde_json::Value::Object(members) => Content::Table(
                members
                    .iter()
                    .filter(|(_, value)| !value.is_null())
                    .map(|(key, value)| (key.clone(), Self::of_json(value)))
                    .collect(),
            ),
            serde_json::Value::Array(items) => {
                Content::List(items.iter().map(Self::of_json).collect())
            }
            serde_json::Value::String(text) => return Self::text(text),
            other => Content::Scalar {
                text: other.to_string(),
                quoted: false,
            },
        };
        Self {
            content,
            place: Span::Nowhere,
        }
    }

    pub fn text(text: &str) -> Self {
        Self {
            content: Content::Scalar {
                text: text.into(),
                quoted: true,
            },
            place: Span::Nowhere,
        }
    }

    pub fn table(place: Span) -> Self {
        Self {
            content: Content::Table(Vec::new()),
            place,
        }
    }

    pub fn is_table(&self) -> bool {
        matches!(self.content, Content::Table(_))
    }

    pub fn scalar(&self) -> Option<&str> {
        match &self.content {
            Content::Scalar { text, .. } => Some(text),
            _ => None,
        }
    }

    pub fn entries(&self) -> &[(String, Self)] {
        match &self.content {
            Content::Table(entries) => entries,
            _ => &[],
        }
    }

    pub fn items(&self) -> &[Self] {
        match &self.content {
            Content::List(items) => items,
            _ => &[],
        }
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        match &self.content {
            Content::List(items) => items.get(item_index(key)?),
            _ => self
                .entries()
                .iter()
                .find(|(own, _)| own == key)
                .map(|(_, node)| node),
        }
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Self> {
        match &mut self.content {
            Content::List(items) => items.get_mut(item_index(key)?),
            Content::Table(entries) => entries
                .iter_mut()
                .find(|(own, _)| own == key)
                .map(|(_, node)| node),
            Content::Scalar { .. } => None,
        }
    }

    pub fn scalar_at(&self, key: &str) -> Option<&str> {
        self.get(key)?.scalar()
    }

    pub fn find(&self, keys: &[String]) -> Option<&Self> {
        keys.iter().try_fold(self, |node, key| node.get(key))
    }

    pub fn find_mut(&mut self, keys: &[String]) -> Option<&mut Self> {
        keys.iter().try_fold(self, |node, key| node.get_mut(key))
    }

    /// Replaces what is under `key`. A scalar becomes a table.
    pub fn put(&mut self, key: &str, node: Self) {
        if let Some(existing) = self.get_mut(key) {
            *existing = node;
        } else if let Content::Table(entries) = &mut self.content {
            entries.push((key.into(), node));
        } else {
            self.content = Content::Table(vec![(key.into(), node)]);
        }
    }

    pub fn remove(&mut self, key: &str) -> Option<Self> {
        match &mut self.content {
            Content::Table(entries) => Some(
                entries
                    .remove(entries.iter().position(|(own, _)| own == key)?)
                    .1,
            ),
            Content::List(items) => item_index(key)
                .filter(|index| *index < items.len())
                .map(|index| items.remove(index)),
            Content::Scalar { .. } => None,
        }
    }

    /// On one line, as a form shows it. A table is spelled as Mesos spells resources.
    pub fn as_field_text(&self) -> String {
        match &self.content {
            Content::Scalar { text, .. } => text.clone(),
            Content::Table(entries) => join(
                entries
                    .iter()
                    .map(|(key, node)| format!("{key}:{}", node.as_field_text())),
                ";",
            ),
            Content::List(_) => self.to_toml().to_string(),
        }
    }

    pub fn to_toml(&self) -> Value {
        match &self.content {
            Content::Scalar {
                text,
                quoted: false,
            } => text.parse().unwrap_or_else(|_| text.into()),
            Content::Scalar { text, .. } => text.into(),
            Content::List(items) => items.iter().map(Self::to_toml).collect(),
            Content::Table(entries) => entries
                .iter()
                .map(|(key, node)| (key, node.to_toml()))
                .collect(),
        }
    }

    fn children_mut(&mut self) -> impl Iterator<Item = &mut Self> {
        let (items, entries): (&mut [Self], &mut [(String, Self)]) = match &mut self.content {
            Content::List(items) => (items, &mut []),
            Content::Table(entries) => (&mut [], entries),
            Content::Scalar { .. } => (&mut [], &mut []),
        };
        items
            .iter_mut()
            .chain(entries.iter_mut().map(|(_, node)| node))
    }

    fn move_to(&mut self, place: Span) {
        self.place = place;
        self.children_mut().for_each(|child| child.move_to(place));
    }

    /// Unquoted, `spark.cores.max` is three nested tables. This makes it one key either way.
    pub fn flatten_spark_confs(&mut self) {
        fn flatten(prefix: &str, table: &Node, flat: &mut Vec<(String, Node)>) {
            for (key, node) in table.entries() {
                if node.is_table() {
                    flatten(&format!("{prefix}{key}."), node, flat);
                } else {
                    flat.push((format!("{prefix}{key}"), node.clone()));
                }
            }
        }
        let frameworks = self
            .get_mut("frameworks")
            .into_iter()
            .flat_map(Self::children_mut);
        for conf in frameworks
            .filter_map(|framework| framework.get_mut("conf"))
            .filter(|conf| conf.is_table())
        {
            let mut flat = Vec::new();
            flatten("", conf, &mut flat);
            conf.content = Content::Table(flat);
        }
    }
}

pub fn item_index(key: &str) -> Option<usize> {
    key.parse::<usize>().ok()?.checked_sub(1)
}

fn syntax_message(message: &str, text: &str, span: Range<usize>) -> String {
    let rest_of_line = text
        .get(span.start..)
        .and_then(|rest| rest.lines().next())
        .unwrap_or("");
    let found = text
        .get(span)
        .filter(|found| !found.trim().is_empty() && found.len() < 60 && !found.contains('\n'));
    let hint = if rest_of_line.contains(['“', '”', '‘', '’']) {
        " Use straight quotes, not curly ones."
    } else if message.contains("recurs") {
        " The limit is 80 levels of nesting."
    } else if message.contains("number") || message.contains("float") || message.contains("quoted")
    {
        " Text needs quotes, as in \"30secs\" or \"1.4.2\"."
    } else {
        ""
    };
    format!(
        "This is not valid TOML: {message}{}.{hint}",
        found.map_or_else(String::new, |found| format!(" (at `{found}`)"))
    )
}

fn from_table(table: &dyn TableLike, place: Span, lines: &Lines) -> Node {
    let entries = table.iter().map(|(key, item)| {
        let span = table.key(key).and_then(toml_edit::Key::span);
        (
            key.into(),
            from_item(
                item,
                span.map_or(place, |span| lines.place(span.start)),
                lines,
            ),
        )
    });
    Node {
        content: Content::Table(entries.collect()),
        place,
    }
}

fn from_item(item: &Item, place: Span, lines: &Lines) -> Node {
    match item {
        Item::Value(value) => from_value(value, place, lines),
        Item::Table(table) => from_table(table, place, lines),
        Item::ArrayOfTables(tables) => {
            let place_of = |table: &toml_edit::Table| {
                table.span().map_or(place, |span| lines.place(span.start))
            };
            let items = tables
                .iter()
                .map(|table| from_table(table, place_of(table), lines));
            Node {
                content: Content::List(items.collect()),
                place,
            }
        }
        Item::None => Node::table(place),
    }
}

fn from_value(value: &Value, place: Span, lines: &Lines) -> Node {
    let content = match value {
        Value::InlineTable(table) => return from_table(table, place, lines),
        Value::Array(items) => {
            let place_of = |item: &Value| item.span().map_or(place, |span| lines.place(span.start));
            Content::List(
                items
                    .iter()
                    .map(|item| from_value(item, place_of(item), lines))
                    .collect(),
            )
        }
        Value::String(text) => Content::Scalar {
            text: text.value().clone(),
            quoted: true,
        },
        Value::Integer(number) => Content::Scalar {
            text: number.value().to_string(),
            quoted: false,
        },
        other => Content::Scalar {
            text: lines.text[other.span().unwrap_or_default()].into(),
            quoted: false,
        },
    };
    Node { content, place }
}
