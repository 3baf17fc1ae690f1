//! How a setting is declared: once, with its type, its default and its help.
//!
//! The [`settings!`] macro turns each declaration into four things:
//!
//! - a documented field of an ordinary struct, which the simulator reads;
//! - a [`Setting`], the row that validation, the forms and the reference page read;
//! - a line of the struct's `read` function, which fills the field from checked [`Values`];
//! - a [`Key`], such as `MasterConfig::OFFER_TIMEOUT`, by which other code names the setting.
//!
//! Read the macro's example first, then [`Declaration`] for what a declaration can say, and
//! [`format`](mod@format) for the ways in which a value can be written.
//!
//! What always holds:
//!
//! - A row's [`SettingType`] comes from its field's Rust type, or from a [`Format`](format::Format)
//!   of that Rust type, so the two cannot disagree.
//! - Every setting is a field, so one that nothing reads is reported as dead code.
//! - A default is the text that a file would hold, because the forms and the reference page print
//!   it. A test of the scenario file parses every one.
//! - A version is only a preset. Each switch lists the releases at which its default changed, and
//!   the simulator reads the switch.
//! - Nothing here knows of TOML, or of where in a file a value was written.

mod choices;
pub mod format;
mod key;
mod parse;
mod table;
mod value;

pub(crate) use choices::choices;
pub use key::{Declaration, Key};
pub use parse::{ValueError, choice_named, split_list};
pub use table::{FIRST, Section, Setting, SettingContext, SettingDefault, SettingType, v};
pub use value::{SettingValue, Value, Values};

/// Declares a struct whose fields are settings.
///
/// ```text
/// settings! {
///     /// The master's flags.
///     #[derive(Clone, Debug)]
///     pub struct MasterConfig in "master" {
///         /// An offer left unanswered this long is rescinded.
///         pub offer_timeout: Option<Duration> => OFFER_TIMEOUT.format(PERIOD).since(v(0, 21));
///
///         /// Whether the master acts on SUPPRESS.
///         pub supports_suppress: bool => SUPPORTS_SUPPRESS
///             .by_version(&[(FIRST, "false"), (v(0, 25), "true")])
///             .advanced();
///     }
/// }
/// ```
///
/// A setting is its field, then `=>`, the name of its [`Key`], and calls of [`Declaration`]'s
/// methods. The field's name is the key in the file. Its doc comment is the help that users read,
/// so a remark for programmers goes in a `//` comment. The optional `in "master"` names the table
/// that holds the settings, for [`Key::assign`].
///
/// The example yields the struct, the keys `MasterConfig::OFFER_TIMEOUT` and
/// `MasterConfig::SUPPORTS_SUPPRESS`, the rows `MasterConfig::SETTINGS`, and
/// `MasterConfig::read(&Values)`.
///
/// Two optional blocks after the struct add fields that are not settings:
///
/// - `given { name: Type, }` fields are further arguments of `read`.
/// - `derived { name: Type, }` fields are worked out from the settings. `read` leaves them at their
///   type's default, so such a struct has a `new` that calls `read` and then fills them in. A
///   setting that serves only to derive another field is private.
macro_rules! settings {
    (
        $(#[$struct_attribute:meta])*
        pub struct $name:ident $(in $table:literal)? {
            $(
                // A doc comment arrives as `#[doc = "..."]`. Other attributes pass through.
                $(#[$attribute:ident $(= $help:literal)? $(($($attribute_argument:tt)*))?])*
                $visibility:vis $field:ident: $type:ty
                    => $key:ident $(.$method:ident($($argument:expr),*))*;
            )*
        }
        $(given {
            $($(#[$given_attribute:meta])* $given_visibility:vis $given:ident: $given_type:ty,)*
        })?
        $(derived {
            $($(#[$derived_attribute:meta])* pub $derived:ident: $derived_type:ty,)*
        })?
    ) => {
        $(#[$struct_attribute])*
        pub struct $name {
            $(
                $(#[$attribute $(= $help)? $(($($attribute_argument)*))?])*
                $visibility $field: $type,
            )*
            $($($(#[$given_attribute])* $given_visibility $given: $given_type,)*)?
            $($($(#[$derived_attribute])* pub $derived: $derived_type,)*)?
        }

        impl $name {
            const TABLE: &str = concat!($($table)?);

            $(
                pub const $key: $crate::model::Key<$type> = {
                    static DECLARATION: $crate::model::settings::Declaration<$type> =
                        $crate::model::settings::Declaration::<$type>::new(
                            $name::TABLE,
                            stringify!($field),
                            concat!($($($help,)?)*),
                        )
                        $(.$method($($argument),*))*;
                    $crate::model::Key::new(&DECLARATION)
                };
            )*

            /// The rows of the struct's settings, in the order of their declaration.
            pub const SETTINGS: &[&$crate::model::settings::Setting] =
                &[$(Self::$key.setting()),*];

            /// Fills each setting's field from the values of a table whose section lists them.
            #[allow(dead_code, reason = "what matters is whether each field is read")]
            pub fn read(
                values: &$crate::model::settings::Values,
                $($($given: $given_type,)*)?
            ) -> Self {
                debug_assert!(
                    values.has_any_of(Self::SETTINGS),
                    concat!("the table's section does not list ", stringify!($name)),
                );
                Self {
                    $($field: values.get(Self::$key),)*
                    $($($given,)*)?
                    $($($derived: Default::default(),)*)?
                }
            }
        }
    };
}
pub(crate) use settings;
