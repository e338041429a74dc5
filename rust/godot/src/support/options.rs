//! Reads an argument that is a dictionary of named options.

use godot::prelude::*;

use crate::support::convert::{self, number};
use crate::support::error::{Error, Result};

pub struct Options {
    unread: Vec<(String, Variant)>,
    names: Vec<&'static str>,
}

/// Returns the entries of the dictionary argument `name`, with the keys as text. Null has no
/// entries.
pub fn entries(value: &Variant, name: &'static str) -> Result<Vec<(String, Variant)>> {
    if value.is_nil() {
        return Ok(Vec::new());
    }
    let dictionary: AnyDictionary =
        value.try_to().map_err(|_| Error::bad_value(name, value, "a Dictionary or null"))?;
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
setting!(f32, "a number", |value| number(value).map(|number| number as f32));
// Whole floats are accepted, because JSON has no integers.
setting!(i64, "a whole number", |value| number(value)
    .filter(|number| number.fract() == 0.0)
    .map(|number| number as i64));
setting!(Rect2i, "a Rect2i", |value: &Variant| value.try_to().ok());
setting!(String, "a String", |value: &Variant| matches!(
    value.get_type(),
    VariantType::STRING | VariantType::STRING_NAME
)
.then(|| value.to_string()));

pub fn setting<T: Setting>(name: &str, value: &Variant) -> Result<T> {
    T::of(value).ok_or_else(|| Error::bad_value(name, value, T::KIND))
}

/// Accepts an array of any type, and a packed array.
pub fn array(name: &str, value: &Variant) -> Result<AnyArray> {
    let unpacked = || value.try_to_relaxed::<VarArray>().map(VarArray::upcast_any_array);
    value.try_to().or_else(|_| unpacked()).map_err(|_| Error::bad_value(name, value, "an Array"))
}

/// Negative masks are allowed, because `~` produces them.
pub fn collision_mask(name: &str, value: &Variant) -> Result<i64> {
    let mask = convert::layers(setting(name, value)?);
    mask.map(i64::from).map_err(|_| Error::bad_value(name, value, "a mask of 32 physics layers"))
}

pub fn coverage(name: &str, value: &Variant) -> Result<f64> {
    let share = number(value).filter(|share| (0.0..=1.0).contains(share));
    share.ok_or_else(|| Error::bad_value(name, value, "a number from 0 to 1"))
}

impl Options {
    pub fn new(options: &Variant) -> Result<Self> {
        Ok(Self { unread: entries(options, "options")?, names: Vec::new() })
    }

    /// Stores the option `name` in `slot`, if the script gave that option.
    pub fn read<T: Setting>(&mut self, name: &'static str, slot: &mut T) -> Result<()> {
        self.names.push(name);
        self.unread
            .extract_if(.., |(key, _)| key == name)
            .try_for_each(|(_, value)| setting(name, &value).map(|value| *slot = value))
    }

    /// Returns an error if the script gave an option that was never read.
    pub fn finish(self) -> Result<()> {
        self.unread.first().map_or(Ok(()), |(key, _)| {
            Err(Error::NoSuchOption { name: key.clone(), known: self.names.join(", ") })
        })
    }
}
