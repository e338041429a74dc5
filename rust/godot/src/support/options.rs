//! A dictionary of named options, as an argument.

use godot::prelude::*;

use crate::support::error::{Error, Result};

pub struct Options {
    left: Vec<(String, Variant)>,
    names: Vec<&'static str>,
}

/// The entries of a dictionary whose keys are text. Null has none.
pub fn entries(value: &Variant, described: &'static str) -> Result<Vec<(String, Variant)>> {
    if value.is_nil() {
        return Ok(Vec::new());
    }
    let dictionary: AnyDictionary =
        value.try_to().map_err(|_| Error::NotADictionary(value.to_string(), described))?;
    Ok(dictionary.iter_shared().map(|(key, value)| (key.to_string(), value)).collect())
}

pub trait Setting: Sized {
    const KIND: &str;

    fn of(value: &Variant) -> Option<Self>;
}

macro_rules! setting {
    ($type:ty, $kind:literal, $of:expr) => {
        impl Setting for $type {
            const KIND: &str = $kind;

            fn of(value: &Variant) -> Option<Self> {
                $of(value)
            }
        }
    };
}

setting!(bool, "true or false", |value: &Variant| value.try_to().ok());
setting!(f32, "a number", |value| crate::support::convert::number(value)
    .map(|number| number as f32));
// JSON has only floats.
setting!(i64, "a whole number", |value| crate::support::convert::number(value)
    .filter(|number| number.fract() == 0.0)
    .map(|number| number as i64));
setting!(Rect2i, "a Rect2i", |value: &Variant| value.try_to().ok());
setting!(String, "a String", |value: &Variant| matches!(
    value.get_type(),
    VariantType::STRING | VariantType::STRING_NAME
)
.then(|| value.to_string()));

pub fn setting<T: Setting>(name: &str, value: &Variant) -> Result<T> {
    T::of(value).ok_or_else(|| Error::BadOption {
        name: name.into(),
        value: value.to_string(),
        kind: T::KIND,
    })
}

impl Options {
    pub fn new(options: &Variant) -> Result<Self> {
        Ok(Self { left: entries(options, "the options")?, names: Vec::new() })
    }

    /// Leaves `slot` as it is unless the option was given.
    pub fn read<T: Setting>(&mut self, name: &'static str, slot: &mut T) -> Result<()> {
        self.names.push(name);
        self.left
            .extract_if(.., |(key, _)| key == name)
            .try_for_each(|(_, value)| setting(name, &value).map(|value| *slot = value))
    }

    /// Refuses any that was not read.
    pub fn finish(self) -> Result<()> {
        self.left.first().map_or(Ok(()), |(key, _)| {
            Err(Error::NoSuchOption(format!("{key:?}"), self.names.join(", ")))
        })
    }
}
