//! Enums whose cases have names in the scenario file.

/// Declares enums that can be the type of a setting.
///
/// ```text
/// choices! {
///     /// The order in which an allocation visits agents.
///     AgentOrder {
///         Shuffled = "shuffled",
///         Name = "name",
///     }
/// }
/// ```
///
/// The forms and the reference page list the names in this order. The first case is the enum's
/// `Default`, which stands in for a value that could not be read. A setting's own default is part
/// of its declaration.
macro_rules! choices {
    ($(
        $(#[$attribute:meta])*
        $name:ident {
            $($(#[$variant_attribute:meta])* $variant:ident = $spelling:literal,)+
        }
    )*) => {$(
        $(#[$attribute])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        #[derive(serde::Serialize, serde::Deserialize)]
        pub enum $name {
            $($(#[$variant_attribute])* $variant,)+
        }

        impl $name {
            /// Every case, in the order of declaration.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// The name of each of [`Self::ALL`].
            pub const NAMES: &[&str] = &[$($spelling),+];

            /// The case's name in the file.
            pub const fn name(self) -> &'static str {
                Self::NAMES[self as usize]
            }

            /// The case with exactly this name.
            pub fn named(name: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|choice| choice.name() == name)
            }
        }

        impl Default for $name {
            fn default() -> Self {
                Self::ALL[0]
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str(self.name())
            }
        }

        impl $crate::model::settings::SettingValue for $name {
            type Written = Self;

            const TYPE: $crate::model::settings::SettingType =
                $crate::model::settings::SettingType::Choice(Self::NAMES);

            fn from_value(value: &$crate::model::settings::Value) -> Option<Self> {
                Self::named(value.text()?)
            }
        }
    )*};
}
pub(crate) use choices;
