//! The ways to write a value, other than the usual one for its Rust type.
//!
//! A declaration picks one with [`Declaration::format`](super::Declaration::format). Only this file
//! can make a [`Format`], so it alone pairs these [`SettingType`]s with the Rust types that they
//! yield.

use std::marker::PhantomData;

use super::SettingType;
use crate::units::{Duration, ResourceSpec, Scalar, Version};

/// The largest count that a setting takes, unless its format says otherwise.
pub(super) const MAX_COUNT: u64 = 1_000_000_000;

/// The largest number that a setting takes, unless its format says otherwise.
pub(super) const MAX_AMOUNT: f64 = 1e6;

/// A [`SettingType`] whose values can be read as a `T`.
pub struct Format<T> {
    value_type: SettingType,
    yields: PhantomData<fn() -> T>,
}

impl<T> Format<T> {
    const fn new(value_type: SettingType) -> Self {
        Self {
            value_type,
            yields: PhantomData,
        }
    }

    pub const fn value_type(self) -> SettingType {
        self.value_type
    }
}

/// A whole number from `min` to `max`, both included.
pub const fn integer(min: u64, max: u64) -> Format<u64> {
    Format::new(SettingType::Integer { min, max })
}

/// A number from `min` to `max`, both included.
pub const fn number(min: f64, max: f64) -> Format<f64> {
    Format::new(SettingType::Number { min, max })
}

/// A release from `oldest` to any patch of `newest`.
pub const fn releases(oldest: Version, newest: Version) -> Format<Version> {
    let Version(major, minor, _) = newest;
    Format::new(SettingType::Version {
        oldest,
        newest: Version(major, minor, u16::MAX),
    })
}

/// A count of at least 1.
pub const POSITIVE: Format<u64> = integer(1, MAX_COUNT);

/// A number from 0 to 1, such as a probability.
pub const FRACTION: Format<f64> = number(0.0, 1.0);

/// A number of CPUs, which may be fractional.
pub const CPUS: Format<Scalar> = Format::new(SettingType::Number {
    min: 0.0,
    max: MAX_AMOUNT,
});

/// A duration of at least a millisecond.
pub const PERIOD: Format<Duration> = Format::new(SettingType::Period);

/// A duration, or `forever`.
pub const OR_FOREVER: Format<Duration> = Format::new(SettingType::DurationOrForever);

/// A duration that must have a unit, since Marathon reads a bare number as milliseconds.
pub const WITH_UNIT: Format<Duration> = Format::new(SettingType::DurationWithUnit);

/// Resources that may include ports and reservations.
pub const RESOURCES: Format<ResourceSpec> = Format::new(SettingType::Resources);

/// Text that may run to several lines.
pub const PARAGRAPHS: Format<String> = Format::new(SettingType::Paragraphs);

/// A script.
pub const CODE: Format<String> = Format::new(SettingType::Code);

/// The name of a role.
pub const ROLE: Format<String> = Format::new(SettingType::Role);

/// A list of the names of roles.
pub const ROLES: Format<Vec<String>> = Format::new(SettingType::Roles);

/// The name of one of the file's what-ifs.
pub const WHAT_IF_NAME: Format<String> = Format::new(SettingType::WhatIfName);

/// A size in Spark's conf, where a bare number is bytes.
pub const SPARK_SIZE: Format<Scalar> = Format::new(SettingType::SparkSize);

/// A duration in Spark's conf.
pub const SPARK_DURATION: Format<Duration> = Format::new(SettingType::SparkDuration);

/// A duration in Spark's conf, where a bare number is milliseconds.
pub const SPARK_MILLISECONDS: Format<Duration> = Format::new(SettingType::SparkMilliseconds);
