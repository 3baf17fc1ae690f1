//! The release numbers of Mesos and of the frameworks.

use std::fmt;
use std::str::FromStr;

/// A release number: major, minor and patch. A missing patch is 0, so `1.4` is `1.4.0`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version(pub u16, pub u16, pub u16);

impl Version {
    /// The first release of the same line, so that `1.4.2` gives `1.4.0`.
    pub fn without_patch(self) -> Self {
        let Self(major, minor, _) = self;
        Self(major, minor, 0)
    }
}

impl FromStr for Version {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let digits = text.trim().trim_start_matches(['v', 'V']);
        let parts: Result<Vec<u16>, _> = digits.split('.').map(str::parse).collect();
        match parts.as_deref() {
            Ok(&[major, minor]) => Ok(Self(major, minor, 0)),
            Ok(&[major, minor, patch]) => Ok(Self(major, minor, patch)),
            _ => Err(format!(
                "`{text}` is not a version. Write it like 1.4 or 1.4.2."
            )),
        }
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self(major, minor, 0) => write!(f, "{major}.{minor}"),
            Self(major, minor, patch) => write!(f, "{major}.{minor}.{patch}"),
        }
    }
}
