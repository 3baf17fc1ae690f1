//! The Build tab, worked out from the table of settings. Only what is unfolded is built.

use super::Typing;
use super::form_rows::Rows;
use crate::scenario::edit::Edit;
use crate::scenario::settings::{
    Context, FILE, FRAMEWORK_KINDS, Preset, Section, Setting, Type, WHAT_IF,
};
use crate::scenario::{Draft, Node, Path, Problem};
use crate::units::text::join;
use std::collections::BTreeSet;

/// Stands after a table's path for its fold of rarely needed settings. No setting has this name.
const MORE: &str = "…";

#[derive(Clone, Debug, PartialEq)]
pub enum Item {
    Field(Field),
    Fold(Fold),
    List(List),
    More {
        path: Path,
        hidden: usize,
        is_open: bool,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub path: Path,
    pub help: &'static str,
    pub control: Control,
    pub value: String,
    /// What holds while it is blank.
    pub default: String,
    /// Whether that comes from the file beneath a what-if.
    pub is_inherited: bool,
    pub unit: Option<&'static str>,
    pub is_set_by_what_if: bool,
    pub errors: Vec<String>,
    pub notes: Vec<String>,
    /// Set if the chosen version lacked it.
    pub arrival: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Control {
    Line { suggestions: Vec<String> },
    Paragraphs,
    Choice(&'static [&'static str]),
    Rows(Rows),
}

/// A table, or one entry of a list.
#[derive(Clone, Debug, PartialEq)]
pub struct Fold {
    pub path: Path,
    pub title: String,
    pub summary: String,
    pub help: &'static str,
    pub is_entry: bool,
    pub is_named: bool,
    pub has_errors: bool,
    /// Those that no field inside shows.
    pub errors: Vec<String>,
    /// Unset while it is folded.
    pub items: Option<Vec<Item>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct List {
    pub path: Path,
    pub title: String,
    pub help: &'static str,
    pub entries: Vec<Fold>,
    /// The label of each button, and what it does.
    pub adders: Vec<(String, Edit)>,
}

/// The folds that must be open for `path` to be seen.
pub fn folds_around(path: &Path) -> impl Iterator<Item = String> {
    (1..=path.0.len()).map(|length| Path(path.0[..length].to_vec()).to_string())
}

struct Builder<'a> {
    draft: &'a Draft,
    typing: Option<&'a Typing>,
    file: &'a Node,
    resolved: &'a Node,
    what_if: Option<&'a str>,
    open: &'a BTreeSet<String>,
}

/// Nothing, if the text does not parse.
pub fn form(
    draft: &Draft,
    typing: Option<&Typing>,
    what_if: Option<&str>,
    open: &BTreeSet<String>,
) -> Option<Vec<Item>> {
    let (file, resolved) = (draft.tree()?, &draft.resolved(what_if)?);
    let builder = Builder {
        draft,
        typing,
        file,
        resolved,
        what_if,
        open,
    };
    let context = Context::of_file(resolved);
    let root = Path::default();
    let part = |name| builder.item(FILE.find(name).expect("a part of the file"), &root, context);
    let about = builder.fold(Path::new(&["scenario"]), "Scenario".into(), || {
        builder.items(plain_settings(&FILE), &root, context)
    });
    let summary = resolved.scalar_at("duration").unwrap_or_default().into();
    let has_errors = builder
        .problems()
        .any(|problem| problem.is_error && problem.path.0.len() == 1);
    let mut items = Vec::from_iter(what_if.map(|name| {
        let path = Path::new(&["what_if", name]);
        let own = plain_settings(&WHAT_IF).filter(|setting| {
            ["title", "description", "based_on", "remove"].contains(&setting.name)
        });
        let fold = builder.fold(path.clone(), name.into(), || {
            builder.items(own, &path, context)
        });
        Item::Fold(Fold {
            summary: "this what-if".into(),
            is_entry: true,
            is_named: true,
            ..fold
        })
    }));
    items.push(Item::Fold(Fold {
        summary,
        has_errors,
        ..about
    }));
    items.extend(
        [
            "master",
            "agents",
            "frameworks",
            "roles",
            "events",
            "costs",
            "sweep",
            "expect",
            "story",
            "observed",
        ]
        .map(part),
    );
    Some(items)
}

fn plain_settings(section: &Section) -> impl Iterator<Item = &'static Setting> + use<> {
    section
        .settings()
        .filter(|setting| !setting.of_type.merges() && !matches!(setting.of_type, Type::Array(_)))
}

fn capitalized(name: &str) -> String {
    name[..1].to_uppercase() + &name[1..]
}

impl Builder<'_> {
    fn node(&self, path: &Path) -> Option<&Node> {
        self.resolved
            .find(&path.0)
            .or_else(|| self.file.find(&path.0).filter(|_| path.0[0] == "what_if"))
    }

    fn problems(&self) -> impl Iterator<Item = &Problem> {
        self.draft
            .problems
            .0
            .iter()
            .filter(|problem| problem.what_if.is_none() || self.what_if.is_some())
    }

    fn messages_at(&self, path: &Path, is_error: bool) -> Vec<String> {
        let own = |problem: &&Problem| problem.path == *path && problem.is_error == is_error;
        let relevant = |problem: &&Problem| {
            is_error || problem.what_if.is_none() || problem.what_if.as_deref() == self.what_if
        };
        self.problems()
            .filter(own)
            .filter(relevant)
            .map(|problem| problem.message.clone())
            .collect()
    }

    fn has_errors_within(&self, path: &Path) -> bool {
        self.problems()
            .any(|problem| problem.is_error && problem.path.starts_with(path))
    }

    /// Everyday settings first. A rare one is shown if it is in use, and keeps its place either way.
    fn items(
        &self,
        settings: impl Iterator<Item = &'static Setting>,
        parent: &Path,
        context: Context,
    ) -> Vec<Item> {
        let (rare, everyday): (Vec<_>, Vec<_>) = settings
            .filter(|setting| {
                setting.name != "kind"
                    && (setting.applies_in(context)
                        || self.node(&parent.child(setting.name)).is_some())
            })
            .partition(|setting| setting.advanced);
        let more = parent.child(MORE);
        let is_open = self.open.contains(&more.to_string());
        let is_shown = |setting: &&Setting| {
            let path = parent.child(setting.name);
            let is_typed_in = self.typing.is_some_and(|typing| typing.path == path);
            is_open || is_typed_in || self.node(&path).is_some() || self.has_errors_within(&path)
        };
        let shown: Vec<_> = rare.iter().copied().filter(is_shown).collect();
        let hidden = rare.len() - shown.len();
        let mut items: Vec<_> = everyday
            .into_iter()
            .chain(shown)
            .map(|setting| self.item(setting, parent, context))
            .collect();
        items.extend((hidden > 0 || is_open).then_some(Item::More {
            path: more,
            hidden,
            is_open,
        }));
        items
    }

    fn item(&self, setting: &'static Setting, parent: &Path, context: Context) -> Item {
        let path = parent.child(setting.name);
        match setting.of_type {
            Type::Table(section) => Item::Fold(Fold {
                help: setting.help,
                ..self.table(section, path, capitalized(setting.name), context)
            }),
            Type::Entries(_) | Type::Array(_) | Type::Frameworks => {
                Item::List(self.list(setting, path, context))
            }
            _ => Item::Field(self.field(setting, path, context)),
        }
    }

    fn fold(&self, path: Path, title: String, items: impl FnOnce() -> Vec<Item>) -> Fold {
        Fold {
            title,
            summary: String::new(),
            help: "",
            is_entry: false,
            is_named: false,
            has_errors: self.has_errors_within(&path),
            errors: self.messages_at(&path, true),
            items: self.open.contains(&path.to_string()).then(items),
            path,
        }
    }

    fn table(&self, section: &'static Section, path: Path, title: String, outer: Context) -> Fold {
        let node = self.node(&path);
        let context = outer.within(section, node);
        let items = || {
            let mut items = self.items(section.settings(), &path, context);
            // Keys that the table does not know are shown too, so that they can be corrected or emptied.
            let unknown = node
                .map_or(&[][..], Node::entries)
                .iter()
                .filter(|(key, _)| section.find(key).is_none());
            items.splice(
                0..0,
                unknown.map(|(key, _)| Item::Field(self.plain_field(path.child(key)))),
            );
            items
        };
        let written = |key| node.and_then(|node| node.get(key)).map(Node::as_field_text);
        let version = section
            .system
            .map(|system| format!("{} {}", system.trim_start_matches("the "), context.version));
        let summary = [
            written("count").map(|count| format!("{count} ×")),
            version.or_else(|| written("kind")),
        ];
        let gist = ["resources", "do", "target", "measure", "title", "guarantee"]
            .into_iter()
            .filter_map(written);
        Fold {
            summary: join(summary.into_iter().flatten().chain(gist), " "),
            ..self.fold(path.clone(), title, items)
        }
    }

    fn list(&self, setting: &Setting, path: Path, context: Context) -> List {
        let node = self.node(&path);
        let named = node
            .map_or(&[][..], Node::entries)
            .iter()
            .map(|(name, entry)| (name.clone(), entry));
        let numbered = node
            .map_or(&[][..], Node::items)
            .iter()
            .zip(1u32..)
            .map(|(entry, number)| (number.to_string(), entry));
        let is_named = !matches!(setting.of_type, Type::Array(_));
        let entries = named.chain(numbered).filter_map(|(name, entry)| {
            let Type::Table(section) = setting.of_type.child(&name, Some(entry))? else {
                return None;
            };
            Some(Fold {
                is_entry: true,
                is_named,
                ..self.table(section, path.child(&name), name, context)
            })
        });
        let adder = |label: &str, stem: &str, section: &Section| {
            (
                format!("Add {label}"),
                Edit::Add {
                    list: path.clone(),
                    stem: stem.into(),
                    template: section.template.into(),
                },
            )
        };
        let adders = match setting.of_type {
            Type::Entries(section) | Type::Array(section) => {
                vec![adder(
                    section.noun,
                    section.noun.split(' ').next().unwrap_or_default(),
                    section,
                )]
            }
            _ => FRAMEWORK_KINDS
                .iter()
                .map(|(kind, section)| adder(section.noun, kind, section))
                .collect(),
        };
        List {
            title: capitalized(setting.name),
            help: setting.help,
            entries: entries.collect(),
            adders,
            path,
        }
    }

    fn plain_field(&self, path: Path) -> Field {
        let typed = self
            .typing
            .filter(|typing| typing.path == path)
            .map(|typing| typing.text.clone());
        let overlay = self.what_if.and_then(|name| {
            self.file
                .find(&Path::new(&["what_if", name]).join(&path.0).0)
        });
        Field {
            help: "",
            control: Control::Line {
                suggestions: Vec::new(),
            },
            value: typed
                .or_else(|| self.node(&path).map(Node::as_field_text))
                .unwrap_or_default(),
            default: String::new(),
            is_inherited: false,
            unit: None,
            is_set_by_what_if: overlay.is_some(),
            errors: self.messages_at(&path, true),
            notes: self.messages_at(&path, false),
            arrival: None,
            path,
        }
    }

    fn field(&self, setting: &Setting, path: Path, context: Context) -> Field {
        let control = match (setting.of_type, Rows::of(setting.of_type)) {
            (_, Some(rows)) => Control::Rows(rows),
            (Type::Paragraphs, _) => Control::Paragraphs,
            (Type::Flag, _) => Control::Choice(&["true", "false"]),
            (Type::Choice(names), _) => Control::Choice(names),
            (Type::Path, _) if setting.name.ends_with("setting") => Control::Line {
                suggestions: super::completion::setting_paths(self.resolved),
            },
            (of_type, _) => Control::Line {
                suggestions: self.suggestions(of_type),
            },
        };
        let default = match (setting.default_in(context), setting.default) {
            (_, Preset::Required) => "required",
            (None | Some("none"), _) => "unset",
            (Some(default), _) => default,
        };
        // Under a what-if, an emptied field falls back on the file before it falls back on the default.
        let inherited = self
            .what_if
            .and_then(|_| self.file.find(&path.0))
            .map(Node::as_field_text);
        let mut field = self.plain_field(path);
        // Until it is set, its age is only a piece of help.
        let since = setting
            .since
            .filter(|since| *since > context.version && field.notes.is_empty());
        field.arrival = since.map(|since| format!("Arrived in {} {since}.", context.system));
        Field {
            help: setting.help,
            control,
            is_inherited: inherited.is_some(),
            default: inherited.unwrap_or_else(|| default.into()),
            unit: setting.of_type.unit(),
            ..field
        }
    }

    fn suggestions(&self, of_type: Type) -> Vec<String> {
        let entries = |root: &Node, list: &Path| -> Vec<Path> {
            root.find(&list.0)
                .map_or(&[][..], Node::entries)
                .iter()
                .map(|(name, _)| list.child(name))
                .collect()
        };
        let names = |root, list| {
            entries(root, &Path::new(&[list]))
                .iter()
                .map(|path| path.last().to_owned())
                .collect()
        };
        match of_type {
            Type::Role => names(self.resolved, "roles"),
            Type::WhatIfName => names(self.file, "what_if"),
            Type::DurationOrForever => vec!["forever".into()],
            Type::Choices(names) => names.iter().map(|name| (*name).into()).collect(),
            Type::Plots => crate::scenario::Plot::all()
                .map(|plot| plot.name())
                .collect(),
            Type::Distribution => [
                "60secs",
                "forever",
                "exponential(30secs)",
                "uniform(10secs, 50secs)",
                "lognormal(30secs, 0.5)",
            ]
            .map(Into::into)
            .into(),
            Type::Path => {
                let frameworks = entries(self.resolved, &Path::new(&["frameworks"]));
                let apps: Vec<_> = frameworks
                    .iter()
                    .flat_map(|framework| entries(self.resolved, &framework.child("apps")))
                    .collect();
                let all = [
                    vec![Path::new(&["master"]), Path::new(&["allocator"])],
                    entries(self.resolved, &Path::new(&["roles"])),
                    entries(self.resolved, &Path::new(&["agents"])),
                    frameworks,
                    apps,
                ];
                all.iter().flatten().map(Path::to_string).collect()
            }
            _ => Vec::new(),
        }
    }
}
