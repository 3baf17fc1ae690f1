//! Parsed values, and how they become the Rust types of fields.

use super::format::{MAX_AMOUNT, MAX_COUNT};
use super::{FIRST, Key, Setting, SettingContext, SettingType};
use crate::model::Constraint;
use crate::model::spark_conf::SparkConstraints;
use crate::protocol::{MessageKind, TaskState};
use crate::units::{Attributes, Distribution, Duration, ResourceSpec, Scalar, Time, Version};

/// The value of one setting, parsed according to its [`SettingType`].
#[derive(Clone, Debug)]
pub enum Value {
    /// The setting has no value. An invalid one with no default is unset too, so that reading goes
    /// on and every error is found in one pass.
    Unset,
    Flag(bool),
    Integer(u64),
    Number(f64),
    /// Any text, including the name of a choice, a role or a path.
    Text(String),
    Duration(Duration),
    Distribution(Distribution),
    Version(Version),
    Megabytes(Scalar),
    Resources(ResourceSpec),
    Attributes(Attributes),
    Constraint(Constraint),
    SparkConstraints(SparkConstraints),
    List(Vec<Value>),
}

impl Value {
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            _ => None,
        }
    }

    /// Converts each item, if this is a list.
    pub fn items<T>(&self, convert: impl Fn(&Self) -> Option<T>) -> Option<Vec<T>> {
        match self {
            Self::List(items) => items.iter().map(convert).collect(),
            _ => None,
        }
    }
}

/// A value for each setting of one table, whether written or a default.
#[derive(Clone, Debug, Default)]
pub struct Values {
    slots: Vec<Slot>,
}

#[derive(Clone, Debug)]
struct Slot {
    setting: &'static Setting,
    value: Value,
    is_written: bool,
}

impl Values {
    /// The values of a table in which nothing is written.
    pub fn defaults(settings: &[&'static Setting], context: SettingContext) -> Self {
        let mut values = Self::default();
        for setting in settings {
            values.push_default(setting, context);
        }
        values
    }

    /// Adds a setting that the table does not give.
    pub fn push_default(&mut self, setting: &'static Setting, context: SettingContext) {
        self.slots.push(Slot {
            setting,
            value: setting.default_value(context),
            is_written: false,
        });
    }

    /// Adds a setting that the table gives.
    pub fn push_written(&mut self, setting: &'static Setting, value: Value) {
        self.slots.push(Slot {
            setting,
            value,
            is_written: true,
        });
    }

    /// A setting that this table's section leaves out is unset. For example, Jenkins's work takes
    /// only some of the settings of [`Work`](crate::model::Work).
    pub fn get<T: SettingValue>(&self, key: Key<T>) -> T {
        key.read(self.value_of(key.setting()))
    }

    /// Whether the table gives the setting, even as `"none"` or as something invalid.
    pub fn is_written<T>(&self, key: Key<T>) -> bool {
        self.slot(key.setting()).is_some_and(|slot| slot.is_written)
    }

    /// Whether the table's section has at least one of these settings.
    pub fn has_any_of(&self, settings: &[&Setting]) -> bool {
        settings.iter().any(|setting| self.slot(setting).is_some())
    }

    fn value_of(&self, setting: &Setting) -> &Value {
        match self.slot(setting) {
            Some(slot) => &slot.value,
            None => &Value::Unset,
        }
    }

    fn slot(&self, setting: &Setting) -> Option<&Slot> {
        self.slots.iter().find(|slot| slot.setting.is(setting))
    }
}

/// A Rust type that a setting's field can have.
pub trait SettingValue: Sized {
    /// The type that a [`Format`](super::format::Format) must yield: `Self`, without any `Option`.
    type Written;

    /// How a value is written, unless the declaration gives a format.
    const TYPE: SettingType;

    /// Converts a value that was parsed as `TYPE` or as one of those formats. Gives `None` if it is
    /// unset.
    fn from_value(value: &Value) -> Option<Self>;
}

impl<T: SettingValue> SettingValue for Option<T> {
    type Written = T::Written;

    const TYPE: SettingType = T::TYPE;

    fn from_value(value: &Value) -> Option<Self> {
        Some(T::from_value(value))
    }
}

/// Implements [`SettingValue`] for types that a variant of [`Value`] holds as they are. Each line
/// gives the variant, the Rust type, and the usual way to write it.
macro_rules! held_by_variant {
    ($($variant:ident($type:ty) => $value_type:expr;)*) => {$(
        impl SettingValue for $type {
            type Written = Self;

            const TYPE: SettingType = $value_type;

            fn from_value(value: &Value) -> Option<Self> {
                match value {
                    Value::$variant(inner) => Some(inner.clone()),
                    _ => None,
                }
            }
        }
    )*};
}

held_by_variant! {
    Flag(bool) => SettingType::Flag;
    Integer(u64) => SettingType::Integer { min: 0, max: MAX_COUNT };
    Number(f64) => SettingType::Number { min: 0.0, max: MAX_AMOUNT };
    Text(String) => SettingType::Text;
    Duration(Duration) => SettingType::Duration;
    Distribution(Distribution) => SettingType::Distribution;
    Version(Version) => SettingType::Version { oldest: FIRST, newest: Version(u16::MAX, 0, 0) };
    Resources(ResourceSpec) => SettingType::Quantities;
    Attributes(Attributes) => SettingType::Attributes;
    SparkConstraints(SparkConstraints) => SettingType::SparkConstraints;
}

/// A moment is written as the time since the start of the run.
impl SettingValue for Time {
    type Written = Duration;

    const TYPE: SettingType = SettingType::Duration;

    fn from_value(value: &Value) -> Option<Self> {
        Some(Self::ZERO + Duration::from_value(value)?)
    }
}

impl SettingValue for Scalar {
    type Written = Self;

    const TYPE: SettingType = SettingType::Megabytes;

    fn from_value(value: &Value) -> Option<Self> {
        match *value {
            Value::Megabytes(size) => Some(size),
            Value::Number(amount) => Some(Self::from_f64(amount)),
            _ => None,
        }
    }
}

impl SettingValue for TaskState {
    type Written = Self;

    const TYPE: SettingType = SettingType::Choice(Self::NAMES);

    fn from_value(value: &Value) -> Option<Self> {
        value.text()?.parse().ok()
    }
}

impl SettingValue for Vec<String> {
    type Written = Self;

    const TYPE: SettingType = SettingType::Names;

    fn from_value(value: &Value) -> Option<Self> {
        value.items(String::from_value)
    }
}

impl SettingValue for Vec<u16> {
    type Written = Self;

    const TYPE: SettingType = SettingType::PortNumbers;

    fn from_value(value: &Value) -> Option<Self> {
        value.items(|item| u64::from_value(item)?.try_into().ok())
    }
}

impl SettingValue for Vec<ResourceSpec> {
    type Written = Self;

    const TYPE: SettingType = SettingType::Minimums;

    fn from_value(value: &Value) -> Option<Self> {
        value.items(ResourceSpec::from_value)
    }
}

impl SettingValue for Vec<Constraint> {
    type Written = Self;

    const TYPE: SettingType = SettingType::Constraints;

    fn from_value(value: &Value) -> Option<Self> {
        value.items(|item| match item {
            Value::Constraint(constraint) => Some(constraint.clone()),
            _ => None,
        })
    }
}

/// Each kind that is named, once, in the order of [`MessageKind::ALL`].
impl SettingValue for Vec<MessageKind> {
    type Written = Self;

    const TYPE: SettingType = SettingType::Choices(MessageKind::NAMES);

    fn from_value(value: &Value) -> Option<Self> {
        let names = Vec::<String>::from_value(value)?;
        let is_named = |kind: &MessageKind| names.iter().any(|name| name == kind.name());
        Some(MessageKind::ALL.iter().copied().filter(is_named).collect())
    }
}
