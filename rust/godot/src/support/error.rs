//! The errors that the binding itself finds. The core has its own, which pass through unchanged.
//!
//! A message is logged as `Class.method: message.` It says which value is wrong and then, after a
//! semicolon, how to correct it.

use godot::prelude::*;

/// Why a call from a script was refused.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Core(#[from] fast_grid::Error),
    #[error(transparent)]
    BadEnum(#[from] crate::ffi::BadEnum),
    #[error("{name} is null; pass {expected}")]
    Null { name: &'static str, expected: &'static str },
    #[error("{name} is an object of class {class}; pass {expected} instead")]
    WrongClass { name: &'static str, class: String, expected: &'static str },
    #[error("{name} is {value}, but it must be {expected}")]
    BadValue { name: String, value: String, expected: String },
    #[error("there is no option named {name:?}; use one of these: {known}")]
    NoSuchOption { name: String, known: String },
    #[error("the array has {given} values, but at most {most} are allowed; pass a shorter array")]
    TooManyValues { given: usize, most: usize },
    #[error(
        "the region has {given} cells, but one call can list at most {most}; ask for a \
         smaller region"
    )]
    TooManyCells { given: usize, most: usize },
    #[error(
        "the size of froms is {starts}, but the size of tos is {goals}; pass one goal for each start"
    )]
    UnequalLengths { starts: usize, goals: usize },
    #[error("the map has no cells, so it cannot be made into an image; set the map's region first")]
    NoCells,
    #[error("the search has not visited cell {0}; check the cell with is_visited() first")]
    NotVisited(String),
    #[error(
        "the valuer returned {value} for event {id}; make it take an event id and the ids \
         visited so far, and return a number"
    )]
    BadEventValue { id: i64, value: String },
    #[error("the shape of the node {name:?} cannot be a wall: {cause}")]
    BadShape { name: String, cause: fast_grid::Error },
    #[error("the stored data is damaged: it is {0:.80} instead of bytes; use an intact copy")]
    NotBytes(String),
    /// A problem that only one place can find. The text includes the cure.
    #[error("{0}")]
    Other(String),
}

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    pub fn wrong_class<T: Inherits<Object>>(
        name: &'static str,
        object: &Gd<T>,
        expected: &'static str,
    ) -> Self {
        Self::WrongClass {
            name,
            class: object.upcast_ref::<Object>().get_class().to_string(),
            expected,
        }
    }

    /// `expected` completes the sentence "it must be ...".
    #[cold]
    pub fn bad_value(
        name: impl Into<String>,
        value: &Variant,
        expected: impl Into<String>,
    ) -> Self {
        Self::BadValue { name: name.into(), value: describe(value), expected: expected.into() }
    }
}

/// Writes a value for a message. Text is quoted, so that `"1"` does not look like `1`.
pub fn describe(value: &Variant) -> String {
    match value.get_type() {
        VariantType::NIL => "null".into(),
        VariantType::STRING | VariantType::STRING_NAME => format!("{:?}", value.to_string()),
        _ => value.to_string(),
    }
}

#[inline]
pub fn not_negative(name: &'static str, number: i64) -> Result<u64> {
    number.try_into().map_err(|_| Error::bad_value(name, &number.to_variant(), "0 or more"))
}
